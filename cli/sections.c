#include "sections.h"

#include "base/os.h"
#include "measure/case.h"
#include "peak.h"
#include "show/summary.h"

#include <errno.h>
#include <string.h>

/* As an image, a plot can run no script and its ids cannot clash with another's. */
static void embed_plot(const cg_row *first, const char *path, void *out)
{
    FILE *svg = fopen(cg_path_of("%s.svg", path).text, "r");
    if (!svg)
        return;
    fputs("<div class=\"scroll\"><img alt=\"Plot that starts with ", out);
    cg_print_text(out, CG_HTML, first->metric);
    fputs("\" src=\"data:image/svg+xml,", out);
    for (int byte; (byte = fgetc(svg)) != EOF;)
        fprintf(out, byte < ' ' || byte > '~' || strchr("%#\"&<>", byte) ? "%%%02X" : "%c", byte);
    fputs("\"></div>\n", out);
    fclose(svg);
}

static cg_path program_of(const cg_row *row)
{
    return cg_path_of("%.*s", (int)strcspn(row->metric, "."), row->metric);
}

static bool starts_program(const cg_grid *grid, size_t line)
{
    for (size_t before = line; before-- > 0;)
        if (cg_row_shares_program(grid->lines[before], grid->lines[line]))
            return false;
    return true;
}

static void print_contents(FILE *out, const cg_grid *grid)
{
    fputs("<nav>", out);
    for (size_t line = 0; line < grid->line_count; line++)
        if (starts_program(grid, line)) {
            fprintf(out, "<a href=\"#s%zu\">", line);
            cg_print_text(out, CG_HTML, program_of(grid->lines[line]).text);
            fputs("</a>\n", out);
        }
    fputs("</nav>\n", out);
}

static void print_heading(FILE *out, const cg_grid *grid, size_t line)
{
    cg_path name = program_of(grid->lines[line]);
    const char *title = name.text;
    for (const cg_program *const *program = cg_programs; *program; program++)
        title = strcmp((*program)->name, name.text) == 0 ? (*program)->meaning : title;
    fprintf(out, "<h2 id=\"s%zu\">", line);
    cg_print_text(out, CG_HTML, title);
    fputs("</h2>\n", out);
}

static bool has_lines(const cg_grid *grid, const cg_row *only, bool of_sweeps)
{
    for (size_t line = 0; line < grid->line_count; line++)
        if ((!only || cg_row_shares_program(only, grid->lines[line])) &&
            !isnan(grid->lines[line]->x) == of_sweeps)
            return true;
    return false;
}

/* After a plot that could not be drawn, no more are tried. */
static void print_section(FILE *out, const cg_grid *grid, const cg_drawing *drawing,
                          cg_drawn *result, cg_error *error)
{
    fputs("<div class=\"figures\">", out);
    if (has_lines(grid, drawing->only, false))
        cg_summary_table(out, CG_HTML, grid, false, drawing->only);
    fputs("</div>\n<div class=\"plots\">\n", out);
    if (*result == CG_DRAWN)
        *result = cg_chart_draw(grid, drawing, error);
    fputs("</div>\n", out);
    if (!has_lines(grid, drawing->only, true))
        return;
    fputs("<details class=\"figures\"><summary>With every point of the sweeps</summary>\n", out);
    cg_summary_table(out, CG_HTML, grid, true, drawing->only);
    fputs("</details>\n", out);
}

bool cg_sections_print(FILE *out, const cg_grid *grid, const char *scripts)
{
    cg_path folder = cg_os_temporary_folder();
    cg_drawing drawing = {scripts, folder.text, "svg", cg_peak_roof, nullptr, embed_plot, out};
    cg_drawn result = folder.text[0] ? CG_DRAWN : CG_NOT_DRAWN;
    cg_error error;
    cg_error_set(&error, "cannot make a temporary folder: %s", strerror(errno));

    bool divided = grid->line_count <= CG_CHART_MOST_LINES;
    if (divided)
        print_contents(out, grid);
    fputs("<p class=\"note\">Figures are medians unless their meaning says otherwise. For a time, "
          "lower is better. A tilde marks one that was not steady to within 5%.</p>\n",
          out);
    if (!divided)
        print_section(out, grid, &drawing, &result, &error);
    for (size_t line = 0; divided && line < grid->line_count; line++)
        if (starts_program(grid, line)) {
            drawing.only = grid->lines[line];
            print_heading(out, grid, line);
            print_section(out, grid, &drawing, &result, &error);
        }
    if (folder.text[0])
        cg_os_remove_folder(folder.text);

    /* A page without plots is still worth having, and says why it has none. */
    if (result != CG_DRAWN) {
        cg_complain("%s", error.text);
        fprintf(out, "<p class=\"note\">%s</p>\n",
                result == CG_NO_GNUPLOT ? "There are no plots, as gnuplot is not installed."
                                        : "Some plots could not be drawn.");
    }
    return result != CG_NOT_DRAWN;
}
