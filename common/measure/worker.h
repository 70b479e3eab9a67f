/* The process that loads one driver and measures on one of its devices (see protocol.h). */
#ifndef CG_WORKER_H
#define CG_WORKER_H

#include "measure/case.h"

/* Serves the supervisor until it hangs up. Returns the exit status. */
int cg_worker_main(const char *library, const cg_program *const *programs);

#endif
