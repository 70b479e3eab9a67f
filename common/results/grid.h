/* Rows arranged for people: a line for each metric and position, and a column for each device. */
#ifndef CG_GRID_H
#define CG_GRID_H

#include "results/row.h"

/* The rows of one line and column. There are several if the run had repeats. */
typedef struct {
    size_t line, column;
    const cg_row **rows;
    size_t count;
    /* What stands for them all: a failure if there is one, or else the median of their values,
     * with an interval that covers every one of theirs. */
    cg_row row;
} cg_cell;

/* Lines and columns are in the order in which they first appear, each given by its first row. */
typedef struct {
    const cg_row **lines, **columns;
    size_t line_count, column_count;
    cg_cell *cells; /* by line, then column; only those that have rows */
    size_t cell_count;
    const cg_row **sorted;
} cg_grid;

/* False if memory runs out. The grid points into the rows. */
bool cg_grid_make(cg_grid *grid, const cg_rows *rows);
void cg_grid_free(cg_grid *grid);

/* NULL if there is no row there. */
const cg_cell *cg_grid_cell(const cg_grid *grid, size_t line, size_t column);

/* The same, but only a row that has a value. */
const cg_row *cg_grid_figure(const cg_grid *grid, size_t line, size_t column);

/* How many times better a figure is than another of its metric. */
double cg_row_advantage(const cg_row *row, const cg_row *other);

/* The length of the program's name at the start of a metric. */
int cg_row_program_length(const cg_row *row);

#endif
