/* One run against a baseline: which devices and rows go together, and the verdict on each. */
#ifndef CG_COMPARISON_H
#define CG_COMPARISON_H

#include "compare/verdict.h"
#include "results/saved.h"

typedef struct {
    const cg_cell *before, *after;
    cg_judgement judgement;
} cg_change;

typedef struct {
    const cg_saved *before, *after;
    /* Optional: the baseline's devices that count, and which of the other run's each is set
     * against. Without `against`, each is set against itself. */
    const bool *chosen, *against;
    double threshold;

    size_t *partner;    /* for each of the baseline's columns, a column of the other or CG_ABSENT */
    cg_change *changes; /* by device, then in the baseline's order */
    size_t count, verdicts[CG_VERDICT_COUNT];
    size_t unmatched; /* rows of paired devices that only the baseline has */
    size_t vanished;  /* devices */
    size_t shared;    /* CPUs that others were using */
} cg_comparison;

/* Needs the first five fields. Fails if nothing can be compared. Is to be freed either way. */
bool cg_compare(cg_comparison *comparison, cg_error *error);
void cg_comparison_free(cg_comparison *comparison);

/* Whether a device of the baseline is gone from the other run and from its inventory. */
bool cg_comparison_lost(const cg_comparison *comparison, size_t column);

/* A worse row, a device that has vanished, or a run that was cut short. */
bool cg_comparison_regressed(const cg_comparison *comparison);

#endif
