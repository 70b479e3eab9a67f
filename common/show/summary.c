#include "show/summary.h"

#include <math.h>
#include <string.h>

static constexpr int PROBLEMS_ON_A_TERMINAL = 12;

cg_label cg_label_count(double count)
{
    const char *suffix = " KMG";
    for (; suffix[1] && count >= 1024 && fmod(count, 1024) == 0; suffix++)
        count /= 1024;
    cg_label label;
    cg_format(label.text, sizeof label.text, "%.10g%.*s", count, *suffix != ' ', suffix);
    return label;
}

cg_label cg_label_line(const cg_row *row)
{
    cg_label name, place = {""};
    if (strcmp(row->x_unit, "bytes") == 0 && row->x < 1e18)
        cg_format(place.text, sizeof place.text, " @ %s", cg_label_bytes((uint64_t)row->x).text);
    else if (!isnan(row->x))
        cg_format(place.text, sizeof place.text, " @ %s", cg_label_count(row->x).text);
    cg_text_clean(name.text, sizeof name.text - strlen(place.text), row->metric);
    cg_append(name.text, sizeof name.text, "%s", place.text);
    return name;
}

cg_label cg_label_result(const cg_row *row)
{
    cg_label result;
    bool is_size = strcmp(row->unit, "bytes") == 0 && row->value < 1e18;
    if (isnan(row->value))
        cg_format(result.text, sizeof result.text, "%s", cg_status_name(row->status));
    else
        cg_format(
            result.text, sizeof result.text, "%s%s", row->status == CG_NOISY ? "~" : "",
            (is_size ? cg_label_bytes((uint64_t)row->value) : cg_label_figure(row->value)).text);
    return result;
}

cg_label cg_label_ratio(double ratio)
{
    cg_label label;
    cg_format(label.text, sizeof label.text, "%.*fx", (ratio < 1.995) + (ratio < 9.95), ratio);
    return label;
}

typedef struct {
    const cg_grid *grid;
    bool with_sweeps;
    const cg_row *only;
} view;

static void fill_line(cg_table *table, const cg_grid *grid, size_t line)
{
    cg_lead lead = cg_grid_lead(grid, line);
    cg_table_cell(table, CG_LEFT, cg_label_line(grid->lines[line]).text);
    cg_table_cell(table, CG_FAINT, grid->lines[line]->unit);
    for (size_t column = 0; column < grid->column_count; column++) {
        const cg_cell *cell = cg_grid_cell(grid, line, column);
        int look = CG_RIGHT;
        if (cell && isnan(cell->row->value))
            look |= cg_status_is_failure(cell->row->status) ? CG_BAD : CG_FAINT;
        if (cell && lead.clear && cell->row == lead.best)
            look |= CG_STRONG;
        cg_table_cell(table, look, cell ? cg_label_result(cell->row).text : "");
    }
    char verdict[CG_FIELD_SIZE + 64] = "";
    if (lead.clear)
        cg_format(verdict, sizeof verdict, "%s %s", cg_label_ratio(lead.advantage).text,
                  lead.best->device);
    if (grid->column_count > 1)
        cg_table_cell(table, CG_FAINT, lead.next && !lead.clear ? "about equal" : verdict);
    cg_table_end_row(table);
}

static void fill(cg_table *table, const void *context)
{
    const view *shown = context;
    const cg_grid *grid = shown->grid;
    cg_table_cell(table, CG_LEFT, "metric");
    cg_table_cell(table, CG_LEFT, "unit");
    for (size_t column = 0; column < grid->column_count; column++)
        cg_table_cell(table, CG_RIGHT, grid->columns[column]->device);
    if (grid->column_count > 1)
        cg_table_cell(table, CG_LEFT, "lead over the next");
    cg_table_end_row(table);
    for (size_t line = 0; line < grid->line_count; line++)
        if ((shown->with_sweeps || isnan(grid->lines[line]->x)) &&
            (!shown->only || cg_row_shares_program(shown->only, grid->lines[line])))
            fill_line(table, grid, line);
}

void cg_summary_table(FILE *out, cg_style style, const cg_grid *grid, bool with_sweeps,
                      const cg_row *only)
{
    cg_table_print(out, style, fill, &(view){grid, with_sweeps, only});
}

void cg_summary_problems(FILE *out, cg_style style, const cg_grid *grid)
{
    size_t count = 0, most = style == CG_PLAIN ? PROBLEMS_ON_A_TERMINAL : SIZE_MAX;
    bool noisy = false;
    for (size_t i = 0, alike = 1; i < grid->cell_count; i += alike) {
        const cg_row *row = grid->cells[i].row;
        /* A device that was given up has one reason for all its remaining rows. */
        for (alike = 1; row->status == CG_SKIPPED && i + alike < grid->cell_count; alike++) {
            const cg_row *next = grid->cells[i + alike].row;
            if (next->device != row->device || next->note != row->note)
                break;
        }
        noisy |= row->status == CG_NOISY;
        if (row->status < CG_SKIPPED || count++ >= most)
            continue;
        cg_label others = {""};
        if (alike > 1)
            cg_format(others.text, sizeof others.text, " and %zu more", alike - 1);
        fputs(count == 1 ? "\n" : "", out);
        cg_print_item(out, style, "%s: %s%s on %s: %s", cg_status_name(row->status),
                      cg_label_line(row).text, others.text, row->device, row->note);
    }
    if (count > most)
        fprintf(out, "... and %zu more, with their reasons in results.csv\n", count - most);
    if (noisy && style != CG_HTML)
        fputs("\n~ noisy: not steady to within 5%; results.csv has the reason\n", out);
}
