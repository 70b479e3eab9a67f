#include "compare/fleet.h"

#include "base/stats.h"
#include "compare/verdict.h"

#include <stdlib.h>
#include <string.h>

/* One figure, in the set of all that are of its group and line. */
typedef struct {
    size_t set, device;
    const cg_row *row;
} figure;

typedef struct {
    size_t node, group;
    cg_finding slow, failing;
} member;

typedef struct {
    cg_fleet *fleet;
    const cg_saved *runs;
    size_t run_count;
    member *members;
    figure *figures;
    double *scratch;
    size_t member_count, figure_count;
    cg_intern group_keys, set_keys;
} survey;

static size_t number_of(cg_intern *keys, const cg_path key)
{
    return cg_intern_add(keys, key.text, strlen(key.text), nullptr);
}

static bool enrol(survey *self, size_t node)
{
    const cg_grid *grid = &self->runs[node].grid;
    cg_fleet *fleet = self->fleet;
    size_t first = self->member_count;
    for (size_t i = 0; i < grid->column_count; i++) {
        const cg_row *row = grid->columns[i];
        size_t group = number_of(&self->group_keys,
                                 cg_path_of("%s\n%s", row->platform,
                                            row->device_name[0] ? row->device_name : row->device));
        if (group == CG_ABSENT)
            return false;
        if (group == fleet->group_count)
            fleet->groups[fleet->group_count++].example = row;
        fleet->groups[group].device_count++;
        self->members[self->member_count++] = (member){.node = node, .group = group};
    }
    for (const cg_cell *cell = grid->cells; cell < grid->cells + grid->cell_count; cell++) {
        member *device = &self->members[first + cell->column];
        const cg_row *row = cell->row;
        if (cg_status_is_failure(row->status) && !device->failing.count++)
            device->failing = (cg_finding){CG_FAILING, node, row, 1, NAN};
        if (isnan(row->value))
            continue;
        size_t set = number_of(&self->set_keys, cg_path_of("%zu %g %s\n%s", device->group, row->x,
                                                           row->metric, row->unit));
        if (set == CG_ABSENT)
            return false;
        self->figures[self->figure_count++] = (figure){set, first + cell->column, row};
    }
    return true;
}

static double median_of(double *values, size_t count)
{
    cg_stats_sort(values, count);
    return cg_stats_quantile(values, count, 0.5);
}

/* The median and the median deviation are not moved by the slow nodes themselves. */
static void judge_set(survey *self, const figure *set, size_t count, double threshold)
{
    for (size_t i = 0; i < count; i++)
        self->scratch[i] = set[i].row->value;
    cg_row usual = {.value = median_of(self->scratch, count)};
    for (size_t i = 0; i < count; i++)
        self->scratch[i] = fabs(log(set[i].row->value / usual.value));
    double deviation = 1.4826 * median_of(self->scratch, count);
    /* Of n normal values the largest is near sqrt(2 ln n); this allows for fifty times as many. */
    double deviations = sqrt(2 * log(50.0 * (double)self->figure_count));
    for (size_t i = 0; i < count; i++) {
        const cg_row *row = set[i].row;
        cg_steadiness kind = cg_steadiness_of(row);
        double own = isnan(row->low) || isnan(row->high) ? 0 : log(row->high / row->low) / 4;
        double loss = -log(cg_row_advantage(row, &usual));
        /* A few nodes can agree by chance; among many, their own spread is what counts. */
        double variance = deviation * deviation + kind.spread * kind.spread / (double)(count - 1);
        if (loss < deviations * fmax(sqrt(variance), own) ||
            fabs(row->value / usual.value - 1) < (isnan(threshold) ? kind.threshold : threshold))
            continue;
        member *device = &self->members[set[i].device];
        cg_finding *slow = &device->slow;
        if (!slow->count++ ||
            loss > -log(cg_row_advantage(slow->row, &(cg_row){.value = slow->median})))
            *slow = (cg_finding){CG_SLOW, device->node, row, slow->count, usual.value};
    }
}

static int by_set(const void *left, const void *right)
{
    const figure *a = left, *b = right;
    return (a->set > b->set) - (a->set < b->set);
}

static void judge_figures(survey *self, double threshold)
{
    qsort(self->figures, self->figure_count, sizeof *self->figures, by_set);
    for (size_t first = 0, end = 0; first < self->figure_count; first = end) {
        while (end < self->figure_count && self->figures[end].set == self->figures[first].set)
            end++;
        if (end - first >= CG_FEWEST_ALIKE)
            judge_set(self, self->figures + first, end - first, threshold);
    }
}

/* counts[group] for one node, whose members start at `first`. Returns where they end. */
static size_t count_groups(const survey *self, size_t node, size_t first, size_t *counts)
{
    memset(counts, 0, self->fleet->group_count * sizeof *counts);
    for (; first < self->member_count && self->members[first].node == node; first++)
        counts[self->members[first].group]++;
    return first;
}

/* The usual count is the one that most of the group's nodes have, if there is such a one. */
static void find_usual_counts(survey *self, size_t *counts, size_t *votes)
{
    for (size_t node = 0, first = 0; node < self->run_count; node++) {
        first = count_groups(self, node, first, counts);
        for (size_t g = 0; g < self->fleet->group_count; g++) {
            cg_group *group = &self->fleet->groups[g];
            if (!counts[g])
                continue;
            group->node_count++;
            if (!votes[g])
                group->usual_count = counts[g];
            votes[g] += counts[g] == group->usual_count ? 1 : (size_t)-1;
        }
    }
}

static void add(cg_fleet *fleet, cg_finding finding)
{
    if (finding.count)
        fleet->findings[fleet->finding_count++] = finding;
}

/* A node may be of another kind, so it lacks a group only if it has some of it, or if nine nodes
 * in ten do. */
static void list_findings(survey *self, size_t *counts)
{
    cg_fleet *fleet = self->fleet;
    for (size_t node = 0, first = 0; node < self->run_count; node++) {
        const cg_saved *run = &self->runs[node];
        size_t end = count_groups(self, node, first, counts);
        bool whole = first < end && !cg_saved_is_cut_short(run);
        add(fleet,
            (cg_finding){first < end ? CG_CUT_SHORT : CG_UNREADABLE, node, nullptr, !whole, NAN});
        for (size_t g = 0; g < fleet->group_count && whole; g++) {
            const cg_group *group = &fleet->groups[g];
            if (group->node_count >= CG_FEWEST_ALIKE && counts[g] < group->usual_count &&
                (counts[g] || 10 * group->node_count >= 9 * self->run_count)) {
                add(fleet, (cg_finding){CG_MISSING, node, group->example,
                                        group->usual_count - counts[g], NAN});
                break;
            }
        }
        for (; first < end; first++) {
            add(fleet, self->members[first].failing);
            add(fleet, self->members[first].slow);
        }
    }
}

bool cg_fleet_survey(cg_fleet *fleet, const cg_saved *runs, size_t run_count, double threshold)
{
    size_t devices = 1, cells = 1;
    for (size_t i = 0; i < run_count; i++) {
        devices += runs[i].grid.column_count;
        cells += runs[i].grid.cell_count;
    }
    *fleet = (cg_fleet){.groups = calloc(devices, sizeof(cg_group)),
                        .findings = calloc(2 * devices + run_count, sizeof(cg_finding))};
    survey self = {fleet,
                   runs,
                   run_count,
                   calloc(devices, sizeof(member)),
                   calloc(cells, sizeof(figure)),
                   .scratch = calloc(devices, sizeof(double))};
    size_t *counts = calloc(2 * devices, sizeof *counts);
    bool done =
        fleet->groups && fleet->findings && self.members && self.figures && self.scratch && counts;
    for (size_t node = 0; node < run_count && done; node++)
        done = enrol(&self, node);
    if (done) {
        judge_figures(&self, threshold);
        find_usual_counts(&self, counts, counts + devices);
        list_findings(&self, counts);
    }
    free(counts);
    free(self.members);
    free(self.figures);
    free(self.scratch);
    cg_intern_free(&self.group_keys);
    cg_intern_free(&self.set_keys);
    return done;
}

void cg_fleet_free(cg_fleet *fleet)
{
    free(fleet->groups);
    free(fleet->findings);
    *fleet = (cg_fleet){};
}
