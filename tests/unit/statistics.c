/* Estimates, stopping, noise and the clock's audit. */
#include "unit.h"

#include "measure/judge.h"

static const cg_stopping RULE = {
    .quantile = 0.5, .least_s = 0.1, .doubt_s = 0.6, .most_s = 1, .limit_s = 5};

TEST(the_median_has_the_tabled_interval)
{
    double sorted[100];
    for (int i = 0; i < 100; i++)
        sorted[i] = i + 1;
    /* The sign test's ranks: 1 and 6 of 6, 6 and 15 of 20, 40 and 61 of 100. */
    const double expected[][4] = {
        {6, 3.5, 1, 6}, {20, 10.5, 6, 15}, {100, 50.5, 40, 61}, {1, 1, 1, 1}};
    for (size_t i = 0; i < CG_COUNT(expected); i++) {
        cg_estimate estimate = cg_stats_estimate(sorted, (size_t)expected[i][0], 0.5);
        assert_near(estimate.value, expected[i][1], 0);
        assert_near(estimate.low, expected[i][2], 0);
        assert_near(estimate.high, expected[i][3], 0);
    }
}

TEST(intervals_cover_a_skewed_distribution)
{
    const double quantiles[] = {0.5, 0.99};
    for (size_t q = 0; q < CG_COUNT(quantiles); q++) {
        double samples[1000], truth = -log(1 - quantiles[q]);
        int covered = 0;
        for (int trial = 0; trial < 1000; trial++) {
            size_t count = cg_stats_fewest(quantiles[q]) + random_below(300);
            for (size_t i = 0; i < count; i++)
                samples[i] = -log(uniform());
            cg_estimate estimate = cg_judge_estimate(samples, count, quantiles[q]);
            covered += estimate.low <= truth && truth <= estimate.high;
        }
        assert_in_range(covered, 940, 997);
    }
}

/* With `doubt_s` at `most_s`, only precision ends a series before its time is up. */
static void sample_until_stopped(double doubt_s)
{
    cg_stopping rule = RULE;
    rule.doubt_s = doubt_s;
    for (int trial = 0; trial < 200; trial++) {
        double costs[CG_MAX_SAMPLES], spread = 0.2 * uniform() * uniform(), elapsed_s = 0;
        size_t count = 0;
        do {
            costs[count++] = exp(spread * normal());
            elapsed_s += 0.01;
        } while (cg_judge_progress(&rule, costs, count, elapsed_s) != CG_STOP);
        cg_estimate cost = cg_judge_estimate(costs, count, 0.5);
        assert_true(elapsed_s >= RULE.least_s && elapsed_s < 3.1 * RULE.most_s);
        assert_true(elapsed_s >= doubt_s || cost.high - cost.low <= 0.02 * cost.value);
        assert_true(spread > 0.002 || count < 15);
    }
}

TEST(sampling_stops_when_precise_or_out_of_time)
{
    sample_until_stopped(RULE.most_s);
    sample_until_stopped(RULE.doubt_s);
}

/* Samples of two values, whose interval runs from one to the other. */
static cg_decision decide(double width, double elapsed_s)
{
    double costs[30];
    for (size_t i = 0; i < CG_COUNT(costs); i++)
        costs[i] = i % 2 ? 1 - width / 2 : 1 + width / 2;
    return cg_judge_progress(&RULE, costs, CG_COUNT(costs), elapsed_s);
}

TEST(sampling_goes_on_only_while_it_can_help)
{
    assert_int_equal(decide(0.022, 0.64), CG_GO_ON); /* may become precise */
    assert_int_equal(decide(0.04, 0.64), CG_STOP);
    assert_int_equal(decide(0.06, 0.64), CG_GO_ON); /* may cease to be noisy */
    assert_int_equal(decide(0.1, 0.64), CG_STOP);
    assert_int_equal(decide(0.1, 0.5), CG_GO_ON);
}

TEST(a_trend_is_not_steady)
{
    double falling[30], rising[30], flat[30];
    cg_error reason;
    for (int i = 0; i < 30; i++) {
        falling[i] = i < 10 ? 2 : 1;
        rising[i] = i < 22 ? 1 : 2;
        flat[i] = 1 + 0.001 * normal();
    }
    assert_int_equal(cg_judge_progress(&RULE, falling, 30, 0.5), CG_STILL_WARMING);
    assert_int_equal(cg_judge_progress(&RULE, rising, 30, 0.5), CG_GO_ON);
    assert_int_equal(cg_judge_progress(&RULE, flat, 1, 5), CG_STOP);
    assert_true(cg_judge_is_noisy(rising, 30, 0.5, &reason));
    assert_has(reason.text, "100% longer");
    assert_true(cg_judge_is_noisy(flat, 5, 0.5, &reason));
    assert_false(cg_judge_is_noisy(flat, 30, 0.5, &reason));
}

TEST(a_clock_may_be_off_by_five_percent)
{
    const double host_s[] = {1, 1, 1, 1},
                 rates[] = {0, NAN, -1, 1e-3, 0.8, 0.93, 0.95, 1, 1.04, 1.06, 1e3};
    for (size_t i = 0; i < CG_COUNT(rates); i++) {
        const double event_s[] = {rates[i], rates[i], rates[i], rates[i]};
        cg_error reason;
        assert_int_equal(cg_judge_clock(event_s, host_s, 4, 0.01, 0.5, &reason),
                         rates[i] > 0.94 && rates[i] < 1.05);
    }
}

RUN_TESTS(T(the_median_has_the_tabled_interval), T(intervals_cover_a_skewed_distribution),
          T(sampling_stops_when_precise_or_out_of_time), T(sampling_goes_on_only_while_it_can_help),
          T(a_trend_is_not_steady), T(a_clock_may_be_off_by_five_percent))
