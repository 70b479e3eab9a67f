/* clgauge plot: a run's charts as SVG and PNG, with the data beside them. */
#include "commands.h"
#include "peak.h"
#include "runs.h"

#include <errno.h>
#include <string.h>

static void count_chart(const cg_row *, const char *, void *count)
{
    ++*(size_t *)count;
}

static int draw(const cg_runs *runs, const char *out, const char *scripts)
{
    cg_path folder = out ? cg_path_of("%s", out) : cg_path_of("%s/plots", cg_runs_folder(runs));
    if (!cg_os_make_folder(folder.text) && errno != EEXIST) {
        cg_complain("cannot write %s: %s", folder.text, strerror(errno));
        return CG_EXIT_USAGE;
    }
    size_t count = 0;
    cg_error error;
    cg_drawing drawing = {scripts, folder.text, "svg png", cg_peak_roof,
                          nullptr, count_chart, &count};
    if (cg_chart_draw(runs->grid, &drawing, &error) != CG_DRAWN) {
        cg_complain("%s", error.text);
        return CG_EXIT_FAILED;
    }
    cg_complain("drew %zu plots in %s", count, folder.text);
    return CG_EXIT_OK;
}

int cg_command_plot(int argc, char **argv)
{
    const cg_showing plot = {
        "clgauge plot",
        "Draws bars of the headline figures and lines of the sweeps, as SVG and PNG.", "DIR",
        "where the plots go (default RUN/plots, or plots for several runs)", draw};
    return cg_runs_show(&plot, argc, argv);
}
