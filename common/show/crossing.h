/* Break-even sizes: where, in a sweep over the elements of a job, a GPU overtakes a CPU. */
#ifndef CG_CROSSING_H
#define CG_CROSSING_H

#include "results/grid.h"
#include "show/table.h"

typedef struct {
    double from;      /* the size from which the GPU is ahead at every size; NAN if there is none */
    double first;     /* the smallest size that both measured; NAN unless they share two */
    double last;      /* the largest, */
    double advantage; /* and the GPU's lead there */
} cg_crossing;

/* Of the sweep that has this line, and two columns. All is NAN unless they are a GPU and a CPU. */
cg_crossing cg_crossing_of(const cg_grid *grid, size_t line, size_t gpu, size_t cpu);

/* A table for each GPU, with a row for each sweep and a column for each CPU; or nothing. */
void cg_crossing_tables(FILE *out, cg_style style, const cg_grid *grid);

#endif
