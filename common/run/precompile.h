/* Fills a driver's kernel cache on all processors at once, while nothing is being measured. */
#ifndef CG_PRECOMPILE_H
#define CG_PRECOMPILE_H

#include "run/inventory.h"
#include "run/plan.h"

/* How many workers these jobs are worth on this machine; 0 if fewer than two. */
size_t cg_precompile_workers(cg_plan jobs);

/* Runs the jobs at their smallest size in so many workers of the device, which the caller has
 * opened before. What they find is dropped: the measuring worker meets any fault again. */
void cg_precompile(cg_inventory *inventory, cg_open_request device, cg_plan jobs, size_t workers);

#endif
