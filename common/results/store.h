/* The folder of a run that is being made. Every file is valid CSV at every moment. */
#ifndef CG_STORE_H
#define CG_STORE_H

#include "base/os.h"
#include "device/device.h"
#include "results/row.h"

typedef struct {
    cg_path folder;
    cg_label started;
    double start_s;
    const char *options; /* as run.csv records them */
    cg_error error;      /* why a function returned false */
} cg_store;

/* Fails if `out` holds a run or cannot be written; creates nothing. */
bool cg_store_check(const char *out, cg_error *error);

/* Starts a run in `out`, or if that is nullptr in a new folder under results/. */
bool cg_store_create(cg_store *store, const char *out, const char *options,
                     cg_device *const *devices, size_t device_count);

/* `repeat` counts from 1. */
bool cg_store_row(cg_store *store, const cg_row *row, unsigned repeat, const double *samples);

/* Keeps what a worker printed for a failed row. Says in `name` where, from the run's folder. */
bool cg_store_log(cg_store *store, const cg_row *row, const char *log, cg_path *name);

/* Replaces "incomplete" in run.csv. */
bool cg_store_finish(cg_store *store, const char *state);

#endif
