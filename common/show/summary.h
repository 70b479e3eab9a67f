/* Devices side by side, and what went wrong. */
#ifndef CG_SUMMARY_H
#define CG_SUMMARY_H

#include "results/grid.h"
#include "show/table.h"

/* Sweeps are long, so they are shown only `with_sweeps`. `only` is nullptr, or a row of the one
 * program to show. */
void cg_summary_table(FILE *out, cg_style style, const cg_grid *grid, bool with_sweeps,
                      const cg_row *only);

/* A line for each failed or skipped row. On a terminal only the first few, and the key to noisy
 * figures. */
void cg_summary_problems(FILE *out, cg_style style, const cg_grid *grid);

/* "compute.fp32", or "transfer.h2d.pinned @ 4 KiB". */
cg_label cg_label_line(const cg_row *row);

/* The value, with a tilde if it is noisy; or else the status. */
cg_label cg_label_result(const cg_row *row);

/* "1000", "4K", "16M", in multiples of 1024. */
cg_label cg_label_count(double count);

/* "1.4x", "31x". */
cg_label cg_label_ratio(double ratio);

#endif
