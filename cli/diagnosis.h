/* What is wrong with a machine's OpenCL set-up, and the command that mends it. */
#ifndef CG_DIAGNOSIS_H
#define CG_DIAGNOSIS_H

#include "run/inventory.h"

typedef struct {
    FILE *out;
    const char *root; /* goes before every system path; empty except in tests */
    size_t problems;  /* those that cost a device or its figures */
} cg_diagnosis;

typedef enum { CG_FINE, CG_NOTE, CG_PROBLEM } cg_severity;

/* Prints one finding. `mend` may be nullptr. */
CG_PRINTF(4)
void cg_diagnosis_say(cg_diagnosis *diagnosis, cg_severity severity, const char *mend,
                      const char *format, ...);

void cg_diagnose_drivers(cg_diagnosis *diagnosis, const cg_inventory *inventory);

/* GPUs and driver libraries that OpenCL does not list, and render nodes. */
void cg_diagnose_hardware(cg_diagnosis *diagnosis, const cg_inventory *inventory);

/* `load` is the share of the processors that other programs use. */
void cg_diagnose_speed(cg_diagnosis *diagnosis, double load);

#endif
