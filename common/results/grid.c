#include "results/grid.h"

#include "base/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    double x;
    char metric[CG_FIELD_SIZE];
} line_key;

static size_t key_of_line(line_key *key, const cg_row *row)
{
    size_t length = strnlen(row->metric, sizeof key->metric);
    key->x = isnan(row->x) ? INFINITY : row->x;
    memcpy(key->metric, row->metric, length);
    return sizeof key->x + length;
}

size_t cg_grid_line(const cg_grid *grid, const cg_row *like)
{
    line_key key;
    size_t bytes = key_of_line(&key, like);
    return cg_intern_find(&grid->line_keys, &key, bytes);
}

size_t cg_grid_column(const cg_grid *grid, const char *device)
{
    return cg_intern_find(&grid->column_keys, device, strlen(device));
}

const cg_cell *cg_grid_cell(const cg_grid *grid, size_t line, size_t column)
{
    const size_t key[] = {line, column};
    size_t cell = cg_intern_find(&grid->cell_keys, key, sizeof key);
    return cell == CG_ABSENT ? nullptr : &grid->cells[cell];
}

/* Returns the row's cell, or CG_ABSENT if memory runs out. */
static size_t place(cg_grid *grid, const cg_row *row)
{
    line_key name;
    size_t name_bytes = key_of_line(&name, row);
    const size_t key[] = {
        cg_intern_add(&grid->line_keys, &name, name_bytes, nullptr),
        cg_intern_add(&grid->column_keys, row->device, strlen(row->device), nullptr)};
    size_t cell = cg_intern_add(&grid->cell_keys, key, sizeof key, nullptr);
    if (key[0] == CG_ABSENT || key[1] == CG_ABSENT || cell == CG_ABSENT)
        return CG_ABSENT;
    if (key[0] == grid->line_count)
        grid->lines[grid->line_count++] = row;
    if (key[1] == grid->column_count)
        grid->columns[grid->column_count++] = row;
    if (cell == grid->cell_count)
        grid->cells[grid->cell_count++] = (cg_cell){.line = key[0], .column = key[1], .row = row};
    grid->cells[cell].count++;
    return cell;
}

static int weight(const cg_row *row)
{
    int kind = cg_status_is_failure(row->status) ? 2 : !isnan(row->value);
    return kind * CG_STATUS_COUNT + (int)row->status;
}

static void merge(cg_cell *cell, cg_row *merged, double *values)
{
    for (size_t i = 0; i < cell->count; i++)
        if (weight(cell->repeats[i]) > weight(cell->row))
            cell->row = cell->repeats[i];
    if (isnan(cell->row->value))
        return;
    *merged = *cell->row;
    size_t count = 0;
    for (size_t i = 0; i < cell->count; i++) {
        const cg_row *row = cell->repeats[i];
        if (!isnan(row->value))
            values[count++] = row->value;
        merged->low = fmin(merged->low, fmin(row->low, row->value));
        merged->high = fmax(merged->high, fmax(row->high, row->value));
    }
    cg_stats_sort(values, count);
    merged->value = cg_stats_quantile(values, count, 0.5);
    cell->row = merged;
}

static void gather(cg_grid *grid, const cg_rows *rows, const size_t *cell_of, double *values)
{
    const cg_row **next = grid->grouped;
    for (size_t i = 0; i < grid->cell_count; i++) {
        grid->cells[i].repeats = next;
        next += grid->cells[i].count;
        grid->cells[i].count = 0;
    }
    for (size_t i = 0; i < rows->count; i++) {
        cg_cell *cell = &grid->cells[cell_of[i]];
        grid->grouped[(size_t)(cell->repeats - grid->grouped) + cell->count++] = &rows->items[i];
    }
    for (size_t i = 0, merged = 0; i < grid->cell_count; i++)
        if (grid->cells[i].count > 1)
            merge(&grid->cells[i], &grid->merged[merged++], values);
}

bool cg_grid_make(cg_grid *grid, const cg_rows *rows)
{
    size_t room = rows->count + 1;
    *grid = (cg_grid){.lines = calloc(room, sizeof(const cg_row *)),
                      .columns = calloc(room, sizeof(const cg_row *)),
                      .cells = calloc(room, sizeof(cg_cell)),
                      .grouped = calloc(room, sizeof(const cg_row *)),
                      .merged = calloc(room / 2 + 1, sizeof(cg_row))};
    size_t *cell_of = calloc(room, sizeof *cell_of);
    double *values = calloc(room, sizeof *values);
    bool made = grid->lines && grid->columns && grid->cells && grid->grouped && grid->merged &&
                cell_of && values;
    for (size_t i = 0; i < rows->count && made; i++)
        made = (cell_of[i] = place(grid, &rows->items[i])) != CG_ABSENT;
    if (made)
        gather(grid, rows, cell_of, values);
    else
        cg_grid_free(grid);
    free(cell_of);
    free(values);
    return made;
}

void cg_grid_free(cg_grid *grid)
{
    free(grid->lines);
    free(grid->columns);
    free(grid->cells);
    free(grid->grouped);
    free(grid->merged);
    cg_intern_free(&grid->line_keys);
    cg_intern_free(&grid->column_keys);
    cg_intern_free(&grid->cell_keys);
    *grid = (cg_grid){};
}

bool cg_grid_has_one_unit_per_line(const cg_grid *grid, const char *where, cg_error *error)
{
    for (size_t i = 0; i < grid->cell_count; i++)
        for (size_t k = 0; k < grid->cells[i].count; k++) {
            const cg_row *row = grid->cells[i].repeats[k],
                         *first = grid->lines[grid->cells[i].line];
            if (row->better != first->better || strcasecmp(row->unit, first->unit) != 0)
                return cg_error_set(error, "%s: %s is in %s (%s is better), but also in %s (%s)",
                                    where, row->metric, first->unit, first->better, row->unit,
                                    row->better);
        }
    return true;
}

const cg_row *cg_grid_figure(const cg_grid *grid, size_t line, size_t column)
{
    const cg_cell *cell = cg_grid_cell(grid, line, column);
    return cell && !isnan(cell->row->value) ? cell->row : nullptr;
}

double cg_row_advantage(const cg_row *row, const cg_row *other)
{
    return cg_row_is_rate(row) ? row->value / other->value : other->value / row->value;
}

cg_lead cg_grid_lead(const cg_grid *grid, size_t line)
{
    cg_lead lead = {};
    for (size_t column = 0; column < grid->column_count; column++) {
        const cg_row *row = cg_grid_figure(grid, line, column);
        if (row && (!lead.best || cg_row_advantage(row, lead.best) > 1)) {
            lead.next = lead.best;
            lead.best = row;
        } else if (row && (!lead.next || cg_row_advantage(row, lead.next) > 1)) {
            lead.next = row;
        }
    }
    if (lead.next) {
        bool overlap = lead.best->low <= lead.next->high && lead.next->low <= lead.best->high;
        lead.advantage = cg_row_advantage(lead.best, lead.next);
        lead.clear = lead.advantage >= 1.05 && !overlap;
    }
    return lead;
}

double cg_grid_headline(const cg_grid *grid, const char *metric, size_t column)
{
    const cg_row *row =
        cg_grid_figure(grid, cg_grid_line(grid, &(cg_row){.metric = metric, .x = NAN}), column);
    return row ? row->value : NAN;
}
