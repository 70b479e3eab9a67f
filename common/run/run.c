#include "run/run.h"

#include "device/hardware.h"
#include "device/identity.h"
#include "measure/worker.h"
#include "show/crossing.h"
#include "show/summary.h"

#include <errno.h>
#include <string.h>

static int complain(int status, const cg_error *error)
{
    cg_complain("%s", error->text);
    return status;
}

cg_run_request cg_run_defaults()
{
    return (cg_run_request){.campaign.timeout_s = 60, .repeats = 1};
}

static void describe_options(cg_run_request *self)
{
    static const char *const modes[] = {"", " --quick", " --check"};
    const cg_campaign *campaign = &self->campaign;
    for (size_t i = 0; i < self->devices.count; i++)
        cg_append(self->options, sizeof self->options, " --device %s", self->devices.items[i]);
    cg_append(self->options, sizeof self->options, "%s --repeat %u --timeout %g",
              modes[campaign->mode], campaign->repeats, campaign->timeout_s);
}

static int parse(cg_run_request *self, const char *command, const cg_program *const *programs,
                 int argc, char **argv)
{
    cg_campaign *campaign = &self->campaign;
    bool quick = false, check = false;
    const cg_option options[] = {
        CG_SWITCH("quick", "headline figures only, with a shorter search", &quick),
        CG_SWITCH("check", "verify every kernel at the smallest size, and time nothing", &check),
        CG_DEVICE_OPTIONS(self),
        CG_STORE_OPTIONS(self),
        {}};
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
    size_t count = (size_t)(argc - first);
    self->shows_sweeps = count > 0;
    cg_format(self->options, sizeof self->options, "run");
    for (int i = first; i < argc; i++)
        cg_append(self->options, sizeof self->options, " %s", argv[i]);

    cg_error error;
    bool sound =
        cg_plan_make(&campaign->plan, programs, argv + first, count, campaign->mode, &error);
    return sound ? CG_PROCEED : complain(CG_EXIT_USAGE, &error);
}

static int choose_devices(cg_run_request *self)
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

static int measure(cg_run_request *self)
{
    cg_campaign *campaign = &self->campaign;
    cg_store *store = &campaign->store;
    if (campaign->unrecorded)
        return cg_supervise(campaign) ? CG_EXIT_OK : complain(CG_EXIT_FAILED, &store->error);
    describe_options(self);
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
        cg_summary_table(stdout, CG_PLAIN, &grid, self->shows_sweeps, nullptr);
        cg_crossing_tables(stdout, CG_PLAIN, &grid);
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

int cg_run_conduct(cg_run_request *self)
{
    cg_error error;
    if (!self->campaign.unrecorded && !cg_store_check(self->out, &error))
        return complain(CG_EXIT_USAGE, &error);
    self->campaign.repeats = (unsigned)self->repeats;
    cg_os_catch_interrupts();
    cg_inventory *inventory = self->campaign.inventory =
        cg_inventory_take(self->campaign.timeout_s, self->worker_arguments);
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

void cg_run_free(cg_run_request *self)
{
    cg_inventory_free(self->campaign.inventory);
    cg_plan_free(&self->campaign.plan);
    cg_rows_free(&self->campaign.rows);
}

int cg_run_main(const char *command, const cg_program *const *programs, int argc, char **argv)
{
    cg_run_request self = cg_run_defaults();
    int status = parse(&self, command, programs, argc, argv);
    if (status == CG_PROCEED)
        status = cg_run_conduct(&self);
    cg_run_free(&self);
    return status;
}

int cg_main(int argc, char **argv, const cg_program *const *programs,
            int (*body)(int argc, char **argv))
{
    if (argc == 3 && strcmp(argv[1], CG_WORKER_FLAG) == 0)
        return cg_worker_main(argv[2], programs);
    int status = body ? body(argc, argv) : cg_run_main(cg_path_name(argv[0]), programs, argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cg_complain("cannot write to standard output: %s", strerror(errno));
        status = status ? status : CG_EXIT_FAILED;
    }
    return cg_os_interrupted() ? CG_EXIT_INTERRUPTED : status;
}
