/* The experiments of the program `workload`. Each comes twice: `alone` times the kernel, and
 * `whole` its transfers too. A headline row gives a rate, and a point of a sweep a time. */
#ifndef CG_WORKLOAD_H
#define CG_WORKLOAD_H

#include "bench.h"

extern const char cg_source_workload[];

typedef struct {
    const char *option; /* picks the kernel */
    unsigned inputs;
    bool writes; /* an array; or else the result is a sum */
} cg_workload;

/* arrays.c */
extern const cg_workload cg_workload_add_one, cg_workload_vector_add, cg_workload_reduce,
    cg_workload_stencil;
extern const cg_experiment cg_workload_arrays_alone, cg_workload_arrays_whole;

/* bodies.c */
extern const cg_experiment cg_workload_bodies_alone, cg_workload_bodies_whole;

#endif
