/* An experiment's inputs and outputs. The harness poisons every output before the timed launches,
 * and the cg_expect functions reject the trial unless those launches replaced the poison. */
#ifndef CG_ARRAYS_H
#define CG_ARRAYS_H

#include "measure/kernel.h"

/* Small outputs */

/* A buffer of `count` words, for checksums. It replaces the trial's earlier one. */
cl_mem cg_sums(cg_trial *trial, uint64_t count);

/* What the buffer holds now; nullptr if the trial has failed. */
const uint32_t *cg_read_sums(cg_trial *trial);

/* Word i must be expected[i % period] + i. */
void cg_expect_sums(cg_trial *trial, const uint32_t *expected, size_t period);

/* Large arrays. First say which kind. That sets trial->span, and makes a launch's size its bytes.
 * The row is skipped if the device has no room to get past its caches. */

/* `share` is 1 for whole arrays, or 2 for half of each where that is still past the caches. */
void cg_use_main_memory(cg_trial *trial, unsigned share);

/* Arrays that go with `host_arrays` of cg_host_input() and cg_host_output(). With `bytes` other
 * than 0, every launch moves exactly that many. */
void cg_use_transfer_memory(cg_trial *trial, cg_host_kind kind, unsigned host_arrays,
                            uint64_t bytes);

/* So many bytes in one buffer, whatever cache they fit; or for 0 as many as a buffer holds, which
 * must be past the caches. The experiment sets the sizes of its launches. */
void cg_use_working_set(cg_trial *trial, uint64_t bytes);

/* After that, for device arrays that are to be mapped. */
void cg_use_mappable_memory(cg_trial *trial);

const cg_array *cg_device_input(cg_trial *trial, cg_input input);
/* In place of CG_B: an input that holds this pattern, or for nullptr what the experiment writes. */
const cg_array *cg_device_data(cg_trial *trial, const cg_pattern *pattern);
const cg_array *cg_device_output(cg_trial *trial);
const char *cg_host_input(cg_trial *trial, cg_host_kind kind, cg_input input);
char *cg_host_output(cg_trial *trial, cg_host_kind kind);

/* A stretch of the arrays that lies within one buffer of each. */
typedef struct {
    size_t piece;
    uint64_t offset; /* in that buffer */
    uint64_t at;     /* in the array */
    uint64_t bytes, left;
} cg_part;

/* Each launch covers the next `bytes` of the span, so that a short one on a slow device still
 * finds nothing in a cache:
 *
 *     for (cg_part part = {.left = bytes}; cg_next_part(trial, &part);) */
bool cg_next_part(cg_trial *trial, cg_part *part);

/* Room for an expected pattern; nullptr if the trial has failed. */
cg_pattern *cg_new_pattern(cg_trial *trial);

/* Every output array, on the device or the host, must hold this as far as launches touched it. */
void cg_expect_arrays(cg_trial *trial, const cg_pattern *expected);

/* The same for copies of an input. */
void cg_expect_input(cg_trial *trial, cg_input input);

/* For a buffer of the experiment's own, when a `reset` finds trial->touched at 0. */
void cg_poison_buffer(cg_trial *trial, cl_mem buffer, uint64_t bytes);

/* For the harness. */
void cg_arrays_poison(cg_trial *trial);

#endif
