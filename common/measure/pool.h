/* A worker's large buffers. They outlast a row, because allocating and filling them takes longer
 * than measuring with them. Experiments reach them through arrays.h. */
#ifndef CG_POOL_H
#define CG_POOL_H

#include "measure/capacity.h"
#include "measure/case.h"
#include "measure/pattern.h"

/* One range of device memory, in as many buffers as the driver's limit makes necessary. */
typedef struct {
    cl_mem pieces[CG_MAX_PIECES];
    void *backing[CG_MAX_PIECES]; /* host memory under a CPU device's buffer */
    uint64_t piece_bytes, bytes;
    bool mappable;
    uint64_t filled_bytes; /* how much of an input holds its pattern */
} cg_array;

typedef enum { CG_PAGEABLE, CG_PINNED } cg_host_kind;

typedef struct {
    uint32_t *words;
    cl_mem buffer; /* behind pinned memory */
    char *mapping; /* of that buffer; `words` may start a little further on */
    uint64_t bytes;
} cg_region;

typedef struct {
    cg_capacity capacity; /* zero until first needed */
    const char *shortage; /* what keeps arrays from being larger */
    uint64_t chunk_bytes; /* the most that one launch fills or verifies */
    bool piece_worked;    /* a buffer of the present size has been allocated */
    cg_array inputs[2], output;
    cg_region regions[2];
} cg_pool;

/* What one trial takes of the pool, and which outputs are to be poisoned. */
typedef struct {
    uint64_t extent, cursor, region_used[2];
    bool allocating, mappable, writes_array;
    uint32_t *host_output;
    cl_mem sums;
    uint32_t *sums_copy;
    uint64_t sum_count;
} cg_usage;

typedef struct cg_kernel cg_kernel;
struct cg_session;

static constexpr int CG_SPIN_STEPS = 32; /* in a round of the kernel `spin` */

/* A kernel of kernels/harness.cl, and the shape that it is built in. */
cg_kernel cg_pool_kernel(cg_trial *trial, const char *name);
cg_shape cg_pool_shape(const cg_device *device);

/* The sizes for this device, worked out at the first call. */
const cg_capacity *cg_pool_capacity(cg_trial *trial);

/* Gives the array this size, with every buffer touched, unless it has it already. */
void cg_pool_size_array(cg_trial *trial, cg_array *array, uint64_t bytes);

/* Host memory of the transfer size. */
cg_region *cg_pool_region(cg_trial *trial, cg_host_kind kind);

/* On the first `bytes` of an array. The second returns how many words differ. */
void cg_pool_fill(cg_trial *trial, const cg_array *array, uint64_t bytes, const cg_pattern *with);
uint64_t cg_pool_compare(cg_trial *trial, const cg_array *array, uint64_t bytes,
                         const cg_pattern *with);

/* After a failed allocation: frees everything and plans smaller. False if it cannot go lower. */
bool cg_pool_shrink(struct cg_session *session);

#endif
