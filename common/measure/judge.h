/* The rules that turn samples into a figure: when to stop, when it is noisy, and whether a clock
 * can be believed. They take plain numbers and need no device. */
#ifndef CG_JUDGE_H
#define CG_JUDGE_H

#include "base/stats.h"
#include "measure/protocol.h"

typedef struct {
    double quantile;
    double least_s; /* a few fast samples in a row say little about the next second */
    double doubt_s; /* after this, stop if sampling until `most_s` would change nothing */
    double most_s;  /* after this, stop as soon as there is an interval at all */
    double limit_s; /* after this, stop in any case */
} cg_stopping;

typedef enum {
    CG_GO_ON,
    CG_STILL_WARMING, /* drop the first half of the samples, and go on */
    CG_STOP
} cg_decision;

/* `costs` are seconds per unit of work, in the order taken; at most CG_MAX_SAMPLES. */
cg_decision cg_judge_progress(const cg_stopping *rule, const double *costs, size_t count,
                              double elapsed_s);

/* The quantile of unsorted samples, with its interval. */
cg_estimate cg_judge_estimate(const double *samples, size_t count, double quantile);

/* Whether the figure is too unsteady to be `ok`, and why. */
bool cg_judge_is_noisy(const double *costs, size_t count, double quantile, cg_error *reason);

/* Whether events agree with the host's clock to within 5% beyond `overhead_s`. No launch may last
 * longer by events, and the given quantile of launches must not be shorter: 1 asks that of just
 * one launch, as a busy host delays the others. */
bool cg_judge_clock(const double *event_s, const double *host_s, size_t count, double overhead_s,
                    double quantile, cg_error *reason);

#endif
