/* clgauge compare: its options, and the devices of one run side by side. */
#include "compare.h"

#include "commands.h"
#include "json.h"
#include "show/crossing.h"
#include "show/summary.h"

static json_t *json_of_line(const cg_grid *grid, size_t line)
{
    const cg_row *first = grid->lines[line];
    cg_lead lead = cg_grid_lead(grid, line);
    json_t *devices = json_array();
    for (size_t column = 0; column < grid->column_count; column++) {
        const cg_cell *cell = cg_grid_cell(grid, line, column);
        if (cell)
            json_array_append_new(
                devices, json_pack("{ss ss so so}", "device", cell->row->device, "status",
                                   cg_status_name(cell->row->status), "value",
                                   cg_json_number(cell->row->value), "share_of_best",
                                   cg_json_number(lead.best ? cg_row_advantage(cell->row, lead.best)
                                                            : NAN)));
    }
    return json_pack("{ss so ss ss ss? so so}", "metric", first->metric, "x",
                     cg_json_number(first->x), "unit", first->unit, "better", first->better,
                     "leader", lead.best && lead.clear ? lead.best->device : nullptr, "lead",
                     cg_json_number(lead.next ? lead.advantage : NAN), "devices", devices);
}

static int compare_devices(cg_runs *runs, const cg_compare_options *options)
{
    if (!cg_runs_join(runs, &options->devices))
        return CG_EXIT_USAGE;
    if (options->json) {
        cg_json_open(json_pack("{ss}", "run", runs->items[0].name), "rows");
        for (size_t line = 0; line < runs->grid->line_count; line++)
            cg_json_element(json_of_line(runs->grid, line), line);
        puts("\n]}");
    } else {
        cg_summary_table(stdout, options->style, runs->grid, options->all, nullptr);
        cg_crossing_tables(stdout, options->style, runs->grid);
        cg_summary_problems(stdout, options->style, runs->grid);
    }
    return CG_EXIT_OK;
}

static const char *conflict(const cg_compare_options *chosen, bool fleet, size_t run_count)
{
    if (chosen->json && chosen->style == CG_MARKDOWN)
        return "--json and --markdown exclude each other";
    if (fleet && chosen->devices.count)
        return "--fleet takes every device, so it excludes --device";
    if (!fleet && run_count == 1 && (chosen->fail_on_regression || !isnan(chosen->threshold)))
        return "--fail-on-regression and --threshold need two runs: the baseline, then the new one";
    if (run_count > 1 && chosen->devices.count > 1 && chosen->devices.count != run_count)
        return "give --device once for all the runs, or once for each in turn";
    return nullptr;
}

int cg_command_compare(int argc, char **argv)
{
    cg_compare_options chosen = {.threshold = NAN};
    bool markdown = false, fleet = false;
    const cg_option options[] = {
        CG_OPTION("device", "SEL",
                  "only this device; given once for each run, it pairs unlike devices",
                  &chosen.devices),
        CG_RANGE("threshold", "PERCENT",
                 "the least change that counts (default 2 on a GPU's clock, else 10)",
                 CG_OPTION_REAL, &chosen.threshold, 0, 1000),
        CG_SWITCH("fail-on-regression", "exit with status 1 if anything is worse",
                  &chosen.fail_on_regression),
        CG_SWITCH("fleet", "each run is a node: name those that are slow or failing", &fleet),
        CG_SWITCH("all", "show every point of the sweeps too", &chosen.all),
        CG_SWITCH("json", "print JSON, with every row", &chosen.json),
        CG_SWITCH("markdown", "print Markdown", &markdown),
        {}};
    const cg_usage_text usage = {
        "clgauge compare", "RUN...",
        "With one run, puts its devices side by side. With more, judges each against the first.\n"
        "A RUN is a run's folder, a results file of clgauge or clpeak, or a reference run's name.",
        options};
    int first = 0, status = cg_options_parse(&usage, argc, argv, &first);
    if (status != CG_PROCEED)
        return status;
    chosen.threshold /= 100;
    chosen.style = markdown ? CG_MARKDOWN : CG_PLAIN;
    size_t count = (size_t)(argc - first);
    const char *problem = conflict(&chosen, fleet, count);
    if (problem) {
        cg_complain("%s", problem);
        return CG_EXIT_USAGE;
    }
    cg_runs runs;
    if (!cg_runs_load(&runs, argv + first, count, fleet))
        status = CG_EXIT_USAGE;
    else if (fleet)
        status = cg_compare_fleet(&runs, &chosen);
    else
        status = count > 1 ? cg_compare_runs(&runs, &chosen) : compare_devices(&runs, &chosen);
    cg_runs_free(&runs);
    return status;
}
