/* Turns selectors into the rows to measure on each device. */
#ifndef CG_PLAN_H
#define CG_PLAN_H

#include "measure/case.h"
#include "measure/protocol.h"

typedef struct {
    const cg_case *of;
    cg_request request;
    bool own_caches;
} cg_job;

typedef struct {
    cg_job *jobs;
    size_t count;
} cg_plan;

/* A selector is a program, a metric or a glob, in any letter case; none selects everything.
 * Programs come in the order of their ranks. Fails if a selector matches nothing. */
bool cg_plan_make(cg_plan *plan, const cg_program *const *programs, char *const *selectors,
                  size_t selector_count, cg_mode mode, cg_error *error);

void cg_plan_free(cg_plan *plan);

#endif
