#include "measure/pace.h"

#include "base/os.h"
#include "device/quirks.h"
#include "measure/arrays.h"
#include "measure/judge.h"
#include "measure/timing.h"

static constexpr double LAUNCH_S = 0.001;
static constexpr double STEADY_S = 0.06; /* warm once no launch was 2% faster for this long */
static constexpr double FAR_OFF = 1.3;   /* beyond what turbo and vector clock limits explain */

/* A hypervisor at times puts two busy processors on one core, and Linux two threads. They are
 * placed afresh when they wake, so a nap ends such a slow spell sooner than more work does. */
static constexpr double NAP_S = 0.02;

/* Any one launch can be delayed, so a device counts as slow only if several in a row are. It takes
 * fewer to time a step again than to call a row noisy: a spell may be about to end. */
static constexpr int SLOW_FOR_RETRY = 3;
static constexpr int SLOW_FOR_NOISE = 8;

static constexpr int GROUPS_EACH = 16; /* of the reference launch, for each compute unit */
static constexpr int SEEDS = 4;
static constexpr int AUDITED = 16;

typedef struct {
    cg_kernel kernel;
    cl_mem sums;
    uint64_t groups;
} spinner;

static void prepare_spinner(cg_trial *trial, spinner *spin)
{
    trial->state = spin;
    spin->kernel = cg_pool_kernel(trial, "spin");
    spin->groups = trial->smallest ? 1 : GROUPS_EACH * cg_compute_units(trial->device);
    spin->sums = cg_sums(trial, spin->groups * spin->kernel.group);
    trial->least = 1;
    trial->most = 1 << 15; /* the host replays them, also for a driver that takes no time */
}

static double launch(cg_trial *trial, uint64_t rounds)
{
    const spinner *spin = trial->state;
    CG_DEAL(trial, spin->kernel, spin->groups, CG_MEM(spin->sums), CG_UINT(SEEDS), CG_UINT(rounds),
            CG_UINT(1));
    return (double)rounds;
}

static const cg_experiment spinning = {.clock = CG_CLOCK_DEVICE, .launch = launch};

static void check(cg_trial *trial, uint64_t rounds)
{
    cg_shape shape = cg_pool_shape(trial->device);
    uint32_t steps = (uint32_t)rounds * CG_SPIN_STEPS, expected[SEEDS] = {};
    for (uint32_t item = 0; item < SEEDS; item++) {
        if (!shape.chains)
            expected[item] = cg_pattern_churned(item, 1, steps);
        for (uint32_t lane = 0; lane < shape.chains * shape.width; lane++)
            expected[item] += (item + lane) % SEEDS + lane / shape.width + steps;
    }
    cg_expect_sums(trial, expected, SEEDS);
}

static double shortest(cg_trial *trial, uint64_t rounds, int launches)
{
    double best_s = INFINITY;
    while (launches-- > 0)
        best_s = fmin(best_s, cg_timing_take(trial, &spinning, rounds).host_s);
    return best_s;
}

static void warm_up(cg_trial *trial)
{
    cg_session *session = trial->session;
    double gained_s = cg_os_seconds(), limit_s = gained_s + session->timeout_s / 20;
    session->pace_s = INFINITY;
    while (cg_ok(trial) && cg_os_seconds() < fmin(limit_s, gained_s + STEADY_S)) {
        double seconds = shortest(trial, session->pace_rounds, 1);
        if (seconds < 0.98 * session->pace_s) {
            session->pace_s = seconds;
            gained_s = cg_os_seconds();
        }
    }
}

static void audit_clock(cg_trial *trial, uint64_t rounds)
{
    cg_session *session = trial->session;
    double event_s[AUDITED], host_s[AUDITED];
    cg_error problem = {""};
    bool sound = false;
    /* A busy host can delay any few launches, so a clock that looks slow gets more chances. */
    for (size_t count = 0; count < AUDITED && !sound && cg_ok(trial);) {
        cg_timing timing = cg_timing_take(trial, &spinning, rounds);
        event_s[count] = timing.event_s;
        host_s[count++] = timing.host_s;
        sound =
            count >= 4 && cg_judge_clock(event_s, host_s, count, session->overhead_s, 1, &problem);
    }
    if (!sound)
        session->clock_problem = problem;
}

/* Only a reference kernel of many chains notices a shared core. */
static bool watches_for_spells(const cg_trial *trial)
{
    return cg_pool_shape(trial->device).chains > 0;
}

/* A slow spell that covers the whole warm-up would pass for the device's own pace. But one thread
 * has no other to share a core with, and two cores do twice its work. */
static void expect_two_cores(cg_trial *trial, spinner *spin)
{
    cg_session *session = trial->session;
    uint64_t groups = spin->groups, units = cg_compute_units(trial->device);
    if (!watches_for_spells(trial) || units < 2 || cg_os_cores() < 2)
        return;
    spin->groups = 1;
    double two_s = shortest(trial, GROUPS_EACH * session->pace_rounds, 3) * (double)units / 2;
    spin->groups = groups;
    /* Neither a higher clock for one core nor a neighbour on one of the two explains as much. */
    if (session->pace_s > 1.5 * two_s)
        session->pace_s = two_s;
}

void cg_pace_calibrate(cg_trial *trial)
{
    cg_session *session = trial->session;
    spinner spin;
    cg_timing timing;
    trial->context = session->context;
    session->opened_s = cg_os_seconds();
    cg_timing_prepare(trial, CG_CLOCK_DEVICE);
    prepare_spinner(trial, &spin);
    session->overhead_s = shortest(trial, 0, 6);
    /* Only now has the driver started all its threads. */
    cg_quirk_place_threads(trial->device, !trial->smallest);

    /* An overhead that is a twentieth of a launch could hide the error of a clock. */
    double target_s = fmin(0.05, fmax(LAUNCH_S, 50 * session->overhead_s));
    session->pace_rounds = cg_timing_size(trial, &spinning, target_s, &timing);
    if (!trial->smallest) {
        warm_up(trial);
        for (int i = 0; i < 3 && watches_for_spells(trial); i++) {
            cg_os_sleep(NAP_S);
            session->pace_s = fmin(session->pace_s, shortest(trial, session->pace_rounds, 3));
        }
        /* A cold device was sized for launches that are too short now. */
        if (session->pace_s < target_s) {
            session->pace_rounds = cg_timing_size(trial, &spinning, target_s, &timing);
            session->pace_s = timing.host_s;
        }
        expect_two_cores(trial, &spin);
    }
    if (session->profiled)
        audit_clock(trial, session->pace_rounds);
    cg_arrays_poison(trial);
    cg_timing_take(trial, &spinning, session->pace_rounds);
    check(trial, session->pace_rounds);
}

static double change_of(cg_trial *trial, int launches)
{
    cg_session *session = trial->session;
    spinner spin;
    prepare_spinner(trial, &spin);
    double best_s = INFINITY;
    for (int i = 0; i < launches && best_s > FAR_OFF * session->pace_s; i++)
        best_s = fmin(best_s, shortest(trial, session->pace_rounds, 1));
    if (!cg_ok(trial))
        return 1;
    double change = best_s / session->pace_s;
    if (change < 1 / FAR_OFF)
        warm_up(trial);
    return change > FAR_OFF || change < 1 / FAR_OFF ? change : 1;
}

static double change_in(cg_session *session, int launches)
{
    cg_trial trial;
    cg_trial_begin(&trial, session);
    double change = change_of(&trial, launches);
    cg_trial_end(&trial);
    return change;
}

double cg_pace_change(cg_session *session)
{
    return session->seen_steady ? 1 : change_in(session, SLOW_FOR_NOISE);
}

bool cg_pace_outwait(cg_trial *trial, double since_s, double deadline_s)
{
    cg_session *session = trial->session;
    /* Among many cores, a slowdown is seldom one shared core. It is rather the load on the host,
     * which outlasts any wait. Sweeps leave half of the time to the headline figures. */
    const double share = 0.2 / (double)cg_max(2, cg_compute_units(trial->device));
    const double allowed_s = (1.5 + share * (since_s - session->opened_s)) / (trial->x ? 2 : 1);
    bool slowed = false;
    session->seen_steady = false;
    while (watches_for_spells(trial) && session->lost_s < allowed_s &&
           cg_os_seconds() < deadline_s) {
        double change = change_in(session, SLOW_FOR_RETRY);
        session->seen_steady = change == 1;
        if (change != 1 || trial->threads_waited) {
            slowed = true;
            trial->threads_waited = false;
            session->lost_s += cg_os_seconds() - since_s;
            since_s = cg_os_seconds();
        }
        if (change <= 1)
            return slowed;
        cg_os_sleep(NAP_S);
    }
    return false;
}
