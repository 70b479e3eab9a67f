/* Tables and text for a terminal, Markdown or HTML. Whatever a cell holds stays text. */
#ifndef CG_TABLE_H
#define CG_TABLE_H

#include "base/text.h"

typedef enum { CG_PLAIN, CG_MARKDOWN, CG_HTML } cg_style;

/* How a cell looks; they combine. */
static constexpr int CG_LEFT = 0;
static constexpr int CG_RIGHT = 1;
static constexpr int CG_STRONG = 2;
static constexpr int CG_BAD = 4;
static constexpr int CG_FAINT = 8;

typedef struct cg_table cg_table;

/* `fill` gives the header and then the rows, and may be called twice. */
void cg_table_print(FILE *out, cg_style style, void (*fill)(cg_table *table, const void *context),
                    const void *context);

void cg_table_cell(cg_table *table, int look, const char *text);
void cg_table_end_row(cg_table *table);

/* A row of left-aligned cells from a list that ends with nullptr. */
void cg_table_row(cg_table *table, const char *const *texts);

/* Prints clean text with the style's special characters escaped. */
void cg_print_text(FILE *out, cg_style style, const char *text);

/* The same for a formatted sentence, as a line or a list item. */
CG_PRINTF(3) void cg_print_item(FILE *out, cg_style style, const char *format, ...);

#endif
