#include "runs.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void rename_twins(cg_runs *runs, char *const *operands)
{
    cg_intern names = {};
    for (size_t i = 0; i < runs->count; i++)
        cg_intern_add(&names, runs->items[i].name, strlen(runs->items[i].name), nullptr);
    for (size_t i = 0; i < runs->count && names.count < runs->count; i++) {
        char clean[256];
        cg_text_clean(clean, sizeof clean - 24, operands[i]);
        if (i && strcmp(operands[i], operands[0]) == 0)
            cg_append(clean, sizeof clean, " %zu", i + 1);
        const char *name = cg_rows_text(&runs->items[i].rows, clean);
        runs->items[i].name = name ? name : runs->items[i].name;
    }
    cg_intern_free(&names);
}

bool cg_runs_load(cg_runs *runs, char *const *operands, size_t count, bool lenient)
{
    *runs = (cg_runs){.items = calloc(count + 1, sizeof(cg_saved))};
    if (!count || !runs->items) {
        cg_complain(count ? "out of memory"
                          : "name a run: its folder, such as results/latest, or its results.csv");
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        cg_error error;
        cg_saved *run = &runs->items[runs->count++];
        if (cg_saved_load(run, operands[i], &error))
            continue;
        cg_complain("%s", error.text);
        if (!lenient || !cg_os_exists(operands[i]))
            return false;
        cg_grid_free(&run->grid);
    }
    rename_twins(runs, operands);
    return true;
}

static bool is_in_another(const cg_runs *runs, const cg_saved *run, const char *device)
{
    for (const cg_saved *other = runs->items; other < runs->items + runs->count; other++)
        if (other != run && cg_grid_column(&other->grid, device) != CG_ABSENT)
            return true;
    return false;
}

static bool add_device(cg_runs *runs, const cg_saved *run, size_t column, size_t index)
{
    const char *id = run->grid.columns[column]->device;
    cg_path label = cg_path_of(is_in_another(runs, run, id) ? "%s (%.200s)" : "%s", id, run->name);
    runs->run_of[index] = run;
    runs->id_of[index] = id;
    for (size_t line = 0; line < run->grid.line_count; line++) {
        const cg_cell *cell = cg_grid_cell(&run->grid, line, column);
        cg_row row = cell ? *cell->row : (cg_row){};
        row.device = label.text;
        if (cell && !cg_rows_add(&runs->joined_rows, &row))
            return false;
    }
    return true;
}

/* `chosen` has a place for each column of each run. A selector must match in at least one run. */
static bool choose(const cg_runs *runs, const cg_words *selectors, bool *chosen, cg_error *error)
{
    for (size_t s = 0; s < selectors->count; s++) {
        bool found = false;
        for (size_t i = 0, first = 0; i < runs->count; first += runs->items[i++].grid.column_count)
            found |= cg_saved_select(&runs->items[i], selectors->items[s], chosen + first, error);
        if (!found)
            return false;
    }
    return true;
}

static bool join(cg_runs *runs, const cg_words *selectors, bool *chosen, cg_error *error)
{
    if (!choose(runs, selectors, chosen, error))
        return false;
    size_t count = 0;
    for (const cg_saved *run = runs->items; run < runs->items + runs->count; run++)
        for (size_t column = 0; column < run->grid.column_count; column++)
            if ((*chosen++ || !selectors->count) && !add_device(runs, run, column, count++))
                return cg_error_set(error, "out of memory");
    runs->grid = &runs->joined_grid;
    return (cg_grid_make(&runs->joined_grid, &runs->joined_rows) ||
            cg_error_set(error, "out of memory")) &&
           cg_grid_has_one_unit_per_line(runs->grid, "across these runs", error);
}

bool cg_runs_join(cg_runs *runs, const cg_words *selectors)
{
    size_t columns = 1;
    for (size_t i = 0; i < runs->count; i++)
        columns += runs->items[i].grid.column_count;
    bool *chosen = calloc(columns, sizeof *chosen);
    runs->run_of = calloc(columns, sizeof(const cg_saved *));
    runs->id_of = calloc(columns, sizeof(const char *));
    cg_error error = {"out of memory"};
    bool joined = chosen && runs->run_of && runs->id_of && join(runs, selectors, chosen, &error);
    if (!joined)
        cg_complain("%s", error.text);
    free(chosen);
    return joined;
}

const char *cg_runs_folder(const cg_runs *runs)
{
    return runs->count == 1 ? runs->items[0].folder : ".";
}

void cg_runs_free(cg_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        cg_saved_free(&runs->items[i]);
    free(runs->items);
    free(runs->run_of);
    free(runs->id_of);
    cg_grid_free(&runs->joined_grid);
    cg_rows_free(&runs->joined_rows);
}

int cg_runs_show(const cg_showing *showing, int argc, char **argv)
{
    cg_path installed = cg_os_shared_path("");
    const char *out = nullptr, *scripts = installed.text;
    cg_words devices = {};
    const cg_option options[] = {
        CG_OPTION("device", "SEL", "only this device; may be repeated", &devices),
        CG_OPTION("out", showing->out_placeholder, showing->out_help, &out),
        CG_OPTION("scripts", "DIR", "draw with the gnuplot scripts in this folder", &scripts),
        {}};
    const cg_usage_text usage = {showing->command, "RUN...", showing->about, options};
    int first = 0, status = cg_options_parse(&usage, argc, argv, &first);
    if (status != CG_PROCEED)
        return status;
    cg_runs runs;
    bool ready = cg_runs_load(&runs, argv + first, (size_t)(argc - first), false) &&
                 cg_runs_join(&runs, &devices);
    status = ready ? showing->show(&runs, out, scripts) : CG_EXIT_USAGE;
    cg_runs_free(&runs);
    return status;
}
