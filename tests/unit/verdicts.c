/* Verdicts on simulated runs whose truth is known. */
#include "unit.h"

#include "compare/verdict.h"

static constexpr int MOST_REPEATS = 8;
static constexpr int ROWS = 40;
static constexpr int TRIALS = 4000;

typedef struct {
    cg_row rows[MOST_REPEATS];
    cg_rows all;
    cg_grid grid;
} run;

static void simulate(run *self, const cg_row *kind, double truth, double spread, size_t repeats)
{
    for (size_t i = 0; i < repeats; i++) {
        self->rows[i] = *kind;
        self->rows[i].low = self->rows[i].high = self->rows[i].value =
            truth * exp(spread * normal());
    }
    self->all = (cg_rows){.items = self->rows, .count = repeats};
    assert_true(cg_grid_make(&self->grid, &self->all));
}

static cg_row kind_of(const char *type, const char *unit, const char *better)
{
    return (cg_row){.device = "d",
                    .device_type = type,
                    .metric = "m",
                    .x = NAN,
                    .unit = unit,
                    .better = better,
                    .timer = "event",
                    .variant = ""};
}

static cg_verdict verdict_on(cg_row kind, double before, double after, double spread,
                             size_t repeats)
{
    run a, b;
    simulate(&a, &kind, before, spread, repeats);
    simulate(&b, &kind, after, spread, repeats);
    cg_judgement of = cg_verdict_of(a.grid.cells, b.grid.cells, (cg_standard){NAN, ROWS, false});
    cg_grid_free(&a.grid);
    cg_grid_free(&b.grid);
    return of.verdict;
}

/* The share of comparisons that end in this verdict. */
static double share_of(cg_verdict verdict, const char *type, const char *better, double change,
                       double spread, size_t repeats)
{
    const cg_row kind = kind_of(type, "GOP/s", better);
    int count = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        count += verdict_on(kind, 100, 100 * (1 + change), spread, repeats) == verdict;
    return (double)count / TRIALS;
}

TEST(student_matches_its_table)
{
    assert_near(cg_student_tail(12.706, 1), 0.025, 1e-5);
    assert_near(cg_student_tail(2.306, 8), 0.025, 1e-5);
    assert_near(cg_student_tail(4.781, 9), 0.0005, 1e-6);
    assert_near(cg_student_tail(-1.812, 10), 0.95, 1e-4);
}

TEST(identical_runs_are_seldom_flagged)
{
    assert_true(share_of(CG_WORSE, "gpu", "higher", 0, 0.005, 1) < 0.005);
    assert_true(share_of(CG_WORSE, "cpu", "higher", 0, 0.04, 1) < 0.005);
    /* Repeats show a spread far above the usual one. */
    assert_true(share_of(CG_WORSE, "gpu", "higher", 0, 0.1, 3) < 0.005);
    assert_true(share_of(CG_SAME, "gpu", "higher", 0, 0.002, 1) > 0.95);
}

TEST(real_changes_are_caught_in_their_direction)
{
    assert_true(share_of(CG_WORSE, "gpu", "higher", -0.05, 0.004, 1) > 0.9);
    assert_true(share_of(CG_WORSE, "cpu", "higher", -0.25, 0.03, 1) > 0.9);
    assert_true(share_of(CG_BETTER, "cpu", "higher", 0.15, 0.01, 5) > 0.9);
    assert_true(share_of(CG_WORSE, "gpu", "lower", 0.6, 0.05, 5) > 0.9);
    assert_true(share_of(CG_SAME, "cpu", "higher", -0.15, 0.03, 1) < 0.05);
}

static cg_verdict verdict_on_time(const char *type, double before_us, double after_us)
{
    return verdict_on(kind_of(type, "us", "lower"), before_us, after_us, 0, 1);
}

TEST(a_thread_that_wakes_on_another_core_is_no_regression)
{
    assert_int_equal(verdict_on_time("cpu", 0.27, 3.3), CG_CANNOT_TELL);
    assert_int_equal(verdict_on_time("cpu", 27, 330), CG_WORSE);
    assert_int_equal(verdict_on_time("gpu", 0.27, 3.3), CG_WORSE);
}

TEST(accuracy_is_judged_from_one_run)
{
    const cg_row kind = kind_of("cpu", "ulp", "lower");
    assert_int_equal(verdict_on(kind, 1.932, 1.932, 0, 1), CG_SAME);
    assert_int_equal(verdict_on(kind, 1.932, 2.4, 0, 1), CG_WORSE);
}

RUN_TESTS(T(student_matches_its_table), T(identical_runs_are_seldom_flagged),
          T(real_changes_are_caught_in_their_direction),
          T(a_thread_that_wakes_on_another_core_is_no_regression),
          T(accuracy_is_judged_from_one_run))
