/* Atomic operations. No work-item waits for another: a compare-exchange that loses is not repeated,
 * and counts as an operation all the same. */
#include "bench.h"

extern const char cg_source_atomics[];

static constexpr int MOST_ITEMS = 1 << 18;

typedef struct {
    bool exchanges;
    unsigned bits;
    bool is_local, alone; /* the second: one work-item, whose every operation needs the last */
} operation;

typedef struct {
    cg_kernel kernel;
    cl_mem counters, sums;
    uint64_t items, addresses;
    uint64_t spacing; /* of counters; on a CPU each has its own cache line */
    size_t bytes;
    void *zeros, *counts;
} state;

static void prepare(cg_trial *trial)
{
    const operation *op = trial->detail;
    unsigned group = op->alone ? 1 : op->is_local ? 256 : cg_usual_group(trial->device);
    /* Intel's CPU runtime makes local atomics plain, and would merge those of one round. */
    unsigned steps = op->alone ? 32 : cg_device_is_cpu(trial->device) ? 1 : 4;
    cg_offer(trial, (cg_shape){0, 0, steps, group, nullptr});
}

static void select_shape(cg_trial *trial)
{
    const operation *op = trial->detail;
    state *self = trial->state;
    cg_label options;
    cg_format(options.text, sizeof options.text, "-DEXCHANGES=%d -DBITS=%u -DLOCAL=%d -DDEPENDS=%d",
              op->exchanges, op->bits, op->is_local, op->alone);
    self->kernel = cg_build(trial, cg_source_atomics, "atomics", options.text);

    uint64_t group = self->kernel.group;
    self->items =
        op->alone ? 1 : cg_min(MOST_ITEMS / group, cg_filling_groups(trial, group)) * group;
    self->addresses = cg_min(trial->x ? trial->x : UINT64_MAX, op->is_local ? group : self->items);
    self->spacing = op->alone || (cg_device_is_cpu(trial->device) && !op->is_local) ? 16 : 1;
    self->bytes = self->items * self->spacing * op->bits / 8;
    self->zeros = cg_scratch(trial, self->bytes);
    self->counts = cg_scratch(trial, self->bytes);
    self->counters = cg_buffer_of(trial, self->zeros, self->bytes);
    self->sums = cg_sums(trial, self->items);
    uint64_t sharers = (op->is_local ? group : self->items) / self->addresses + 1;
    trial->most = cg_min(cg_quirk_most_rounds(trial->device),
                         cg_floor_pow2(INT32_MAX / trial->shape.steps / sharers));
}

static void reset(cg_trial *trial)
{
    const state *self = trial->state;
    CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, self->counters, CL_FALSE, 0, self->bytes,
               self->zeros);
}

static double launch(cg_trial *trial, uint64_t rounds)
{
    const state *self = trial->state;
    CG_RUN(trial, self->kernel, self->items / self->kernel.group, CG_MEM(self->sums),
           CG_MEM(self->counters), CG_UINT(self->addresses), CG_UINT(self->spacing),
           CG_UINT(rounds), CG_UINT(0));
    return (double)(self->items * rounds * trial->shape.steps);
}

/* Each counter must equal the successes of its work-items. An exchange fails only after another's
 * success, so there are at least as many as one work-item has tries. */
static void check(cg_trial *trial, uint64_t rounds)
{
    const operation *op = trial->detail;
    const state *self = trial->state;
    CG_ENQUEUE(trial, clEnqueueReadBuffer, trial->queue, self->counters, CL_FALSE, 0, self->bytes,
               self->counts);
    const uint32_t *successes = cg_read_sums(trial);
    uint64_t scope = op->is_local ? self->kernel.group : self->items,
             tries = rounds * trial->shape.steps;
    for (uint64_t first = 0; successes && first < self->items; first += scope)
        for (uint64_t address = first; address < first + self->addresses; address++) {
            uint64_t sum = 0, sharers = 0, at = address * self->spacing;
            for (uint64_t item = address; item < first + scope; item += self->addresses, sharers++)
                sum += successes[item];
            bool counted = op->bits == 32
                               ? ((const uint32_t *)self->counts)[at] == sum
                               : ((const uint64_t *)self->counts)[at] == (sum << 32 | sum);
            if (!counted || sum > sharers * tries || sum < (op->exchanges ? 1 : sharers) * tries)
                cg_reject(trial, CG_WRONG, "a counter does not match the operations on it");
        }
}

static const cg_experiment counting = {.clock = CG_CLOCK_DEVICE,
                                       .state_bytes = sizeof(state),
                                       .prepare = prepare,
                                       .select = select_shape,
                                       .reset = reset,
                                       .launch = launch,
                                       .check = check};

static const char *lacks_64(const cg_device *device)
{
    return cg_device_has(device, "cl_khr_int64_base_atomics") ? nullptr
                                                              : "the device has no 64-bit atomics";
}

static const cg_sweep global = {.unit = "addresses", 1, MOST_ITEMS, 8};
static const cg_sweep local = {.unit = "addresses", 1, 256, 4};

#define ROW(name, unit, meaning, sweep, exchanges, bits, is_local, alone) \
    {"atomics." name,                                                     \
     &(unit),                                                             \
     meaning,                                                             \
     &counting,                                                           \
     &(const operation){exchanges, bits, is_local, alone},                \
     (bits) == 64 ? lacks_64 : nullptr,                                   \
     sweep}
#define SPACE(name, what, space, ...)                                                              \
    ROW(name "." #space, cg_gops, what " in " #space " memory, each work-item on its own address", \
        nullptr, __VA_ARGS__, false),                                                              \
        ROW(name "." #space, cg_gops, "The same when all share so many", &(space), __VA_ARGS__,    \
            false),                                                                                \
        ROW(name "." #space ".latency", cg_nanoseconds, "One that needs the result of the last",   \
            nullptr, __VA_ARGS__, true)
#define OPERATION(name, what, ...) \
    SPACE(name, what, global, __VA_ARGS__, false), SPACE(name, what, local, __VA_ARGS__, true)

static const cg_case cases[] = {
    OPERATION("add32", "32-bit adds", false, 32),
    OPERATION("add64", "64-bit adds", false, 64),
    OPERATION("cas32", "32-bit compare-exchanges", true, 32),
    OPERATION("cas64", "64-bit compare-exchanges", true, 64),
};

const cg_program cg_program_atomics = {.name = "atomics",
                                       .meaning = "Atomic operations",
                                       .rank = 50,
                                       .cases = cases,
                                       .case_count = CG_COUNT(cases)};
