#include "measure/capacity.h"

#include "measure/pattern.h"

static uint64_t ceil_pow2(uint64_t n)
{
    return n > 1 ? 2 * cg_floor_pow2(n - 1) : 1;
}

void cg_capacity_limit_arrays(cg_capacity *capacity, uint64_t bytes)
{
    bytes = cg_floor_pow2(cg_max(bytes, 2 * (uint64_t)CG_TILE_BYTES));
    capacity->array_bytes = cg_min(capacity->array_bytes, bytes);
    capacity->transfer_bytes = cg_min(capacity->transfer_bytes, bytes);
    capacity->piece_bytes = cg_min(capacity->piece_bytes, bytes);
}

void cg_capacity_limit_pieces(cg_capacity *capacity, uint64_t bytes)
{
    capacity->piece_bytes =
        cg_min(capacity->piece_bytes, cg_floor_pow2(cg_max(bytes, CG_TILE_BYTES)));
    cg_capacity_limit_arrays(capacity, capacity->piece_bytes * CG_MAX_PIECES);
}

cg_capacity cg_capacity_plan(const cg_device *device, cg_host host)
{
    bool cpu = cg_device_is_cpu(device), shared = cpu || device->shares_host_memory;
    uint64_t memory = cg_min(device->global_bytes, shared ? host.available_bytes : UINT64_MAX);
    uint64_t cache = cg_min(cg_max(device->cache_bytes, shared ? host.cache_bytes : 0), 4 * CG_GIB);
    cg_capacity capacity = {.floor_bytes = ceil_pow2(3 * cache), .piece_bytes = 4 * CG_GIB};
    if (cpu) {
        capacity.floor_bytes = cg_max(capacity.floor_bytes, 64 * CG_MIB);
        capacity.array_bytes = cg_max(2 * capacity.floor_bytes, 512 * CG_MIB);
        /* A source and a destination both fill the caches. */
        capacity.transfer_bytes = cg_max(capacity.floor_bytes / 2, 256 * CG_MIB);
    } else {
        /* GPUs understate their caches, tenfold in NVIDIA's case. None has a cache of more than
         * 256 MiB, or of more than a 64th of its memory. */
        uint64_t past_any = cg_floor_pow2(cg_min(512 * CG_MIB, device->global_bytes / 16));
        capacity.floor_bytes = cg_max(capacity.floor_bytes, past_any);
        capacity.array_bytes = 4 * CG_GIB;
        capacity.transfer_bytes = 256 * CG_MIB;
    }
    /* Four arrays take at most half of the memory. So do two transfers' worth on the host. */
    cg_capacity_limit_arrays(&capacity, cg_min(memory / 8, 8 * CG_GIB));
    capacity.transfer_bytes = cg_min(capacity.transfer_bytes,
                                     cg_floor_pow2(cg_max(host.available_bytes / 4, 2 * CG_MIB)));
    /* A driver that reports exactly 4 GiB may count bytes in 32 bits. */
    uint64_t cap = device->max_allocation_bytes;
    cg_capacity_limit_pieces(&capacity, cap == 4 * CG_GIB ? cap / 2 : cap);
    return capacity;
}
