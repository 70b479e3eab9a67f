/* What the unit tests share: cmocka, seeded random numbers, and files. */
#ifndef UNIT_H
#define UNIT_H

#include "base/os.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **)
#define RUN_TESTS(...)                                          \
    int main(void)                                              \
    {                                                           \
        const struct CMUnitTest tests[] = {__VA_ARGS__};        \
        return cmocka_run_group_tests(tests, nullptr, nullptr); \
    }
#define T(name) cmocka_unit_test(name)

#define assert_near(value, expected, tolerance) \
    assert_true(fabs((value) - (expected)) <= (tolerance))
#define assert_has(text, part)                           \
    do {                                                 \
        if (!strstr(text, part))                         \
            fail_msg("'%s' is not in '%s'", part, text); \
    } while (0)

/* Every run of a test program sees the same numbers. */
static inline uint64_t random_below(uint64_t limit)
{
    static uint64_t count;
    return cg_hash(count++) % limit;
}

static inline double uniform()
{
    return ((double)random_below(UINT64_C(1) << 52) + 0.5) / (double)(UINT64_C(1) << 52);
}

static inline double normal()
{
    return sqrt(-2 * log(uniform())) * cos(2 * M_PI * uniform());
}

/* Tests run in an empty folder of their own. */
static inline void put_file(const char *path, const char *text)
{
    cg_os_make_folder(cg_path_parent(path).text);
    assert_true(cg_os_replace_file(path, text, strlen(text)));
}

#endif
