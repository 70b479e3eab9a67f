/* The middle of the report: a section for each program, with its figures and its plots. */
#ifndef CG_SECTIONS_H
#define CG_SECTIONS_H

#include "results/grid.h"

#include <stdio.h>

/* False, after a complaint, if gnuplot is there and a plot could not be drawn. */
bool cg_sections_print(FILE *out, const cg_grid *grid, const char *scripts);

#endif
