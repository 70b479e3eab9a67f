#include "measure/measure.h"

#include "base/os.h"
#include "device/quirks.h"
#include "measure/arrays.h"
#include "measure/pace.h"
#include "measure/sampling.h"
#include "measure/timing.h"

#include <stdlib.h>

typedef struct {
    cg_shape shape;
    uint64_t size;
    double cost; /* seconds per unit of work */
} candidate;

typedef struct {
    cg_trial trial;
    const cg_case *of;
    cg_outcome *outcome;
    double start_s;
    size_t tried, dropped;
    cg_status dropped_status; /* of the variant that says most about the driver */
    cg_error dropped_problem;
} row;

static size_t variants_wanted(const cg_trial *trial)
{
    return cg_min(trial->variant_count,
                  trial->session->mode == CG_MODE_QUICK ? 2 : CG_MAX_VARIANTS);
}

static void describe(const cg_trial *trial, char *out, size_t capacity)
{
    const cg_shape *shape = &trial->shape;
    const struct {
        const char *name;
        unsigned value;
    } parts[] = {{"width", shape->width},
                 {"chains", shape->chains},
                 {"steps", shape->steps},
                 {"group", shape->group}};
    cg_format(out, capacity, "%s", shape->kind ? shape->kind : "");
    for (size_t i = 0; i < CG_COUNT(parts); i++)
        if (parts[i].value)
            cg_append(out, capacity, "%s%s=%u", out[0] ? " " : "", parts[i].name, parts[i].value);
    if (trial->span)
        cg_append(out, capacity, "%sarrays of %s", out[0] ? " " : "",
                  cg_label_bytes(trial->span).text);
}

static void trace(const row *now, const char *result)
{
    char variant[sizeof now->outcome->variant];
    describe(&now->trial, variant, sizeof variant);
    fprintf(stderr, "%s: %6.0f ms: %s: %s\n", now->of->metric,
            1e3 * (cg_os_seconds() - now->start_s), variant, result);
}

/* Returns whether the variant is still sound. If it alone is at fault, the trial recovers. */
static bool survives(row *now)
{
    cg_trial *trial = &now->trial;
    if (cg_ok(trial) || !trial->variant_at_fault)
        return cg_ok(trial);
    trace(now, trial->problem.text);
    if (!now->dropped++ || (trial->status == CG_WRONG && now->dropped_status != CG_WRONG)) {
        now->dropped_status = trial->status;
        now->dropped_problem = trial->problem;
    }
    trial->status = CG_OK;
    return false;
}

static void select_shape(row *now, cg_shape shape)
{
    now->trial.shape = shape;
    if (now->of->experiment->select)
        now->of->experiment->select(&now->trial);
}

/* Long enough to hide the start of a launch, which on a CPU means waking threads, and the
 * overhead that the host's clock includes. Far below any display watchdog. A sweep has too many
 * points to give each the longer launch. */
static double launch_seconds(const cg_trial *trial)
{
    double seconds = cg_device_is_cpu(trial->device) && !trial->x ? 0.005 : 0.0025;
    seconds = fmax(seconds, trial->launch_s);
    return fmin(0.04, fmax(seconds, 50 * trial->session->overhead_s));
}

/* After this, the row does only what it must, so as to end within its time limit. */
static double spare_time_end(const row *now)
{
    return now->start_s + now->trial.session->timeout_s / 4;
}

/* A processor's slow spells pass within seconds. One would spoil a figure, or a variant's rank. */
static bool met_slow_spell(row *now, double since_s)
{
    cg_trial *trial = &now->trial;
    return cg_ok(trial) && now->of->unit->is_rate &&
           cg_pace_outwait(trial, since_s, spare_time_end(now));
}

static candidate try_shape(row *now, double best_cost)
{
    cg_trial *trial = &now->trial;
    const cg_experiment *experiment = now->of->experiment;
    cg_timing timing;
    double target_s = launch_seconds(trial);
    uint64_t size = cg_timing_size(trial, experiment, target_s, &timing);
    double cost = cg_timing_seconds(trial, experiment->clock, timing) / timing.work;
    /* The first launches of microseconds may take twice as long as the rest. */
    if (trial->variant_count > 1 && timing.host_s < target_s / 2) {
        double end_s = cg_os_seconds() + target_s;
        for (int i = 0; i < 16 && cg_os_seconds() < end_s && cg_ok(trial); i++)
            cost = fmin(cost, cg_timing_cost(trial, experiment, size));
    }
    /* Only a variant that may win is worth a closer look. */
    bool close = trial->variant_count > 1 && trial->session->mode == CG_MODE_FULL && !trial->x;
    for (int i = 0; close && i < 3 && cost < 1.25 * best_cost && cg_ok(trial); i++)
        cost = fmin(cost, cg_timing_cost(trial, experiment, size));
    const cg_unit *unit = now->of->unit;
    if (cg_ok(trial))
        trace(now, cg_label_figure(unit->factor * (unit->is_rate ? 1 / cost : cost)).text);
    return (candidate){trial->shape, size, cost};
}

static int by_cost(const void *left, const void *right)
{
    double a = ((const candidate *)left)->cost, b = ((const candidate *)right)->cost;
    return (a > b) - (a < b);
}

/* Tries the next variants, as many as the mode and the time allow, and ranks those that ran. */
static size_t search(row *now, candidate *ranked)
{
    cg_trial *trial = &now->trial;
    size_t count = 0;
    double best_cost = INFINITY;
    /* A spell that began before a headline figure's samples may end before the look after them. */
    bool watchful = trial->variant_count > 1 || !trial->x;
    while (now->tried < trial->variant_count && count < variants_wanted(trial) && cg_ok(trial)) {
        if (count && cg_os_seconds() > spare_time_end(now))
            break;
        select_shape(now, trial->variants[now->tried++]);
        double start_s;
        do {
            start_s = cg_os_seconds();
            ranked[count] = try_shape(now, best_cost);
        } while (watchful && met_slow_spell(now, start_s));
        if (survives(now))
            best_cost = fmin(best_cost, ranked[count++].cost);
    }
    qsort(ranked, count, sizeof *ranked, by_cost);
    return count;
}

/* A slowdown that came just before the samples, and that spares the reference kernel, shows only
 * against the search: another program's use of the memory, for one. */
static void note_slowdown(row *now, double searched_cost)
{
    const cg_unit *unit = now->of->unit;
    double times = unit->factor / now->outcome->estimate.value / searched_cost;
    if (unit->is_rate && !now->trial.x && now->outcome->by_events && times > 1.5)
        cg_outcome_note(now->outcome, true, "launches took %.1f times longer than in the warm-up",
                        times);
}

static bool measure_best(row *now)
{
    cg_trial *trial = &now->trial;
    while (now->tried < trial->variant_count && cg_ok(trial)) {
        candidate ranked[CG_MAX_VARIANTS];
        size_t count = search(now, ranked);
        for (size_t i = 0; i < count && cg_ok(trial); i++) {
            /* The launches that chose the winner were its luckiest, so none of them counts. */
            select_shape(now, ranked[i].shape);
            double start_s;
            do {
                start_s = cg_os_seconds();
                cg_sample(trial, now->of, ranked[i].size, now->outcome);
            } while (met_slow_spell(now, start_s));
            if (!survives(now))
                continue;
            note_slowdown(now, ranked[i].cost);
            return true;
        }
    }
    return false;
}

static bool check_all(row *now)
{
    cg_trial *trial = &now->trial;
    for (; now->tried < variants_wanted(trial) && cg_ok(trial); now->tried++) {
        select_shape(now, trial->variants[now->tried]);
        cg_sample_checked(trial, now->of->experiment,
                          trial->needs_most ? trial->most : cg_min(trial->most, 2 * trial->least));
        survives(now);
    }
    size_t right = now->tried - now->dropped;
    cg_outcome_note(now->outcome, false, "%zu of %zu variants verified, none timed", right,
                    now->tried);
    return right && !(now->dropped && now->dropped_status == CG_WRONG);
}

static bool assess(row *now)
{
    cg_trial *trial = &now->trial;
    cg_outcome *outcome = now->outcome;
    if (!cg_ok(trial))
        return false;
    select_shape(now, trial->variants[now->tried++]);
    cg_arrays_poison(trial);
    double figure = cg_ok(trial) ? now->of->experiment->assess(trial) : NAN;
    outcome->untimed = true;
    outcome->estimate = (cg_estimate){figure, figure, figure};
    if (!trial->smallest)
        outcome->samples[outcome->sample_count++] = figure;
    return cg_ok(trial);
}

static void prepare(row *now)
{
    cg_trial *trial = &now->trial;
    const cg_case *of = now->of;
    const char *lack = of->lacks ? of->lacks(trial->device) : nullptr;
    if (lack)
        cg_reject(trial, CG_UNSUPPORTED, "%s", lack);
    cg_timing_prepare(trial, of->experiment->clock);
    trial->detail = of->detail;
    trial->state = cg_scratch(trial, of->experiment->state_bytes);
    if (!cg_ok(trial))
        return;
    cg_clock clock = of->experiment->clock;
    cg_quirk_place_threads(trial->device, (clock == CG_CLOCK_DEVICE || clock == CG_CLOCK_HOST) &&
                                              !trial->smallest);
    if (of->experiment->prepare)
        of->experiment->prepare(trial);
    if (!trial->variant_count)
        cg_offer(trial, (cg_shape){});
}

static void conclude(row *now, bool measured)
{
    cg_trial *trial = &now->trial;
    cg_outcome *outcome = now->outcome;
    if (!measured)
        cg_reject(trial, now->dropped_status, "%s", now->dropped_problem.text);
    if (!trial->smallest)
        describe(trial, outcome->variant, sizeof outcome->variant);
    if (trial->remark && !trial->smallest)
        cg_outcome_note(outcome, false, "%s", trial->remark);
    if (now->dropped)
        cg_outcome_note(outcome, false, "%zu of %zu variants dropped: %s", now->dropped, now->tried,
                        now->dropped_problem.text);
    if (measured)
        trace(now, "done");
    if (now->of->experiment->finish && trial->state)
        now->of->experiment->finish(trial);
    cg_trial_end(trial);
    if (!cg_ok(trial))
        *outcome = (cg_outcome){.status = trial->status, .note = trial->problem};
}

/* Returns whether it ran out of memory. */
static bool attempt(cg_session *session, const cg_case *of, uint64_t x, cg_outcome *outcome)
{
    row now = {.of = of, .outcome = outcome, .start_s = cg_os_seconds()};
    *outcome = (cg_outcome){};
    cg_trial_begin(&now.trial, session);
    now.trial.x = x;
    prepare(&now);
    if (of->experiment->assess)
        conclude(&now, assess(&now));
    else
        conclude(&now, now.trial.smallest ? check_all(&now) : measure_best(&now));
    return now.trial.out_of_memory;
}

void cg_measure(cg_session *session, const cg_case *of, uint64_t x, cg_outcome *outcome)
{
    for (bool first = true;; first = false) {
        while (attempt(session, of, x, outcome) && cg_pool_shrink(session))
            continue;
        if (!outcome->sample_count || !of->unit->is_rate)
            return;
        /* A device that is evenly slow for a whole row gives steady samples. */
        double change = cg_pace_change(session);
        if (change < 1 && first)
            continue;
        if (change < 1)
            cg_outcome_note(outcome, true, "the device was still speeding up");
        if (change > 1)
            cg_outcome_note(outcome, true,
                            "the device is throttled or shared: a reference kernel takes %.1f "
                            "times as long as at its best",
                            change);
        return;
    }
}
