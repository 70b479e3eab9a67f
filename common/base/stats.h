/* Order statistics. They assume nothing of how samples are distributed. */
#ifndef CG_STATS_H
#define CG_STATS_H

#include <stddef.h>

typedef struct {
    double value, low, high;
} cg_estimate;

void cg_stats_sort(double *samples, size_t count);

/* The quantile (0.5 for the median) of at least one sorted sample, interpolated. */
double cg_stats_quantile(const double *sorted, size_t count, double quantile);

/* The fewest samples that give this quantile a 95% interval: 6 for the median. */
size_t cg_stats_fewest(double quantile);

/* The quantile and its 95% interval. With fewer than cg_stats_fewest() samples the interval
 * ends at the extremes and is less sure than that. */
cg_estimate cg_stats_estimate(const double *sorted, size_t count, double quantile);

#endif
