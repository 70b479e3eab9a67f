#include "measure/judge.h"

#include <math.h>
#include <string.h>

static constexpr double PRECISE = 0.01; /* either end of the interval, from the figure */
static constexpr double NOISY = 0.05;   /* the whole interval, or a drift, or a clock's error */

cg_estimate cg_judge_estimate(const double *samples, size_t count, double quantile)
{
    double sorted[CG_MAX_SAMPLES];
    memcpy(sorted, samples, count * sizeof *sorted);
    cg_stats_sort(sorted, count);
    return cg_stats_estimate(sorted, count, quantile);
}

static cg_estimate quartiles(const double *samples, size_t count)
{
    double sorted[CG_MAX_SAMPLES];
    memcpy(sorted, samples, count * sizeof *sorted);
    cg_stats_sort(sorted, count);
    return (cg_estimate){cg_stats_quantile(sorted, count, 0.5),
                         cg_stats_quantile(sorted, count, 0.25),
                         cg_stats_quantile(sorted, count, 0.75)};
}

/* How much longer the last third of the samples took than the first; 0 unless the two are clearly
 * apart. An interval cannot show this: it ignores order, and a minority of the samples. */
static double drift(const double *costs, size_t count)
{
    size_t third = count / 3;
    if (third < 2)
        return 0;
    cg_estimate early = quartiles(costs, third), late = quartiles(costs + count - third, third);
    double change = late.value / early.value - 1;
    bool apart = late.low > early.high || late.high < early.low;
    return apart && fabs(change) > NOISY ? change : 0;
}

static double width_of(cg_estimate cost)
{
    return (cost.high - cost.low) / cost.value;
}

cg_decision cg_judge_progress(const cg_stopping *rule, const double *costs, size_t count,
                              double elapsed_s)
{
    if (elapsed_s >= rule->limit_s)
        return CG_STOP;
    if (count < cg_stats_fewest(rule->quantile) ||
        (elapsed_s < rule->least_s && count < CG_MAX_SAMPLES))
        return CG_GO_ON;
    double change = drift(costs, count);
    if (change < 0 && elapsed_s < 3 * rule->most_s)
        return CG_STILL_WARMING;
    if (elapsed_s >= rule->most_s || count == CG_MAX_SAMPLES)
        return CG_STOP;
    if (change != 0)
        return CG_GO_ON;
    cg_estimate cost = cg_judge_estimate(costs, count, rule->quantile);
    double error = fmax(cost.high - cost.value, cost.value - cost.low) / cost.value;
    /* An interval narrows with the root of the time. The rest of it is worth spending only if the
     * figure may yet become precise, or cease to be noisy. */
    double width = width_of(cost), gain = sqrt(elapsed_s / rule->most_s);
    bool may_improve = gain * error <= PRECISE || (width > NOISY && gain * width <= NOISY);
    return error <= PRECISE || (elapsed_s >= rule->doubt_s && !may_improve) ? CG_STOP : CG_GO_ON;
}

bool cg_judge_is_noisy(const double *costs, size_t count, double quantile, cg_error *reason)
{
    double width = width_of(cg_judge_estimate(costs, count, quantile));
    double change = drift(costs, count);
    if (count < cg_stats_fewest(quantile))
        cg_error_set(reason, "there was time for only %zu samples", count);
    else if (change > 0)
        cg_error_set(reason, "launches became %.0f%% longer while it was measured", 100 * change);
    else if (change < 0)
        cg_error_set(reason, "it was still speeding up: launches became %.0f%% shorter",
                     -100 * change);
    else if (width > NOISY)
        cg_error_set(reason, "the 95%% interval is %.0f%% wide", 100 * width);
    else
        return false;
    return true;
}

bool cg_judge_clock(const double *event_s, const double *host_s, size_t count, double overhead_s,
                    double quantile, cg_error *reason)
{
    double shares[CG_MAX_SAMPLES];
    for (size_t i = 0; i < count; i++) {
        if (!(event_s[i] > 0))
            return cg_error_set(reason, "event timestamps are missing, equal or reversed");
        if (event_s[i] > (1 + NOISY) * host_s[i])
            return cg_error_set(reason, "events give %.3g times the host's time",
                                event_s[i] / host_s[i]);
        shares[i] = (event_s[i] + overhead_s) / host_s[i];
    }
    cg_stats_sort(shares, count);
    double share = cg_stats_quantile(shares, count, quantile);
    return share >= 1 - NOISY ||
           cg_error_set(reason, "events account for only %.0f%% of the host's time", 100 * share);
}
