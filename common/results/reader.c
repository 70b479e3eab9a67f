#include "results/reader.h"

#include "results/clpeak.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static cg_status status_named(cg_sheet *sheet, const char *name)
{
    for (cg_status status = 0; status < CG_STATUS_COUNT; status++)
        if (strcasecmp(name, cg_status_name(status)) == 0)
            return status;
    cg_sheet_fail(sheet, "'%s' is not a status", name);
    return CG_FAILED;
}

static void check_row(cg_sheet *sheet, const cg_row *row)
{
    if (!row->device[0] || !row->metric[0] || !row->unit[0])
        cg_sheet_fail(sheet, "the row lacks a device, a metric or a unit");
    if (strcmp(row->better, "higher") != 0 && strcmp(row->better, "lower") != 0)
        cg_sheet_fail(sheet, "better is '%s', not 'higher' or 'lower'", row->better);
    if (!isnan(row->value) && !cg_status_is_measured(row->status))
        cg_sheet_fail(sheet, "a row that is '%s' cannot have a value", cg_status_name(row->status));
    /* Only a run with --check has sound rows without a value, and they have no samples either. */
    if (isnan(row->value) && cg_status_is_measured(row->status) &&
        (row->samples > 0 || !isnan(row->low)))
        cg_sheet_fail(sheet, "the row is '%s' but its value is empty", cg_status_name(row->status));
    if (row->value < 1e-100 || row->value > 1e100 || row->low <= 0 || row->x < 0)
        cg_sheet_fail(sheet, "a figure is not positive, or beyond all reason");
    if (row->value < row->low || row->value > row->high)
        cg_sheet_fail(sheet, "the value %g is outside its interval, %g to %g", row->value, row->low,
                      row->high);
}

static void take_format(cg_sheet *sheet, char *const *fields, void *newer)
{
    double format = cg_sheet_number(sheet, "format", fields[0]);
    *(bool *)newer |= format > CG_FORMAT;
    if (format != CG_FORMAT)
        cg_sheet_fail(sheet, "it is in format '%s', and clgauge " CG_VERSION " reads format %d%s",
                      fields[0], CG_FORMAT, format > CG_FORMAT ? "; upgrade clgauge" : "");
}

static void take_row(cg_sheet *sheet, char *const *fields, void *context)
{
    cg_row row = {};
    /* The format comes first, so that no other rule is held against a newer file. */
    take_format(sheet, fields, &(bool){false});
    for (size_t i = 0; i < CG_COLUMN_COUNT; i++) {
        const cg_column *column = &cg_columns[i];
        void *field = (char *)&row + column->offset;
        for (char *letter = fields[i]; column->is_key && *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        if (column->kind == CG_COLUMN_NUMBER)
            *(double *)field = cg_sheet_number(sheet, column->name, fields[i]);
        else if (column->kind == CG_COLUMN_STATUS)
            row.status = status_named(sheet, fields[i]);
        else
            *(const char **)field = fields[i];
    }
    check_row(sheet, &row);
    if (!cg_rows_add(((cg_import *)context)->rows, &row))
        cg_sheet_fail(sheet, "out of memory");
}

bool cg_read_results(const char *path, cg_rows *rows, cg_error *error)
{
    cg_layout layouts[] = {cg_clpeak_layout,
                           {.mark = "metric", CG_COLUMN_COUNT, .visit = take_row}};
    for (size_t i = 0; i < CG_COLUMN_COUNT; i++) {
        layouts[1].names[i] = cg_columns[i].name;
        layouts[1].required[i] = cg_columns[i].required;
    }
    cg_import import = {.rows = rows};
    const char *suffix = strrchr(path, '.');
    bool whole = suffix && strcasecmp(suffix, ".json") == 0
                     ? cg_clpeak_read_json(path, &import, error)
                     : cg_sheet_read(path, layouts, CG_COUNT(layouts), &import, error);
    cg_intern_free(&import.readings);
    cg_intern_free(&import.figures);
    if (whole)
        return rows->count || cg_error_set(error, "%s holds no results", path);

    /* A newer format may have other columns, and then the lack of one is not the cause. */
    const cg_layout format_alone = {"format", 1, {"format"}, {true}, take_format};
    bool newer = false;
    cg_error other;
    if (!rows->count && !cg_sheet_read(path, &format_alone, 1, &newer, &other) && newer)
        *error = other;
    return false;
}
