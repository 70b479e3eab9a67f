/* Peak arithmetic for each type: multiply-adds on registers, counted as two operations each. */
#include "bench.h"
#include "device/quirks.h"

#include <string.h>

extern const char cg_source_compute[];

/* Seeds repeat every PERIOD lanes, so the host replays only that many. */
enum { PERIOD = 7, SEED_ROW = 32, MAX_CHAINS = 16 };

typedef enum { DRIFT, RING, MIXED } rule;

typedef struct {
    const char *options;
    rule rule;
    unsigned bytes;       /* of a lane */
    uint64_t exact_up_to; /* the largest integer that a lane of a DRIFT or MIXED chain may reach */
    const char *kind;     /* of the plain OpenCL C variant */
    bool is_dot8;
} arithmetic;

typedef struct {
    uint32_t seeds[MAX_CHAINS][SEED_ROW];
    cl_mem seed_buffer, sums;
    cg_kernel kernel;
    uint64_t groups;
} state;

static const arithmetic fp64 = {
    "-DTYPE=double -DRULE_drift -DEXTENSION_fp64", DRIFT, 8, 1 << 24, NULL, false};
static const arithmetic fp32 = {"-DTYPE=float -DRULE_drift", DRIFT, 4, 1 << 23, NULL, false};
static const arithmetic fp16 = {
    "-DTYPE=half -DRULE_drift -DEXTENSION_fp16", DRIFT, 2, 2048, NULL, false};
static const arithmetic mixed = {
    "-DTYPE=float -DRULE_mixed -DEXTENSION_fp16", MIXED, 4, 1 << 24, NULL, false};
static const arithmetic int64 = {"-DTYPE=ulong -DRULE_ring -DWIDE", RING, 8, 0, NULL, false};
static const arithmetic int32 = {"-DTYPE=uint -DRULE_ring", RING, 4, 0, NULL, false};
static const arithmetic int24 = {"-DTYPE=int -DRULE_drift", DRIFT, 4, 1 << 22, "mad24", false};
static const arithmetic int16 = {"-DTYPE=ushort -DRULE_ring", RING, 2, 0, NULL, false};
static const arithmetic int8 = {"-DTYPE=uchar -DRULE_ring", RING, 1, 0, NULL, false};
static const arithmetic dot8 = {"-DTYPE=uint -DRULE_ring -DDOT8", RING, 4, 0, "emulated", true};

/* A long round makes the loop's own instructions negligible. A CPU runs those on the side, but has
 * a small instruction cache. */
static void offer(cg_trial *trial, unsigned width, unsigned chains, const char *kind)
{
    const arithmetic *type = trial->detail;
    bool cpu = cg_device_is_cpu(trial->device);
    unsigned steps = cpu ? (type->rule == DRIFT ? 8 : 2) : 1024 / (width * chains);
    /* Half precision is exact for too few rounds to fill a launch with short ones. */
    if (cpu && type == &fp16)
        steps = 32;
    if (trial->smallest)
        steps = 4;
    cg_offer(trial, (cg_shape){width, chains, steps & ~1U, cpu ? 1 : 256, kind});
}

static void offer_special(cg_trial *trial)
{
    const arithmetic *type = trial->detail;
    const cg_device *device = trial->device;
    if (type == &fp16 && cg_quirk_unlisted_fp16(device))
        offer(trial, 2, 8, "ptx");
    if (type->is_dot8 && cg_quirk_unlisted_dot8(device))
        offer(trial, 1, 8, "ptx");
    if (type->is_dot8 && cg_device_has(device, "cl_khr_integer_dot_product"))
        offer(trial, 1, 8, "builtin");
}

/* Twelve chains cover the latency of two pipes, and fit sixteen registers. */
static void offer_for_cpu(cg_trial *trial, const arithmetic *type)
{
    unsigned native = cg_native_width(trial->device, type->bytes);
    if (trial->x) {
        unsigned registers = (unsigned)cg_max(1, trial->x / native);
        offer(trial, (unsigned)trial->x, (unsigned)cg_max(4, 12 / registers), type->kind);
        return;
    }
    offer(trial, native, type->rule == MIXED ? 6 : 12, type->kind);
    offer_special(trial);
    /* A runtime may understate its vectors, or fuse only when told to. */
    if (native < 16)
        offer(trial, 2 * native, type->rule == MIXED ? 4 : 6, type->kind);
    if (type == &fp32 || type == &fp64)
        offer(trial, native, 12, "fma");
    offer(trial, native, native == 16 ? 16 : 8, type->kind);
}

static void offer_for_gpu(cg_trial *trial, const arithmetic *type)
{
    if (trial->x) {
        offer(trial, (unsigned)trial->x, trial->x > 2 ? 4 : 8, type->kind);
        return;
    }
    unsigned packed = (unsigned)cg_max(1, 4 / type->bytes);
    offer_special(trial);
    offer(trial, type == &fp16 ? 2 : 1, type->rule == MIXED ? 16 : 8, type->kind);
    offer(trial, packed, 4, type->kind);
    offer(trial, 4, 4, type->kind);
    if (type == &fp32 || type == &fp64)
        offer(trial, 1, 8, "fma");
}

static void prepare(cg_trial *trial)
{
    const arithmetic *type = trial->detail;
    state *self = trial->state;
    /* A ring starts from odd numbers, since products of even ones leave the low bits alone. */
    for (unsigned chain = 0; chain < MAX_CHAINS; chain++)
        for (unsigned k = 0; k < SEED_ROW; k++) {
            uint32_t random = (uint32_t)cg_hash(chain * PERIOD + k % PERIOD);
            self->seeds[chain][k] = type->rule == RING ? random | 1 : 1 + random % 15;
        }
    self->seed_buffer = cg_buffer_of(trial, self->seeds, sizeof self->seeds);
    (cg_device_is_cpu(trial->device) ? offer_for_cpu : offer_for_gpu)(trial, type);
}

static void select_variant(cg_trial *trial)
{
    const arithmetic *type = trial->detail;
    state *self = trial->state;
    char options[128];
    cg_format(options, sizeof options, "%s -DPERIOD=%d -DSEED_ROW=%d", type->options, PERIOD,
              SEED_ROW);
    self->kernel = cg_build(trial, cg_source_compute, "compute", options);
    /* Enough work-items for a GPU to be full, and for a CPU's threads to finish together. */
    uint64_t items_per_unit = cg_device_is_cpu(trial->device) ? 256 : 2048;
    self->groups = trial->smallest
                       ? 2 + PERIOD / self->kernel.group
                       : cg_compute_units(trial->device) * items_per_unit / self->kernel.group;
    self->sums = cg_sums(trial, self->groups * self->kernel.group);
    uint64_t gain = type->rule == MIXED ? 8 * trial->shape.steps : 1;
    trial->most = type->rule == RING ? 1 << 20 : cg_floor_pow2(type->exact_up_to / gain / 2);
}

static double launch(cg_trial *trial, uint64_t rounds)
{
    const arithmetic *type = trial->detail;
    const state *self = trial->state;
    const cg_shape *shape = &trial->shape;
    CG_RUN(trial, self->kernel, self->groups, CG_MEM(self->sums), CG_MEM(self->seed_buffer),
           CG_UINT(rounds), CG_UINT(1));
    uint64_t lanes = self->groups * shape->group * shape->chains * shape->width;
    return (double)lanes * (double)rounds * shape->steps * (type->is_dot8 ? 8 : 2);
}

static uint64_t dot_of_bytes(uint64_t a, uint64_t b)
{
    int64_t sum = 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum += (int64_t)(int8_t)(a >> shift) * (int8_t)(b >> shift);
    return (uint64_t)sum;
}

/* Wrapping arithmetic never carries downwards, so one replay in 64 bits serves every width. */
static void replay_ring(const arithmetic *type, uint64_t *x, unsigned chains, uint64_t steps)
{
    for (uint64_t step = 0; step < steps; step++)
        for (unsigned c = 0, next = 1, after = 2; c < chains; c++) {
            x[c] += type->is_dot8 ? dot_of_bytes(x[next], x[after]) : x[next] * x[after];
            next = after;
            after = after + 1 == chains ? 0 : after + 1;
        }
    for (unsigned c = 0; c < chains; c++)
        x[c] = type->bytes == 8 ? x[c] ^ x[c] >> 32 : x[c] % (UINT64_C(1) << 8 * type->bytes);
}

static uint32_t lane_result(const cg_trial *trial, unsigned column, uint64_t rounds)
{
    const arithmetic *type = trial->detail;
    const state *self = trial->state;
    const cg_shape *shape = &trial->shape;
    uint64_t x[MAX_CHAINS] = {0};
    for (unsigned c = 0; c < shape->chains; c++) {
        uint64_t seed = self->seeds[c][column];
        uint64_t gain = type->rule == MIXED ? seed * shape->steps / 2 : type->rule == DRIFT;
        x[c] = seed + rounds * gain;
    }
    if (type->rule == RING)
        replay_ring(type, x, shape->chains, rounds * shape->steps);
    uint32_t result = 0;
    for (unsigned c = 0; c < shape->chains; c++)
        result = 3 * result + (uint32_t)x[c];
    return result;
}

static void check(cg_trial *trial, uint64_t rounds)
{
    uint32_t expected[PERIOD] = {0};
    for (unsigned column = 0; column < PERIOD; column++) {
        uint32_t result = lane_result(trial, column, rounds);
        for (unsigned lane = 0; lane < trial->shape.width; lane++)
            expected[(column + PERIOD - lane % PERIOD) % PERIOD] += result;
    }
    cg_expect_sums(trial, expected, PERIOD);
}

static const cg_experiment multiply_add = {.clock = CG_CLOCK_DEVICE,
                                           .state_bytes = sizeof(state),
                                           .prepare = prepare,
                                           .select = select_variant,
                                           .launch = launch,
                                           .check = check};

static const char *lacks_fp64(const cg_device *device)
{
    return device->fp64 ? NULL : "the device has no double precision";
}

static const char *lacks_fp16(const cg_device *device)
{
    return device->fp16 || cg_quirk_unlisted_fp16(device) ? NULL
                                                          : "the device has no half precision";
}

static const cg_sweep widths = {"lanes", 1, 16, 2};

#define PEAK(type, unit, lacks, meaning)                                        \
    {                                                                           \
        "compute." #type, &(unit), meaning, &multiply_add, &(type), lacks, NULL \
    }
#define BY_WIDTH(type, unit, lacks)                                                                \
    {                                                                                              \
        "compute." #type ".width", &(unit), "compute." #type " in plain OpenCL C by vector width", \
            &multiply_add, &(type), lacks, &widths                                                 \
    }

static const cg_case cases[] = {
    PEAK(fp64, cg_gflops, lacks_fp64, "Multiply-adds in double precision"),
    PEAK(fp32, cg_gflops, NULL, "Multiply-adds in single precision"),
    PEAK(fp16, cg_gflops, lacks_fp16, "Multiply-adds in half precision"),
    PEAK(mixed, cg_gflops, lacks_fp16, "Products of half-precision operands, summed in single"),
    PEAK(int64, cg_gops, NULL, "Multiply-adds on 64-bit integers"),
    PEAK(int32, cg_gops, NULL, "Multiply-adds on 32-bit integers"),
    PEAK(int24, cg_gops, NULL, "Multiply-adds on 24-bit integers, by mad24"),
    PEAK(int16, cg_gops, NULL, "Multiply-adds on 16-bit integers"),
    PEAK(int8, cg_gops, NULL, "Multiply-adds on 8-bit integers"),
    PEAK(dot8, cg_gops, NULL, "Four-way dot products of 8-bit integers, 8 operations each"),
    BY_WIDTH(fp64, cg_gflops, lacks_fp64),
    BY_WIDTH(fp32, cg_gflops, NULL),
    BY_WIDTH(fp16, cg_gflops, lacks_fp16),
    BY_WIDTH(mixed, cg_gflops, lacks_fp16),
    BY_WIDTH(int64, cg_gops, NULL),
    BY_WIDTH(int32, cg_gops, NULL),
    BY_WIDTH(int24, cg_gops, NULL),
    BY_WIDTH(int16, cg_gops, NULL),
    BY_WIDTH(int8, cg_gops, NULL),
};

const cg_program cg_program_compute = {"compute", "Peak arithmetic", 10, true,
                                       cases,     CG_COUNT(cases)};
