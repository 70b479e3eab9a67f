/* What it costs to launch a kernel that does nothing, with one work-item. */
#include "bench.h"

extern const char cg_source_launch[];

typedef struct {
    cg_kernel empty, witness;
    cl_mem sums;
} state;

static void prepare(cg_trial *trial)
{
    state *self = trial->state;
    cg_shape alone = {.group = 1};
    self->empty = cg_build_shape(trial, &alone, cg_source_launch, "empty", "");
    self->witness = cg_build_shape(trial, &alone, cg_source_launch, "witness", "");
    self->sums = cg_sums(trial, 1);
}

static void prepare_burst(cg_trial *trial)
{
    prepare(trial);
    trial->most = 1024;
}

static double launch(cg_trial *trial, uint64_t count)
{
    const state *self = trial->state;
    for (uint64_t i = 0; i < count; i++)
        cg_run(trial, self->empty, 1, nullptr);
    return (double)count;
}

static void check(cg_trial *trial, uint64_t count)
{
    const state *self = trial->state;
    uint32_t token = (uint32_t)cg_hash(count);
    CG_RUN(trial, self->witness, 1, CG_MEM(self->sums), CG_UINT(token));
    cg_expect_sums(trial, &token, 1);
}

#define LAUNCH(name, meaning, ...)                                                     \
    {"launch." name,                                                                   \
     &cg_microseconds,                                                                 \
     meaning,                                                                          \
     &(const cg_experiment){                                                           \
         .state_bytes = sizeof(state), .launch = launch, .check = check, __VA_ARGS__}, \
     nullptr,                                                                          \
     nullptr,                                                                          \
     nullptr}

static const cg_case cases[] = {
    LAUNCH("roundtrip", "From enqueue to finish, on a queue without profiling",
           .clock = CG_CLOCK_BARE, .prepare = prepare),
    LAUNCH("roundtrip.p99", "The 99th percentile of that round trip", .clock = CG_CLOCK_BARE,
           .prepare = prepare, .quantile = 0.99),
    LAUNCH("roundtrip.profiled", "The round trip on a profiling queue, with an event",
           .clock = CG_CLOCK_PROFILED, .prepare = prepare),
    LAUNCH("dispatch", "From QUEUED to START", .clock = CG_CLOCK_DISPATCH, .prepare = prepare),
    LAUNCH("execute", "From START to END", .clock = CG_CLOCK_EXECUTE, .prepare = prepare),
    LAUNCH("enqueue", "The host's call alone", .clock = CG_CLOCK_CALL, .prepare = prepare),
    LAUNCH("interval", "Time per launch when they are enqueued back to back",
           .clock = CG_CLOCK_BARE, .prepare = prepare_burst),
};

const cg_program cg_program_launch = {.name = "launch",
                                      .meaning = "The cost of launching an empty kernel",
                                      .rank = 40,
                                      .quick = true,
                                      .cases = cases,
                                      .case_count = CG_COUNT(cases)};
