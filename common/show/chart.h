/* Draws a grid through the gnuplot scripts: bars for each program's headline figures in one unit,
 * and lines for each sweep. */
#ifndef CG_CHART_H
#define CG_CHART_H

#include "base/os.h"
#include "results/grid.h"

/* Beyond these a plot cannot be read. */
enum { CG_CHART_MOST_DEVICES = 16, CG_CHART_MOST_LINES = 4096 };

typedef struct {
    const char *scripts; /* the folder that has draw.gp */
    const char *folder;  /* which must exist */
    const char *formats; /* "svg", or "svg png" */
    /* Optional. Gets each chart's first row, and its path without a suffix. */
    void (*drawn)(const cg_row *first, const char *path, void *context);
    void *context;
} cg_drawing;

typedef enum { CG_DRAWN, CG_NO_GNUPLOT, CG_NOT_DRAWN } cg_drawn;

/* `error` says why for both kinds of failure. */
cg_drawn cg_chart_draw(const cg_grid *grid, const cg_drawing *drawing, cg_error *error);

#endif
