#include "show/table.h"

#include "base/os.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static constexpr int ALIGNED_COLUMNS = 256;

struct cg_table {
    FILE *out;
    cg_style style;
    bool measuring, coloured;
    size_t row, column, owed_spaces;
    size_t widths[ALIGNED_COLUMNS];
    bool right[ALIGNED_COLUMNS];
};

void cg_print_text(FILE *out, cg_style style, const char *text)
{
    /* In Markdown a character reference is text in every dialect, inside tables too. */
    static const char *const special[] = {"", "&<>\\`*_[]|~$@#", "&<>\"'"};
    while (*text) {
        size_t length = strcspn(text, special[style]);
        fwrite(text, 1, length, out);
        text += length;
        if (*text && style == CG_MARKDOWN && !strchr("&<>\\", *text))
            fprintf(out, "\\%c", *text++);
        else if (*text)
            fprintf(out, "&#%d;", *text++);
    }
}

void cg_print_item(FILE *out, cg_style style, const char *format, ...)
{
    static const char *const before[] = {"", "- ", "<li>"}, *const after[] = {"\n", "\n",
                                                                              "</li>\n"};
    char text[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    fputs(before[style], out);
    cg_print_text(out, style, text);
    fputs(after[style], out);
}

static void plain_cell(cg_table *table, int look, const char *text)
{
    size_t width = cg_text_width(text), *room = &table->widths[table->column % ALIGNED_COLUMNS];
    *room = cg_max(*room, width);
    if (table->measuring)
        return;
    const char *colour = look & CG_BAD ? "\033[31m" : "\033[1m";
    bool coloured = table->coloured && look & (CG_BAD | CG_STRONG);
    /* Padding waits for the next text, so that no line ends in spaces. */
    table->owed_spaces += look & CG_RIGHT ? *room - width : 0;
    if (*text) {
        fprintf(table->out, "%*s%s%s%s", (int)table->owed_spaces, "", coloured ? colour : "", text,
                coloured ? "\033[0m" : "");
        table->owed_spaces = 0;
    }
    table->owed_spaces += 2 + (look & CG_RIGHT ? 0 : *room - width);
}

static void markdown_cell(cg_table *table, int look, const char *text)
{
    const char *emphasis = *text && look & (CG_BAD | CG_STRONG) ? "**" : "";
    if (!table->row)
        table->right[table->column % ALIGNED_COLUMNS] = look & CG_RIGHT;
    fprintf(table->out, "| %s", emphasis);
    cg_print_text(table->out, CG_MARKDOWN, text);
    fprintf(table->out, "%s ", emphasis);
}

static void html_cell(cg_table *table, int look, const char *text)
{
    const char *tag = table->row ? "td" : "th";
    fprintf(table->out, "%s<%s", table->column ? "" : "<tr>", tag);
    if (look)
        fprintf(table->out, " class=\"%s%s%s%s\"", look & CG_RIGHT ? " right" : "",
                look & CG_STRONG ? " strong" : "", look & CG_BAD ? " bad" : "",
                look & CG_FAINT ? " faint" : "");
    fputc('>', table->out);
    cg_print_text(table->out, CG_HTML, text);
    fprintf(table->out, "</%s>", tag);
}

void cg_table_cell(cg_table *table, int look, const char *text)
{
    static void (*const printers[])(cg_table *, int, const char *) = {plain_cell, markdown_cell,
                                                                      html_cell};
    printers[table->style](table, look, text);
    table->column++;
}

void cg_table_end_row(cg_table *table)
{
    static const char *const endings[] = {"\n", "|\n", "</tr>\n"};
    if (!table->measuring)
        fputs(endings[table->style], table->out);
    for (size_t i = 0; table->style == CG_MARKDOWN && !table->row && i <= table->column; i++)
        fputs(i == table->column                  ? "|\n"
              : table->right[i % ALIGNED_COLUMNS] ? "|--:"
                                                  : "|---",
              table->out);
    table->row++;
    table->column = table->owed_spaces = 0;
}

void cg_table_row(cg_table *table, const char *const *texts)
{
    for (; *texts; texts++)
        cg_table_cell(table, CG_LEFT, *texts);
    cg_table_end_row(table);
}

void cg_table_print(FILE *out, cg_style style, void (*fill)(cg_table *table, const void *context),
                    const void *context)
{
    const char *refusal = getenv("NO_COLOR");
    cg_table table = {.out = out,
                      .style = style,
                      .measuring = style == CG_PLAIN,
                      .coloured = cg_os_is_terminal(out) && !(refusal && *refusal)};
    if (table.measuring)
        fill(&table, context);
    table.measuring = false;
    table.row = 0;
    fputs(style == CG_HTML ? "<div class=\"scroll\"><table>\n" : "", out);
    fill(&table, context);
    fputs(style == CG_HTML ? "</table></div>\n" : "", out);
}
