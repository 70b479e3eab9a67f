/* clgauge compare A B...: each later run against the first. */
#include "compare.h"

#include "compare/comparison.h"
#include "json.h"
#include "show/summary.h"

#include <stdlib.h>
#include <string.h>

/* The changes of one pair of devices. */
typedef struct {
    const cg_change *first, *end;
    bool all;
} section;

static void fill_change(cg_table *table, const cg_change *change)
{
    static const int looks[CG_VERDICT_COUNT] = {CG_FAINT, CG_STRONG, CG_BAD, CG_FAINT};
    const cg_judgement *judgement = &change->judgement;
    cg_label percent = {""};
    if (judgement->change >= 1)
        percent = cg_label_ratio(1 + judgement->change);
    else if (!isnan(judgement->change))
        cg_format(percent.text, sizeof percent.text, "%+.1f%%", 100 * judgement->change);
    cg_table_cell(table, CG_LEFT, cg_label_line(change->before->row).text);
    cg_table_cell(table, CG_FAINT, change->before->row->unit);
    cg_table_cell(table, CG_RIGHT, cg_label_result(change->before->row).text);
    cg_table_cell(table, CG_RIGHT, cg_label_result(change->after->row).text);
    cg_table_cell(table, CG_RIGHT, percent.text);
    cg_table_cell(table, looks[judgement->verdict], cg_verdict_name(judgement->verdict));
    cg_table_end_row(table);
}

static void fill_section(cg_table *table, const void *context)
{
    static const char *const headings[] = {"metric", "unit",   "before",
                                           "after",  "change", "verdict"};
    const section *shown = context;
    for (size_t i = 0; i < CG_COUNT(headings); i++)
        cg_table_cell(table, i >= 2 && i <= 4 ? CG_RIGHT : CG_LEFT, headings[i]);
    cg_table_end_row(table);
    for (const cg_change *change = shown->first; change < shown->end; change++) {
        cg_verdict verdict = change->judgement.verdict;
        if (shown->all || isnan(change->before->row->x) || verdict == CG_BETTER ||
            verdict == CG_WORSE)
            fill_change(table, change);
    }
}

static void print_title(cg_style style, const cg_comparison *comparison, const cg_change *change)
{
    const cg_row *a = change->before->row, *b = change->after->row;
    cg_path title = cg_path_of("%s in %s", a->device, comparison->before->name);
    cg_append(title.text, sizeof title.text,
              strcmp(a->device, b->device) ? " against %s in" : " against", b->device);
    cg_append(title.text, sizeof title.text, " %s", comparison->after->name);
    if (strcmp(a->driver, b->driver) != 0)
        cg_append(title.text, sizeof title.text, " (driver %s, then %s)", a->driver, b->driver);
    fputs(style == CG_MARKDOWN ? "### " : "", stdout);
    cg_print_text(stdout, style, title.text);
    puts("\n");
}

static void print_totals(cg_style style, const cg_comparison *comparison)
{
    const cg_grid *before = &comparison->before->grid;
    const char *name = comparison->after->name;
    const size_t *verdicts = comparison->verdicts;
    cg_print_item(stdout, style, "%s: %zu better, %zu worse, %zu same, %zu cannot tell", name,
                  verdicts[CG_BETTER], verdicts[CG_WORSE], verdicts[CG_SAME],
                  verdicts[CG_CANNOT_TELL]);
    for (size_t i = 0; i < before->column_count; i++)
        if (comparison->partner[i] == CG_ABSENT && (!comparison->chosen || comparison->chosen[i]))
            cg_print_item(stdout, style, "%s is %s %s", before->columns[i]->device,
                          cg_comparison_lost(comparison, i) ? "missing from" : "not measured in",
                          name);
    if (comparison->unmatched)
        cg_print_item(stdout, style, "%zu rows of the baseline are not in %s",
                      comparison->unmatched, name);
    if (cg_saved_is_cut_short(comparison->after))
        cg_print_item(stdout, style, "%s was cut short", name);
    if (comparison->shared)
        cg_print_item(stdout, style,
                      "A CPU's arithmetic was unsteady, as on a shared machine, so only large "
                      "changes count there.");
    if (4 * verdicts[CG_CANNOT_TELL] > comparison->count)
        cg_print_item(stdout, style, "More repeats (clgauge run --repeat 5) decide more rows.");
}

static void print_text(const cg_comparison *comparison, const cg_compare_options *options)
{
    const cg_change *end = comparison->changes + comparison->count;
    for (section part = {comparison->changes, comparison->changes, options->all}; part.first < end;
         part.first = part.end) {
        while (part.end < end && part.end->before->column == part.first->before->column)
            part.end++;
        print_title(options->style, comparison, part.first);
        cg_table_print(stdout, options->style, fill_section, &part);
        puts("");
    }
    print_totals(options->style, comparison);
}

static json_t *json_of_side(const cg_cell *cell)
{
    return json_pack("{ss ss so sI}", "device", cell->row->device, "status",
                     cg_status_name(cell->row->status), "value", cg_json_number(cell->row->value),
                     "repeats", (json_int_t)cell->count);
}

static void print_json(const cg_comparison *comparison)
{
    json_t *counts = json_object(), *missing = json_array();
    for (cg_verdict verdict = 0; verdict < CG_VERDICT_COUNT; verdict++)
        json_object_set_new(counts, cg_verdict_name(verdict),
                            json_integer((json_int_t)comparison->verdicts[verdict]));
    for (size_t i = 0; i < comparison->before->grid.column_count; i++)
        if (cg_comparison_lost(comparison, i))
            json_array_append_new(missing,
                                  json_string(comparison->before->grid.columns[i]->device));
    cg_json_open(json_pack("{ss sb sb so so sI}", "run", comparison->after->name, "regression",
                           cg_comparison_regressed(comparison), "cut_short",
                           cg_saved_is_cut_short(comparison->after), "verdicts", counts,
                           "missing_devices", missing, "unmatched_rows",
                           (json_int_t)comparison->unmatched),
                 "rows");
    for (size_t i = 0; i < comparison->count; i++) {
        const cg_change *change = &comparison->changes[i];
        const cg_row *row = change->before->row;
        cg_json_element(json_pack("{ss so ss so so so ss}", "metric", row->metric, "x",
                                  cg_json_number(row->x), "unit", row->unit, "before",
                                  json_of_side(change->before), "after",
                                  json_of_side(change->after), "change",
                                  cg_json_number(change->judgement.change), "verdict",
                                  cg_verdict_name(change->judgement.verdict)),
                        i);
    }
    fputs("\n]}", stdout);
}

/* Which of the run's devices the selector for it names; nullptr, with `error` set, on failure. */
static bool *selection(const cg_saved *run, const char *selector, cg_error *error)
{
    bool *chosen = calloc(run->grid.column_count, sizeof *chosen);
    if (chosen && cg_saved_select(run, selector, chosen, error))
        return chosen;
    free(chosen);
    return nullptr;
}

/* Every comparison is made before any is printed, so that an error leaves no half of a document. */
static bool compare_all(const cg_runs *runs, const cg_compare_options *options, cg_comparison *all,
                        bool **chosen, cg_error *error)
{
    const cg_words *devices = &options->devices;
    for (size_t i = 0; i < devices->count; i++)
        if (!(chosen[i] = selection(&runs->items[i], devices->items[i], error)))
            return false;
    for (size_t i = 1; i < runs->count; i++) {
        all[i] = (cg_comparison){.before = runs->items,
                                 .after = &runs->items[i],
                                 .chosen = chosen[0],
                                 .against = chosen[i],
                                 .threshold = options->threshold};
        if (!cg_compare(&all[i], error))
            return false;
    }
    return true;
}

static bool print_all(const cg_runs *runs, const cg_compare_options *options,
                      const cg_comparison *all)
{
    bool regressed = false;
    if (options->json)
        cg_json_open(json_pack("{ss}", "baseline", runs->items[0].name), "comparisons");
    for (size_t i = 1; i < runs->count; i++) {
        regressed |= cg_comparison_regressed(&all[i]);
        if (i > 1)
            puts(options->json ? "," : "");
        if (options->json)
            print_json(&all[i]);
        else
            print_text(&all[i], options);
    }
    if (options->json)
        puts("]}");
    return regressed;
}

int cg_compare_runs(const cg_runs *runs, const cg_compare_options *options)
{
    cg_comparison *all = calloc(runs->count, sizeof *all);
    bool **chosen = calloc(runs->count, sizeof *chosen);
    cg_error error = {"out of memory"};
    int status = CG_EXIT_USAGE;
    if (all && chosen && compare_all(runs, options, all, chosen, &error))
        status = print_all(runs, options, all) && options->fail_on_regression ? CG_EXIT_FAILED
                                                                              : CG_EXIT_OK;
    else
        cg_complain("%s", error.text);
    for (size_t i = 0; all && chosen && i < runs->count; i++) {
        cg_comparison_free(&all[i]);
        free(chosen[i]);
    }
    free(all);
    free(chosen);
    return status;
}
