/* clgauge best: the fastest device, by measurement. */
#include "commands.h"
#include "json.h"
#include "run/run.h"

#include <stdlib.h>

/* Rows with a figure come first, the best of them in front. */
static int by_merit(const void *left, const void *right)
{
    const cg_row *a = left, *b = right;
    if (isnan(a->value) || isnan(b->value))
        return !!isnan(a->value) - !!isnan(b->value);
    return (cg_row_advantage(a, b) < 1) - (cg_row_advantage(a, b) > 1);
}

static int announce(cg_rows *rows, bool json, bool all)
{
    qsort(rows->items, rows->count, sizeof *rows->items, by_merit);
    const cg_row *best = rows->items, *end = best + rows->count;
    for (const cg_row *row = best; row < end; row++)
        if (isnan(row->value))
            cg_complain("%s: %s: %s", row->device, cg_status_name(row->status), row->note);
    if (isnan(best->value)) {
        cg_complain("no device measured %s", best->metric);
        return CG_EXIT_NO_DEVICE;
    }
    if (json) {
        json_t *ranking = json_array();
        for (const cg_row *row = best; row < end; row++)
            json_array_append_new(ranking, cg_json_row(row));
        cg_json_print(json_pack("{ss ss so}", "device", best->device, "metric", best->metric,
                                "ranking", ranking));
    }
    for (const cg_row *row = best; !json && row < (all ? end : best + 1) && !isnan(row->value);
         row++)
        puts(row->device);
    return CG_EXIT_OK;
}

int cg_command_best(int argc, char **argv)
{
    cg_run_request run = cg_run_defaults();
    cg_campaign *campaign = &run.campaign;
    const char *metric = "compute.fp32";
    bool json = false, all = false;
    const cg_option options[] = {
        CG_OPTION("by", "METRIC", "what to measure (default compute.fp32)", &metric),
        CG_SWITCH("all", "name every device that has a figure, the fastest first", &all),
        CG_SWITCH("json", "print JSON, with every device's row", &json),
        CG_DEVICE_OPTIONS(&run),
        {}};
    const cg_usage_text usage = {
        "clgauge best", nullptr,
        "Measures one metric on every device, and prints the id of the fastest. It stores nothing.",
        options};
    int status = cg_options_parse(&usage, argc, argv, nullptr);
    if (status != CG_PROCEED)
        return status;

    cg_error error = {"--by takes one metric (see clgauge list)"};
    campaign->mode = CG_MODE_QUICK;
    campaign->unrecorded = true;
    if (cg_plan_make(&campaign->plan, cg_programs, (char *[]){(char *)metric}, 1, campaign->mode,
                     &error) &&
        campaign->plan.count == 1) {
        status = cg_run_conduct(&run);
        if (campaign->rows.count && !cg_os_interrupted())
            status = announce(&campaign->rows, json, all);
    } else {
        cg_complain("%s", error.text);
        status = CG_EXIT_USAGE;
    }
    cg_run_free(&run);
    return status;
}
