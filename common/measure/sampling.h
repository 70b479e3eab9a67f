/* Measures one variant: samples it, checks what the samples did, and gives the figure. */
#ifndef CG_SAMPLING_H
#define CG_SAMPLING_H

#include "measure/protocol.h"
#include "measure/trial.h"

/* Fills in the outcome's figure, samples, timer and note, and makes it `ok` or `noisy`. All that
 * holds only if the trial is still sound afterwards. */
void cg_sample(cg_trial *trial, const cg_case *of, uint64_t size, cg_outcome *outcome);

/* Poisons the outputs, launches once and checks. Returns the seconds per unit of work. */
double cg_sample_checked(cg_trial *trial, const cg_experiment *experiment, uint64_t size);

/* Adds a sentence to the outcome's note, and with `noisy` makes the row so. */
CG_PRINTF(3) void cg_outcome_note(cg_outcome *outcome, bool noisy, const char *format, ...);

#endif
