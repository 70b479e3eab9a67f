#include "measure/session.h"

#include "measure/pace.h"

static void CL_CALLBACK log_notice(const char *text, const void *, size_t, void *)
{
    fprintf(stderr, "driver: %s\n", text);
}

static cl_command_queue plain_queue(cg_trial *trial)
{
    const cg_session *session = trial->session;
    return CG_CREATE(trial, clCreateCommandQueue, session->context, session->handle, 0);
}

void cg_session_open(cg_session *session, cg_open_reply *reply)
{
    cg_trial trial;
    cg_trial_begin(&trial, session);
    session->context =
        CG_CREATE(&trial, clCreateContext, nullptr, 1, &session->handle, log_notice, nullptr);
    session->plain = plain_queue(&trial);
    session->second = plain_queue(&trial);
    if (cg_ok(&trial) && session->device.profiling)
        session->profiled = clCreateCommandQueue(session->context, session->handle,
                                                 CL_QUEUE_PROFILING_ENABLE, nullptr);
    if (!session->profiled)
        cg_error_set(&session->clock_problem, "the driver refuses a profiling queue");
    if (cg_ok(&trial))
        cg_pace_calibrate(&trial);
    cg_trial_end(&trial);
    *reply = (cg_open_reply){trial.status, trial.problem, session->clock_problem};
}
