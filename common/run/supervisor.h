/* Works through a plan on each chosen device, one worker at a time, and stores each row at once. */
#ifndef CG_SUPERVISOR_H
#define CG_SUPERVISOR_H

#include "results/store.h"
#include "run/inventory.h"
#include "run/plan.h"

typedef struct {
    cg_mode mode;
    unsigned repeats;
    double timeout_s;
    bool verbose;
    bool shows_failures; /* prints the log of a failed row, as `verbose` does of all */
    bool unrecorded;     /* rows stay in memory, and no progress is shown */
    cg_plan plan;
    /* Optional, for jobs that depend on the rows before them. It may change the request. Or it may
     * turn the outcome of the job before into this one's, and then returns true. */
    bool (*steer)(const cg_rows *rows, cg_job *job, cg_outcome *outcome);
    cg_inventory *inventory;
    bool chosen[CG_MAX_DEVICES];
    cg_store store;
    cg_rows rows;
} cg_campaign;

/* Returns when all is done, or at an interrupt. False if a row could not be stored. */
bool cg_supervise(cg_campaign *campaign);

#endif
