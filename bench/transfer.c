/* Moving data between host and device, as the host sees it: from the call to its completion. */
#include "bench.h"

#include <string.h>

static constexpr uint32_t FILL_WORD = 0x5ca1ab1e;

static const char BLOCKING[] = "blocking";

typedef enum { COPY, MAP } method;

typedef struct {
    bool to_device, to_host;
    cg_host_kind kind;
    method method;
    uint64_t bytes; /* of every transfer, or 0 to leave it to the harness */
} route;

typedef struct {
    const cg_array *device_in, *device_out;
    const char *host_in;
    char *host_out;
} state;

/* The rate depends on the size. A CPU's driver calls memcpy, which nearly doubles its speed from
 * the size at which it bypasses the caches, so no launch's time may decide on which side a run
 * lands. A GPU's stages pageable memory in a pipeline, which takes tens of megabytes to fill, and
 * on NVIDIA's cards more towards the device. */
static void ask_for_large_transfers(cg_trial *trial)
{
    const route *way = trial->detail;
    bool staged_up = way && way->method == COPY && way->to_device && way->kind == CG_PAGEABLE;
    if (!cg_device_is_cpu(trial->device))
        trial->launch_s = staged_up ? 0.02 : 0.006;
    else if (!trial->smallest && !trial->needs_most)
        trial->least = cg_min(trial->span, cg_pool_capacity(trial)->transfer_bytes);
}

static void prepare_route(cg_trial *trial)
{
    const route *way = trial->detail;
    state *self = trial->state;
    cg_use_transfer_memory(trial, way->kind, way->to_device && way->to_host ? 2 : 1,
                           way->bytes ? way->bytes : trial->x);
    ask_for_large_transfers(trial);
    if (way->method == MAP)
        cg_use_mappable_memory(trial);
    if (way->to_device) {
        self->host_in = cg_host_input(trial, way->kind, CG_A);
        self->device_out = cg_device_output(trial);
    }
    if (way->to_host) {
        self->device_in = cg_device_input(trial, CG_A);
        self->host_out = cg_host_output(trial, way->kind);
    }
    /* A driver can skip a hand-over to its own thread if the call itself waits. Beside a CPU's
     * large copy that is too little to be worth a search. */
    if (way->method == COPY && way->to_device != way->to_host)
        cg_offer(trial, (cg_shape){.kind = BLOCKING});
    if (!trial->variant_count || (!trial->x && trial->least < 64 * CG_MIB))
        cg_offer(trial, (cg_shape){});
    if (way->method == MAP && trial->device->shares_host_memory)
        trial->remark =
            "the device shares the host's memory, so this is mostly the host's own copy";
}

/* A mapping alone may move nothing, so the data is copied through it. */
static void move_by_map(cg_trial *trial, cg_part part)
{
    const route *way = trial->detail;
    const state *self = trial->state;
    cl_mem buffer = (way->to_host ? self->device_in : self->device_out)->pieces[part.piece];
    char *mapped = CG_CREATE(trial, clEnqueueMapBuffer, trial->queue, buffer, CL_TRUE,
                             way->to_host ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION,
                             part.offset, part.bytes, 0, nullptr, cg_next_event(trial));
    if (mapped && way->to_host)
        memcpy(self->host_out + part.at, mapped, part.bytes);
    else if (mapped)
        memcpy(mapped, self->host_in + part.at, part.bytes);
    CG_ENQUEUE(trial, clEnqueueUnmapMemObject, trial->queue, buffer, mapped);
}

static void move_by_copy(cg_trial *trial, cg_part part)
{
    const route *way = trial->detail;
    const state *self = trial->state;
    cl_bool blocking = trial->shape.kind == BLOCKING;
    if (way->to_device)
        CG_ENQUEUE(trial, clEnqueueWriteBuffer,
                   way->to_host ? cg_second_queue(trial) : trial->queue,
                   self->device_out->pieces[part.piece], blocking, part.offset, part.bytes,
                   self->host_in + part.at);
    if (way->to_host)
        CG_ENQUEUE(trial, clEnqueueReadBuffer, trial->queue, self->device_in->pieces[part.piece],
                   blocking, part.offset, part.bytes, self->host_out + part.at);
}

static double launch_route(cg_trial *trial, uint64_t bytes)
{
    const route *way = trial->detail;
    for (cg_part part = {.left = bytes}; cg_next_part(trial, &part);)
        (way->method == MAP ? move_by_map : move_by_copy)(trial, part);
    return way->bytes ? 1 : (double)bytes * (way->to_device + way->to_host);
}

static void check_copy(cg_trial *trial, uint64_t)
{
    cg_expect_input(trial, CG_A);
}

static void prepare_fill(cg_trial *trial)
{
    state *self = trial->state;
    cg_use_main_memory(trial, 1);
    ask_for_large_transfers(trial);
    self->device_out = cg_device_output(trial);
}

static double launch_fill(cg_trial *trial, uint64_t bytes)
{
    const state *self = trial->state;
    for (cg_part part = {.left = bytes}; cg_next_part(trial, &part);)
        CG_ENQUEUE(trial, clEnqueueFillBuffer, trial->queue, self->device_out->pieces[part.piece],
                   &FILL_WORD, sizeof FILL_WORD, part.offset, part.bytes);
    return (double)bytes;
}

static void check_fill(cg_trial *trial, uint64_t)
{
    cg_pattern *expected = cg_new_pattern(trial);
    if (expected)
        cg_pattern_of_series(expected, FILL_WORD, 0);
    cg_expect_arrays(trial, expected);
}

static void prepare_within(cg_trial *trial)
{
    state *self = trial->state;
    prepare_fill(trial);
    self->device_in = cg_device_input(trial, CG_A);
}

static double launch_within(cg_trial *trial, uint64_t bytes)
{
    const state *self = trial->state;
    for (cg_part part = {.left = bytes}; cg_next_part(trial, &part);)
        CG_ENQUEUE(trial, clEnqueueCopyBuffer, trial->queue, self->device_in->pieces[part.piece],
                   self->device_out->pieces[part.piece], part.offset, part.offset, part.bytes);
    return (double)bytes;
}

#define STEPS(name, checker)                                                          \
    .state_bytes = sizeof(state), .prepare = prepare_##name, .launch = launch_##name, \
    .check = (checker)

static const cg_experiment across = {.clock = CG_CLOCK_HOST, STEPS(route, check_copy)};
static const cg_experiment delay = {.clock = CG_CLOCK_BARE, STEPS(route, check_copy)};
static const cg_experiment within = {.clock = CG_CLOCK_DEVICE, STEPS(within, check_copy)};
static const cg_experiment fill = {.clock = CG_CLOCK_DEVICE, STEPS(fill, check_fill)};

static const route up_pageable = {.to_device = true, .kind = CG_PAGEABLE};
static const route up_pinned = {.to_device = true, .kind = CG_PINNED};
static const route down_pageable = {.to_host = true, .kind = CG_PAGEABLE};
static const route down_pinned = {.to_host = true, .kind = CG_PINNED};
static const route both_ways = {.to_device = true, .to_host = true, .kind = CG_PINNED};
static const route up_mapped = {.to_device = true, .method = MAP};
static const route down_mapped = {.to_host = true, .method = MAP};
static const route one_word = {.to_host = true, .bytes = 4};

static const cg_sweep sizes = {.unit = "bytes", 4 * CG_KIB, 256 * CG_MIB, 4};

#define RATE(name, meaning, experiment, way, sweep) \
    {"transfer." name, &cg_gbytes, meaning, &(experiment), way, nullptr, sweep}

static const cg_case cases[] = {
    RATE("d2d", "Copying one buffer to another, each byte counted once", within, nullptr, nullptr),
    RATE("fill", "Filling a buffer with one word by clEnqueueFillBuffer", fill, nullptr, nullptr),
    RATE("h2d.pageable", "Host to device from ordinary memory", across, &up_pageable, nullptr),
    RATE("h2d.pinned", "Host to device from pinned memory", across, &up_pinned, nullptr),
    RATE("d2h.pageable", "Device to host into ordinary memory", across, &down_pageable, nullptr),
    RATE("d2h.pinned", "Device to host into pinned memory", across, &down_pinned, nullptr),
    RATE("duplex", "Both ways at once on two queues, pinned, summed", across, &both_ways, nullptr),
    RATE("map.read", "Mapping a buffer, copying it out and unmapping", across, &down_mapped,
         nullptr),
    RATE("map.write", "Mapping a buffer, copying into it and unmapping", across, &up_mapped,
         nullptr),
    {"transfer.latency", &cg_microseconds, "Reading 4 bytes from the device", &delay, &one_word,
     nullptr, nullptr},
    RATE("h2d.pageable", "The same by size, one transfer repeated", across, &up_pageable, &sizes),
    RATE("h2d.pinned", "The same by size, one transfer repeated", across, &up_pinned, &sizes),
    RATE("d2h.pageable", "The same by size, one transfer repeated", across, &down_pageable, &sizes),
    RATE("d2h.pinned", "The same by size, one transfer repeated", across, &down_pinned, &sizes),
};

const cg_program cg_program_transfer = {.name = "transfer",
                                        .meaning = "Moving data to, from and within the device",
                                        .rank = 30,
                                        .quick = true,
                                        .cases = cases,
                                        .case_count = CG_COUNT(cases)};
