/* A reference kernel of the harness's own. It warms the device up, shows whether the event clock
 * is right, and later whether the device still runs as fast as it did. */
#ifndef CG_PACE_H
#define CG_PACE_H

#include "measure/session.h"
#include "measure/trial.h"

/* Sets the session's `clock_problem`, `overhead_s` and pace. The trial is CG_WRONG if the kernel's
 * result is. */
void cg_pace_calibrate(cg_trial *trial);

/* The reference launch's time now, as a multiple of its best before: 1 unless it is far off.
 * It follows cg_pace_outwait(), and does not look again if that found nothing amiss. */
double cg_pace_change(cg_session *session);

/* Whether what was timed from `since_s` on is worth timing again: a processor was not at its full
 * pace, or its threads had to wait, and now the reference launch takes its usual time. The waits
 * and the time that is lost take up to 1.5 s and a tenth of the session. */
bool cg_pace_outwait(cg_trial *trial, double since_s, double deadline_s);

#endif
