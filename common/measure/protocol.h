/* What the supervisor and a worker say to each other. Both are the same executable, so messages
 * are plain structs. A worker starts by sending a cg_listing and each of its cg_devices. It then
 * answers one cg_open_request with a cg_open_reply, and each cg_request with a cg_outcome. */
#ifndef CG_PROTOCOL_H
#define CG_PROTOCOL_H

#include "base/stats.h"
#include "base/text.h"
#include "results/status.h"

/* The first argument of a worker; the second is its driver's library, and any others
 * describe programs that the executable does not have by itself. */
#define CG_WORKER_FLAG "--worker"

static constexpr int CG_MAX_SAMPLES = 5000;

typedef enum { CG_MODE_FULL, CG_MODE_QUICK, CG_MODE_CHECK } cg_mode;

typedef struct {
    size_t device; /* in the worker's listing */
    cg_mode mode;
    double timeout_s;
    cg_label id;
    bool precompiling; /* only runs the mode's variants once, so that the driver caches them */
} cg_open_request;

typedef struct {
    cg_status status;       /* CG_WRONG if the device opened but got its first kernel wrong */
    cg_error problem;       /* unless the status is CG_OK */
    cg_error clock_problem; /* empty if the event clock passed its audit */
} cg_open_reply;

/* One row: a case, and a position if it is a sweep. */
typedef struct {
    size_t program, index;
    uint64_t x;
} cg_request;

typedef struct {
    cg_status status;
    cg_estimate estimate; /* if there are samples */
    bool by_events, untimed;
    bool missed_cache; /* the driver has compiled for this worker what it will keep for others */
    char variant[160];
    cg_error note;
    size_t sample_count;
    double samples[CG_MAX_SAMPLES]; /* in the case's unit, in the order taken */
} cg_outcome;

#endif
