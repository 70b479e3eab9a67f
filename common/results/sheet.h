/* Reads CSV as spreadsheets and editors leave it: commas, semicolons or tabs, a byte order mark,
 * any line ending, blank rows, a title above the header, and columns in any order or letter case.
 * What is broken or ambiguous gets an error with file, line and cause. */
#ifndef CG_SHEET_H
#define CG_SHEET_H

#include "base/text.h"
#include "results/row.h"

static constexpr int CG_SHEET_COLUMNS = 24;
static constexpr int CG_SHEET_MOST_ROWS = 10 * 1000 * 1000;

typedef struct cg_sheet cg_sheet;

/* One kind of file. */
typedef struct {
    const char *mark; /* a column by which its header is known */
    size_t count;
    const char *names[CG_SHEET_COLUMNS];
    bool required[CG_SHEET_COLUMNS];
    /* Gets each row's cleaned fields in the order of `names`, empty where there is no column.
     * It may change them. It stops the reading by cg_sheet_fail(). */
    void (*visit)(cg_sheet *sheet, char *const *fields, void *context);
} cg_layout;

/* Reads the file by the first of the layouts whose mark it has. */
bool cg_sheet_read(const char *path, const cg_layout *layouts, size_t layout_count, void *context,
                   cg_error *error);

/* The first failure counts. */
CG_PRINTF(2) void cg_sheet_fail(cg_sheet *sheet, const char *format, ...);

/* A field as a number, with a decimal point or comma; NAN if it is empty or no number. */
double cg_sheet_number(cg_sheet *sheet, const char *column, const char *field);

#endif
