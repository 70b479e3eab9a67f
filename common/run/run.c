#include "run/run.h"

#include "device/hardware.h"
#include "device/identity.h"
#include "measure/worker.h"
#include "run/options.h"
#include "run/supervisor.h"
#include "show/summary.h"

#include <errno.h>
#include <string.h>

typedef struct {
    cg_campaign campaign;
    cg_words devices;
    const char *out, *name_to;
    bool selected;
    char options[2048]; /* for run.csv: all that shapes the figures, and no path */
} run;

static int complain(int status, const cg_error *error)
{
    cg_complain("%s", error->text);
    return status;
}

static void describe_options(run *self, char *const *selectors, size_t count)
{
    static const char *const modes[] = {"", " --quick", " --check"};
    const cg_campaign *campaign = &self->campaign;
    cg_format(self->options, sizeof self->options, "run");
    for (size_t i = 0; i < count; i++)
        cg_append(self->options, sizeof self->options, " %s", selectors[i]);
    for (size_t i = 0; i < self->devices.count; i++)
        cg_append(self->options, sizeof self->options, " --device %s", self->devices.items[i]);
    cg_append(self->options, sizeof self->options, "%s --repeat %u --timeout %g",
              modes[campaign->mode], campaign->repeats, campaign->timeout_s);
}

static int parse(run *self, const char *command, int argc, char **argv)
{
    cg_campaign *campaign = &self->campaign;
    bool quick = false, check = false;
    double repeats = 1;
    campaign->timeout_s = 60;
    const cg_option options[] = {
        {"device", "SEL", "gpu, cpu, an index, an id or part of a name; may be repeated",
         CG_OPTION_LIST, &self->devices, 0, 0},
        {"quick", NULL, "headline figures only, with a shorter search", CG_OPTION_FLAG, &quick, 0,
         0},
        {"check", NULL, "verify every kernel at the smallest size, and time nothing",
         CG_OPTION_FLAG, &check, 0, 0},
        {"repeat", "N", "measure everything N times, in fresh workers", CG_OPTION_WHOLE, &repeats,
         1, 1000},
        {"timeout", "SECONDS", "give a row up after this long (default 60)", CG_OPTION_REAL,
         &campaign->timeout_s, 1, 86400},
        {"out", "DIR", "a new or empty folder (default results/<UTC time>)", CG_OPTION_TEXT,
         &self->out, 0, 0},
        {"name-to", "FILE", "for scripts: add the path of the run's folder to this file",
         CG_OPTION_TEXT, &self->name_to, 0, 0},
        {"verbose", NULL, "show each variant tried, and what drivers print", CG_OPTION_FLAG,
         &campaign->verbose, 0, 0},
        {0}};
    const cg_usage_text usage = {
        command, "[SELECTOR...]",
        "Measures every OpenCL device, prints the figures side by side, and writes them as CSV.\n"
        "A SELECTOR is a program (compute), a metric (compute.fp32) or a glob "
        "('transfer.*.pinned').",
        options};
    int first = 0, status = cg_options_parse(&usage, argc, argv, &first);
    if (status != CG_PROCEED)
        return status;
    if (quick && check)
        return complain(CG_EXIT_USAGE, &(cg_error){"--quick and --check exclude each other"});
    if (quick || check)
        campaign->mode = quick ? CG_MODE_QUICK : CG_MODE_CHECK;
    campaign->repeats = (unsigned)repeats;
    size_t count = (size_t)(argc - first);
    self->selected = count > 0;
    describe_options(self, argv + first, count);

    cg_error error;
    bool sound =
        cg_plan_make(&campaign->plan, cg_programs, argv + first, count, campaign->mode, &error) &&
        cg_store_check(self->out, &error);
    return sound ? CG_PROCEED : complain(CG_EXIT_USAGE, &error);
}

static int choose_devices(run *self)
{
    cg_campaign *campaign = &self->campaign;
    const cg_inventory *inventory = campaign->inventory;
    cg_error error;
    cg_names names[CG_MAX_DEVICES];
    for (size_t i = 0; i < inventory->count; i++) {
        const cg_device *device = inventory->devices[i];
        names[i] = (cg_names){device->id, device->type, device->name, device->platform.name};
    }
    for (size_t i = 0; i < self->devices.count && inventory->count; i++)
        if (!cg_identity_select(names, inventory->count, self->devices.items[i], campaign->chosen,
                                &error))
            return complain(CG_EXIT_USAGE, &error);
    bool usable = false;
    for (size_t i = 0; i < inventory->count; i++) {
        campaign->chosen[i] |= !self->devices.count;
        usable |= campaign->chosen[i] && inventory->devices[i]->available;
    }
    cg_inventory_dismiss(campaign->inventory, campaign->chosen);
    return usable ? CG_PROCEED : cg_inventory_none();
}

static void point_to_doctor(const cg_inventory *inventory)
{
    cg_makers missing = cg_hardware_unlisted("", inventory->devices, inventory->count);
    for (size_t i = 0; i < missing.count; i++)
        cg_complain("this machine has a GPU from %s that OpenCL does not list; 'clgauge doctor' "
                    "says why",
                    missing.items[i]->name);
}

static int measure(run *self)
{
    cg_campaign *campaign = &self->campaign;
    cg_store *store = &campaign->store;
    if (!cg_store_create(store, self->out, self->options, campaign->inventory->devices,
                         campaign->inventory->count))
        return complain(CG_EXIT_USAGE, &store->error);
    cg_path line = cg_path_of("%s\n", store->folder.text);
    if (self->name_to && !cg_os_append_file(self->name_to, line.text, strlen(line.text))) {
        cg_complain("cannot write %s: %s", self->name_to, strerror(errno));
        return CG_EXIT_USAGE;
    }

    bool stored = cg_supervise(campaign) &&
                  cg_store_finish(store, cg_os_interrupted() ? "interrupted" : "complete");

    cg_grid grid;
    if (campaign->rows.count && cg_grid_make(&grid, &campaign->rows)) {
        cg_summary_table(stdout, CG_PLAIN, &grid, self->selected);
        cg_summary_problems(stdout, CG_PLAIN, &grid);
        cg_grid_free(&grid);
    }
    fflush(stdout);
    if (!stored)
        return complain(CG_EXIT_FAILED, &store->error);
    cg_complain("%s %zu rows in %.1f s: %s/results.csv",
                cg_os_interrupted() ? "interrupted; kept" : "wrote", campaign->rows.count,
                cg_os_seconds() - store->start_s, store->folder.text);
    for (size_t i = 0; i < campaign->rows.count; i++)
        if (cg_status_is_failure(campaign->rows.items[i].status))
            return CG_EXIT_FAILED;
    return CG_EXIT_OK;
}

static int conduct(run *self)
{
    cg_os_catch_interrupts();
    cg_inventory *inventory = self->campaign.inventory =
        cg_inventory_take(self->campaign.timeout_s);
    if (!inventory || cg_os_interrupted())
        return CG_EXIT_FAILED;
    /* With every device asked for, a driver that died has cost figures. */
    bool lost = cg_inventory_complain(inventory) && !self->devices.count;
    int status = choose_devices(self);
    if (status == CG_PROCEED)
        status = measure(self);
    point_to_doctor(inventory);
    return status == CG_EXIT_OK && lost ? CG_EXIT_FAILED : status;
}

int cg_run_main(const char *command, int argc, char **argv)
{
    run self = {0};
    int status = parse(&self, command, argc, argv);
    if (status == CG_PROCEED)
        status = conduct(&self);
    cg_inventory_free(self.campaign.inventory);
    cg_plan_free(&self.campaign.plan);
    cg_rows_free(&self.campaign.rows);
    return status;
}

int cg_main(int argc, char **argv, int (*body)(int argc, char **argv))
{
    if (argc == 3 && strcmp(argv[1], CG_WORKER_FLAG) == 0)
        return cg_worker_main(argv[2]);
    int status = body(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cg_complain("cannot write to standard output: %s", strerror(errno));
        status = status ? status : CG_EXIT_FAILED;
    }
    return cg_os_interrupted() ? CG_EXIT_INTERRUPTED : status;
}
