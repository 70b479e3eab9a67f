/* Draws a grid through the gnuplot scripts: bars for each program's headline figures in one unit,
 * and lines for each sweep. */
#ifndef CG_CHART_H
#define CG_CHART_H

#include "base/os.h"
#include "results/grid.h"

/* Beyond these a plot cannot be read. */
static constexpr int CG_CHART_MOST_DEVICES = 16;
static constexpr int CG_CHART_MOST_LINES = 4096;

/* The limits of a sweep: its value can pass neither the peak nor x times the slope. */
typedef struct {
    double peak, slope;
} cg_roof;

typedef struct {
    const char *scripts; /* the folder that has draw.gp */
    const char *folder;  /* which must exist */
    const char *formats; /* "svg", or "svg png" */
    /* Optional. NAN or 0 where a device has no roof over this line. */
    cg_roof (*roof_of)(const cg_grid *grid, size_t line, size_t column);
    const cg_row *only; /* nullptr, or a row of the one program to draw */

    /* Optional. Gets each chart's first row, and its path without a suffix. */
    void (*drawn)(const cg_row *first, const char *path, void *context);
    void *context;
} cg_drawing;

typedef enum { CG_DRAWN, CG_NO_GNUPLOT, CG_NOT_DRAWN } cg_drawn;

/* `error` says why for both kinds of failure. */
cg_drawn cg_chart_draw(const cg_grid *grid, const cg_drawing *drawing, cg_error *error);

#endif
