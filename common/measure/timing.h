/* Times one launch by both the host's clock and the device's events. */
#ifndef CG_TIMING_H
#define CG_TIMING_H

#include "measure/trial.h"

typedef struct {
    double work;
    double host_s;
    double event_s; /* NAN without events, or if their timestamps make no sense */
} cg_timing;

/* Picks the trial's queue for this clock. Rejects the trial if the device cannot serve it. */
void cg_timing_prepare(cg_trial *trial, cg_clock clock);

cg_timing cg_timing_take(cg_trial *trial, const cg_experiment *experiment, uint64_t size);

/* Whether the figure is to come from events, and whether nothing else could give it. */
bool cg_timing_uses_events(const cg_trial *trial, cg_clock clock);
bool cg_timing_needs_events(cg_clock clock);

/* The seconds that a launch counts for. */
double cg_timing_seconds(const cg_trial *trial, cg_clock clock, cg_timing timing);

/* Launches once, and returns those seconds for each unit of work. */
double cg_timing_cost(cg_trial *trial, const cg_experiment *experiment, uint64_t size);

/* Grows the launch from trial->least until it lasts `target_s`. Returns the size, and leaves the
 * better of two launches of that size in `best`. */
uint64_t cg_timing_size(cg_trial *trial, const cg_experiment *experiment, double target_s,
                        cg_timing *best);

#endif
