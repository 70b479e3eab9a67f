#include "peak.h"

#include "base/os.h"

#include <string.h>

/* Operations or bytes per clock and compute unit. Only NVIDIA's data-centre chips are here: others
 * boost beyond the clock that they report, and CPUs report neither their pipes nor their turbo. */
static const struct {
    const char *metric;
    double at_80, at_90;
} per_clock[] = {
    {"compute.fp64", 64, 128},   {"compute.fp32", 128, 256}, {"compute.fp16", 512, 512},
    {"compute.int32", 128, 128}, {"compute.dot8", 512, 512}, {"bandwidth.local", 128, 128},
};

double cg_peak_share(const cg_runs *runs, size_t column, const cg_row *row)
{
    const cg_specs *specs = cg_saved_specs(runs->run_of[column], runs->id_of[column]);
    if (!specs || (specs->nvidia_capability != 80 && specs->nvidia_capability != 90) ||
        !isnan(row->x))
        return NAN;
    for (size_t i = 0; i < CG_COUNT(per_clock); i++) {
        double each = specs->nvidia_capability == 80 ? per_clock[i].at_80 : per_clock[i].at_90;
        double share = row->value / (each * specs->compute_units * specs->clock_mhz / 1000);
        /* A figure above the peak shows that the clock is not the real one. */
        if (strcmp(row->metric, per_clock[i].metric) == 0 && share <= 1)
            return share;
    }
    return NAN;
}

cg_roof cg_peak_roof(const cg_grid *grid, size_t line, size_t column)
{
    static const char program[] = "roofline.";
    const char *metric = grid->lines[line]->metric;
    if (strncmp(metric, program, strlen(program)) != 0)
        return (cg_roof){};
    return (cg_roof){
        cg_grid_headline(grid, cg_path_of("compute.%s", metric + strlen(program)).text, column),
        cg_grid_headline(grid, "bandwidth.read", column)};
}
