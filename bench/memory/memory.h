/* The experiments of the program `memory`. */
#ifndef CG_MEMORY_H
#define CG_MEMORY_H

#include "bench.h"

extern const char cg_source_memory[];

/* chase.c; the detail is nullptr for global memory, or "local", "constant" or "image". */
extern const cg_experiment cg_memory_chase;

/* access.c */
extern const cg_experiment cg_memory_laps, cg_memory_scatter, cg_memory_banks;

/* levels.c; the detail is a question to a curve of nanoseconds by bytes. */
typedef struct {
    size_t level; /* from 1; 0 for main memory */
    bool size;    /* or else the latency */
} cg_question;

extern const cg_experiment cg_memory_level;

#endif
