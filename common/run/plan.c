#include "run/plan.h"

#include <fnmatch.h>
#include <stdlib.h>

static bool matches(const char *selector, const cg_program *program, const cg_case *of)
{
    return fnmatch(selector, program->name, FNM_CASEFOLD) == 0 ||
           fnmatch(selector, of->metric, FNM_CASEFOLD) == 0;
}

static bool is_derived(const cg_case *of)
{
    return of->experiment && of->experiment->derive;
}

static bool in_mode(const cg_case *of, cg_mode mode)
{
    return !(of->sweep || is_derived(of)) || mode != CG_MODE_QUICK;
}

/* A sweep is also needed for the figures that are derived from it. */
static bool is_needed(const char *selector, const cg_program *program, size_t index)
{
    const cg_case *of = &program->cases[index], *end = program->cases + program->case_count;
    bool needed = matches(selector, program, of);
    for (const cg_case *next = of + 1; of->sweep && next < end && is_derived(next); next++)
        needed |= matches(selector, program, next);
    return needed;
}

static bool is_known(const cg_program *const *programs, const char *selector, cg_mode mode,
                     cg_error *error)
{
    cg_near near = {.typed = selector};
    bool only_sweeps = false;
    for (; *programs; programs++)
        for (size_t i = 0; i < (*programs)->case_count; i++) {
            const cg_case *of = &(*programs)->cases[i];
            if (matches(selector, *programs, of) && in_mode(of, mode))
                return true;
            only_sweeps |= matches(selector, *programs, of);
            if (!i)
                cg_near_consider(&near, (*programs)->name);
            if (!of->sweep)
                cg_near_consider(&near, of->metric);
        }
    if (only_sweeps)
        return cg_error_set(error, "'%s' needs a sweep, which --quick leaves out", selector);
    cg_error_set(error, "no program or metric matches '%s'", selector);
    cg_near_suggest(&near, error);
    cg_append(error->text, sizeof error->text, " (see clgauge list)");
    return false;
}

static bool add_case(cg_plan *plan, cg_job job, cg_mode mode)
{
    const cg_sweep *sweep = job.of->sweep;
    job.request.x = sweep ? sweep->first : 0;
    do {
        cg_job *jobs = realloc(plan->jobs, (plan->count + 1) * sizeof *jobs);
        if (!jobs)
            return false;
        plan->jobs = jobs;
        jobs[plan->count++] = job;
    } while (sweep && mode != CG_MODE_CHECK &&
             (job.request.x = cg_sweep_next(sweep, job.request.x)) <= sweep->last);
    return true;
}

static int by_rank(const void *left, const void *right, void *context)
{
    const cg_program *const *programs = context;
    const cg_request *a = &((const cg_job *)left)->request, *b = &((const cg_job *)right)->request;
    const uint64_t keys[][2] = {{programs[a->program]->rank, programs[b->program]->rank},
                                {a->program, b->program},
                                {a->index, b->index},
                                {a->x, b->x}};
    for (size_t i = 0; i < CG_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

bool cg_plan_make(cg_plan *plan, const cg_program *const *programs, char *const *selectors,
                  size_t selector_count, cg_mode mode, cg_error *error)
{
    *plan = (cg_plan){};
    for (size_t s = 0; s < selector_count; s++)
        if (!is_known(programs, selectors[s], mode, error))
            return false;
    bool alone = programs[0] && !programs[1];
    for (size_t p = 0; programs[p]; p++)
        for (size_t i = 0; i < programs[p]->case_count; i++) {
            const cg_case *of = &programs[p]->cases[i];
            bool chosen = !selector_count && (mode != CG_MODE_QUICK || programs[p]->quick || alone);
            for (size_t s = 0; s < selector_count; s++)
                chosen |= is_needed(selectors[s], programs[p], i);
            if (chosen && in_mode(of, mode) &&
                !add_case(plan, (cg_job){of, {p, i, 0}, programs[p]->own_caches}, mode)) {
                cg_plan_free(plan);
                return cg_error_set(error, "out of memory");
            }
        }
    if (plan->count)
        qsort_r(plan->jobs, plan->count, sizeof *plan->jobs, by_rank, (void *)programs);
    return true;
}

void cg_plan_free(cg_plan *plan)
{
    free(plan->jobs);
    *plan = (cg_plan){};
}
