/* The RUN operands of a command: loading them, and showing several as one. */
#ifndef CG_RUNS_H
#define CG_RUNS_H

#include "results/saved.h"
#include "run/options.h"

typedef struct {
    cg_saved *items;
    size_t count;
    /* After cg_runs_join(): the chosen devices of them all, and the run that each column is from.
     */
    const cg_grid *grid;
    const cg_saved **run_of;
    const char **id_of; /* in that run */
    cg_rows joined_rows;
    cg_grid joined_grid;
} cg_runs;

/* Complains and returns false if there is no operand or one cannot be read. With `lenient`, such a
 * run stays, without rows. Runs of one name get their paths as names. */
bool cg_runs_load(cg_runs *runs, char *const *operands, size_t count, bool lenient);

/* A device that is in several runs gets the run's name after its id. Complains on failure. */
bool cg_runs_join(cg_runs *runs, const cg_words *selectors);

/* Where output goes by default: the folder of a single run, or else the current one. */
const char *cg_runs_folder(const cg_runs *runs);

void cg_runs_free(cg_runs *runs);

/* A command that draws runs: plot or report. */
typedef struct {
    const char *command, *about, *out_placeholder, *out_help;
    int (*show)(const cg_runs *runs, const char *out,
                const char *scripts); /* `out` may be nullptr */
} cg_showing;

/* Parses its command line, joins the runs and shows them. Returns the exit status. */
int cg_runs_show(const cg_showing *showing, int argc, char **argv);

#endif
