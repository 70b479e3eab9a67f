/* A row of results.csv, and the table of columns that both writing and reading follow. */
#ifndef CG_ROW_H
#define CG_ROW_H

#include "base/intern.h"
#include "results/status.h"

#include <stddef.h>

static constexpr int CG_FORMAT = 1;
static constexpr int CG_FIELD_SIZE = 1024;

/* No text is nullptr. A number that is absent is NAN. */
typedef struct {
    const char *device, *device_type, *device_name, *platform, *driver;
    const char *metric, *x_unit, *unit, *better, *timer, *variant, *note;
    double format, x, value, low, high, samples;
    cg_status status;
} cg_row;

/* Whether two rows' metrics start with the same program's name. */
bool cg_row_shares_program(const cg_row *row, const cg_row *other);

/* Whether more is better. */
bool cg_row_is_rate(const cg_row *row);

typedef enum { CG_COLUMN_TEXT, CG_COLUMN_NUMBER, CG_COLUMN_STATUS } cg_column_kind;

typedef struct {
    const char *name;
    size_t offset;
    cg_column_kind kind;
    bool required; /* a file without it cannot be read */
    bool is_key;   /* it is always in lower case, whatever a spreadsheet has made of it */
} cg_column;

static constexpr int CG_COLUMN_COUNT = 19;
extern const cg_column cg_columns[CG_COLUMN_COUNT];

/* Rows in memory. Equal texts are one string, so that they can be compared by address. */
typedef struct {
    cg_row *items;
    size_t count, capacity;
    cg_intern texts;
} cg_rows;

/* Copies the row and its texts. False if memory runs out. */
bool cg_rows_add(cg_rows *rows, const cg_row *row);

/* The one copy of this text; nullptr if memory runs out. */
const char *cg_rows_text(cg_rows *rows, const char *text);

void cg_rows_free(cg_rows *rows);

#endif
