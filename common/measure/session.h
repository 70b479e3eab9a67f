/* What a worker keeps from row to row: the open device, built programs, memory, and what it has
 * learnt of the device's clocks. It lasts as long as the process, and is never released. */
#ifndef CG_SESSION_H
#define CG_SESSION_H

#include "measure/pool.h"
#include "measure/protocol.h"

typedef struct cg_built cg_built;

typedef struct cg_session {
    const char *library; /* of the driver */
    cg_device device;
    cl_device_id handle;
    cg_mode mode;
    double timeout_s;
    bool precompiling, missed_cache; /* see protocol.h */

    cl_context context;
    cl_command_queue plain, second;
    cl_command_queue profiled; /* nullptr if the driver refuses one */
    cg_built *built;
    cg_pool pool;

    cg_error clock_problem; /* empty while events can be trusted */
    double overhead_s;      /* of a launch with no work, by the host's clock */
    uint64_t pace_rounds;   /* the reference launch, and the best time it has had */
    double pace_s;
    double opened_s, lost_s; /* when, and how long slow spells have held the session up since */
    bool seen_steady;        /* by the last look of the last cg_pace_outwait() */
} cg_session;

/* Needs `device`, `handle` and what the cg_open_request says. Creates the context and its queues,
 * warms the device up and audits its event clock. */
void cg_session_open(cg_session *session, cg_open_reply *reply);

#endif
