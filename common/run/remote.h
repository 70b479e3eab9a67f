/* The supervisor's end of a worker. A worker that dies or falls silent becomes a status. */
#ifndef CG_REMOTE_H
#define CG_REMOTE_H

#include "base/os.h"
#include "device/listing.h"
#include "measure/protocol.h"

static constexpr int CG_MOST_ARGUMENTS = 256;

/* Starts a worker with no driver but this one. `arguments` is nullptr, or ends with nullptr.
 * `caches` is nullptr, or a folder to take the place of the user's kernel caches. */
bool cg_remote_start(cg_process *worker, const char *library, const char *const *arguments,
                     const char *caches, cg_error *error);

/* These return CG_CRASHED or CG_TIMEOUT if the worker is lost, and have then stopped it. After an
 * interrupt they do the same. */

/* The first thing to call. Receives the listing, and `device_count` devices to be freed. */
cg_status cg_remote_list(cg_process *worker, double deadline_s, cg_listing *listing,
                         cg_device **devices, cg_error *problem);

void cg_remote_open(cg_process *worker, const cg_open_request *request, cg_open_reply *reply);

void cg_remote_measure(cg_process *worker, const cg_request *request, double timeout_s,
                       cg_outcome *outcome);

#endif
