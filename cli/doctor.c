/* clgauge doctor: why a device is missing or slow. */
#include "commands.h"
#include "diagnosis.h"
#include "run/options.h"

static void try_device(cg_diagnosis *diagnosis, cg_inventory *inventory, size_t index,
                       double timeout_s)
{
    const cg_device *device = inventory->devices[index];
    cg_process worker;
    cg_open_reply reply;
    cg_inventory_open(inventory, (cg_open_request){index, CG_MODE_QUICK, timeout_s, {""}, false},
                      nullptr, &worker, &reply);
    cg_os_forget(&worker);
    if (reply.status != CG_OK)
        cg_diagnosis_say(
            diagnosis, CG_PROBLEM,
            cg_path_of("update its driver; for details: clgauge run --check --verbose --device %s",
                       device->id)
                .text,
            "%s: a small kernel came out '%s': %s", device->id, cg_status_name(reply.status),
            reply.problem.text);
    else
        cg_diagnosis_say(diagnosis, CG_FINE, nullptr, "%s: a small kernel gives the right answer",
                         device->id);
    if (reply.status == CG_OK && reply.clock_problem.text[0])
        cg_diagnosis_say(diagnosis, CG_NOTE,
                         "update its driver; until then clgauge uses the host's clock",
                         "%s: its event clock is broken: %s", device->id, reply.clock_problem.text);
}

static double other_load()
{
    const double span_s = 0.3;
    double before_s = cg_os_foreign_seconds();
    cg_os_sleep(span_s);
    return (cg_os_foreign_seconds() - before_s) / (span_s * cg_os_processors(nullptr));
}

int cg_command_doctor(int argc, char **argv)
{
    double timeout_s = 30;
    const cg_option options[] = {CG_RANGE("timeout", "SECONDS",
                                          "give a driver up after this long (default 30)",
                                          CG_OPTION_REAL, &timeout_s, 1, 86400),
                                 {}};
    const cg_usage_text usage = {
        "clgauge doctor", nullptr,
        "Explains why a device is missing or slow, and gives the command that mends it.", options};
    int status = cg_options_parse(&usage, argc, argv, nullptr);
    if (status != CG_PROCEED)
        return status;
    /* Before any worker runs, since its work would count as another program's. */
    double load = other_load();
    cg_inventory *inventory = cg_inventory_take(timeout_s, nullptr);
    if (!inventory)
        return CG_EXIT_FAILED;
    cg_diagnosis diagnosis = {stdout, "", 0};
    cg_diagnose_drivers(&diagnosis, inventory);
    cg_diagnose_hardware(&diagnosis, inventory);
    for (size_t i = 0; i < inventory->count; i++)
        try_device(&diagnosis, inventory, i, timeout_s);
    cg_diagnose_speed(&diagnosis, load);
    status = diagnosis.problems ? CG_EXIT_FAILED : CG_EXIT_OK;
    if (!inventory->count)
        status = CG_EXIT_NO_DEVICE;
    cg_inventory_free(inventory);
    return status;
}
