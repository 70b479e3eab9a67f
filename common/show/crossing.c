#include "show/crossing.h"

#include "show/summary.h"

#include <math.h>
#include <string.h>

/* A larger grid is a fleet's, whose every pair of devices nobody would read. */
static constexpr int MOST_DEVICES = 16;
static constexpr int MOST_LINES = 4096;

static bool is_of_type(const cg_grid *grid, size_t column, const char *type)
{
    return strcmp(grid->columns[column]->device_type, type) == 0;
}

static bool is_by_size(const cg_row *row)
{
    return !isnan(row->x) && strcmp(row->x_unit, "elements") == 0;
}

cg_crossing cg_crossing_of(const cg_grid *grid, size_t line, size_t gpu, size_t cpu)
{
    const cg_crossing none = {NAN, NAN, NAN, NAN};
    cg_crossing found = none;
    if (!is_by_size(grid->lines[line]) || !is_of_type(grid, gpu, "gpu") ||
        !is_of_type(grid, cpu, "cpu"))
        return none;

    /* First the largest size at which the GPU is not ahead, and then the next. */
    double behind = -INFINITY;
    for (int pass = 0; pass < 2; pass++)
        for (size_t at = 0; at < grid->line_count; at++) {
            if (grid->lines[at]->metric != grid->lines[line]->metric ||
                !is_by_size(grid->lines[at]))
                continue;
            const cg_row *ours = cg_grid_figure(grid, at, gpu),
                         *theirs = cg_grid_figure(grid, at, cpu);
            if (!ours || !theirs)
                continue;
            double advantage = cg_row_advantage(ours, theirs);
            behind = advantage > 1 ? behind : fmax(behind, ours->x);
            found.from = pass && ours->x > behind ? fmin(found.from, ours->x) : found.from;
            found.first = fmin(found.first, ours->x);
            found.last = fmax(found.last, ours->x);
            found.advantage = ours->x == found.last ? advantage : found.advantage;
        }
    return found.first < found.last ? found : none;
}

typedef struct {
    const cg_grid *grid;
    size_t gpu;
} view;

/* Whether the line starts a sweep in which the GPU meets some CPU. */
static bool is_contest(const view *shown, size_t line)
{
    const cg_grid *grid = shown->grid;
    bool first = is_by_size(grid->lines[line]), met = false;
    for (size_t at = 0; at < line && first; at++)
        first =
            grid->lines[at]->metric != grid->lines[line]->metric || !is_by_size(grid->lines[at]);
    for (size_t cpu = 0; cpu < grid->column_count && first; cpu++)
        met |= !isnan(cg_crossing_of(grid, line, shown->gpu, cpu).first);
    return met;
}

static void fill_cell(cg_table *table, cg_crossing found)
{
    cg_label text = {""};
    if (!isnan(found.from))
        cg_format(text.text, sizeof text.text, "from %s%s", cg_label_count(found.from).text,
                  found.from == found.first ? " or less" : "");
    else if (!isnan(found.first))
        cg_format(text.text, sizeof text.text, "never");
    if (text.text[0])
        cg_append(text.text, sizeof text.text, " (%s at %s)", cg_label_ratio(found.advantage).text,
                  cg_label_count(found.last).text);
    cg_table_cell(table, isnan(found.from) ? CG_LEFT : CG_STRONG, text.text);
}

static void fill(cg_table *table, const void *context)
{
    const view *shown = context;
    const cg_grid *grid = shown->grid;
    cg_table_cell(table, CG_LEFT, "job");
    for (size_t cpu = 0; cpu < grid->column_count; cpu++)
        if (is_of_type(grid, cpu, "cpu"))
            cg_table_cell(table, CG_LEFT, grid->columns[cpu]->device);
    cg_table_end_row(table);
    for (size_t line = 0; line < grid->line_count; line++) {
        if (!is_contest(shown, line))
            continue;
        cg_table_cell(table, CG_LEFT, grid->lines[line]->metric);
        for (size_t cpu = 0; cpu < grid->column_count; cpu++)
            if (is_of_type(grid, cpu, "cpu"))
                fill_cell(table, cg_crossing_of(grid, line, shown->gpu, cpu));
        cg_table_end_row(table);
    }
}

void cg_crossing_tables(FILE *out, cg_style style, const cg_grid *grid)
{
    static const char *const before[] = {"\n", "\n", "<h2>Is the GPU worth it?</h2>\n<p>"},
                             *const after[] = {"\n", "\n\n", "</p>\n"};
    if (grid->column_count > MOST_DEVICES || grid->line_count > MOST_LINES)
        return;
    for (view shown = {grid, 0}; shown.gpu < grid->column_count; shown.gpu++) {
        size_t line = 0;
        while (line < grid->line_count && !is_contest(&shown, line))
            line++;
        if (line == grid->line_count)
            continue;
        fprintf(out, "%sBreak-even: from how many elements ", before[style]);
        cg_print_text(out, style, grid->columns[shown.gpu]->device);
        fprintf(out, " stays ahead of a CPU, and its relative speed at the end%s", after[style]);
        cg_table_print(out, style, fill, &shown);
    }
}
