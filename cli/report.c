/* clgauge report: runs as one HTML page that needs nothing else. */
#include "commands.h"
#include "device/quirks.h"
#include "findings.h"
#include "peak.h"
#include "run/plan.h"
#include "sections.h"
#include "show/crossing.h"
#include "show/summary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

extern const char cg_source_report[];

static void print_title(FILE *out, const cg_grid *grid)
{
    if (grid->column_count > 2) {
        fprintf(out, "%zu OpenCL devices compared", grid->column_count);
        return;
    }
    bool distinct = true;
    for (size_t i = 0; i < grid->column_count; i++)
        distinct &=
            grid->columns[i]->device_name[0] &&
            (!i || strcmp(grid->columns[i]->device_type, grid->columns[i - 1]->device_type) != 0);
    for (size_t i = 0; i < grid->column_count; i++) {
        const cg_row *row = grid->columns[i];
        fputs(i ? " against " : "", out);
        cg_print_text(out, CG_HTML,
                      distinct ? cg_quirk_without_prefix(row->device_name) : row->device);
    }
}

static void fill_peaks(cg_table *table, const void *context)
{
    const cg_runs *runs = context;
    cg_table_row(table,
                 (const char *[]){"device", "metric", "share of the theoretical peak", nullptr});
    for (size_t i = 0; i < runs->grid->cell_count; i++) {
        const cg_cell *cell = &runs->grid->cells[i];
        double share = cg_peak_share(runs, cell->column, cell->row);
        if (!isnan(share))
            cg_table_row(table, (const char *[]){cell->row->device, cell->row->metric,
                                                 cg_path_of("%.1f%%", 100 * share).text, nullptr});
    }
}

static void fill_notes(cg_table *table, const void *context)
{
    const cg_grid *grid = context;
    cg_table_row(
        table, (const char *[]){"device", "metric", "status", "timer", "variant", "note", nullptr});
    for (size_t i = 0; i < grid->cell_count; i++) {
        const cg_row *row = grid->cells[i].row;
        if (isnan(row->x))
            cg_table_row(table,
                         (const char *[]){row->device, row->metric, cg_status_name(row->status),
                                          row->timer, row->variant, row->note, nullptr});
    }
}

static void print_problems(FILE *out, const cg_grid *grid)
{
    bool any = false;
    for (size_t i = 0; i < grid->cell_count; i++)
        any |= grid->cells[i].row->status >= CG_SKIPPED;
    if (!any)
        return;
    fputs("<h2>Rows that failed or were skipped</h2>\n<ul class=\"suspects\">\n", out);
    cg_summary_problems(out, CG_HTML, grid);
    fputs("</ul>\n", out);
}

static void print_peaks(FILE *out, const cg_runs *runs)
{
    const cg_grid *grid = runs->grid;
    bool known = false;
    for (size_t i = 0; i < grid->cell_count; i++)
        known |= !isnan(cg_peak_share(runs, grid->cells[i].column, grid->cells[i].row));
    if (!known)
        return;
    fputs("<h2>Against the hardware's limit</h2>\n", out);
    cg_table_print(out, CG_HTML, fill_peaks, runs);
}

static void fill_meanings(cg_table *table, const void *context)
{
    const cg_grid *grid = context;
    cg_plan plan;
    cg_error error;
    cg_table_row(table, (const char *[]){"metric", "unit", "meaning", nullptr});
    if (!cg_plan_make(&plan, cg_programs, nullptr, 0, CG_MODE_CHECK, &error))
        return;
    for (const cg_job *job = plan.jobs; job < plan.jobs + plan.count; job++) {
        cg_row like = {.metric = job->of->metric,
                       .x = job->of->sweep ? cg_sweep_position(job->of->sweep, job->request.x)
                                           : NAN};
        if (cg_grid_line(grid, &like) != CG_ABSENT)
            cg_table_row(table, (const char *[]){job->of->metric, job->of->unit->name,
                                                 job->of->meaning, nullptr});
    }
    cg_plan_free(&plan);
}

static void fill_devices(cg_table *table, const void *context)
{
    const cg_runs *runs = context;
    cg_table_row(table, (const char *[]){"device", "name", "platform", "driver", "compute units",
                                         "memory", nullptr});
    for (size_t i = 0; i < runs->grid->column_count; i++) {
        const cg_row *row = runs->grid->columns[i];
        const cg_specs *specs = cg_saved_specs(runs->run_of[i], runs->id_of[i]);
        cg_label units = {""}, memory = {""};
        if (specs && specs->compute_units > 0)
            cg_format(units.text, sizeof units.text, specs->clock_mhz > 0 ? "%g at %g MHz" : "%g",
                      specs->compute_units, specs->clock_mhz);
        if (specs && specs->global_bytes > 0 && specs->global_bytes < 1e18)
            memory = cg_label_bytes((uint64_t)specs->global_bytes);
        cg_table_row(table, (const char *[]){row->device, row->device_name, row->platform,
                                             row->driver, units.text, memory.text, nullptr});
    }
}

static void fill_facts(cg_table *table, const void *context)
{
    const cg_saved *run = context;
    cg_table_row(table, (const char *[]){"run", run->name, nullptr});
    for (size_t i = 0; i < run->fact_count; i++)
        cg_table_row(table, (const char *[]){run->facts[i].key, run->facts[i].value, nullptr});
}

static void print_method(FILE *out, const cg_runs *runs)
{
    fputs("<h2>What the metrics mean</h2>\n", out);
    cg_table_print(out, CG_HTML, fill_meanings, runs->grid);
    fputs("<h2>How it was measured</h2>\n"
          "<p>For each metric clgauge tries a few kernel shapes, times the best afresh, and checks "
          "what the timed launches wrote against values worked out on the host. A multiply-add "
          "counts as two operations, and a GB is 10<sup>9</sup> bytes. Figures imported from "
          "clpeak have had no such check.</p>\n",
          out);
    fputs("<details><summary>Winning variants, timers and notes</summary>\n", out);
    cg_table_print(out, CG_HTML, fill_notes, runs->grid);
    fputs("</details>\n", out);
    cg_table_print(out, CG_HTML, fill_devices, runs);
    for (size_t i = 0; i < runs->count; i++) {
        fputs("<br>\n", out);
        cg_table_print(out, CG_HTML, fill_facts, &runs->items[i]);
    }
}

static bool print_page(FILE *out, const cg_runs *runs, const char *scripts)
{
    fputs(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'\">\n<title>",
        out);
    print_title(out, runs->grid);
    fprintf(out,
            "</title>\n<style>\n%s</style>\n</head>\n<body>\n<p class=\"kicker\">clgauge "
            "report</p>\n<h1>",
            cg_source_report);
    print_title(out, runs->grid);
    fputs("</h1>\n", out);
    cg_findings_leaders(out, runs);
    cg_findings_suspects(out, runs);
    cg_crossing_tables(out, CG_HTML, runs->grid);
    bool drawn = cg_sections_print(out, runs->grid, scripts);
    print_problems(out, runs->grid);
    print_peaks(out, runs);
    print_method(out, runs);
    fputs("</body>\n</html>\n", out);
    return drawn;
}

static int write_page(const cg_runs *runs, const char *out, const char *scripts)
{
    cg_path path = out ? cg_path_of("%s", out) : cg_path_of("%s/report.html", cg_runs_folder(runs));
    const char *suffix = strrchr(path.text, '.');
    if (cg_os_exists(path.text) && !(suffix && strncasecmp(suffix, ".htm", 4) == 0)) {
        cg_complain("%s exists and is not an .html file, so it is left as it is", path.text);
        return CG_EXIT_USAGE;
    }
    char *page = nullptr;
    size_t bytes = 0;
    FILE *stream = open_memstream(&page, &bytes);
    bool drawn = stream && print_page(stream, runs, scripts);
    bool saved = stream && fclose(stream) == 0 && cg_os_replace_file(path.text, page, bytes);
    cg_complain(saved ? "wrote the report: %s" : "cannot write %s: %s", path.text, strerror(errno));
    free(page);
    return saved && drawn ? CG_EXIT_OK : CG_EXIT_FAILED;
}

int cg_command_report(int argc, char **argv)
{
    const cg_showing report = {
        "clgauge report", "Writes runs as one HTML page that works offline.", "FILE",
        "the page (default RUN/report.html, or report.html for several runs)", write_page};
    return cg_runs_show(&report, argc, argv);
}
