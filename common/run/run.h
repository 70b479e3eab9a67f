/* `clgauge run`, which is also the whole of each stand-alone program, and the parts of it that
 * other commands share. */
#ifndef CG_RUN_H
#define CG_RUN_H

#include "results/grid.h"
#include "run/options.h"
#include "run/supervisor.h"

typedef struct {
    cg_campaign campaign;
    cg_words devices;
    double repeats;
    const char *out, *name_to;
    const char *const *worker_arguments;
    bool shows_sweeps;
    char options[2048]; /* for run.csv: all that shapes the figures, and no path */
} cg_run_request;

/* Rows for a table of options. */
#define CG_DEVICE_OPTIONS(request)                                                             \
    CG_OPTION("device", "SEL", "gpu, cpu, an index, an id or part of a name; may be repeated", \
              &(request)->devices),                                                            \
        CG_RANGE("timeout", "SECONDS", "give a row up after this long (default 60)",           \
                 CG_OPTION_REAL, &(request)->campaign.timeout_s, 1, 86400)
#define CG_STORE_OPTIONS(request)                                                                  \
    CG_RANGE("repeat", "N", "measure everything N times, in fresh workers", CG_OPTION_WHOLE,       \
             &(request)->repeats, 1, 1000),                                                        \
        CG_OPTION("out", "DIR", "a new or empty folder (default results/<UTC time>)",              \
                  &(request)->out),                                                                \
        CG_OPTION("name-to", "FILE", "for scripts: add the path of the run's folder to this file", \
                  &(request)->name_to),                                                            \
        CG_SWITCH("verbose", "show each variant tried, and what drivers print",                    \
                  &(request)->campaign.verbose)

/* A request with the defaults. */
cg_run_request cg_run_defaults();
/* Chooses devices and works through the plan. Unless the campaign is unrecorded, it stores and
 * prints the rows. Returns the exit status. */
int cg_run_conduct(cg_run_request *request);
void cg_run_free(cg_run_request *request);

/* Returns the exit status. `command` is how the user calls it. */
int cg_run_main(const char *command, const cg_program *const *programs, int argc, char **argv);

/* The frame of every executable. It serves the programs as a worker if asked to. Otherwise it calls
 * `body`, or without one cg_run_main(), and makes sure that what was printed has arrived. */
int cg_main(int argc, char **argv, const cg_program *const *programs,
            int (*body)(int argc, char **argv));

#endif
