#include "findings.h"

#include "peak.h"
#include "show/summary.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *metric, *title;
} highlights[] = {
    {"compute.fp32", "Single precision"},
    {"compute.fp64", "Double precision"},
    {"compute.int32", "32-bit integers"},
    {"bandwidth.triad", "Main memory"},
    {"transfer.h2d.pinned", "Copy to the device"},
    {"launch.roundtrip", "Launching a kernel"},
    {"matrix.fp16", "Matrix units, half precision"},
    {"memory.main.latency", "Latency of main memory"},
    {"runtime.build.cold", "Building a new kernel"},
};

static void print(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    cg_print_text(out, CG_HTML, text);
    fputs(after, out);
}

static void print_card(FILE *out, const cg_runs *runs, size_t line, const char *title)
{
    cg_lead lead = cg_grid_lead(runs->grid, line);
    if (!lead.best)
        return;
    print(out, "<div class=\"card\"><h3>", title, "</h3>");
    print(out, "<p class=\"figure\">", cg_label_result(lead.best).text, " ");
    print(out, "<small>", lead.best->unit, "</small></p><p>");
    if (lead.clear) {
        print(out, "<b>", lead.best->device, "</b> is fastest, at ");
        print(out, cg_label_ratio(lead.advantage).text, " the speed of ", "");
        print(out, "", lead.next->device, ". ");
    } else if (lead.next) {
        print(out, "<b>", lead.best->device, "</b> and ");
        print(out, "<b>", lead.next->device, "</b> are about equal. ");
    } else {
        print(out, "", lead.best->metric, runs->grid->column_count > 1 ? " on " : ". ");
        if (runs->grid->column_count > 1)
            print(out, "<b>", lead.best->device, "</b>, the only one measured. ");
    }
    size_t column = cg_grid_column(runs->grid, lead.best->device);
    double share = cg_peak_share(runs, column, lead.best);
    if (!isnan(share))
        fprintf(out, "That is %.1f%% of its theoretical peak.", 100 * share);
    fputs("</p></div>\n", out);
}

static void print_tally(FILE *out, const cg_grid *grid)
{
    size_t *wins = calloc(grid->column_count, sizeof *wins), contests = 0, ties = 0, figures = 0;
    for (size_t line = 0; wins && line < grid->line_count; line++) {
        cg_lead lead = isnan(grid->lines[line]->x) ? cg_grid_lead(grid, line) : (cg_lead){};
        figures += lead.best != nullptr;
        contests += lead.next != nullptr;
        ties += lead.next && !lead.clear;
        if (lead.clear)
            wins[cg_grid_column(grid, lead.best->device)]++;
    }
    fputs("<p class=\"lead\">", out);
    if (contests)
        fprintf(out, "Of %zu metrics that more than one device measured", contests);
    else
        fprintf(out, "%zu headline figure%s measured", figures, figures == 1 ? " was" : "s were");
    for (bool first = true; contests; first = false) {
        size_t best = 0;
        for (size_t column = 1; column < grid->column_count; column++)
            best = wins[column] > wins[best] ? column : best;
        if (!wins[best])
            break;
        print(out, ", <b>", grid->columns[best]->device, first ? "</b> leads in " : "</b> in ");
        fprintf(out, "%zu", wins[best]);
        wins[best] = 0;
    }
    if (ties)
        fprintf(out,
                ties == contests ? ", none has a clear leader" : ", and %zu %s no clear leader",
                ties, ties == 1 ? "has" : "have");
    fputs(".</p>\n", out);
    free(wins);
}

void cg_findings_leaders(FILE *out, const cg_runs *runs)
{
    print_tally(out, runs->grid);
    fputs("<div class=\"cards\">\n", out);
    for (size_t i = 0; i < CG_COUNT(highlights); i++) {
        size_t line = cg_grid_line(runs->grid, &(cg_row){.metric = highlights[i].metric, .x = NAN});
        if (line != CG_ABSENT)
            print_card(out, runs, line, highlights[i].title);
    }
    fputs("</div>\n", out);
}

typedef enum { LOST, SKIPPED, NOISY, HOST_TIMED, UNTIMED, KINDS } suspicion;

static suspicion suspicion_of(const cg_row *row)
{
    if (cg_status_is_failure(row->status))
        return LOST;
    if (row->status == CG_SKIPPED)
        return SKIPPED;
    if (strstr(row->note, "timed by the host"))
        return HOST_TIMED;
    if (row->status == CG_OK && isnan(row->value))
        return UNTIMED;
    return row->status == CG_NOISY && isnan(row->x) ? NOISY : KINDS;
}

static size_t print_device_suspects(FILE *out, const cg_grid *grid, size_t column)
{
    static const char *const what[KINDS] = {
        "failed", "skipped", "noisy", "timed by the host, not by events", "verified but not timed"};
    size_t counts[KINDS + 1] = {}, printed = 0;
    const cg_row *examples[KINDS + 1] = {};
    for (size_t line = 0; line < grid->line_count; line++) {
        const cg_cell *cell = cg_grid_cell(grid, line, column);
        if (cell && !counts[suspicion_of(cell->row)]++)
            examples[suspicion_of(cell->row)] = cell->row;
    }
    for (suspicion kind = 0; kind < KINDS; kind++) {
        const cg_row *row = examples[kind];
        if (!row)
            continue;
        cg_print_item(out, CG_HTML, "%s: %zu row%s %s%s %s%s%s%s.", row->device, counts[kind],
                      counts[kind] == 1 ? "" : "s", what[kind],
                      counts[kind] == 1 ? ":" : ", such as", cg_label_line(row).text,
                      row->note[0] ? " (" : "", row->note, row->note[0] ? ")" : "");
        printed++;
    }
    return printed;
}

void cg_findings_suspects(FILE *out, const cg_runs *runs)
{
    size_t count = 0;
    fputs("<ul class=\"suspects\">\n", out);
    for (const cg_saved *run = runs->items; run < runs->items + runs->count; run++)
        if (cg_saved_is_cut_short(run) && ++count)
            cg_print_item(out, CG_HTML, "The run %s was cut short, so figures are missing.",
                          run->name);
    for (size_t column = 0; column < runs->grid->column_count; column++)
        count += print_device_suspects(out, runs->grid, column);
    if (!count)
        cg_print_item(out, CG_HTML,
                      "Nothing is suspect: no row failed, and no headline figure is noisy.");
    fputs("</ul>\n", out);
}
