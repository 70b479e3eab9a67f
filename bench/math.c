/* Mathematical functions, beside their accuracy; and the latency of arithmetic. */
#include "bench.h"

#include "base/os.h"

#include <float.h>
#include <string.h>

extern const char cg_source_math[];

static constexpr int POINTS = 65536;
static constexpr int PERIOD = 7;
static constexpr int CHAINS = 4;
static constexpr int LINKS = 128;

/* What native_ functions and a sum of 2^13 terms may be off by, beyond which work is missing. */
static constexpr double TOLERANCE = 0x1p-8;

typedef struct {
    const char *expression; /* of x and y */
    long double (*exact)(long double x, long double y);
    bool fp64;
} function;

typedef struct {
    cg_kernel kernel;
    cl_mem inputs, sums;
    uint64_t items;
} state;

/* In [1.5, 3), where every function is positive and far from 0. A float has all its bits in use. */
static double input(const function *of, uint64_t n)
{
    double x = 1.5 + 1.5 * (double)(cg_hash(n) >> 11) * 0x1p-53 * (1 - FLT_EPSILON);
    return of->fp64 ? x : (float)x;
}

static size_t bytes_of(const function *of)
{
    return of->fp64 ? sizeof(double) : sizeof(float);
}

static double result_at(const function *of, const uint32_t *words, uint64_t index)
{
    union {
        float single;
        double whole;
    } value;
    memcpy(&value, (const char *)words + index * bytes_of(of), bytes_of(of));
    return of->fp64 ? value.whole : value.single;
}

static void build(cg_trial *trial, const char *name, uint64_t results)
{
    const function *of = trial->detail;
    state *self = trial->state;
    char options[128];
    cg_format(options, sizeof options, "-DFP64=%d -DPERIOD=%d -DEXPRESSION=%s", of->fp64, PERIOD,
              of->expression);
    self->kernel = cg_build(trial, cg_source_math, name, options);
    self->items = results ? results / trial->shape.width
                          : cg_filling_groups(trial, self->kernel.group) * self->kernel.group;
    /* A CPU's work-items are cheap, and sums are exact enough for few rounds only. */
    if (!results && cg_device_is_cpu(trial->device) && !trial->smallest)
        self->items *= 8;
    self->sums = cg_sums(trial, self->items * trial->shape.width * bytes_of(of) / sizeof(cl_uint));
}

static void take_inputs(cg_trial *trial, uint64_t count, uint64_t period)
{
    const function *of = trial->detail;
    bool cpu = cg_device_is_cpu(trial->device);
    void *values = cg_scratch(trial, count * bytes_of(of));
    for (uint64_t i = 0; values && i < count; i++) {
        if (of->fp64)
            ((double *)values)[i] = input(of, i % period);
        else
            ((float *)values)[i] = (float)input(of, i % period);
    }
    ((state *)trial->state)->inputs = cg_buffer_of(trial, values, count * bytes_of(of));
    cg_offer(trial, (cg_shape){cpu ? cg_native_width(trial->device, bytes_of(of)) : 1, CHAINS, 0,
                               cg_usual_group(trial->device), nullptr});
}

/* Throughput */

static void prepare_rate(cg_trial *trial)
{
    take_inputs(trial, PERIOD + CHAINS + 16, PERIOD);
    trial->most = 1 << 13;
}

static void select_rate(cg_trial *trial)
{
    build(trial, "repeat", 0);
}

static double launch_rate(cg_trial *trial, uint64_t rounds)
{
    const state *self = trial->state;
    CG_RUN(trial, self->kernel, self->items / self->kernel.group, CG_MEM(self->sums),
           CG_MEM(self->inputs), CG_UINT(rounds), CG_UINT(0));
    return (double)(self->items * rounds * trial->shape.width * CHAINS);
}

static void check_rate(cg_trial *trial, uint64_t rounds)
{
    const function *of = trial->detail;
    double expected[PERIOD] = {};
    for (unsigned first = 0; first < PERIOD; first++)
        for (unsigned at = first; at < first + CHAINS; at++)
            expected[first] +=
                (double)(rounds * of->exact(input(of, at % PERIOD), input(of, (at + 1) % PERIOD)));
    const uint32_t *words = cg_read_sums(trial);
    for (uint64_t i = 0, width = trial->shape.width;
         words && i < ((const state *)trial->state)->items * width; i++)
        if (!(fabs(result_at(of, words, i) / expected[(i / width + i % width) % PERIOD] - 1) <=
              TOLERANCE))
            cg_reject(trial, CG_WRONG, "a sum of results differs from the host's");
}

/* Accuracy */

static uint64_t points(const cg_trial *trial)
{
    return trial->smallest ? 256 : POINTS;
}

static void prepare_error(cg_trial *trial)
{
    take_inputs(trial, points(trial) + 1, UINT64_MAX);
}

static void select_error(cg_trial *trial)
{
    build(trial, "apply", points(trial));
}

static double worst_error(cg_trial *trial)
{
    const function *of = trial->detail;
    const state *self = trial->state;
    if (of->fp64 && LDBL_MANT_DIG <= DBL_MANT_DIG)
        cg_reject(trial, CG_SKIPPED, "the host has no type that is more precise");
    CG_RUN(trial, self->kernel, self->items / self->kernel.group, CG_MEM(self->sums),
           CG_MEM(self->inputs));
    const uint32_t *words = cg_read_sums(trial);
    long double worst = 0;
    for (uint64_t i = 0; words && i < points(trial); i++) {
        long double exact = of->exact(input(of, i), input(of, i + 1)),
                    off = fabsl(result_at(of, words, i) - exact);
        if (!(off <= TOLERANCE * exact))
            cg_reject(trial, CG_WRONG, "a result is not even near the host's");
        worst =
            fmaxl(worst, ldexpl(off, (of->fp64 ? DBL_MANT_DIG : FLT_MANT_DIG) - 1 - ilogbl(exact)));
    }
    return (double)worst;
}

/* Latency: one work-item counts, by ones or by the least denormal. */

static void prepare_chain(cg_trial *trial)
{
    trial->most = (1 << 22) / LINKS;
    cg_offer(trial, (cg_shape){1, 1, LINKS, 1, nullptr});
}

static void select_chain(cg_trial *trial)
{
    build(trial, "count", 1);
}

static void run_chain(cg_trial *trial, uint64_t rounds, bool denormal)
{
    const state *self = trial->state;
    CG_RUN(trial, self->kernel, 1, CG_MEM(self->sums), CG_UINT(rounds), CG_UINT(1),
           CG_UINT(denormal));
}

static double launch_chain(cg_trial *trial, uint64_t rounds)
{
    run_chain(trial, rounds, false);
    return (double)rounds * LINKS;
}

static void expect_count(cg_trial *trial, double expected)
{
    const uint32_t *words = cg_read_sums(trial);
    if (words && result_at(trial->detail, words, 0) != expected)
        cg_reject(trial, CG_WRONG, "the end of the chain differs from the host's");
}

static void check_chain(cg_trial *trial, uint64_t rounds)
{
    expect_count(trial, (double)rounds * LINKS);
}

static void prepare_denormal(cg_trial *trial)
{
    cl_device_fp_config has = 0;
    if (CG_CALL(trial, clGetDeviceInfo, trial->handle, CL_DEVICE_SINGLE_FP_CONFIG, sizeof has, &has,
                nullptr) &&
        !(has & CL_FP_DENORM) && !((const function *)trial->detail)->fp64)
        cg_reject(trial, CG_UNSUPPORTED, "the device has no denormals in single precision");
    prepare_chain(trial);
}

/* The time with normal numbers counts as the work, so the figure is the ratio of the two times. */
static double launch_denormal(cg_trial *trial, uint64_t rounds)
{
    double seconds[2];
    for (int denormal = 0; denormal < 2; denormal++) {
        double start_s = cg_os_seconds();
        run_chain(trial, rounds, denormal);
        cg_wait(trial);
        seconds[denormal] = cg_os_seconds() - start_s;
        if (!denormal)
            check_chain(trial, rounds);
    }
    trial->elapsed_s = seconds[1];
    return seconds[0];
}

/* The bits of a denormal count in its least one. The host's own arithmetic may flush it. */
static void check_denormal(cg_trial *trial, uint64_t rounds)
{
    const uint32_t *words = cg_read_sums(trial);
    if (words && words[0] != rounds * LINKS)
        cg_reject(trial, CG_WRONG, "the end of the denormal chain differs from the host's");
}

#define STEPS(name, shaper) \
    .state_bytes = sizeof(state), .prepare = prepare_##name, .select = select_##shaper
static const cg_experiment rate = {STEPS(rate, rate), .launch = launch_rate, .check = check_rate};
static const cg_experiment error = {STEPS(error, error), .assess = worst_error};
static const cg_experiment chain = {STEPS(chain, chain), .launch = launch_chain,
                                    .check = check_chain};
static const cg_experiment denormal = {STEPS(denormal, chain), .clock = CG_CLOCK_HOST,
                                       .launch = launch_denormal, .check = check_denormal};

#define EXACT(name, value)                                                         \
    static long double exact_##name(long double x, [[maybe_unused]] long double y) \
    {                                                                              \
        return value;                                                              \
    }
EXACT(divide, y / x)
EXACT(sqrt, sqrtl(x))
EXACT(rsqrt, 1 / sqrtl(x))
EXACT(exp, expl(x))
EXACT(log, logl(x))
EXACT(sin, sinl(x))
EXACT(pow, powl(x, y))

static const cg_unit ulps = {"ulp", false, 1}, slowdown = {"x", false, 1};

#define ROW(name, unit, meaning, experiment, expression, exact, fp64) \
    {"math." name,                                                    \
     &(unit),                                                         \
     meaning,                                                         \
     &(experiment),                                                   \
     &(const function){expression, exact, fp64},                      \
     (fp64) ? cg_lacks_fp64 : nullptr,                                \
     nullptr}
#define PAIR(name, precision, expression, ...)                                                    \
    ROW(name, cg_gops, expression " in " precision " precision", rate, expression, __VA_ARGS__),  \
        ROW(name ".error", ulps, "Its worst error for operands from 1.5 to 3", error, expression, \
            __VA_ARGS__)
#define FUNCTION(name, precise, native)                               \
    PAIR(#name ".fp32", "single", precise, exact_##name, false),      \
        PAIR(#name ".native", "single", native, exact_##name, false), \
        PAIR(#name ".fp64", "double", precise, exact_##name, true)
#define LATENCIES(type, fp64)                                                                      \
    ROW("add." type ".latency", cg_nanoseconds, "An add that needs the last one's result", chain,  \
        "x+y", nullptr, fp64),                                                                     \
        ROW("mad." type ".latency", cg_nanoseconds, "The same for a multiply-add", chain,          \
            "x*one+y", nullptr, fp64),                                                             \
        ROW("denormal." type, slowdown, "How many times longer that takes on denormals", denormal, \
            "x*one+y", nullptr, fp64)

static const cg_case cases[] = {
    FUNCTION(divide, "y/x", "native_divide(y,x)"),
    FUNCTION(sqrt, "sqrt(x)", "native_sqrt(x)"),
    FUNCTION(rsqrt, "rsqrt(x)", "native_rsqrt(x)"),
    FUNCTION(exp, "exp(x)", "native_exp(x)"),
    FUNCTION(log, "log(x)", "native_log(x)"),
    FUNCTION(sin, "sin(x)", "native_sin(x)"),
    FUNCTION(pow, "pow(x,y)", "native_powr(x,y)"),
    LATENCIES("fp32", false),
    LATENCIES("fp64", true),
};

const cg_program cg_program_math = {.name = "math",
                                    .meaning =
                                        "Mathematical functions and the latency of arithmetic",
                                    .rank = 54,
                                    .cases = cases,
                                    .case_count = CG_COUNT(cases)};
