/* Whole jobs by size: the kernel alone, and end to end with its transfers from and to ordinary host
 * memory. The experiments are in workload/. */
#include "workload/workload.h"

static const cg_unit pairs = {"Gpair/s", true, 1e-9};
static const cg_sweep elements = {.unit = "elements", CG_KIB, 16 * CG_MIB, 4};
static const cg_sweep bodies = {.unit = "elements", CG_KIB, 16 * CG_KIB, 2};

#define HEADLINE(name, unit, meaning, experiment, job) \
    {"workload." #name, &(unit), meaning, &cg_workload_##experiment##_alone, job, nullptr, nullptr}
#define SWEEPS(name, experiment, job, sizes, transfers)                         \
    {"workload." #name ".kernel",                                               \
     &cg_microseconds,                                                          \
     "The kernel alone",                                                        \
     &cg_workload_##experiment##_alone,                                         \
     job,                                                                       \
     nullptr,                                                                   \
     &(sizes)},                                                                 \
    {                                                                           \
        "workload." #name ".total", &cg_microseconds, "End to end: " transfers, \
            &cg_workload_##experiment##_whole, job, nullptr, &(sizes)           \
    }

static const cg_case cases[] = {
    HEADLINE(add_one, cg_gbytes, "Adding 1 to integers in main memory, in place, counting 2 arrays",
             arrays, &cg_workload_add_one),
    HEADLINE(vector_add, cg_gbytes, "c = a + b in main memory, counting 3 arrays", arrays,
             &cg_workload_vector_add),
    HEADLINE(reduce, cg_gbytes, "Summing integers in main memory to one", arrays,
             &cg_workload_reduce),
    HEADLINE(stencil, cg_gbytes, "A five-point stencil on a grid of integers, counting 2 arrays",
             arrays, &cg_workload_stencil),
    HEADLINE(nbody, pairs, "Gravity between all pairs of bodies, in single precision", bodies,
             nullptr),
    SWEEPS(add_one, arrays, &cg_workload_add_one, elements,
           "a buffer made from host data, the kernel and a read"),
    SWEEPS(vector_add, arrays, &cg_workload_vector_add, elements,
           "two writes that do not block, the kernel and a read"),
    SWEEPS(reduce, arrays, &cg_workload_reduce, elements,
           "a write, the kernel and a read of the sum"),
    SWEEPS(stencil, arrays, &cg_workload_stencil, elements, "a write, the kernel and a read"),
    SWEEPS(nbody, bodies, nullptr, bodies, "a write, the kernel and a read"),
};

const cg_program cg_program_workload = {.name = "workload",
                                        .meaning = "Whole jobs, with and without their transfers",
                                        .rank = 35,
                                        .cases = cases,
                                        .case_count = CG_COUNT(cases)};
