/* How large a device's arrays are: well past its caches, and within its memory and its speed. */
#ifndef CG_CAPACITY_H
#define CG_CAPACITY_H

#include "device/device.h"

static constexpr int CG_MAX_PIECES = 256;

/* All are powers of two. */
typedef struct {
    uint64_t array_bytes;    /* of an array in main memory; up to four exist at once */
    uint64_t floor_bytes;    /* below this, caches would show in a figure */
    uint64_t transfer_bytes; /* of an array, and its host memory, in a transfer */
    uint64_t piece_bytes;    /* of one buffer; an array has up to CG_MAX_PIECES */
} cg_capacity;

typedef struct {
    uint64_t available_bytes, cache_bytes;
} cg_host;

cg_capacity cg_capacity_plan(const cg_device *device, cg_host host);

/* Lowers the sizes so that no array, or no buffer, is larger than `bytes`. */
void cg_capacity_limit_arrays(cg_capacity *capacity, uint64_t bytes);
void cg_capacity_limit_pieces(cg_capacity *capacity, uint64_t bytes);

#endif
