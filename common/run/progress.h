/* Shows on stderr how far a run is: one line that is redrawn on a terminal, and otherwise a new
 * line for each device and program, and every ten seconds. */
#ifndef CG_PROGRESS_H
#define CG_PROGRESS_H

#include "base/text.h"

typedef struct {
    size_t total, done;
    double start_s, shown_s;
    bool animated;
    char stage[128];
} cg_progress;

void cg_progress_begin(cg_progress *progress, size_t total, bool may_animate);

/* Before each row. */
void cg_progress_next(cg_progress *progress, const char *device, const char *metric);

/* Around work that is no row, and does not count towards the time that rows take. */
void cg_progress_pause(cg_progress *progress, const char *device, const char *doing);
void cg_progress_resume(cg_progress *progress);

/* Before anything else is printed. */
void cg_progress_clear(const cg_progress *progress);

#endif
