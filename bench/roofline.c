/* The roofline: so many multiply-adds on each value that is read from main memory. */
#include "bench.h"

extern const char cg_source_roofline[];

static constexpr int SLOPE = 4;

typedef struct {
    cg_kernel kernel;
    const cg_array *data;
    uint32_t before[CG_TILE_WORDS + 1]; /* the sum of the first tile's words before each */
    cl_mem sums;
    uint64_t group_bytes, runs;
} state;

/* The detail is the words of a value. */
static unsigned words_of(const cg_trial *trial)
{
    return *(const unsigned *)trial->detail;
}

/* Values whose last bit is worth 1, so that adding 1 counts in their words. */
static void prepare(cg_trial *trial)
{
    state *self = trial->state;
    cg_pattern *pattern = cg_new_pattern(trial);
    if (!pattern)
        return;
    pattern->slope = SLOPE;
    for (uint32_t j = 0; j < CG_TILE_WORDS; j++) {
        uint32_t random = (uint32_t)cg_hash(j);
        pattern->tile[j] = words_of(trial) == 1 ? 0x4b000000 | random >> 10
                           : j % 2              ? 0x43300000 | random >> 14
                                                : random >> 1;
        self->before[j + 1] = self->before[j] + pattern->tile[j];
    }
    cg_use_main_memory(trial, 1);
    self->data = cg_device_data(trial, pattern);

    unsigned steps = trial->x < 4 ? 1 : 4, lanes = 16 / words_of(trial);
    if (cg_device_is_cpu(trial->device)) {
        trial->launch_s = 0.005; /* as for the two roofs */
        /* Eight registers at least, for two pipes of four stages. */
        unsigned chains = (unsigned)cg_max(1, cg_native_width(trial->device, CG_WORD) / 2);
        cg_shape shape = {lanes, trial->x < 16 ? 4 : chains, steps, cg_usual_group(trial->device),
                          nullptr};
        if (cg_quirk_emulates_gpu(trial->device) && words_of(trial) == 1)
            shape.kind = "as_longs";
        cg_offer(trial, shape);
        /* Some processors read one stream faster than several. */
        shape.kind = "one_stream";
        cg_offer(trial, shape);
        shape.chains = 16;
        if (chains == 8 && trial->x >= 16)
            cg_offer(trial, shape);
    } else {
        cg_offer(trial, (cg_shape){lanes / 4, 4, trial->x < 32 ? steps : 32, 256, nullptr});
    }
}

static void select_shape(cg_trial *trial)
{
    state *self = trial->state;
    const cg_shape *shape = &trial->shape;
    self->kernel =
        cg_build(trial, cg_source_roofline, "roofline", words_of(trial) == 1 ? "" : "-DFP64");
    uint64_t run_bytes =
        (uint64_t)shape->group * shape->chains * shape->width * words_of(trial) * CG_WORD;
    /* Near the ridge, a GPU has no time to spare for a work-group's closing sum. */
    uint64_t wanted = trial->x < 4 || trial->smallest ? 16 * CG_KIB : 64 * CG_KIB;
    if (cg_device_is_cpu(trial->device) && !trial->smallest)
        wanted = cg_max(16 * CG_KIB, CG_MIB / trial->x);
    self->runs = cg_max(1, cg_min(wanted, trial->span) / run_bytes);
    self->group_bytes = self->runs * run_bytes;
    self->sums = cg_sums(trial, trial->span / self->group_bytes);
    trial->least =
        cg_min(trial->span,
               self->group_bytes *
                   (trial->smallest ? 1 : 2 * cg_floor_pow2(cg_compute_units(trial->device))));
}

static double launch(cg_trial *trial, uint64_t bytes)
{
    const state *self = trial->state;
    for (cg_part part = {.left = bytes}; cg_next_part(trial, &part);)
        CG_DEAL(trial, self->kernel, part.bytes / self->group_bytes, CG_MEM(self->sums),
                CG_MEM(self->data->pieces[part.piece]), CG_UINT(part.offset / self->group_bytes),
                CG_UINT(part.at / self->group_bytes), CG_UINT(self->runs),
                CG_UINT(trial->x / trial->shape.steps), CG_UINT(1));
    return 2 * (double)trial->x * (double)bytes / CG_WORD / words_of(trial);
}

static uint32_t sum_before(const state *self, uint64_t word)
{
    uint64_t tiles = word / CG_TILE_WORDS, rest = word % CG_TILE_WORDS;
    return (uint32_t)(tiles * self->before[CG_TILE_WORDS] + self->before[rest] +
                      SLOPE * (tiles * (tiles - 1) / 2 * CG_TILE_WORDS + tiles * rest));
}

static void check(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    const uint32_t *sums = cg_read_sums(trial);
    uint64_t words = self->group_bytes / CG_WORD, gain = words / words_of(trial) * trial->x;
    for (uint64_t i = 0; sums && i < trial->touched / self->group_bytes; i++)
        if (sums[i] !=
            (uint32_t)(sum_before(self, (i + 1) * words) - sum_before(self, i * words) + gain))
            cg_reject(trial, CG_WRONG, "a work-group's sum differs from the host's");
}

/* Both ends must have flattened out: one against memory, and the other against arithmetic. */
static bool find_ridge(const cg_point *curve, size_t count, const void *, cg_estimate *ridge,
                       cg_error *reason)
{
    double peak = 0, bandwidth = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(curve[i].value))
            return cg_error_set(reason, "the sweep has no figure at %g FLOP/B", curve[i].x);
        peak = fmax(peak, curve[i].value);
        bandwidth = fmax(bandwidth, curve[i].value / curve[i].x);
    }
    double at = peak / bandwidth;
    *ridge = (cg_estimate){at, at, at};
    return (count && at > 1.5 * curve->x && at < curve[count - 1].x / 1.5) ||
           cg_error_set(reason, "unclear: the ridge is not well inside the sweep");
}

static const cg_experiment sweeping = {.clock = CG_CLOCK_DEVICE,
                                       .state_bytes = sizeof(state),
                                       .prepare = prepare,
                                       .select = select_shape,
                                       .launch = launch,
                                       .check = check};
static const cg_experiment ridge = {.derive = find_ridge};
static const cg_unit intensity = {"FLOP/B", false, 1};

#define ROOF(type, words, lacks, precision)                                                        \
    {"roofline." type,                                                                             \
     &cg_gflops,                                                                                   \
     "Multiply-adds in " precision " precision on values read from main memory",                   \
     &sweeping,                                                                                    \
     &(const unsigned){words},                                                                     \
     lacks,                                                                                        \
     &(const cg_sweep){"flop/byte", 1, 1024, 2, .thorough = true, .divisor = 2 * (words)}},        \
    {                                                                                              \
        "roofline." type ".ridge", &intensity, "The intensity from which arithmetic is the limit", \
            &ridge, nullptr, lacks, nullptr                                                        \
    }

static const cg_case cases[] = {ROOF("fp32", 1, nullptr, "single"),
                                ROOF("fp64", 2, cg_lacks_fp64, "double")};

const cg_program cg_program_roofline = {.name = "roofline",
                                        .meaning = "Throughput by arithmetic intensity",
                                        .rank = 21,
                                        .cases = cases,
                                        .case_count = CG_COUNT(cases)};
