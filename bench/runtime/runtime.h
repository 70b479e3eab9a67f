/* The experiments of the program `runtime`, and the kernels that they share. */
#ifndef CG_RUNTIME_H
#define CG_RUNTIME_H

#include "base/os.h"
#include "bench.h"

/* objects.c */
extern const cg_experiment cg_runtime_listing, cg_runtime_context, cg_runtime_queue,
    cg_runtime_buffer, cg_runtime_touch, cg_runtime_argument;

/* building.c; the detail is an origin. */
typedef enum { CG_NEW_SOURCE, CG_KNOWN_SOURCE, CG_BINARY, CG_NEW_SPIRV } cg_origin;
extern const cg_experiment cg_runtime_build;

/* queues.c; a batch with any detail goes to an out-of-order queue. */
static constexpr int CG_RUNTIME_THREADS = 8;
extern const cg_experiment cg_runtime_chain, cg_runtime_callback, cg_runtime_batch,
    cg_runtime_threads, cg_runtime_replay;
const char *cg_runtime_lacks_replay(const cg_device *device);

/* sharing.c; an exchange with any detail goes through shared virtual memory. */
extern const cg_experiment cg_runtime_exchange, cg_runtime_overlap;
const char *cg_runtime_lacks_svm(const cg_device *device);

extern const char cg_source_runtime[];

/* A kernel of kernels/runtime.cl, for groups of one work-item. */
static inline cg_kernel cg_runtime_kernel(cg_trial *trial, const char *name)
{
    return cg_build_shape(trial, &(cg_shape){.group = 1}, cg_source_runtime, name, "");
}

#endif
