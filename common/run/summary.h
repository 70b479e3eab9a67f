/* The table at the end of a run: devices side by side, then what went wrong. */
#ifndef CG_SUMMARY_H
#define CG_SUMMARY_H

#include "base/text.h"
#include "results/grid.h"

/* Sweeps are long, so they are shown only `with_sweeps`. */
void cg_summary_print(FILE *out, const cg_grid *grid, bool with_sweeps);

/* "compute.fp32", or "transfer.h2d.pinned @ 4 KiB". */
cg_label cg_summary_line_name(const cg_row *row);

/* The value, with a tilde if it is noisy; or else the status. */
cg_label cg_summary_figure(const cg_row *row);

#endif
