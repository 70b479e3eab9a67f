/* clgauge compare --fleet: the groups of like devices, and the nodes that need a look. */
#include "compare.h"

#include "compare/fleet.h"
#include "json.h"
#include "show/summary.h"

static const char *const kinds[] = {"slow", "failing", "missing", "cut short", "unreadable"};

typedef struct {
    const cg_runs *runs;
    cg_fleet fleet;
} survey;

static cg_error detail_of(const cg_finding *finding)
{
    const cg_row *row = finding->row;
    cg_error detail = {"its results cannot be read"};
    if (finding->kind == CG_CUT_SHORT)
        cg_error_set(&detail, "the run did not reach its end");
    else if (finding->kind == CG_MISSING)
        cg_error_set(&detail, "%zu fewer of %s than other nodes", finding->count, row->device_name);
    else if (finding->kind == CG_FAILING)
        cg_error_set(&detail, "%s %s: %s", cg_label_line(row).text, cg_status_name(row->status),
                     row->note);
    else if (finding->kind == CG_SLOW)
        cg_error_set(&detail, "%s %s %s, %+.1f%% from the median of %s", cg_label_line(row).text,
                     cg_label_figure(row->value).text, row->unit,
                     100 * (row->value / finding->median - 1),
                     cg_label_figure(finding->median).text);
    if (finding->kind <= CG_FAILING && finding->count > 1)
        cg_append(detail.text, sizeof detail.text, " (and %zu more)", finding->count - 1);
    cg_error whole;
    cg_text_clean(whole.text, 256, detail.text);
    return whole;
}

static const char *device_of(const cg_finding *finding)
{
    return finding->kind <= CG_FAILING ? finding->row->device : "";
}

static void fill_groups(cg_table *table, const void *context)
{
    const cg_fleet *fleet = &((const survey *)context)->fleet;
    cg_table_row(table, (const char *[]){"device", "platform", "found", nullptr});
    for (const cg_group *group = fleet->groups; group < fleet->groups + fleet->group_count;
         group++) {
        cg_path found = cg_path_of(
            "%zu on %zu nodes%s", group->device_count, group->node_count,
            group->device_count < CG_FEWEST_ALIKE ? "; too few to judge their speed" : "");
        cg_table_row(table, (const char *[]){group->example->device_name, group->example->platform,
                                             found.text, nullptr});
    }
}

static void fill_findings(cg_table *table, const void *context)
{
    const survey *self = context;
    cg_table_row(table, (const char *[]){"node", "device", "finding", "detail", nullptr});
    for (size_t i = 0; i < self->fleet.finding_count; i++) {
        const cg_finding *finding = &self->fleet.findings[i];
        cg_table_row(table,
                     (const char *[]){self->runs->items[finding->node].name, device_of(finding),
                                      kinds[finding->kind], detail_of(finding).text, nullptr});
    }
}

static void print_text(const survey *self, cg_style style)
{
    const cg_fleet *fleet = &self->fleet;
    size_t nodes = 0;
    for (size_t i = 0; i < fleet->finding_count; i++)
        nodes += !i || fleet->findings[i].node != fleet->findings[i - 1].node;
    cg_table_print(stdout, style, fill_groups, self);
    puts("");
    if (nodes) {
        cg_table_print(stdout, style, fill_findings, self);
        puts("");
    }
    printf("%zu of %zu nodes need a look\n", nodes, self->runs->count);
}

static void print_json(const survey *self)
{
    const cg_fleet *fleet = &self->fleet;
    json_t *groups = json_array(), *findings = json_array();
    for (const cg_group *group = fleet->groups; group < fleet->groups + fleet->group_count; group++)
        json_array_append_new(groups,
                              json_pack("{ss ss sI sI}", "device_name", group->example->device_name,
                                        "platform", group->example->platform, "devices",
                                        (json_int_t)group->device_count, "nodes",
                                        (json_int_t)group->node_count));
    for (const cg_finding *finding = fleet->findings;
         finding < fleet->findings + fleet->finding_count; finding++)
        json_array_append_new(
            findings, json_pack("{ss ss ss ss ss}", "node", self->runs->items[finding->node].name,
                                "device", device_of(finding), "finding", kinds[finding->kind],
                                "metric", finding->kind <= CG_FAILING ? finding->row->metric : "",
                                "detail", detail_of(finding).text));
    cg_json_print(json_pack("{sI so so}", "nodes", (json_int_t)self->runs->count, "groups", groups,
                            "findings", findings));
}

int cg_compare_fleet(const cg_runs *runs, const cg_compare_options *options)
{
    survey self = {.runs = runs};
    bool done = cg_fleet_survey(&self.fleet, runs->items, runs->count, options->threshold);
    if (!done)
        cg_complain("out of memory");
    else if (options->json)
        print_json(&self);
    else
        print_text(&self, options->style);
    bool failed = !done || (options->fail_on_regression && self.fleet.finding_count);
    cg_fleet_free(&self.fleet);
    return failed ? CG_EXIT_FAILED : CG_EXIT_OK;
}
