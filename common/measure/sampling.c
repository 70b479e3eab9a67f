#include "measure/sampling.h"

#include "base/os.h"
#include "measure/arrays.h"
#include "measure/judge.h"
#include "measure/kernel.h"
#include "measure/session.h"
#include "measure/timing.h"

#include <stdarg.h>
#include <string.h>

typedef struct {
    size_t count;
    double work;
    double host_s[CG_MAX_SAMPLES], event_s[CG_MAX_SAMPLES], costs[CG_MAX_SAMPLES];
} series;

void cg_outcome_note(cg_outcome *outcome, bool noisy, const char *format, ...)
{
    cg_error sentence;
    va_list args;
    va_start(args, format);
    vsnprintf(sentence.text, sizeof sentence.text, format, args);
    va_end(args);
    cg_append(outcome->note.text, sizeof outcome->note.text, "%s%s",
              outcome->note.text[0] ? "; " : "", sentence.text);
    if (noisy)
        outcome->status = CG_NOISY;
}

static cg_stopping stopping_for(const cg_trial *trial, const cg_case *of)
{
    cg_stopping rule = {.least_s = 0.1, .doubt_s = 0.15, .most_s = 0.6};
    if (of->sweep && of->sweep->thorough)
        rule = (cg_stopping){.least_s = 0.015, .doubt_s = 0.2, .most_s = 0.2};
    else if (of->sweep)
        rule = (cg_stopping){.least_s = 0.015, .doubt_s = 0.04, .most_s = 0.1};
    else if (trial->session->mode == CG_MODE_QUICK)
        rule = (cg_stopping){.least_s = 0.015, .doubt_s = 0.1, .most_s = 0.1};
    rule.least_s = fmax(rule.least_s, trial->sampling_s);
    rule.quantile = of->experiment->quantile > 0 ? of->experiment->quantile : 0.5;
    rule.limit_s = fmin(trial->session->timeout_s / 4, 10 * rule.most_s + 1);
    return rule;
}

static void drop_first_half(series *taken)
{
    size_t dropped = taken->count / 2;
    taken->count -= dropped;
    double *columns[] = {taken->host_s, taken->event_s, taken->costs};
    for (size_t i = 0; i < CG_COUNT(columns); i++)
        memmove(columns[i], columns[i] + dropped, taken->count * sizeof(double));
}

static void take_series(cg_trial *trial, const cg_experiment *experiment, uint64_t size,
                        const cg_stopping *rule, series *taken)
{
    double start_s = cg_os_seconds();
    size_t next_look = 1, senseless = 0;
    for (cg_decision decision = CG_GO_ON; decision != CG_STOP;) {
        cg_timing timing = cg_timing_take(trial, experiment, size);
        if (!cg_ok(trial))
            return;
        if (cg_timing_needs_events(experiment->clock) && !(timing.event_s <= timing.host_s)) {
            if (++senseless > 20 + taken->count / 10)
                cg_reject(trial, CG_UNSUPPORTED,
                          "the driver's timestamps do not resolve this span");
            continue;
        }
        taken->work = timing.work;
        taken->host_s[taken->count] = timing.host_s;
        taken->event_s[taken->count] = timing.event_s;
        taken->costs[taken->count++] =
            cg_timing_seconds(trial, experiment->clock, timing) / timing.work;
        /* Judging sorts the samples, which between very short launches must be rare. */
        if (taken->count < next_look && timing.host_s < 1e-3)
            continue;
        decision = cg_judge_progress(rule, taken->costs, taken->count, cg_os_seconds() - start_s);
        if (decision == CG_STILL_WARMING)
            drop_first_half(taken);
        next_look = cg_min(CG_MAX_SAMPLES, taken->count + 1 + taken->count / 4);
    }
}

/* The session's audit is repeated on the samples themselves: a clock can go wrong later. */
static void settle_clock(cg_trial *trial, cg_clock clock, series *taken, cg_outcome *outcome)
{
    const cg_session *session = trial->session;
    cg_error problem = session->clock_problem;
    outcome->by_events = cg_timing_uses_events(trial, clock);
    if (clock != CG_CLOCK_DEVICE)
        return;
    /* A short launch is mostly overhead, which varies too much to show that a clock is slow. Up to
     * some milliseconds, the waking of a sleeping host thread still counts. */
    double usual_s = cg_judge_estimate(taken->host_s, taken->count, 0.5).value;
    double overhead_s = fmax(session->overhead_s, usual_s < 0.0025 ? 150e-6 : 0);
    bool brief = usual_s < 20 * session->overhead_s;
    if (brief)
        overhead_s = usual_s;
    if (outcome->by_events)
        outcome->by_events =
            cg_judge_clock(taken->event_s, taken->host_s, taken->count, overhead_s, 0.5, &problem);
    trial->distrusts_events = !outcome->by_events;
    if (!outcome->by_events)
        cg_outcome_note(outcome, false, "timed by the host, as %s", problem.text);
    if (!outcome->by_events && brief)
        cg_outcome_note(outcome, true, "an empty launch takes %.0f%% of that time",
                        100 * fmin(1, session->overhead_s / usual_s));
    for (size_t i = 0; i < taken->count; i++)
        taken->costs[i] = (outcome->by_events ? taken->event_s : taken->host_s)[i] / taken->work;
}

double cg_sample_checked(cg_trial *trial, const cg_experiment *experiment, uint64_t size)
{
    cg_arrays_poison(trial);
    double cost = cg_timing_cost(trial, experiment, size);
    if (cg_ok(trial))
        experiment->check(trial, size);
    return cost;
}

/* One honest launch leaves the right output for all the others. So where some samples were much
 * faster than the rest, launches are checked singly until one is about as fast as the figure. */
static void prove_fast_samples(cg_trial *trial, const cg_experiment *experiment, uint64_t size,
                               const series *taken, cg_outcome *outcome)
{
    double median = cg_judge_estimate(taken->costs, taken->count, 0.5).value;
    double slowest = 0, proven = INFINITY;
    for (size_t i = 0; i < taken->count; i++)
        slowest = fmax(slowest, taken->costs[i]);
    if (slowest < 1.25 * median)
        return;
    for (int i = 0; i < 3 && proven > 1.25 * median && cg_ok(trial); i++)
        proven = fmin(proven, cg_sample_checked(trial, experiment, size));
    /* A launch of microseconds is slower after a check, which leaves the caches cold. */
    if (proven > 1.25 * median && median * taken->work > 1e-3)
        cg_outcome_note(outcome, true, "launches that were checked singly took %.0f%% longer",
                        100 * (proven / median - 1));
}

static double seconds_of_launch(cg_trial *trial, const cg_experiment *experiment, uint64_t size)
{
    return cg_timing_seconds(trial, experiment->clock, cg_timing_take(trial, experiment, size));
}

/* Whether twice the work takes about twice the time. Costs cannot tell where the figure is a ratio,
 * whose work is itself a time. */
static bool scales(cg_trial *trial, const cg_experiment *experiment, uint64_t size,
                   const series *taken)
{
    constexpr int PAIRS = 9;
    const double most_share = 0.75; /* of a launch's time, for half its work */
    /* Work on arrays leaves its mark on every word, so it cannot be folded. Nor need it scale:
     * memcpy changes its method with the size, and half a job may leave a device half idle. */
    if (trial->span || trial->needs_most || trial->least == trial->most)
        return true;
    uint64_t full = cg_max(size, 2 * trial->least);
    double best_s = INFINITY;
    for (size_t i = 0; i < taken->count; i++) {
        cg_timing timing = {.host_s = taken->host_s[i], .event_s = taken->event_s[i]};
        best_s = fmin(best_s, cg_timing_seconds(trial, experiment->clock, timing));
    }
    int growing = 0;
    for (int pair = 0; pair < PAIRS && growing <= PAIRS / 2 && cg_ok(trial); pair++) {
        double half_s = seconds_of_launch(trial, experiment, full / 2);
        if (full == size && half_s <= most_share * best_s)
            return true;
        growing += half_s <= most_share * seconds_of_launch(trial, experiment, full);
    }
    /* Launches that are hardly longer than an empty one differ by chance. */
    if (growing > PAIRS / 2 && best_s > 2 * trial->session->overhead_s)
        return true;
    /* On a busy processor most launches of milliseconds wait out another program's time slice. If
     * the launch cannot grow past that, the verdict waits for one that is spared. */
    double end_s = cg_os_seconds() + (size == trial->most && best_s > 1e-3 ? 1 : 0);
    while (cg_os_seconds() < end_s && cg_ok(trial))
        if (seconds_of_launch(trial, experiment, size / 2) <= most_share * best_s)
            return true;
    return false;
}

/* Other programs slow a CPU device evenly, which the samples alone would not show. */
static void note_other_load(const cg_trial *trial, double foreign_s, double elapsed_s,
                            cg_outcome *outcome)
{
    const double ticks_s = 0.04; /* the system counts in hundredths of a second */
    double share = foreign_s / (elapsed_s * cg_os_processors(nullptr));
    if (cg_device_is_cpu(trial->device) && share > 0.2 && foreign_s > ticks_s)
        cg_outcome_note(outcome, true, "other programs used %.0f%% of the processors",
                        100 * fmin(1, share));
}

/* Dealt work leaves no thread idle. One that waits for its processor in every launch can fall into
 * step with the system's time slices, which makes slow samples steady. */
static void note_waiting(cg_trial *trial, double busy_threads, cg_outcome *outcome)
{
    uint64_t threads = cg_min(cg_compute_units(trial->device), cg_os_processors(nullptr));
    double share = busy_threads / (double)threads;
    trial->threads_waited = trial->deals && share < 0.9;
    if (trial->threads_waited)
        cg_outcome_note(outcome, true, "the runtime's threads ran for only %.0f%% of the time",
                        100 * share);
}

static void take_checked_series(cg_trial *trial, const cg_experiment *experiment, uint64_t size,
                                const cg_stopping *rule, series *taken, cg_outcome *outcome)
{
    double start_s = cg_os_seconds(), foreign_s = cg_os_foreign_seconds();
    *outcome = (cg_outcome){};
    taken->count = 0;
    trial->distrusts_events = false;
    cg_arrays_poison(trial);
    double series_s = cg_os_seconds(), own_s = cg_os_own_seconds();
    take_series(trial, experiment, size, rule, taken);
    double busy_threads = (cg_os_own_seconds() - own_s) / (cg_os_seconds() - series_s);
    if (cg_ok(trial))
        experiment->check(trial, size);
    if (!cg_ok(trial))
        return;
    note_other_load(trial, cg_os_foreign_seconds() - foreign_s, cg_os_seconds() - start_s, outcome);
    note_waiting(trial, busy_threads, outcome);
    settle_clock(trial, experiment->clock, taken, outcome);
    prove_fast_samples(trial, experiment, size, taken, outcome);
}

void cg_sample(cg_trial *trial, const cg_case *of, uint64_t size, cg_outcome *outcome)
{
    const cg_experiment *experiment = of->experiment;
    cg_stopping rule = stopping_for(trial, of);
    series *taken = cg_scratch(trial, sizeof *taken);
    /* If time does not grow with work, either a fixed cost hides the work, which a larger launch
     * cures, or a compiler has replaced the loop by its result. */
    for (; cg_ok(trial); size = cg_min(trial->most, 4 * size)) {
        take_checked_series(trial, experiment, size, &rule, taken, outcome);
        if (!cg_ok(trial) || scales(trial, experiment, size, taken))
            break;
        if (size == trial->most || taken->host_s[0] > 0.1)
            cg_reject(trial, CG_WRONG, "twice the work takes no longer, so it is not being done");
    }
    if (!cg_ok(trial))
        return;
    cg_error reason;
    if (cg_judge_is_noisy(taken->costs, taken->count, rule.quantile, &reason))
        cg_outcome_note(outcome, true, "%s", reason.text);
    for (size_t i = 0; i < taken->count; i++)
        outcome->samples[i] =
            of->unit->factor * (of->unit->is_rate ? 1 / taken->costs[i] : taken->costs[i]);
    outcome->sample_count = taken->count;
    outcome->estimate = cg_judge_estimate(outcome->samples, taken->count,
                                          of->unit->is_rate ? 1 - rule.quantile : rule.quantile);
}
