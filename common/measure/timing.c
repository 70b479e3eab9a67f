#include "measure/timing.h"

#include "base/os.h"
#include "measure/session.h"

static const struct {
    bool profiled, eventless;
    cl_profiling_info from, to;
} clocks[] = {
    [CG_CLOCK_DEVICE] = {true, false, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END},
    [CG_CLOCK_HOST] = {false, false, 0, 0},
    [CG_CLOCK_BARE] = {false, true, 0, 0},
    [CG_CLOCK_EVENTS] = {false, false, 0, 0},
    [CG_CLOCK_PROFILED] = {true, false, 0, 0},
    [CG_CLOCK_CALL] = {false, true, 0, 0},
    [CG_CLOCK_DISPATCH] = {true, false, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START},
    [CG_CLOCK_EXECUTE] = {true, false, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END},
};

bool cg_timing_uses_events(const cg_trial *trial, cg_clock clock)
{
    return clocks[clock].from && !trial->session->clock_problem.text[0];
}

bool cg_timing_needs_events(cg_clock clock)
{
    return clocks[clock].from && clock != CG_CLOCK_DEVICE;
}

void cg_timing_prepare(cg_trial *trial, cg_clock clock)
{
    const cg_session *session = trial->session;
    bool profiled = cg_timing_uses_events(trial, clock) || clock == CG_CLOCK_PROFILED;
    trial->queue = profiled && session->profiled ? session->profiled : session->plain;
    if (clocks[clock].profiled && clock != CG_CLOCK_DEVICE && trial->queue == session->plain)
        cg_reject(trial, CG_UNSUPPORTED, "it needs events, and %s", session->clock_problem.text);
}

typedef struct {
    cg_clock clock;
    cl_ulong first_ns, last_ns;
    bool senseless;
} event_span;

static void widen_span(cl_event event, void *context)
{
    event_span *span = context;
    cl_ulong from_ns = 0, to_ns = 0;
    cl_int code =
        clGetEventProfilingInfo(event, clocks[span->clock].from, sizeof from_ns, &from_ns,
                                nullptr) |
        clGetEventProfilingInfo(event, clocks[span->clock].to, sizeof to_ns, &to_ns, nullptr);
    span->senseless |= code != CL_SUCCESS || to_ns < from_ns;
    span->first_ns = cg_min(span->first_ns, from_ns);
    span->last_ns = cg_max(span->last_ns, to_ns);
}

cg_timing cg_timing_take(cg_trial *trial, const cg_experiment *experiment, uint64_t size)
{
    cg_clock clock = experiment->clock;
    cg_timing timing = {.event_s = NAN};
    if (experiment->reset) {
        experiment->reset(trial);
        cg_wait(trial);
    }
    if (!cg_ok(trial))
        return timing;
    trial->eventless = clocks[clock].eventless;
    double start_s = cg_os_seconds();
    timing.work = experiment->launch(trial, size);
    if (clock == CG_CLOCK_CALL)
        timing.host_s = cg_os_seconds() - start_s;
    cg_trial_finish(trial);
    if (clock != CG_CLOCK_CALL)
        timing.host_s = cg_os_seconds() - start_s;
    if (trial->elapsed_s > 0)
        timing.host_s = trial->elapsed_s;
    trial->elapsed_s = 0;
    trial->eventless = false;

    event_span span = {.clock = clock, .first_ns = UINT64_MAX};
    cg_trial_settle(trial, cg_timing_uses_events(trial, clock) ? widen_span : nullptr, &span);
    if (!span.senseless && span.last_ns > span.first_ns)
        timing.event_s = 1e-9 * (double)(span.last_ns - span.first_ns);
    return timing;
}

double cg_timing_seconds(const cg_trial *trial, cg_clock clock, cg_timing timing)
{
    bool by_events = cg_timing_uses_events(trial, clock) && !trial->distrusts_events &&
                     timing.event_s <= timing.host_s;
    return by_events ? timing.event_s : timing.host_s;
}

double cg_timing_cost(cg_trial *trial, const cg_experiment *experiment, uint64_t size)
{
    cg_timing timing = cg_timing_take(trial, experiment, size);
    return cg_timing_seconds(trial, experiment->clock, timing) / timing.work;
}

/* The next size on the way to a fixed one, which must not use up the row's time or trip a display
 * watchdog. A launch's overhead makes the estimate too high, so only a long launch can refuse it.
 */
static uint64_t approach_most(cg_trial *trial, uint64_t size, double seconds)
{
    double limit_s = trial->session->timeout_s / 60,
           whole_s = seconds * (double)trial->most / (double)size;
    if (whole_s < limit_s)
        return trial->most;
    if (seconds > limit_s / 8)
        cg_reject(trial, CG_SKIPPED,
                  "one launch would take about %.2g s; a longer --timeout allows it", whole_s);
    return cg_min(trial->most, 4 * size);
}

uint64_t cg_timing_size(cg_trial *trial, const cg_experiment *experiment, double target_s,
                        cg_timing *best)
{
    /* Sized by the host's clock, which no driver can bend. */
    for (uint64_t size = trial->least;;) {
        *best = cg_timing_take(trial, experiment, size);
        /* A long launch may have compiled or faulted pages in, so only a second one settles it. */
        if (best->host_s >= target_s || size >= trial->most) {
            cg_timing again = cg_timing_take(trial, experiment, size);
            if (again.host_s < best->host_s)
                *best = again;
        }
        if (!cg_ok(trial) || size >= trial->most)
            return size;
        if (best->host_s < target_s) {
            /* Overhead hides the work of a short launch, so the step errs on the small side. */
            uint64_t factor = 2 * cg_floor_pow2((uint64_t)fmin(16, target_s / best->host_s));
            size = cg_min(trial->most, size * factor);
        } else if (trial->needs_most) {
            size = approach_most(trial, size, best->host_s);
        } else {
            return size;
        }
    }
}
