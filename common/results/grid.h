/* Rows arranged for people: a line for each metric and position, and a column for each device. */
#ifndef CG_GRID_H
#define CG_GRID_H

#include "base/text.h"
#include "results/row.h"

/* The rows of one line and column. There are several if the run had repeats. */
typedef struct {
    size_t line, column;
    /* What stands for them all: a failure if there is one, or else the median of their values,
     * with an interval that covers every one of theirs. */
    const cg_row *row;
    const cg_row **repeats;
    size_t count;
} cg_cell;

/* Everything is in the order of its first appearance. Lines and columns are given by their first
 * rows, and only cells that have rows exist. */
typedef struct {
    const cg_row **lines, **columns;
    cg_cell *cells;
    size_t line_count, column_count, cell_count;

    cg_intern line_keys, column_keys, cell_keys;
    const cg_row **grouped;
    cg_row *merged;
} cg_grid;

/* False if memory runs out. The grid points into the rows. */
bool cg_grid_make(cg_grid *grid, const cg_rows *rows);
void cg_grid_free(cg_grid *grid);

/* A figure means nothing beside one of the same name in another unit. */
bool cg_grid_has_one_unit_per_line(const cg_grid *grid, const char *where, cg_error *error);

/* The line of a row with this one's metric and position, or a device's column; or CG_ABSENT. */
size_t cg_grid_line(const cg_grid *grid, const cg_row *like);
size_t cg_grid_column(const cg_grid *grid, const char *device);

/* nullptr if there is no row there. */
const cg_cell *cg_grid_cell(const cg_grid *grid, size_t line, size_t column);

/* The cell's row, but only if it has a value. */
const cg_row *cg_grid_figure(const cg_grid *grid, size_t line, size_t column);

/* The value of a metric outside any sweep, or NAN. */
double cg_grid_headline(const cg_grid *grid, const char *metric, size_t column);

/* The best figure of a line, and the one after it. Either may be nullptr. */
typedef struct {
    const cg_row *best, *next;
    double advantage;
    bool clear; /* there are two, and another run would hardly turn their order round */
} cg_lead;

cg_lead cg_grid_lead(const cg_grid *grid, size_t line);

/* How many times better a figure is than another of its metric. */
double cg_row_advantage(const cg_row *row, const cg_row *other);

#endif
