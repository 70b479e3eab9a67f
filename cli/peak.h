/* A device's theoretical peak, where it follows reliably from what the device reports. */
#ifndef CG_PEAK_H
#define CG_PEAK_H

#include "runs.h"
#include "show/chart.h"

/* The share of the peak that a headline figure in a column of joined runs reaches, or NAN. */
double cg_peak_share(const cg_runs *runs, size_t column, const cg_row *row);

/* Of a roofline: the device's own measured peak of that precision, and its bandwidth.read. */
cg_roof cg_peak_roof(const cg_grid *grid, size_t line, size_t column);

#endif
