#include "run/summary.h"

#include "base/os.h"

#include <stdlib.h>
#include <string.h>

enum { UNIT_WIDTH = 7, FIGURE_WIDTH = 11, MOST_PROBLEMS = 12 };

cg_label cg_summary_line_name(const cg_row *row)
{
    cg_label name;
    cg_text_clean(name.text, sizeof name.text, row->metric);
    if (!isnan(row->x) && strcmp(row->x_unit, "bytes") == 0 && row->x >= 0 && row->x < 1e18)
        cg_append(name.text, sizeof name.text, " @ %s", cg_label_bytes((uint64_t)row->x).text);
    else if (!isnan(row->x))
        cg_append(name.text, sizeof name.text, " @ %g", row->x);
    return name;
}

cg_label cg_summary_figure(const cg_row *row)
{
    cg_label figure;
    if (isnan(row->value))
        cg_format(figure.text, sizeof figure.text, "%s", cg_status_name(row->status));
    else
        cg_format(figure.text, sizeof figure.text, "%s%s", row->status == CG_NOISY ? "~" : "",
                  cg_label_figure(row->value).text);
    return figure;
}

static int column_width(const cg_grid *grid, size_t column)
{
    return (int)cg_max(FIGURE_WIDTH, strlen(grid->columns[column]->device));
}

static bool has_colour(FILE *out)
{
    const char *refusal = getenv("NO_COLOR");
    return cg_os_is_terminal(out) && !(refusal && *refusal);
}

/* The best figure of a line and the one after it, if there are two. */
static bool find_lead(const cg_grid *grid, size_t line, const cg_row **best, const cg_row **next)
{
    *best = *next = NULL;
    for (size_t column = 0; column < grid->column_count; column++) {
        const cg_row *row = cg_grid_figure(grid, line, column);
        if (row && (!*best || cg_row_advantage(row, *best) > 1)) {
            *next = *best;
            *best = row;
        } else if (row && (!*next || cg_row_advantage(row, *next) > 1)) {
            *next = row;
        }
    }
    return *next != NULL;
}

static void print_line(FILE *out, const cg_grid *grid, size_t line, int name_width)
{
    const cg_row *first = grid->lines[line], *best = NULL, *next = NULL;
    bool contest = find_lead(grid, line, &best, &next);
    /* Within 5%, or within each other's intervals, another run could turn the order round. */
    bool tie = contest && (cg_row_advantage(best, next) < 1.05 ||
                           (best->low <= next->high && next->low <= best->high));
    fprintf(out, "%-*s  %-*s", name_width, cg_summary_line_name(first).text, UNIT_WIDTH,
            first->unit);
    for (size_t column = 0; column < grid->column_count; column++) {
        const cg_cell *cell = cg_grid_cell(grid, line, column);
        const char *colour = NULL;
        if (cell && cg_status_is_failure(cell->row.status))
            colour = "\033[31m";
        else if (cell && contest && !tie && &cell->row == best)
            colour = "\033[1m";
        colour = has_colour(out) ? colour : NULL;
        fprintf(out, "  %s%*s%s", colour ? colour : "", column_width(grid, column),
                cell ? cg_summary_figure(&cell->row).text : "", colour ? "\033[0m" : "");
    }
    if (tie)
        fputs("  about equal", out);
    else if (contest)
        fprintf(out, "  %.*fx %s", cg_row_advantage(best, next) < 10, cg_row_advantage(best, next),
                best->device);
    fputc('\n', out);
}

static void print_problems(FILE *out, const cg_grid *grid)
{
    size_t count = 0, noisy = 0;
    const cg_row *last = NULL;
    for (size_t i = 0; i < grid->cell_count; i++) {
        const cg_row *row = &grid->cells[i].row;
        noisy += row->status == CG_NOISY;
        /* A device that was given up has one reason for all its remaining rows. */
        if (row->status < CG_SKIPPED ||
            (last && row->status == CG_SKIPPED && last->note == row->note))
            continue;
        last = row;
        if (count++ < MOST_PROBLEMS)
            fprintf(out, "%s%s: %s on %s: %s\n", count == 1 ? "\n" : "",
                    cg_status_name(row->status), cg_summary_line_name(row).text, row->device,
                    row->note);
    }
    if (count > MOST_PROBLEMS)
        fprintf(out, "... and %zu more, with their reasons in results.csv\n",
                count - MOST_PROBLEMS);
    if (noisy)
        fprintf(out, "\n~ noisy: unsteady by more than 5%%; results.csv has the reason\n");
}

void cg_summary_print(FILE *out, const cg_grid *grid, bool with_sweeps)
{
    size_t name_width = strlen("metric");
    for (size_t line = 0; line < grid->line_count; line++)
        if (with_sweeps || isnan(grid->lines[line]->x))
            name_width = cg_max(name_width, strlen(cg_summary_line_name(grid->lines[line]).text));
    fprintf(out, "%-*s  %-*s", (int)name_width, "metric", UNIT_WIDTH, "unit");
    for (size_t column = 0; column < grid->column_count; column++)
        fprintf(out, "  %*s", column_width(grid, column), grid->columns[column]->device);
    fputs(grid->column_count > 1 ? "  lead over the next\n" : "\n", out);
    for (size_t line = 0; line < grid->line_count; line++)
        if (with_sweeps || isnan(grid->lines[line]->x))
            print_line(out, grid, line, (int)name_width);
    print_problems(out, grid);
}
