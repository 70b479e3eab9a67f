/* Finds the levels of a memory hierarchy in its latency curve. It takes plain numbers, and says
 * that a curve is unclear rather than guess. */
#include "memory.h"

static constexpr int MOST_POINTS = 128;
static constexpr int FEWEST_POINTS = 3;

static constexpr double FLAT = 1.25;     /* from one end of a plateau to the other */
static constexpr double DIP = 1.15;      /* a fall that noise alone does not explain */
static constexpr double APART = 1.7;     /* between levels; a TLB's miss adds less */
static constexpr double FAR_SLOWER = 10; /* than a cache; the next level is nearer */
static constexpr double WIDEST_RISE = 8; /* in size; a longer rise could hide a level */

typedef struct {
    size_t first, last;          /* points */
    size_t longest;              /* the points of its longest plateau */
    cg_estimate latency, latest; /* of that plateau, and of its last */
} level;

typedef struct {
    size_t count, level_count;
    const cg_point *raw;
    cg_point points[MOST_POINTS];
    level levels[MOST_POINTS];
} curve;

/* Disturbances only add time, and a larger set is never faster. So each point counts as the least
 * from there on. The curve ends at its first gap. */
static bool smooth(curve *self, size_t count, cg_error *reason)
{
    const cg_point *raw = self->raw;
    while (self->count < cg_min(count, MOST_POINTS) && raw[self->count].value > 0)
        self->count++;
    size_t disturbed = 0;
    double least = INFINITY;
    for (size_t i = self->count; i-- > 0;) {
        least = fmin(least, raw[i].value);
        self->points[i] = raw[i];
        self->points[i].value = least;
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
        size_t undisturbed = 0;
        for (size_t i = first; i <= last; i++)
            undisturbed += self->raw[i].value <= FLAT * points[first].value;
        if (undisturbed < FEWEST_POINTS) {
            last = first;
            continue;
        }
        level *of = self->level_count ? &self->levels[self->level_count - 1] : nullptr;
        cg_estimate latency = {points[(first + last) / 2].value, points[first].value,
                               points[last].value};
        if (!of || latency.value >= APART * of->latest.value)
            *(of = &self->levels[self->level_count++]) = (level){.first = first};
        of->last = last;
        of->latest = latency;
        if (undisturbed > of->longest) {
            of->longest = undisturbed;
            of->latency = latency;
        }
    }
}

/* No cache is as slow as 40 ns and as large as 256 MiB. */
static bool ends_in_main_memory(const curve *self)
{
    const level *last = &self->levels[self->level_count - 1];
    const cg_point *end = &self->points[self->count - 1];
    return end->x >= 256 * CG_MIB && last->latency.value >= 40 &&
           end->value < APART * last->latest.value;
}

static bool is_gradual(double from_bytes, double to_bytes, cg_error *reason)
{
    return to_bytes > WIDEST_RISE * from_bytes &&
           !cg_error_set(reason, "unclear: the latency rises gradually from %s on",
                         cg_label_bytes((uint64_t)from_bytes).text);
}

/* A cache serves the sets whose latency is nearer to its own than to the next level's. The limit
 * holds where the next level is too small to show.
 */
static bool find_size(const curve *self, const level *cache, cg_estimate *size, cg_error *reason)
{
    double between =
        fmin(2.4 * cache->latency.value, (cache->latency.value + cache[1].latency.value) / 2);
    size_t i = cache->first;
    while (self->points[i + 1].value < between)
        i++;
    /* Another thread on the same core takes a part of the first cache at most times. A launch laps
     * so small a set many times, so a single fast one shows that it fits. */
    bool first = cache == self->levels;
    if (first && self->points[i + 1].least < between)
        i++;
    *size = (cg_estimate){self->points[i].x, self->points[i - 1].x, self->points[i + 1].x};

    /* Another program that takes a part of the cache for a while brings the edge forward, and the
     * curve falls when it leaves. A fall among far slower sets concerns a later level. */
    for (size_t after = i + 1; after <= i + 2 && after < self->count; after++)
        if (self->raw[after].value > DIP * self->points[after].value &&
            self->points[after].value < FAR_SLOWER * cache->latency.value)
            return cg_error_set(reason, "unclear: the latency curve is disturbed at the edge");
    if (self->points[i].noisy || self->points[i + 1].noisy)
        cg_error_set(reason, "the latency was not steady at the edge");
    else if (first && self->points[i].value > DIP * cache->latency.value)
        cg_error_set(reason, "the latency rises before the edge, as when a core is shared");
    return !is_gradual(self->points[cache->last].x, 2 * size->value, reason);
}

static bool unsettled(cg_error *reason)
{
    return cg_error_set(reason, "unclear: the latency curve does not settle in main memory");
}

static bool answer(const cg_point *raw, size_t count, const void *detail, cg_estimate *figure,
                   cg_error *reason)
{
    const cg_question *asked = detail;
    curve self = {.raw = raw};
    if (!smooth(&self, count, reason))
        return false;
    find_levels(&self);
    if (self.level_count < 2 || self.levels[0].first > 1)
        return cg_error_set(reason, "unclear: the latency curve has no clear steps");

    bool complete = ends_in_main_memory(&self);
    size_t caches = self.level_count - 1;
    if (!asked->level) {
        *figure = self.levels[caches].latest;
        return complete || unsettled(reason);
    }
    for (const level *at = self.levels; at < self.levels + cg_min(caches, asked->level - 1); at++)
        if (is_gradual(self.points[at->last].x, self.points[at[1].first].x, reason))
            return false;
    if (asked->level > caches)
        return complete ? cg_error_set(reason, "the latency curve shows no such cache")
                        : unsettled(reason);

    const level *found = &self.levels[asked->level - 1];
    *figure = found->latency;
    if (!asked->size && self.points[found->first + found->longest / 2].noisy)
        cg_error_set(reason, "the latency was not steady on this plateau");
    return !asked->size || find_size(&self, found, figure, reason);
}

const cg_experiment cg_memory_level = {.derive = answer};
