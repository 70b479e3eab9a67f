#include "compare/comparison.h"

#include "compare/pairing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void pair(cg_comparison *self)
{
    const cg_grid *before = &self->before->grid, *after = &self->after->grid;
    cg_pair_devices(self->before, self->after, self->partner);
    for (size_t i = 0, next = 0; i < before->column_count; i++) {
        bool counts = !self->chosen || self->chosen[i];
        while (self->against && next < after->column_count && !self->against[next])
            next++;
        if (!counts || (self->against && next == after->column_count))
            self->partner[i] = CG_ABSENT;
        else if (self->against)
            self->partner[i] = next++;
    }
}

bool cg_comparison_lost(const cg_comparison *self, size_t column)
{
    const cg_row *row = self->before->grid.columns[column];
    return self->partner[column] == CG_ABSENT && !self->against &&
           (!self->chosen || self->chosen[column]) && !cg_saved_specs(self->after, row->device);
}

static int by_device(const void *left, const void *right)
{
    const cg_cell *a = ((const cg_change *)left)->before, *b = ((const cg_change *)right)->before;
    return a->column != b->column ? (a->column > b->column) - (a->column < b->column)
                                  : (a > b) - (a < b);
}

static bool match_rows(cg_comparison *self, cg_error *error)
{
    const cg_grid *before = &self->before->grid, *after = &self->after->grid;
    bool in_order = true;
    size_t last_column = 0;
    for (const cg_cell *cell = before->cells; cell < before->cells + before->cell_count; cell++) {
        size_t column = self->partner[cell->column];
        if (column == CG_ABSENT)
            continue;
        const cg_cell *other = cg_grid_cell(after, cg_grid_line(after, cell->row), column);
        self->unmatched += !other;
        if (!other)
            continue;
        if (strcasecmp(cell->row->unit, other->row->unit) != 0 ||
            cg_row_is_rate(cell->row) != cg_row_is_rate(other->row))
            return cg_error_set(error, "%s is in %s (%s is better) in %s, but in %s (%s) in %s",
                                cell->row->metric, cell->row->unit, cell->row->better,
                                self->before->name, other->row->unit, other->row->better,
                                self->after->name);
        in_order &= last_column <= cell->column;
        last_column = cell->column;
        self->changes[self->count++] = (cg_change){.before = cell, .after = other};
    }
    if (!in_order)
        qsort(self->changes, self->count, sizeof *self->changes, by_device);
    return true;
}

/* Neighbours come and go, and slow each row by another amount. So they are not the cause when five
 * or more steady rows have all changed alike, to within 3%. */
static bool change_alike(const cg_change *first, const cg_change *end)
{
    size_t steady = 0;
    double least = INFINITY, most = 0;
    for (const cg_change *change = first; change < end; change++) {
        const cg_row *before = change->before->row, *after = change->after->row;
        if (!cg_row_shows_sharing(before) || before->status != CG_OK || after->status != CG_OK)
            continue;
        steady++;
        least = fmin(least, after->value / before->value);
        most = fmax(most, after->value / before->value);
    }
    return steady >= 5 && most <= 1.03 * least;
}

/* Whether one in twenty of the rows that would show it is noisy, on the device of this change. Sets
 * `end` to the next device's first change. */
static bool is_shared(const cg_comparison *self, const cg_change *change, const cg_change **end)
{
    size_t telling = 0, noisy = 0;
    for (*end = change;
         *end < self->changes + self->count && (*end)->before->column == change->before->column;
         ++*end) {
        const cg_cell *cells[] = {(*end)->before, (*end)->after};
        for (size_t side = 0; side < 2; side++)
            for (size_t i = 0; i < cells[side]->count; i++) {
                bool tells = cg_row_shows_sharing(cells[side]->repeats[i]);
                telling += tells;
                noisy += tells && cells[side]->repeats[i]->status == CG_NOISY;
            }
    }
    return noisy && 20 * noisy >= telling && !change_alike(change, *end);
}

bool cg_compare(cg_comparison *self, cg_error *error)
{
    const cg_grid *before = &self->before->grid;
    self->count = 0;
    self->partner = calloc(before->column_count, sizeof *self->partner);
    self->changes = calloc(before->cell_count, sizeof *self->changes);
    if (!self->partner || !self->changes)
        return cg_error_set(error, "out of memory");
    pair(self);
    if (!match_rows(self, error))
        return false;
    if (!self->count && self->unmatched)
        return cg_error_set(error, "%s and %s have no metric in common", self->before->name,
                            self->after->name);
    if (!self->count)
        return cg_error_set(
            error,
            "%s and %s have no device in common; to set unlike ones against each other, "
            "name one for each run: --device %s --device %s",
            self->before->name, self->after->name, before->columns[0]->device,
            self->after->grid.columns[0]->device);

    cg_standard standard = {.threshold = self->threshold};
    for (const cg_change *change = self->changes; change < self->changes + self->count; change++)
        standard.test_count +=
            !isnan(change->before->row->value) && !isnan(change->after->row->value);
    const cg_change *next_device = self->changes;
    for (cg_change *change = self->changes; change < self->changes + self->count; change++) {
        if (change == next_device) {
            standard.shared = is_shared(self, change, &next_device);
            self->shared += standard.shared;
        }
        change->judgement = cg_verdict_of(change->before, change->after, standard);
        self->verdicts[change->judgement.verdict]++;
    }
    for (size_t i = 0; i < before->column_count; i++)
        self->vanished += cg_comparison_lost(self, i);
    return true;
}

bool cg_comparison_regressed(const cg_comparison *self)
{
    return self->verdicts[CG_WORSE] || self->vanished || cg_saved_is_cut_short(self->after);
}

void cg_comparison_free(cg_comparison *self)
{
    free(self->partner);
    free(self->changes);
    self->partner = nullptr;
    self->changes = nullptr;
}
