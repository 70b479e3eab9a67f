/* Reads a results file: clgauge's own, the CSV of clpeak 2, or clpeak 3's if it is named *.json. */
#ifndef CG_READER_H
#define CG_READER_H

#include "base/text.h"
#include "results/row.h"

/* Adds the file's rows, each checked, with its device and metric in lower case. */
bool cg_read_results(const char *path, cg_rows *rows, cg_error *error);

#endif
