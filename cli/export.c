/* clgauge export: a run in the formats of other tools. */
#include "commands.h"
#include "json.h"
#include "runs.h"
#include "show/crossing.h"
#include "show/summary.h"

#include <string.h>
#include <strings.h>

static void as_json(const cg_saved *run)
{
    json_t *facts = json_object();
    for (size_t i = 0; i < run->fact_count; i++)
        json_object_set_new(facts, run->facts[i].key, json_string(run->facts[i].value));
    cg_json_open(json_pack("{si so}", "format", CG_FORMAT, "run", facts), "results");
    for (size_t i = 0; i < run->rows.count; i++)
        cg_json_element(cg_json_row(&run->rows.items[i]), i);
    puts("\n]}");
}

static void as_markdown(const cg_saved *run)
{
    cg_summary_table(stdout, CG_MARKDOWN, &run->grid, true, nullptr);
    cg_crossing_tables(stdout, CG_MARKDOWN, &run->grid);
    cg_summary_problems(stdout, CG_MARKDOWN, &run->grid);
}

/* github-action-benchmark has one direction per file, follows a series by its name alone, and
 * would read a missing value as 0. */
static void as_series(const cg_saved *run, bool rates)
{
    size_t count = 0;
    fputs("[", stdout);
    for (size_t i = 0; i < run->grid.cell_count; i++) {
        const cg_row *row = run->grid.cells[i].row;
        if (isnan(row->value) || cg_row_is_rate(row) != rates)
            continue;
        json_t *name = isnan(row->x)
                           ? json_sprintf("%s %s", row->device, row->metric)
                           : json_sprintf("%s %s @ %.15g", row->device, row->metric, row->x);
        json_t *entry = json_pack(
            "{so ss sf so}", "name", name, "unit", row->unit, "value", row->value, "extra",
            json_sprintf("%s, driver %s\n%s", row->device_name, row->driver, row->variant));
        if (!isnan(row->low) && !isnan(row->high))
            json_object_set_new(
                entry, "range",
                json_sprintf("± %.3g", fmax(row->high - row->value, row->value - row->low)));
        cg_json_element(entry, count++);
    }
    puts("\n]");
}

static void as_rates(const cg_saved *run)
{
    as_series(run, true);
}

static void as_times(const cg_saved *run)
{
    as_series(run, false);
}

static const struct {
    const char *name;
    void (*print)(const cg_saved *run);
} formats[] = {{"json", as_json},
               {"markdown", as_markdown},
               {"customBiggerIsBetter", as_rates},
               {"customSmallerIsBetter", as_times}};

int cg_command_export(int argc, char **argv)
{
    static const char choices[] = "json, markdown, customBiggerIsBetter or customSmallerIsBetter";
    const char *format = "";
    const cg_option options[] = {CG_OPTION("format", "FORMAT", choices, &format), {}};
    const cg_usage_text usage = {
        "clgauge export", "RUN",
        "Prints a run in another format. The last two are github-action-benchmark's.", options};
    int first = 0, status = cg_options_parse(&usage, argc, argv, &first);
    if (status != CG_PROCEED)
        return status;
    size_t i = 0;
    while (i < CG_COUNT(formats) && strcasecmp(format, formats[i].name) != 0)
        i++;
    if (i == CG_COUNT(formats) || argc - first > 1) {
        cg_complain("export takes one run, and --format %s", choices);
        return CG_EXIT_USAGE;
    }
    cg_runs runs;
    bool loaded = cg_runs_load(&runs, argv + first, (size_t)(argc - first), false);
    if (loaded)
        formats[i].print(runs.items);
    cg_runs_free(&runs);
    return loaded ? CG_EXIT_OK : CG_EXIT_USAGE;
}
