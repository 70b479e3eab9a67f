/* Throughput by working set and access pattern. Word n of the data is n * FACTOR. */
#include "memory.h"

static constexpr int BANK_WORDS = 4096;
static constexpr int BANK_STEPS = 32;
/* From one round to the next. A CPU's compiler would read neighbouring words as one vector. */
static constexpr int BANK_LEAP = 997;
static constexpr uint32_t FACTOR = 0x9e3779b1;

typedef struct {
    cg_kernel kernel;
    cl_mem data, sums;
    uint64_t groups, cursor;
} state;

static cg_pattern *series(cg_trial *trial)
{
    cg_pattern *pattern = cg_new_pattern(trial);
    if (pattern)
        cg_pattern_of_series(pattern, 0, FACTOR);
    return pattern;
}

static void take_data(cg_trial *trial, uint64_t bytes)
{
    state *self = trial->state;
    cg_use_working_set(trial, bytes);
    self->data = cg_device_data(trial, series(trial))->pieces[0];
    self->sums = cg_sums(trial, 1);
}

static void zero_sum(cg_trial *trial)
{
    static const uint32_t zero = 0;
    CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, ((state *)trial->state)->sums, CL_FALSE,
               0, CG_WORD, &zero);
}

/* Laps. Work-groups take their turns through the set, so a line is read again only after all the
 * others. A launch's size is its bytes. */

static void prepare_laps(cg_trial *trial)
{
    take_data(trial, trial->x);
    if (cg_device_is_cpu(trial->device)) {
        cg_offer(trial, (cg_shape){16, 4, 0, cg_usual_group(trial->device), nullptr});
        cg_offer(trial, (cg_shape){16, 1, 0, cg_usual_group(trial->device), nullptr});
    } else {
        cg_offer(trial, (cg_shape){4, 8, 0, 256, nullptr});
        cg_offer(trial, (cg_shape){4, 4, 0, 256, nullptr});
    }
}

/* Enough to pay for a work-group's start and end. Past its first cache it is less for a GPU,
 * where the groups in flight would otherwise read in step and serve each other. */
static uint64_t group_bytes(const cg_trial *trial)
{
    bool brief =
        trial->smallest || (!cg_device_is_cpu(trial->device) && trial->span >= 512 * CG_KIB);
    return brief ? 32 * CG_KIB : 512 * CG_KIB;
}

/* A CPU runtime gives each thread a long run of work-groups, so in several laps of a set that
 * overflows the caches the threads would serve each other. A command for each lap prevents that,
 * once a lap is long enough to hide its start. */
static uint64_t command_bytes(const cg_trial *trial)
{
    uint64_t large = 4 * CG_MIB * cg_max(4, trial->device->compute_units);
    return cg_device_is_cpu(trial->device) && trial->span >= large ? trial->span : UINT64_MAX;
}

static void select_laps(cg_trial *trial)
{
    ((state *)trial->state)->kernel = cg_build(trial, cg_source_memory, "laps", "-DPART_laps");
    trial->least = cg_max(trial->span, group_bytes(trial));
    trial->most = command_bytes(trial) == trial->span ? 256 * trial->span
                                                      : cg_min(256 * CG_GIB, trial->span << 26);
}

static double launch_laps(cg_trial *trial, uint64_t bytes)
{
    const state *self = trial->state;
    uint64_t vector_bytes = (uint64_t)trial->shape.width * CG_WORD,
             each = cg_min(bytes, command_bytes(trial));
    for (uint64_t done = 0; done < bytes; done += each)
        CG_RUN(trial, self->kernel, each / group_bytes(trial), CG_MEM(self->sums),
               CG_MEM(self->data), CG_UINT(trial->span / vector_bytes - 1),
               CG_UINT(group_bytes(trial) / vector_bytes));
    return (double)bytes;
}

/* Each work-group adds one too, as a sum of many laps has few bits left. */
static void check_laps(cg_trial *trial, uint64_t bytes)
{
    uint64_t words = trial->span / CG_WORD, lap = words * (words - 1) / 2 * FACTOR;
    cg_expect_sums(
        trial, &(uint32_t){(uint32_t)(bytes / trial->span * lap + bytes / group_bytes(trial))}, 1);
}

const cg_experiment cg_memory_laps = {.clock = CG_CLOCK_DEVICE,
                                      .state_bytes = sizeof(state),
                                      .prepare = prepare_laps,
                                      .select = select_laps,
                                      .reset = zero_sum,
                                      .launch = launch_laps,
                                      .check = check_laps};

/* Strided and random words. A launch's size is how many; it counts those that were right. */

static void prepare_scatter(cg_trial *trial)
{
    bool cpu = cg_device_is_cpu(trial->device);
    take_data(trial, 0);
    unsigned group = cg_usual_group(trial->device), steps = cpu ? 32768 / group : 16;
    cg_shape shape = {0, 0, trial->span < CG_MIB ? 2 : steps, group, trial->x ? nullptr : "random"};
    cg_offer(trial, shape);
    /* A compiler may use gather instructions, which at short strides are slower than the memory. */
    shape.kind = "scalar";
    if (cpu && trial->x > 1 && trial->x < 8)
        cg_offer(trial, shape);
}

static void select_scatter(cg_trial *trial)
{
    state *self = trial->state;
    cg_label options;
    cg_format(options.text, sizeof options.text, "-DPART_scatter -DSTRIDE=%u", (unsigned)trial->x);
    self->kernel = cg_build(trial, cg_source_memory, "scatter", options.text);
    trial->least = (uint64_t)trial->shape.steps * trial->shape.group;
    trial->most = cg_device_is_cpu(trial->device)
                      ? cg_max(trial->least, trial->span / CG_WORD / cg_max(1, trial->x))
                      : UINT64_C(1) << 31;
}

static double launch_scatter(cg_trial *trial, uint64_t words)
{
    state *self = trial->state;
    CG_RUN(trial, self->kernel, words / trial->least, CG_MEM(self->sums), CG_MEM(self->data),
           CG_UINT(trial->span / CG_WORD - 1), CG_UINT(self->cursor), CG_UINT(FACTOR));
    self->cursor += words;
    return (double)words * CG_WORD;
}

static void check_scatter(cg_trial *trial, uint64_t words)
{
    cg_expect_sums(trial, &(uint32_t){(uint32_t)words}, 1);
}

const cg_experiment cg_memory_scatter = {.clock = CG_CLOCK_DEVICE,
                                         .state_bytes = sizeof(state),
                                         .prepare = prepare_scatter,
                                         .select = select_scatter,
                                         .reset = zero_sum,
                                         .launch = launch_scatter,
                                         .check = check_scatter};

/* Banks of local memory */

static void prepare_banks(cg_trial *trial)
{
    state *self = trial->state;
    const cg_pattern *pattern = series(trial);
    self->data =
        cg_buffer_of(trial, pattern ? pattern->tile : nullptr, (size_t)BANK_WORDS * CG_WORD);
    cg_offer(trial,
             (cg_shape){0, 0, BANK_STEPS, cg_device_is_cpu(trial->device) ? 32 : 256, nullptr});
}

static void select_banks(cg_trial *trial)
{
    state *self = trial->state;
    cg_label options;
    cg_format(options.text, sizeof options.text, "-DPART_banks -DBANK_WORDS=%d -DBANK_LEAP=%d",
              BANK_WORDS, BANK_LEAP);
    self->kernel = cg_build(trial, cg_source_memory, "banks", options.text);
    self->groups = cg_filling_groups(trial, self->kernel.group);
    self->sums = cg_sums(trial, self->groups * self->kernel.group);
    trial->most = 1 << 15;
}

static double launch_banks(cg_trial *trial, uint64_t rounds)
{
    const state *self = trial->state;
    CG_RUN(trial, self->kernel, self->groups, CG_MEM(self->sums), CG_MEM(self->data),
           CG_UINT(trial->x), CG_UINT(rounds));
    return (double)(self->groups * self->kernel.group * rounds) * BANK_STEPS * CG_WORD;
}

static void check_banks(cg_trial *trial, uint64_t rounds)
{
    const uint32_t half = BANK_WORDS / 2,
                   offsets = half / BANK_STEPS * BANK_STEPS * (BANK_STEPS - 1) / 2;
    uint32_t expected[256] = {};
    for (uint32_t item = 0; item < trial->shape.group; item++)
        for (uint32_t round = 0; round < rounds; round++)
            expected[item] +=
                FACTOR *
                (BANK_STEPS * ((item * (uint32_t)trial->x + round * BANK_LEAP) % half) + offsets);
    cg_expect_sums(trial, expected, trial->shape.group);
}

const cg_experiment cg_memory_banks = {.clock = CG_CLOCK_DEVICE,
                                       .state_bytes = sizeof(state),
                                       .prepare = prepare_banks,
                                       .select = select_banks,
                                       .launch = launch_banks,
                                       .check = check_banks};
