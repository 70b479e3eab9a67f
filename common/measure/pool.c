#include "measure/pool.h"

#include "base/os.h"
#include "measure/kernel.h"
#include "measure/session.h"

extern const char cg_source_harness[];

static constexpr double CHUNK_S = 0.05;
static constexpr int PAGE = 4096;

/* Each work-group of `fill` and `compare` covers one tile. The chains are those of `spin`, and
 * come to twelve native vectors, or to none if the device has no vectors. */
cg_shape cg_pool_shape(const cg_device *device)
{
    if (!cg_device_is_cpu(device))
        return (cg_shape){.width = 4, .group = 256};
    unsigned chains = 12 * cg_native_width(device, sizeof(cl_float)) / 16;
    return (cg_shape){.width = 16, .chains = chains, .group = cg_usual_group(device)};
}

cg_kernel cg_pool_kernel(cg_trial *trial, const char *name)
{
    cg_shape shape = cg_pool_shape(trial->device);
    cg_label options;
    cg_format(options.text, sizeof options.text, "-DTILE_WORDS=%d -DSPIN_STEPS=%d", CG_TILE_WORDS,
              CG_SPIN_STEPS);
    return cg_build_shape(trial, &shape, cg_source_harness, name, options.text);
}

static void walk(cg_trial *trial, const char *name, const cg_array *array, uint64_t bytes,
                 const cg_pattern *pattern, cl_mem matches)
{
    cg_kernel kernel = cg_pool_kernel(trial, name);
    cl_mem tile = cg_buffer_of(trial, pattern->tile, sizeof pattern->tile);
    uint64_t chunk = cg_min(trial->session->pool.chunk_bytes, array->piece_bytes);
    for (uint64_t at = 0; at < bytes && cg_ok(trial); at += chunk) {
        uint64_t count = cg_min(chunk, bytes - at);
        CG_RUN(trial, kernel, (count + CG_TILE_BYTES - 1) / CG_TILE_BYTES,
               CG_MEM(array->pieces[at / array->piece_bytes]),
               CG_UINT(at % array->piece_bytes / CG_TILE_BYTES), CG_UINT(count / sizeof(cl_uint)),
               CG_MEM(tile), CG_UINT(at / CG_TILE_BYTES * pattern->slope), CG_UINT(pattern->slope),
               CG_MEM(matches ? matches : tile));
        cg_wait(trial);
    }
}

void cg_pool_fill(cg_trial *trial, const cg_array *array, uint64_t bytes, const cg_pattern *with)
{
    walk(trial, "fill", array, bytes, with, nullptr);
}

uint64_t cg_pool_compare(cg_trial *trial, const cg_array *array, uint64_t bytes,
                         const cg_pattern *with)
{
    /* It counts the words that match, so a comparison that did not run finds none. */
    cl_uint count = 0;
    cl_mem matches = cg_buffer_of(trial, &count, sizeof count);
    walk(trial, "compare", array, bytes, with, matches);
    CG_ENQUEUE(trial, clEnqueueReadBuffer, trial->queue, matches, CL_FALSE, 0, sizeof count,
               &count);
    cg_wait(trial);
    return (cl_uint)(bytes / sizeof count - count);
}

/* Arrays that Linux lays end to end are a multiple of 256 MiB apart, and AMD's Zen keeps only one
 * of two such lines in its first cache. So each is followed by a gap that nothing touches. */
static constexpr uint64_t GAP_BYTES = 2 * CG_MIB;

static void *allocate_host(cg_trial *trial, uint64_t bytes)
{
    void *memory = cg_ok(trial) ? cg_os_allocate(bytes + GAP_BYTES) : nullptr;
    if (!memory)
        cg_called(trial, CL_OUT_OF_HOST_MEMORY, "allocating host memory");
    return memory;
}

static void release_host(void *memory, uint64_t bytes)
{
    cg_os_release(memory, bytes + GAP_BYTES);
}

static void release_array(cg_array *array)
{
    for (size_t i = 0; i < CG_MAX_PIECES; i++) {
        if (array->pieces[i])
            clReleaseMemObject(array->pieces[i]);
        release_host(array->backing[i], array->piece_bytes);
    }
    *array = (cg_array){};
}

static void add_piece(cg_trial *trial, cg_array *array, size_t i)
{
    cl_mem_flags flags = array->mappable ? CL_MEM_ALLOC_HOST_PTR : 0;
    /* A CPU runtime's own buffers are on small pages, which cost time to touch and to walk. */
    if (cg_device_is_cpu(trial->device)) {
        array->backing[i] = allocate_host(trial, array->piece_bytes);
        flags = CL_MEM_USE_HOST_PTR;
    }
    array->pieces[i] = CG_CREATE(trial, clCreateBuffer, trial->context, flags, array->piece_bytes,
                                 array->backing[i]);
    /* Drivers allocate at first use, and only then say whether they could. */
    static const cl_uint word = CG_POISON;
    CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, array->pieces[i], CL_FALSE, 0,
               sizeof word, &word);
    cg_wait(trial);
}

static void allocate_array(cg_trial *trial, cg_array *array, uint64_t bytes)
{
    cg_pool *pool = &trial->session->pool;
    array->piece_bytes = cg_min(bytes, pool->capacity.piece_bytes);
    array->mappable = trial->usage.mappable;
    trial->usage.allocating = true;
    for (size_t i = 0; i < bytes / array->piece_bytes && cg_ok(trial); i++) {
        add_piece(trial, array, i);
        pool->piece_worked |= cg_ok(trial) && array->piece_bytes == pool->capacity.piece_bytes;
    }
    trial->usage.allocating = false;
    array->bytes = cg_ok(trial) ? bytes : 0;
}

static void release_regions(cg_session *session)
{
    cg_region *pageable = &session->pool.regions[CG_PAGEABLE];
    cg_region *pinned = &session->pool.regions[CG_PINNED];
    release_host(pageable->words, pageable->bytes);
    if (pinned->mapping) {
        clEnqueueUnmapMemObject(session->plain, pinned->buffer, pinned->mapping, 0, nullptr,
                                nullptr);
        clFinish(session->plain);
    }
    if (pinned->buffer)
        clReleaseMemObject(pinned->buffer);
    *pageable = *pinned = (cg_region){};
}

static void release_arrays(cg_pool *pool, uint64_t but_of_bytes)
{
    cg_array *arrays[] = {&pool->inputs[CG_A], &pool->inputs[CG_B], &pool->output};
    for (size_t i = 0; i < CG_COUNT(arrays); i++)
        if (arrays[i]->bytes != but_of_bytes)
            release_array(arrays[i]);
}

void cg_pool_size_array(cg_trial *trial, cg_array *array, uint64_t bytes)
{
    cg_pool *pool = &trial->session->pool;
    if ((array->bytes == bytes && array->mappable == trial->usage.mappable) || !cg_ok(trial))
        return;
    release_array(array);
    /* What another kind of experiment left behind would go over the budget. */
    release_arrays(pool, bytes);
    if (bytes > pool->capacity.transfer_bytes)
        release_regions(trial->session);
    allocate_array(trial, array, bytes);
}

/* OpenCL has no call for pinned memory. Drivers pin a mapped buffer of this kind. */
static void pin(cg_trial *trial, cg_region *region)
{
    region->bytes = cg_min(region->bytes, trial->session->pool.capacity.piece_bytes);
    /* It starts on a page, as the device's arrays do: on some processors memcpy is four times
     * slower to an address that is just ahead of its source within a page. */
    uint64_t slack = region->bytes + PAGE <= trial->device->max_allocation_bytes ? PAGE : 0;
    region->buffer = CG_CREATE(trial, clCreateBuffer, trial->context, CL_MEM_ALLOC_HOST_PTR,
                               region->bytes + slack, nullptr);
    region->mapping =
        CG_CREATE(trial, clEnqueueMapBuffer, trial->queue, region->buffer, CL_TRUE,
                  CL_MAP_READ | CL_MAP_WRITE, 0, region->bytes + slack, 0, nullptr, nullptr);
    if (region->mapping)
        region->words =
            (uint32_t *)(region->mapping + (slack ? -(uintptr_t)region->mapping % PAGE : 0));
}

cg_region *cg_pool_region(cg_trial *trial, cg_host_kind kind)
{
    cg_pool *pool = &trial->session->pool;
    cg_region *region = &pool->regions[kind];
    if (region->words || !cg_ok(trial))
        return region;
    if (pool->capacity.array_bytes > pool->capacity.transfer_bytes)
        release_arrays(pool, pool->capacity.transfer_bytes);
    region->bytes = pool->capacity.transfer_bytes;
    trial->usage.allocating = true;
    if (kind == CG_PAGEABLE)
        region->words = allocate_host(trial, region->bytes);
    else
        pin(trial, region);
    trial->usage.allocating = false;
    return region;
}

/* Bytes per second that the device fills, roughly and at least. */
static double fill_rate(cg_trial *trial)
{
    cg_pool *pool = &trial->session->pool;
    cg_array probe = {};
    cg_pattern *pattern = cg_scratch(trial, sizeof *pattern);
    double rate = 0, seconds = 0;
    allocate_array(trial, &probe, cg_min(16 * CG_MIB, pool->capacity.piece_bytes));
    for (uint64_t bytes = CG_MIB / 4; bytes <= probe.bytes && seconds < CHUNK_S / 8; bytes *= 4) {
        seconds = INFINITY;
        /* The first time, the kernel compiles or the pages are new. */
        for (int i = 0; i < 3 && cg_ok(trial); i++) {
            double start_s = cg_os_seconds();
            cg_pool_fill(trial, &probe, bytes, pattern);
            seconds = fmin(seconds, cg_os_seconds() - start_s);
        }
        rate = (double)bytes / seconds;
    }
    release_array(&probe);
    return rate;
}

/* A row goes over its arrays about eight times, to fill, poison and verify them. */
static void fit_to_speed(cg_trial *trial)
{
    cg_pool *pool = &trial->session->pool;
    cg_capacity *capacity = &pool->capacity;
    pool->chunk_bytes = capacity->piece_bytes;
    double rate = fill_rate(trial);
    uint64_t affordable = (uint64_t)(rate * trial->session->timeout_s / 120);
    pool->chunk_bytes =
        cg_ok(trial) ? cg_floor_pow2(cg_max((uint64_t)(rate * CHUNK_S), CG_MIB)) : 0;
    if (2 * affordable >= capacity->floor_bytes)
        affordable = cg_max(affordable, capacity->floor_bytes);
    if (cg_ok(trial) && affordable < capacity->array_bytes) {
        cg_capacity_limit_arrays(capacity, affordable);
        pool->shortage = "the device is too slow to fill them within --timeout";
    }
}

const cg_capacity *cg_pool_capacity(cg_trial *trial)
{
    cg_pool *pool = &trial->session->pool;
    if (!pool->capacity.array_bytes) {
        cg_host host = {cg_os_available_bytes(), cg_os_cache_bytes()};
        pool->capacity = cg_capacity_plan(trial->device, host);
        pool->shortage = "there is not enough memory";
    }
    if (trial->smallest) {
        /* In arrays of a few MiB, kernels keep the shapes that they are measured in. */
        cg_capacity_limit_arrays(&pool->capacity, trial->session->precompiling ? 4 * CG_MIB : 0);
        pool->chunk_bytes = pool->capacity.piece_bytes;
    } else if (!pool->chunk_bytes) {
        fit_to_speed(trial);
    }
    return &pool->capacity;
}

bool cg_pool_shrink(cg_session *session)
{
    cg_pool *pool = &session->pool;
    cg_capacity *capacity = &pool->capacity;
    release_regions(session);
    release_arrays(pool, UINT64_MAX);
    if (capacity->piece_bytes <= CG_MIB)
        return false;
    /* If one such buffer could be had, then it is their sum that is too much. */
    if (pool->piece_worked)
        cg_capacity_limit_arrays(capacity, capacity->array_bytes / 2);
    else
        cg_capacity_limit_pieces(capacity, capacity->piece_bytes / 2);
    pool->shortage = "the driver fails to allocate them";
    return true;
}
