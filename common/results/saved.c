#include "results/saved.h"

#include "device/identity.h"
#include "results/reader.h"
#include "results/sheet.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *kept(cg_sheet *sheet, cg_saved *run, const char *text)
{
    const char *copy = cg_rows_text(&run->rows, text);
    if (!copy)
        cg_sheet_fail(sheet, "out of memory");
    return copy ? copy : "";
}

static void take_fact(cg_sheet *sheet, char *const *fields, void *context)
{
    cg_saved *run = context;
    if (run->fact_count == CG_MOST_FACTS)
        cg_sheet_fail(sheet, "there are more than %d rows", CG_MOST_FACTS);
    else
        run->facts[run->fact_count++] =
            (cg_fact){kept(sheet, run, fields[0]), kept(sheet, run, fields[1])};
}

static void take_specs(cg_sheet *sheet, char *const *fields, void *context);

static const cg_layout facts_layout = {"key", 2, {"key", "value"}, {true, true}, take_fact};
static const cg_layout specs_layout = {
    "id",
    6,
    {"id", "uuid", "compute_units", "clock_mhz", "global_bytes", "nvidia_capability"},
    {true},
    take_specs};

static void take_specs(cg_sheet *sheet, char *const *fields, void *context)
{
    cg_saved *run = context;
    double numbers[4];
    for (size_t i = 0; i < CG_COUNT(numbers); i++)
        numbers[i] = cg_sheet_number(sheet, specs_layout.names[2 + i], fields[2 + i]);
    if (run->specs_count == CG_MOST_SPECS)
        cg_sheet_fail(sheet, "there are more than %d devices", CG_MOST_SPECS);
    else
        run->specs[run->specs_count++] = (cg_specs){kept(sheet, run, fields[0]),
                                                    kept(sheet, run, fields[1]),
                                                    numbers[0],
                                                    numbers[1],
                                                    numbers[2],
                                                    numbers[3]};
}

static bool read_beside(cg_saved *run, const char *folder, const char *name,
                        const cg_layout *layout, cg_error *error)
{
    cg_path path = cg_path_of("%s/%s", folder, name);
    return !cg_os_exists(path.text) || cg_sheet_read(path.text, layout, 1, run, error);
}

static void name_reference(const char *path, void *context)
{
    cg_error *error = context;
    cg_append(error->text, sizeof error->text, " %s", cg_path_name(path));
}

bool cg_saved_load(cg_saved *run, const char *given, cg_error *error)
{
    *run = (cg_saved){.name = given, .folder = "."};
    cg_path references = cg_os_shared_path("reference");
    bool is_reference = !cg_os_exists(given);
    cg_path path =
        is_reference ? cg_path_of("%s/%s", references.text, given) : cg_path_of("%s", given);
    if (is_reference && (!given[0] || strchr(given, '/') || !cg_os_is_folder(path.text))) {
        cg_error_set(
            error,
            "there is no run '%s'; give a run's folder, a results file or a reference run:", given);
        cg_os_each_file(references.text, "*", name_reference, error);
        return false;
    }
    if (cg_os_is_folder(path.text))
        path = cg_path_of("%s/results.csv", path.text);
    cg_path folder = cg_path_parent(path.text), name;
    bool in_folder = strcmp(cg_path_name(path.text), "results.csv") == 0;
    cg_text_clean(name.text, CG_FIELD_SIZE,
                  cg_path_name(in_folder ? cg_os_resolve(folder.text).text : path.text));
    const char *kept_name = cg_rows_text(&run->rows, name.text);
    const char *kept_folder = cg_rows_text(&run->rows, is_reference ? "." : folder.text);
    if (!kept_name || !kept_folder)
        return cg_error_set(error, "out of memory");
    run->name = kept_name;
    run->folder = kept_folder;
    return cg_read_results(path.text, &run->rows, error) &&
           (!in_folder || (read_beside(run, folder.text, "run.csv", &facts_layout, error) &&
                           read_beside(run, folder.text, "devices.csv", &specs_layout, error))) &&
           (cg_grid_make(&run->grid, &run->rows) || cg_error_set(error, "out of memory")) &&
           cg_grid_has_one_unit_per_line(&run->grid, path.text, error);
}

void cg_saved_free(cg_saved *run)
{
    cg_grid_free(&run->grid);
    cg_rows_free(&run->rows);
}

bool cg_saved_is_cut_short(const cg_saved *run)
{
    for (const cg_fact *fact = run->facts; fact < run->facts + run->fact_count; fact++)
        if (strcasecmp(fact->key, "state") == 0)
            return fact->value[0] && strcasecmp(fact->value, "complete") != 0;
    return false;
}

const cg_specs *cg_saved_specs(const cg_saved *run, const char *device)
{
    for (size_t i = 0; i < run->specs_count; i++)
        if (strcasecmp(run->specs[i].id, device) == 0)
            return &run->specs[i];
    return nullptr;
}

bool cg_saved_select(const cg_saved *run, const char *selector, bool *chosen, cg_error *error)
{
    const cg_grid *grid = &run->grid;
    cg_names *names = calloc(grid->column_count, sizeof *names);
    if (!names)
        return cg_error_set(error, "out of memory");
    for (size_t i = 0; i < grid->column_count; i++) {
        const cg_row *row = grid->columns[i];
        names[i] = (cg_names){row->device, row->device_type, row->device_name, row->platform};
    }
    cg_error cause;
    bool found = cg_identity_select(names, grid->column_count, selector, chosen, &cause);
    free(names);
    return found || cg_error_set(error, "in %s, %s", run->name, cause.text);
}
