#include "results/grid.h"

#include "base/stats.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const cg_row *row, *line, *column; /* the first rows with the same metric and x, and device */
} placed;

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int line_order(const cg_row *a, const cg_row *b)
{
    int order = ORDER((uintptr_t)a->metric, (uintptr_t)b->metric);
    return order ? order : ORDER(isnan(a->x) ? -INFINITY : a->x, isnan(b->x) ? -INFINITY : b->x);
}

static int by_line(const void *left, const void *right)
{
    const placed *a = left, *b = right;
    int order = line_order(a->row, b->row);
    return order ? order : ORDER(a->row, b->row);
}

static int by_device(const void *left, const void *right)
{
    const placed *a = left, *b = right;
    int order = ORDER((uintptr_t)a->row->device, (uintptr_t)b->row->device);
    return order ? order : ORDER(a->row, b->row);
}

static int by_place(const void *left, const void *right)
{
    const placed *a = left, *b = right;
    int order = a->line != b->line ? ORDER(a->line, b->line) : ORDER(a->column, b->column);
    return order ? order : ORDER(a->row, b->row);
}

static int by_address(const void *left, const void *right)
{
    return ORDER(*(const cg_row *const *)left, *(const cg_row *const *)right);
}

static void place(cg_grid *grid, placed *all, size_t count)
{
    qsort(all, count, sizeof *all, by_line);
    for (size_t i = 0; i < count; i++)
        all[i].line = i && !line_order(all[i - 1].row, all[i].row) ? all[i - 1].line : all[i].row;
    qsort(all, count, sizeof *all, by_device);
    for (size_t i = 0; i < count; i++) {
        if (!i || all[i - 1].row->device != all[i].row->device)
            grid->columns[grid->column_count++] = all[i].row;
        all[i].column = grid->columns[grid->column_count - 1];
    }
    qsort(grid->columns, grid->column_count, sizeof(const cg_row *), by_address);
    qsort(all, count, sizeof *all, by_place);
}

static int weight(const cg_row *row)
{
    return cg_status_is_failure(row->status) ? 2 : !isnan(row->value);
}

static void merge(cg_cell *cell, double *values)
{
    cg_row *merged = &cell->row;
    *merged = *cell->rows[0];
    for (size_t i = 1; i < cell->count; i++) {
        const cg_row *row = cell->rows[i];
        if (weight(row) > weight(merged) ||
            (weight(row) == weight(merged) && row->status > merged->status))
            *merged = *row;
    }
    if (isnan(merged->value))
        return;
    size_t count = 0;
    for (size_t i = 0; i < cell->count; i++) {
        if (!isnan(cell->rows[i]->value))
            values[count++] = cell->rows[i]->value;
        merged->low = fmin(merged->low, cell->rows[i]->low);
        merged->high = fmax(merged->high, cell->rows[i]->high);
    }
    cg_stats_sort(values, count);
    merged->value = cg_stats_quantile(values, count, 0.5);
}

static void gather(cg_grid *grid, const placed *all, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool new_line = !i || all[i].line != all[i - 1].line;
        if (new_line)
            grid->lines[grid->line_count++] = all[i].line;
        if (new_line || all[i].column != all[i - 1].column) {
            const cg_row **column = bsearch(&all[i].column, grid->columns, grid->column_count,
                                            sizeof(const cg_row *), by_address);
            grid->cells[grid->cell_count++] = (cg_cell){.line = grid->line_count - 1,
                                                        .column = (size_t)(column - grid->columns),
                                                        .rows = &grid->sorted[i]};
        }
        grid->sorted[i] = all[i].row;
        grid->cells[grid->cell_count - 1].count++;
    }
}

bool cg_grid_make(cg_grid *grid, const cg_rows *rows)
{
    size_t room = rows->count + 1;
    *grid = (cg_grid){.lines = calloc(room, sizeof(const cg_row *)),
                      .columns = calloc(room, sizeof(const cg_row *)),
                      .sorted = calloc(room, sizeof(const cg_row *)),
                      .cells = calloc(room, sizeof(cg_cell))};
    placed *all = calloc(room, sizeof *all);
    double *values = calloc(room, sizeof *values);
    bool made = grid->lines && grid->columns && grid->sorted && grid->cells && all && values;
    if (made) {
        for (size_t i = 0; i < rows->count; i++)
            all[i].row = &rows->items[i];
        place(grid, all, rows->count);
        gather(grid, all, rows->count);
        for (size_t i = 0; i < grid->cell_count; i++)
            merge(&grid->cells[i], values);
    } else {
        cg_grid_free(grid);
    }
    free(all);
    free(values);
    return made;
}

void cg_grid_free(cg_grid *grid)
{
    free(grid->lines);
    free(grid->columns);
    free(grid->sorted);
    free(grid->cells);
    *grid = (cg_grid){0};
}

static int by_cell(const void *left, const void *right)
{
    const cg_cell *a = left, *b = right;
    return a->line != b->line ? ORDER(a->line, b->line) : ORDER(a->column, b->column);
}

const cg_cell *cg_grid_cell(const cg_grid *grid, size_t line, size_t column)
{
    cg_cell key = {.line = line, .column = column};
    return bsearch(&key, grid->cells, grid->cell_count, sizeof key, by_cell);
}

const cg_row *cg_grid_figure(const cg_grid *grid, size_t line, size_t column)
{
    const cg_cell *cell = cg_grid_cell(grid, line, column);
    return cell && !isnan(cell->row.value) ? &cell->row : NULL;
}

double cg_row_advantage(const cg_row *row, const cg_row *other)
{
    return strcmp(row->better, "lower") == 0 ? other->value / row->value
                                             : row->value / other->value;
}

int cg_row_program_length(const cg_row *row)
{
    return (int)strcspn(row->metric, ".");
}
