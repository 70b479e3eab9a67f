/* Turns clpeak's results into rows, for those of its tests that mean what a metric does. */
#ifndef CG_CLPEAK_H
#define CG_CLPEAK_H

#include "results/sheet.h"

/* `rows` starts empty. */
typedef struct {
    cg_rows *rows;
    cg_intern readings, figures;
} cg_import;

/* The CSV of clpeak 2. Its visitor's context is a cg_import. */
extern const cg_layout cg_clpeak_layout;

/* The JSON of clpeak 3. */
bool cg_clpeak_read_json(const char *path, cg_import *import, cg_error *error);

#endif
