/* Peak arithmetic for each type: multiply-adds on registers, counted as two operations each. */
#include "bench.h"
#include "device/quirks.h"

extern const char cg_source_compute[];

/* Seeds repeat every PERIOD lanes, so the host replays only that many. */
static constexpr int PERIOD = 7;
static constexpr int SEED_ROW = 48;
static constexpr int MAX_CHAINS = 16;

/* kernels/compute.cl describes them. */
typedef enum { DRIFT, RING, MIXED } rule;

typedef struct {
    const char *name; /* of a lane's type in OpenCL C */
    unsigned bytes;
    rule rule;
    unsigned exact_bits; /* of the largest integer that a DRIFT or MIXED chain may reach */
    const char *options;
    const char *kind; /* of the plain OpenCL C variant */
} arithmetic;

static const arithmetic fp64 = {"double", 8, DRIFT, 24, "-DNEEDS_FP64", nullptr};
static const arithmetic fp32 = {"float", 4, DRIFT, 23, "", nullptr};
static const arithmetic fp16 = {"half", 2, DRIFT, 11, "-DNEEDS_FP16", nullptr};
static const arithmetic mixed = {"float", 4, MIXED, 24, "-DNEEDS_FP16", nullptr};
static const arithmetic int64 = {"ulong", 8, RING, 0, "", nullptr};
static const arithmetic int32 = {"uint", 4, RING, 0, "", nullptr};
static const arithmetic int24 = {"int", 4, DRIFT, 22, "", "mad24"};
static const arithmetic int16 = {"ushort", 2, RING, 0, "", nullptr};
static const arithmetic int8 = {"uchar", 1, RING, 0, "", nullptr};
static const arithmetic dot8 = {"uint", 4, RING, 0, "-DDOT8", "shifts"};

/* Narrow integers in wider lanes, cut to size at the end, for hardware without such a multiply. */
static const char IN_SHORTS[] = "in_shorts", IN_INTS[] = "in_ints";
static const char BUILTIN[] = "builtin";

typedef struct {
    uint32_t seeds[MAX_CHAINS][SEED_ROW];
    cl_mem seed_buffer, sums;
    cg_kernel kernel;
    uint64_t groups;
} state;

/* On a GPU a long round makes the loop's own instructions negligible. A ring's must stay short, as
 * compilers take minutes to analyse a long one; integer units leave slots free for the loop. */
static void offer(cg_trial *trial, unsigned width, unsigned chains, const char *kind)
{
    const arithmetic *type = trial->detail;
    /* One instruction serves two lanes of half precision. */
    unsigned steps = (type->rule == RING ? 128 : type == &fp16 ? 2048 : 1024) / (width * chains);
    if (cg_device_is_cpu(trial->device) || trial->smallest)
        steps = cg_quirk_emulates_gpu(trial->device) ? 16 : type->rule == RING ? 2 : 8;
    cg_offer(trial, (cg_shape){width, chains, steps & ~1U, cg_usual_group(trial->device), kind});
}

static void offer_instructions(cg_trial *trial, const arithmetic *type)
{
    if (type == &fp16 && cg_quirk_unlisted_fp16(trial->device))
        offer(trial, 2, 8, "ptx");
    if (type == &dot8 && cg_quirk_unlisted_dot8(trial->device))
        offer(trial, 1, 8, "ptx");
    if (type == &dot8 && cg_device_has(trial->device, "cl_khr_integer_dot_product"))
        offer(trial, 1, 8, BUILTIN);
}

/* Twelve chains cover the latency of two pipes and fit sixteen registers. AVX-512 has 32. */
static void offer_for_cpu(cg_trial *trial, const arithmetic *type)
{
    unsigned native = cg_native_width(trial->device, cg_max(2, type->bytes));
    unsigned chains = cg_native_width(trial->device, sizeof(float)) >= 16 ? 16 : 12;
    const char *kind = type->rule == MIXED ? "in_turns" : type->kind;
    if (trial->x) {
        unsigned registers = (unsigned)cg_max(1, trial->x / native);
        offer(trial, (unsigned)trial->x, (unsigned)cg_max(4, chains / registers), kind);
        return;
    }
    offer(trial, native, chains, type == &int8 ? IN_SHORTS : kind);
    offer_instructions(trial, type);
    /* A runtime may understate its vectors, take only the standard ones, or fuse only if told. */
    offer(trial, (unsigned)cg_min(16, 2 * native), native < 16 ? chains / 2 : 12, kind);
    if (type == &fp32 || type == &fp64)
        offer(trial, native, 12, "fma");
    if (type->rule == MIXED)
        offer(trial, native, chains - 4, kind);
}

static void offer_for_gpu(cg_trial *trial, const arithmetic *type)
{
    /* The sums of a mixed product share the conversion of an operand, so there are more of them. */
    unsigned many = type->rule == MIXED ? 16 : 8;
    if (trial->x) {
        unsigned chains = trial->x > 4 ? 4 : trial->x > 2 ? many / 2 : many;
        offer(trial, (unsigned)trial->x, chains, type->kind);
        return;
    }
    /* Filling and draining a GPU takes up to a 200th of the usual launch. The two figures that are
     * quoted most get a longer one. */
    if (type == &fp32 || type == &fp64)
        trial->launch_s = 0.005;
    offer_instructions(trial, type);
    if (type == &int16 || type == &int8)
        offer(trial, 1, 8, IN_INTS);
    offer(trial, type->bytes < 4 || type->rule == MIXED ? 2 : 1, many, type->kind);
    offer(trial, 4, many / 2, type->kind);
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

static void build(cg_trial *trial, const arithmetic *type, state *self)
{
    static const char *const rules[] = {"drift", "ring", "mixed"};
    const char *kind = trial->shape.kind, *lane = kind == IN_INTS ? "uint" : type->name;
    char options[256];
    cg_format(options, sizeof options, "-DTYPE=%s -DBITS=%u -DRULE_%s -DPERIOD=%d -DSEED_ROW=%d %s",
              kind == IN_SHORTS ? "ushort" : lane, 8 * type->bytes, rules[type->rule], PERIOD,
              SEED_ROW, type->options);
    /* The dot product's built-ins exist only in OpenCL C 3.0. */
    if (kind == BUILTIN)
        cg_append(options, sizeof options, " -cl-std=CL3.0");
    if ((type == &fp16 || type == &mixed) && !trial->device->fp16)
        cg_append(options, sizeof options, " -DNO_HALF_BUILTINS");
    self->kernel = cg_build(trial, cg_source_compute, "compute", options);
}

static void select_variant(cg_trial *trial)
{
    const arithmetic *type = trial->detail;
    state *self = trial->state;
    build(trial, type, self);
    /* Enough groups for a GPU to be full, and for a CPU's threads to finish together. Half
     * precision is exact for too few rounds to fill a launch with fewer. */
    uint64_t units = cg_compute_units(trial->device);
    if (trial->smallest)
        self->groups = 2 + PERIOD / self->kernel.group;
    else if (cg_device_is_cpu(trial->device))
        self->groups = units * (type == &fp16 ? 1024 : 128);
    else
        self->groups = units * 2048 / self->kernel.group;
    self->sums = cg_sums(trial, self->groups * self->kernel.group);
    uint64_t gain = type->rule == MIXED ? 8 * trial->shape.steps : 1;
    trial->most =
        type->rule == RING ? 1 << 20 : cg_floor_pow2((UINT64_C(1) << type->exact_bits) / gain / 2);
    trial->most = cg_min(trial->most, cg_quirk_most_rounds(trial->device) / trial->shape.steps);
}

static double launch(cg_trial *trial, uint64_t rounds)
{
    const state *self = trial->state;
    const cg_shape *shape = &trial->shape;
    CG_DEAL(trial, self->kernel, self->groups, CG_MEM(self->sums), CG_MEM(self->seed_buffer),
            CG_UINT(rounds), CG_UINT(1));
    uint64_t lanes = self->groups * shape->group * shape->chains * shape->width;
    return (double)lanes * (double)rounds * shape->steps * (trial->detail == &dot8 ? 8 : 2);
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
            x[c] += type == &dot8 ? dot_of_bytes(x[next], x[after]) : x[next] * x[after];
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
    uint64_t x[MAX_CHAINS] = {};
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
    uint32_t expected[PERIOD] = {};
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

static const char *lacks_fp16(const cg_device *device)
{
    return device->fp16 || cg_quirk_unlisted_fp16(device) ? nullptr
                                                          : "the device has no half precision";
}

static const cg_sweep widths = {.unit = "lanes", 1, 16, 2};

#define PEAK(type, unit, lacks, meaning) \
    {"compute." #type, &(unit), meaning, &multiply_add, &(type), lacks, nullptr}
#define BY_WIDTH(type, unit, lacks)                         \
    {"compute." #type ".width",                             \
     &(unit),                                               \
     "compute." #type " in plain OpenCL C by vector width", \
     &multiply_add,                                         \
     &(type),                                               \
     lacks,                                                 \
     &widths}

static const cg_case cases[] = {
    PEAK(fp64, cg_gflops, cg_lacks_fp64, "Multiply-adds in double precision"),
    PEAK(fp32, cg_gflops, nullptr, "Multiply-adds in single precision"),
    PEAK(fp16, cg_gflops, lacks_fp16, "Multiply-adds in half precision"),
    PEAK(mixed, cg_gflops, lacks_fp16, "Products of half-precision operands, summed in single"),
    PEAK(int64, cg_gops, nullptr, "Multiply-adds on 64-bit integers"),
    PEAK(int32, cg_gops, nullptr, "Multiply-adds on 32-bit integers"),
    PEAK(int24, cg_gops, nullptr, "Multiply-adds on 24-bit integers, by mad24"),
    PEAK(int16, cg_gops, nullptr, "Multiply-adds on 16-bit integers"),
    PEAK(int8, cg_gops, nullptr, "Multiply-adds on 8-bit integers"),
    PEAK(dot8, cg_gops, nullptr, "Four-way dot products of 8-bit integers, 8 operations each"),
    BY_WIDTH(fp64, cg_gflops, cg_lacks_fp64),
    BY_WIDTH(fp32, cg_gflops, nullptr),
    BY_WIDTH(fp16, cg_gflops, lacks_fp16),
    BY_WIDTH(mixed, cg_gflops, lacks_fp16),
    BY_WIDTH(int64, cg_gops, nullptr),
    BY_WIDTH(int32, cg_gops, nullptr),
    BY_WIDTH(int24, cg_gops, nullptr),
    BY_WIDTH(int16, cg_gops, nullptr),
    BY_WIDTH(int8, cg_gops, nullptr),
};

const cg_program cg_program_compute = {.name = "compute",
                                       .meaning = "Peak arithmetic",
                                       .rank = 10,
                                       .quick = true,
                                       .cases = cases,
                                       .case_count = CG_COUNT(cases)};
