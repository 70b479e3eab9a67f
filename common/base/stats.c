#include "base/stats.h"

#include <math.h>
#include <stdlib.h>

static constexpr double TAIL = 0.025;

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void cg_stats_sort(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, ascending);
}

double cg_stats_quantile(const double *sorted, size_t count, double quantile)
{
    double rank = quantile * (double)(count - 1);
    size_t below = (size_t)rank;
    if (below + 1 >= count)
        return sorted[count - 1];
    return sorted[below] + (rank - (double)below) * (sorted[below + 1] - sorted[below]);
}

size_t cg_stats_fewest(double quantile)
{
    return (size_t)ceil(log(TAIL) / log(fmax(quantile, 1 - quantile)));
}

/* The number of samples below the true quantile is binomial. This is how many of the lowest can
 * be left outside the interval while the chance of missing the quantile stays within TAIL. */
static size_t outside(size_t count, double quantile)
{
    double n = (double)count, log_term = n * log1p(-quantile), chance = exp(log_term);
    size_t left_out = 0;
    for (; left_out + 1 < count; left_out++) {
        double k = (double)left_out;
        log_term += log((n - k) / (k + 1) * quantile / (1 - quantile));
        chance += exp(log_term);
        if (chance > TAIL)
            break;
    }
    return left_out;
}

cg_estimate cg_stats_estimate(const double *sorted, size_t count, double quantile)
{
    double value = cg_stats_quantile(sorted, count, quantile);
    return (cg_estimate){value, fmin(value, sorted[outside(count, quantile)]),
                         fmax(value, sorted[count - 1 - outside(count, 1 - quantile)])};
}
