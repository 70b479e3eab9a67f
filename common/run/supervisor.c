#include "run/supervisor.h"

#include "run/precompile.h"
#include "run/progress.h"

#include <errno.h>
#include <string.h>

/* After this many lost workers in a row, the device is taken to be dead. */
static constexpr int MOST_LOSSES = 3;

typedef struct {
    cg_campaign *campaign;
    cg_progress progress;
    cg_process worker;
    cg_path caches; /* the worker's own, or empty */
    size_t device;
    unsigned repeat, losses[CG_MAX_DEVICES];
    bool precompiled[CG_MAX_DEVICES];
    cg_outcome outcome;
    size_t point_count;
    cg_point curve[128]; /* the latest sweep */
    char log[64 * 1024];
} supervisor;

static void close_worker(supervisor *self)
{
    cg_os_forget(&self->worker);
    if (self->caches.text[0])
        cg_os_remove_folder(self->caches.text);
    self->caches.text[0] = '\0';
}

static cg_open_request opening(const supervisor *self)
{
    return (cg_open_request){.device = self->device,
                             .mode = self->campaign->mode,
                             .timeout_s = self->campaign->timeout_s};
}

static bool open_worker(supervisor *self, const cg_job *job)
{
    cg_campaign *campaign = self->campaign;
    if (job->own_caches && !(self->caches = cg_os_temporary_folder()).text[0]) {
        self->outcome.status = CG_FAILED;
        return cg_error_set(&self->outcome.note, "cannot make a temporary folder: %s",
                            strerror(errno));
    }
    cg_open_reply reply;
    cg_inventory_open(campaign->inventory, opening(self),
                      job->own_caches ? self->caches.text : nullptr, &self->worker, &reply);
    /* A device that gets one kernel wrong may get others right, and each row checks its own. */
    if (reply.status == CG_OK || reply.status == CG_WRONG)
        return true;
    self->outcome = (cg_outcome){.status = reply.status, .note = reply.problem};
    return false;
}

static void derive(supervisor *self, const cg_case *of)
{
    cg_outcome *outcome = &self->outcome;
    *outcome = (cg_outcome){.untimed = true};
    const char *lack =
        of->lacks ? of->lacks(self->campaign->inventory->devices[self->device]) : nullptr;
    if (lack) {
        outcome->status = CG_UNSUPPORTED;
        cg_error_set(&outcome->note, "%s", lack);
        return;
    }
    if (self->campaign->mode == CG_MODE_CHECK)
        cg_error_set(&outcome->note, "it follows from a sweep, which is not timed");
    else if (of->experiment->derive(self->curve, self->point_count, of->detail, &outcome->estimate,
                                    &outcome->note))
        outcome->samples[outcome->sample_count++] = outcome->estimate.value;
    else
        outcome->status = CG_SKIPPED;
    if (outcome->sample_count && outcome->note.text[0])
        outcome->status = CG_NOISY;
}

static void obtain(supervisor *self, const cg_job *job)
{
    cg_outcome *outcome = &self->outcome;
    unsigned *losses = &self->losses[self->device];
    *outcome = (cg_outcome){.status = CG_SKIPPED};
    if (!self->campaign->inventory->devices[self->device]->available) {
        cg_error_set(&outcome->note, "the driver says that the device is not available");
    } else if (*losses >= MOST_LOSSES) {
        cg_error_set(&outcome->note, "the device was given up after %d rows in a row were lost",
                     MOST_LOSSES);
    } else if (job->of->experiment->derive) {
        derive(self, job->of);
    } else if (self->worker.pid || open_worker(self, job)) {
        cg_remote_measure(&self->worker, &job->request, self->campaign->timeout_s, outcome);
        /* A row that needed nothing of the device says nothing of its health. */
        if (outcome->status != CG_UNSUPPORTED && outcome->status != CG_SKIPPED)
            *losses = outcome->status >= CG_CRASHED ? *losses + 1 : 0;
    } else {
        ++*losses;
    }
}

static cg_row row_of(const cg_device *device, const cg_job *job, const cg_outcome *outcome)
{
    const cg_case *of = job->of;
    bool timed = outcome->sample_count > 0;
    const char *timer = outcome->by_events ? "event" : "host";
    return (cg_row){.format = CG_FORMAT,
                    .device = device->id,
                    .device_type = device->type,
                    .device_name = device->name,
                    .platform = device->platform.name,
                    .driver = device->driver,
                    .metric = of->metric,
                    .x = of->sweep ? cg_sweep_position(of->sweep, job->request.x) : NAN,
                    .x_unit = of->sweep ? of->sweep->unit : "",
                    .value = timed ? outcome->estimate.value : NAN,
                    .unit = of->unit->name,
                    .better = of->unit->is_rate ? "higher" : "lower",
                    .low = timed ? outcome->estimate.low : NAN,
                    .high = timed ? outcome->estimate.high : NAN,
                    .samples = timed ? (double)outcome->sample_count : NAN,
                    .timer = timed && !outcome->untimed ? timer : "",
                    .variant = outcome->variant,
                    .status = outcome->status,
                    .note = outcome->note.text};
}

static cg_point point_of(const cg_row *row, const cg_outcome *outcome)
{
    cg_point point = {row->x, row->value, row->value, row->status == CG_NOISY};
    for (size_t i = 0; i < outcome->sample_count; i++)
        point.least = fmin(point.least, outcome->samples[i]);
    return point;
}

static void echo_log(const char *log)
{
    while (*log) {
        size_t length = strcspn(log, "\n");
        char line[1024];
        cg_text_clean(line, sizeof line, cg_path_of("%.*s", (int)length, log).text);
        fprintf(stderr, "  %s\n", line);
        log += length + (log[length] == '\n');
    }
}

static bool record(supervisor *self, const cg_job *job)
{
    cg_campaign *campaign = self->campaign;
    cg_outcome *outcome = &self->outcome;
    cg_row row = row_of(campaign->inventory->devices[self->device], job, outcome);
    if (job->of->sweep && job->request.x == job->of->sweep->first)
        self->point_count = 0;
    if (job->of->sweep && self->point_count < CG_COUNT(self->curve))
        self->curve[self->point_count++] = point_of(&row, outcome);
    cg_os_take_log(&self->worker, self->log, sizeof self->log);
    if (campaign->verbose || (campaign->shows_failures && row.status == CG_FAILED)) {
        cg_progress_clear(&self->progress);
        echo_log(self->log);
    }
    cg_error note = outcome->note;
    if (cg_status_is_failure(row.status) && self->log[0] && !campaign->unrecorded) {
        cg_path name;
        if (!cg_store_log(&campaign->store, &row, self->log, &name))
            return false;
        cg_append(note.text, sizeof note.text, " (see %s)", name.text);
    }
    cg_text_clean(outcome->note.text, sizeof outcome->note.text, note.text);
    return (campaign->unrecorded ||
            cg_store_row(&campaign->store, &row, self->repeat, outcome->samples)) &&
           (cg_rows_add(&campaign->rows, &row) ||
            cg_error_set(&campaign->store.error, "out of memory"));
}

/* Where one kernel was not in the driver's cache, those of the later jobs probably are not. */
static void precompile_from(supervisor *self, size_t first)
{
    const cg_campaign *campaign = self->campaign;
    if (self->precompiled[self->device] || campaign->mode == CG_MODE_CHECK)
        return;
    cg_plan rest = {campaign->plan.jobs + first, campaign->plan.count - first};
    size_t workers = cg_precompile_workers(rest);
    if (!workers)
        return;
    self->precompiled[self->device] = true;
    if (!campaign->unrecorded)
        cg_progress_pause(&self->progress, campaign->inventory->devices[self->device]->id,
                          "compiles kernels for this and later runs");
    cg_precompile(campaign->inventory, opening(self), rest, workers);
    cg_progress_resume(&self->progress);
}

static bool run_device(supervisor *self)
{
    const cg_campaign *campaign = self->campaign;
    bool stored = true;
    for (size_t i = 0; i < campaign->plan.count && stored && !cg_os_interrupted(); i++) {
        cg_job job = campaign->plan.jobs[i];
        if (!campaign->unrecorded)
            cg_progress_next(&self->progress, campaign->inventory->devices[self->device]->id,
                             job.of->metric);
        if (job.own_caches != (self->caches.text[0] != '\0'))
            close_worker(self);
        if (!campaign->steer || !campaign->steer(&campaign->rows, &job, &self->outcome))
            obtain(self, &job);
        if (cg_os_interrupted() && self->outcome.status >= CG_CRASHED)
            break;
        stored = record(self, &job);
        /* After any failure the context may be lost, or the kept inputs spoilt. */
        if (cg_status_is_failure(self->outcome.status))
            close_worker(self);
        else if (stored && self->outcome.missed_cache && !job.own_caches)
            precompile_from(self, i + 1);
    }
    close_worker(self);
    return stored;
}

bool cg_supervise(cg_campaign *campaign)
{
    supervisor self = {.campaign = campaign};
    size_t devices = 0;
    for (size_t i = 0; i < campaign->inventory->count; i++)
        devices += campaign->chosen[i];
    cg_progress_begin(&self.progress, campaign->repeats * devices * campaign->plan.count,
                      !campaign->verbose);
    /* Repeats take turns with the other devices, so that a slow spell does not hit only one. */
    bool stored = true;
    for (self.repeat = 1; self.repeat <= campaign->repeats; self.repeat++)
        for (self.device = 0; self.device < campaign->inventory->count && stored; self.device++)
            if (campaign->chosen[self.device])
                stored = run_device(&self);
    cg_progress_clear(&self.progress);
    return stored;
}
