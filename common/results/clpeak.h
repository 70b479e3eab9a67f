/* Turns the CSV of clpeak 2 into rows, for those of its tests that mean what a metric does. */
#ifndef CG_CLPEAK_H
#define CG_CLPEAK_H

#include "results/sheet.h"

/* The context of the layout's visitor. `rows` starts empty. */
typedef struct {
    cg_rows *rows;
    cg_intern readings, figures;
} cg_import;

extern const cg_layout cg_clpeak_layout;

#endif
