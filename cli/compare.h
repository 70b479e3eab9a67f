/* The three forms of clgauge compare. Each returns the exit status. */
#ifndef CG_COMPARE_H
#define CG_COMPARE_H

#include "runs.h"
#include "show/table.h"

typedef struct {
    cg_words devices;
    double threshold; /* a fraction; NAN for each figure's default */
    bool json, all, fail_on_regression;
    cg_style style;
} cg_compare_options;

int cg_compare_runs(const cg_runs *runs, const cg_compare_options *options);
int cg_compare_fleet(const cg_runs *runs, const cg_compare_options *options);

#endif
