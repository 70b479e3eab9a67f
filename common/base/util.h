/* Small arithmetic and the attributes that every module uses. */
#ifndef CG_UTIL_H
#define CG_UTIL_H

#include <stdint.h>

#define CG_VERSION "0.1.0"

#define CG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CG_PRINTF(format_at) [[gnu::format(printf, format_at, (format_at) + 1)]]

#define CG_KIB UINT64_C(1024)
#define CG_MIB (1024 * CG_KIB)
#define CG_GIB (1024 * CG_MIB)

/* Exit statuses of every program. */
enum {
    CG_EXIT_OK = 0,
    CG_EXIT_FAILED = 1,
    CG_EXIT_USAGE = 2,
    CG_EXIT_NO_DEVICE = 3,
    CG_EXIT_INTERRUPTED = 130
};

static inline uint64_t cg_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t cg_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* The largest power of two that is at most n; 1 for 0. */
static inline uint64_t cg_floor_pow2(uint64_t n)
{
    uint64_t power = 1;
    while (power <= n / 2)
        power *= 2;
    return power;
}

/* A well-mixed word for each n, the same on every machine. */
static inline uint64_t cg_hash(uint64_t n)
{
    for (int round = 0; round < 3; round++) {
        n = (n + 1) * UINT64_C(0x9e3779b97f4a7c15);
        n ^= n >> 32;
    }
    return n;
}

#endif
