/* An experiment for a kernel that the project did not write: one launch with given arguments. Both
 * `clgauge kernel` and the library's benchmarks are such tasks.
 *
 * Buffers that the kernel changes are restored before every launch. So each timed launch does the
 * same work, and the check sees the work of the last one alone. */
#ifndef CG_TASK_H
#define CG_TASK_H

#include "measure/kernel.h"
#include "task/element.h"

static constexpr int CG_MOST_PARAMETERS = 64;

typedef enum { CG_SCALAR, CG_BUFFER, CG_LOCAL } cg_parameter_kind;

typedef struct {
    cg_label name;
    cg_parameter_kind kind;
    const cg_element *element; /* of a buffer */
    size_t bytes;
    void *data;           /* from cg_task_memory(); nullptr for local memory */
    const void *expected; /* nullptr if it is not known */

    cl_mem buffer, pristine; /* the second once the kernel has changed the first */
    char *result;
} cg_parameter;

typedef struct {
    cl_kernel kernel;
    cl_uint dimensions;
    size_t global[3], local[3]; /* a local size of 0 is left to the search */
    double work, tolerance;
    const char *label;  /* what goes before the local size in the name of a variant */
    const char *folder; /* where tasks without expected results compare theirs; or nullptr */
    size_t count;
    cg_parameter parameters[CG_MOST_PARAMETERS];

    struct {
        char name[128];
        size_t local[3];
    } variants[CG_MAX_VARIANTS];
    const size_t *chosen;
    size_t promised; /* the largest group, by the driver's word */

    cg_error remark;
} cg_task;

/* Gives the parameter zeroed `data` of this size. nullptr if the trial has failed. */
void *cg_task_memory(cg_trial *trial, cg_parameter *parameter, size_t bytes);

/* The end of an experiment's `prepare`, once trial->state is a cg_task that is filled in. */
void cg_task_prepare(cg_trial *trial);
/* The experiment with that `prepare`. */
cg_experiment cg_task_experiment(void (*prepare)(cg_trial *trial));

#endif
