#include "run/progress.h"

#include "base/os.h"

#include <stdlib.h>
#include <string.h>

void cg_progress_begin(cg_progress *progress, size_t total, bool may_animate)
{
    const char *terminal = getenv("TERM");
    bool capable = cg_os_is_terminal(stderr) && !(terminal && strcmp(terminal, "dumb") == 0);
    *progress = (cg_progress){
        .total = total, .start_s = cg_os_seconds(), .animated = may_animate && capable};
}

void cg_progress_clear(const cg_progress *progress)
{
    if (progress->animated)
        fputs("\r\033[K", stderr);
}

static cg_label time_left(const cg_progress *progress, double elapsed_s)
{
    cg_label label = {""};
    if (progress->done < 3 || elapsed_s < 1)
        return label;
    double left_s = elapsed_s * (double)(progress->total - progress->done) / (double)progress->done;
    bool minutes = left_s > 120;
    cg_format(label.text, sizeof label.text, ", about %.0f %s left",
              ceil(minutes ? left_s / 60 : left_s), minutes ? "min" : "s");
    return label;
}

static void show(cg_progress *progress, const char *line)
{
    /* With wrapping off, a narrow terminal cuts the line and can still redraw it. */
    fprintf(stderr, progress->animated ? "\r\033[K\033[?7l%s\033[?7h" : "%s\n", line);
    progress->shown_s = cg_os_seconds();
}

void cg_progress_pause(cg_progress *progress, const char *device, const char *doing)
{
    show(progress,
         cg_path_of("[%zu/%zu] %s %s", progress->done, progress->total, device, doing).text);
}

void cg_progress_resume(cg_progress *progress)
{
    progress->start_s += cg_os_seconds() - progress->shown_s;
}

void cg_progress_next(cg_progress *progress, const char *device, const char *metric)
{
    double now_s = cg_os_seconds();
    char stage[sizeof progress->stage], line[256];
    cg_format(stage, sizeof stage, "%s %.*s", device, (int)strcspn(metric, "."), metric);
    cg_format(line, sizeof line, "[%zu/%zu%s] %s %s", progress->done + 1, progress->total,
              time_left(progress, now_s - progress->start_s).text, device, metric);
    if (progress->animated || strcmp(stage, progress->stage) != 0 || now_s - progress->shown_s > 10)
        show(progress, line);
    memcpy(progress->stage, stage, sizeof stage);
    progress->done++;
}
