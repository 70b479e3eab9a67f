#include "compare/verdict.h"

#include "base/util.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* The chance of any false verdict among all the rows of a comparison. */
static constexpr double RISK = 0.05;

/* Of work on a processor's own cores; and the same when a virtual machine's neighbours use them. */
static constexpr double ON_CHIP = 0.03;
static constexpr double SHARED = 0.10;

/* A CPU runtime's thread wakes on the caller's core or on another, which adds microseconds. */
static constexpr double WAKE_UP_US = 2;

/* The usual spread of a kind comes from other machines, so it counts for only this many degrees. */
static constexpr int USUAL_DEGREES = 8;

const char *cg_verdict_name(cg_verdict verdict)
{
    static const char *const names[CG_VERDICT_COUNT] = {"same", "better", "worse", "cannot tell"};
    return names[verdict];
}

cg_steadiness cg_steadiness_of(const cg_row *row)
{
    bool gpu = strcmp(row->device_type, "gpu") == 0, cpu = strcmp(row->device_type, "cpu") == 0;
    /* An error on fixed inputs is the same every time, but for rounding in a saved file. */
    if (strcasecmp(row->unit, "ulp") == 0)
        return (cg_steadiness){0.001, 0.10};
    /* A time of half a millisecond or more is one of work, and behaves as its rate would. */
    bool rate = cg_row_is_rate(row), micro = strcasecmp(row->unit, "us") == 0;
    if (!rate && !(micro && row->value >= 500)) {
        double wake_up = micro && row->value > 0 ? log1p(WAKE_UP_US / row->value) : 0;
        return (cg_steadiness){cpu ? fmax(0.25, wake_up) : 0.12, 0.10};
    }
    if (gpu && strcmp(row->timer, "event") == 0)
        return (cg_steadiness){0.004, 0.02};
    bool on_chip = row->timer[0] && row->variant[0] && !strcasestr(row->variant, "arrays of");
    if (rate && (on_chip || strcasecmp(row->unit, "GB/s") != 0))
        return (cg_steadiness){ON_CHIP, 0.10};
    /* The host's memory is shared, and a virtual machine's processors move about. */
    return (cg_steadiness){cpu ? 0.14 : 0.05, 0.10};
}

bool cg_row_shows_sharing(const cg_row *row)
{
    return strcmp(row->device_type, "cpu") == 0 && isnan(row->x) && !isnan(row->value) &&
           row->timer[0] && cg_steadiness_of(row).spread == ON_CHIP;
}

double cg_student_tail(double t, size_t degrees)
{
    /* The finite series in the cosine of this angle; more degrees change nothing that matters. */
    size_t n = cg_min(degrees, 400);
    double angle = atan(t / sqrt((double)n)), cosine = cos(angle);
    double term = n % 2 ? cosine : 1, sum = 0;
    for (size_t power = n % 2; power + 2 <= n; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    double within = n % 2 ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum;
    return (1 - within) / 2;
}

/* Of the logarithms of a cell's values. */
typedef struct {
    size_t count;
    double squares;  /* about their mean */
    double interval; /* the mean variance that each one's own interval implies */
} scatter;

static scatter scatter_of(const cg_cell *cell)
{
    scatter of = {};
    double mean = 0;
    for (size_t i = 0; i < cell->count; i++) {
        const cg_row *row = cell->repeats[i];
        if (isnan(row->value))
            continue;
        double step = log(row->value) - mean, deviation = log(row->high / row->low) / 4;
        mean += step / (double)++of.count;
        of.squares += step * (log(row->value) - mean);
        of.interval += isnan(deviation) ? 0 : deviation * deviation;
    }
    of.interval /= (double)of.count;
    return of;
}

static cg_judgement judge_figures(const cg_cell *before, const cg_cell *after, cg_standard standard)
{
    cg_steadiness one = cg_steadiness_of(before->row), other = cg_steadiness_of(after->row);
    double usual = fmax(one.spread, other.spread);
    if (standard.shared && usual == ON_CHIP)
        usual = SHARED;
    double threshold =
        isnan(standard.threshold) ? fmax(one.threshold, other.threshold) : standard.threshold;
    scatter a = scatter_of(before), b = scatter_of(after);
    size_t degrees = USUAL_DEGREES + a.count + b.count - 2;
    /* Repeats follow each other closely. So agreement among them does not show that a run of next
     * week will agree, and a part of any spread that they show does not average out. */
    double seen = (a.squares + b.squares) / (double)cg_max(1, a.count + b.count - 2);
    double variance = fmax(usual * usual, seen);
    double error = sqrt(fmax(variance, a.interval) / (double)a.count +
                        fmax(variance, b.interval) / (double)b.count + seen / 2);

    double gain = log(cg_row_advantage(after->row, before->row));
    cg_judgement judgement = {CG_CANNOT_TELL, after->row->value / before->row->value - 1};
    bool certain =
        2 * cg_student_tail(fabs(gain) / error, degrees) * (double)standard.test_count < RISK;
    if (certain && fabs(judgement.change) >= threshold)
        judgement.verdict = gain > 0 ? CG_BETTER : CG_WORSE;
    else if (cg_student_tail((log1p(threshold) - fabs(gain)) / error, degrees) < RISK)
        judgement.verdict = CG_SAME;
    return judgement;
}

cg_judgement cg_verdict_of(const cg_cell *before, const cg_cell *after, cg_standard standard)
{
    cg_status was = before->row->status, is = after->row->status;
    if (!isnan(before->row->value) && !isnan(after->row->value))
        return judge_figures(before, after, standard);
    if (cg_status_is_measured(was) && (cg_status_is_failure(is) || is == CG_UNSUPPORTED))
        return (cg_judgement){CG_WORSE, NAN};
    if (cg_status_is_measured(is) && (cg_status_is_failure(was) || was == CG_UNSUPPORTED))
        return (cg_judgement){CG_BETTER, NAN};
    if (was == CG_UNSUPPORTED && is == CG_UNSUPPORTED)
        return (cg_judgement){CG_SAME, NAN};
    return (cg_judgement){CG_CANNOT_TELL, NAN};
}
