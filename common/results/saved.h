/* A run that has been stored, read back with what its other files say of it. */
#ifndef CG_SAVED_H
#define CG_SAVED_H

#include "base/os.h"
#include "results/grid.h"

/* From devices.csv. Texts are empty and numbers NAN where it is silent. */
typedef struct {
    const char *id, *uuid;
    double compute_units, clock_mhz, global_bytes, nvidia_capability;
} cg_specs;

typedef struct {
    const char *key, *value;
} cg_fact;

static constexpr int CG_MOST_FACTS = 128;
static constexpr int CG_MOST_SPECS = 64;

typedef struct {
    const char *name;   /* short, and distinct among runs loaded together */
    const char *folder; /* where its plots and report go */
    cg_rows rows;
    cg_grid grid;
    size_t fact_count, specs_count;
    cg_fact facts[CG_MOST_FACTS]; /* from run.csv */
    cg_specs specs[CG_MOST_SPECS];
} cg_saved;

/* `given` is a run's folder, a results file, or the name of a reference run. The run is to be
 * freed even after a failure. */
bool cg_saved_load(cg_saved *run, const char *given, cg_error *error);
void cg_saved_free(cg_saved *run);

/* Whether run.csv says that the run did not reach its end. */
bool cg_saved_is_cut_short(const cg_saved *run);

/* nullptr if the run's inventory does not have the device. */
const cg_specs *cg_saved_specs(const cg_saved *run, const char *device);

/* Sets chosen[column] for each device that a --device selector names. Fails if it names none. */
bool cg_saved_select(const cg_saved *run, const char *selector, bool *chosen, cg_error *error);

#endif
