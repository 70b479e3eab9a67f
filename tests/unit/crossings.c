/* Break-even sizes on made-up sweeps. */
#include "unit.h"

#include "show/crossing.h"

static constexpr int SIZES = 6;

/* The CPU takes 100 at every size. The rows come in a random order. */
static cg_crossing cross(const double *gpu_times, const char *gpu_type)
{
    cg_rows rows = {};
    size_t start = random_below(SIZES);
    for (size_t i = 0; i < 2 * (size_t)SIZES; i++) {
        size_t size = (start + i / 2) % SIZES;
        cg_row row = {i % 2 ? "c" : "g",
                      i % 2 ? "cpu" : gpu_type,
                      "",
                      "",
                      "",
                      "job",
                      "elements",
                      "us",
                      "lower",
                      "",
                      "",
                      "",
                      .x = 1024 << size,
                      .value = i % 2 ? 100 : gpu_times[size]};
        row.status = isnan(row.value) ? CG_WRONG : CG_OK;
        assert_true(cg_rows_add(&rows, &row));
    }
    cg_grid grid;
    assert_true(cg_grid_make(&grid, &rows));
    cg_crossing found = cg_crossing_of(&grid, 0, 0, 1);
    cg_grid_free(&grid);
    cg_rows_free(&rows);
    return found;
}

TEST(the_gpu_is_ahead_from_there_on_and_not_just_before)
{
    for (int trial = 0; trial < 2000; trial++) {
        double times[SIZES];
        for (size_t i = 0; i < SIZES; i++)
            times[i] = 50 + (double)random_below(80);
        cg_crossing found = cross(times, "gpu");
        size_t from = SIZES;
        while (from && times[from - 1] < 100)
            from--;
        assert_true(from == SIZES ? isnan(found.from) : found.from == 1024 << from);
        assert_near(found.advantage, 100 / times[SIZES - 1], 1e-9);
    }
}

TEST(only_sizes_with_both_figures_count)
{
    cg_crossing found = cross((double[]){NAN, 200, NAN, 25, NAN, NAN}, "gpu");
    assert_true(found.first == 2048 && found.from == 8192 && found.last == 8192);
    assert_true(isnan(cross((double[]){NAN, NAN, NAN, 25, NAN, NAN}, "gpu").first));
    assert_true(isnan(cross((double[]){1, 1, 1, 1, 1, 1}, "cpu").first));
}

RUN_TESTS(T(the_gpu_is_ahead_from_there_on_and_not_just_before),
          T(only_sizes_with_both_figures_count))
