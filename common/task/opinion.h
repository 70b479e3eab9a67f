/* Whether a task's results are right: by those expected, or else by those of the first device and
 * variant to finish, which are kept as files in the task's folder. */
#ifndef CG_OPINION_H
#define CG_OPINION_H

#include "task/task.h"

/* Rejects the trial if they differ, and says in the task's remark how far they are verified. */
void cg_task_judge(cg_trial *trial, cg_task *task);

#endif
