/* Finds the levels of a memory hierarchy in its latency curve. It takes plain numbers, and says
 * that a curve is unclear rather than guess. */
#include "memory.h"

enum { MOST_POINTS = 128, FEWEST_POINTS = 3 };

static const double FLAT = 1.25;     /* from one end of a plateau to the other */
static const double APART = 1.7;     /* between levels; a TLB's miss adds less */
static const double WIDEST_RISE = 8; /* in size; a longer rise could hide a level */

typedef struct {
    size_t first, last; /* points */
    cg_estimate latency;
} level;

typedef struct {
    size_t count, level_count;
    cg_point points[MOST_POINTS];
    level levels[MOST_POINTS];
} curve;

/* Disturbances only add time, and a larger set is never faster. So each point counts as the least
 * from there on. The curve ends at its first gap. */
static bool smooth(curve *self, const cg_point *raw, size_t count, cg_error *reason)
{
    while (self->count < cg_min(count, MOST_POINTS) && raw[self->count].value > 0)
        self->count++;
    size_t disturbed = 0;
    double least = INFINITY;
    for (size_t i = self->count; i-- > 0;) {
        least = fmin(least, raw[i].value);
        self->points[i] = (cg_point){raw[i].x, least};
        disturbed += raw[i].value > FLAT * least;
    }
    return 4 * disturbed <= self->count ||
           cg_error_set(reason, "unclear: the latency curve is too erratic");
}

static void find_levels(curve *self)
{
    const cg_point *points = self->points;
    for (size_t first = 0, last = 0; first < self->count; first = last + 1) {
        for (last = first;
             last + 1 < self->count && points[last + 1].value <= FLAT * points[first].value;)
            last++;
        if (last - first + 1 < FEWEST_POINTS) {
            last = first;
            continue;
        }
        level *before = self->level_count ? &self->levels[self->level_count - 1] : NULL;
        cg_estimate latency = {points[(first + last) / 2].value, points[first].value,
                               points[last].value};
        if (before && latency.value < APART * before->latency.value)
            before->last = last;
        else
            self->levels[self->level_count++] = (level){first, last, latency};
    }
}

/* No cache is as slow as 40 ns and as large as 256 MiB. */
static bool ends_in_main_memory(const curve *self)
{
    const level *last = &self->levels[self->level_count - 1];
    const cg_point *end = &self->points[self->count - 1];
    return end->x >= 256 * CG_MIB && last->latency.value >= 40 &&
           end->value < APART * last->latency.value;
}

/* A cache serves the sets whose latency is nearer to its own, by ratio, than to the next level's.
 */
static cg_estimate size_of(const curve *self, const level *cache)
{
    double between = sqrt(cache->latency.value * cache[1].latency.value);
    size_t i = cache->first;
    while (self->points[i + 1].value < between)
        i++;
    return (cg_estimate){self->points[i].x, self->points[i - 1].x, self->points[i + 1].x};
}

static bool answer(const cg_point *raw, size_t count, const void *detail, cg_estimate *figure,
                   cg_error *reason)
{
    const cg_question *asked = detail;
    curve self = {0};
    if (!smooth(&self, raw, count, reason))
        return false;
    find_levels(&self);
    if (self.level_count < 2 || self.levels[0].first > 1)
        return cg_error_set(reason, "unclear: the latency curve has no clear steps");

    bool complete = ends_in_main_memory(&self);
    if (asked->level >= self.level_count && complete)
        return cg_error_set(reason, "the latency curve shows no such cache");
    if (!asked->level ? !complete : asked->level >= self.level_count)
        return cg_error_set(reason, "unclear: the latency curve does not settle in main memory");

    const level *found = &self.levels[(asked->level ? asked->level : self.level_count) - 1];
    for (const level *at = self.levels; asked->level && at < found + asked->size; at++)
        if (self.points[at[1].first].x > WIDEST_RISE * self.points[at->last].x)
            return cg_error_set(reason, "unclear: the latency rises gradually from %s on",
                                cg_label_bytes((uint64_t)self.points[at->last].x).text);
    *figure = asked->size ? size_of(&self, found) : found->latency;
    return true;
}

const cg_experiment cg_memory_level = {.derive = answer};
