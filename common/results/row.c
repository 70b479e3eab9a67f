#include "results/row.h"

#include <stdlib.h>
#include <string.h>

#define COLUMN(name, kind, required, is_key) \
    {#name, offsetof(cg_row, name), CG_COLUMN_##kind, required, is_key}

const cg_column cg_columns[CG_COLUMN_COUNT] = {
    COLUMN(format, NUMBER, true, false),    COLUMN(device, TEXT, true, true),
    COLUMN(device_type, TEXT, false, true), COLUMN(device_name, TEXT, false, false),
    COLUMN(platform, TEXT, false, false),   COLUMN(driver, TEXT, false, false),
    COLUMN(metric, TEXT, true, true),       COLUMN(x, NUMBER, true, false),
    COLUMN(x_unit, TEXT, false, true),      COLUMN(value, NUMBER, true, false),
    COLUMN(unit, TEXT, true, false),        COLUMN(better, TEXT, true, true),
    COLUMN(low, NUMBER, false, false),      COLUMN(high, NUMBER, false, false),
    COLUMN(samples, NUMBER, false, false),  COLUMN(timer, TEXT, false, true),
    COLUMN(variant, TEXT, false, false),    COLUMN(status, STATUS, true, false),
    COLUMN(note, TEXT, false, false),
};

const char *cg_rows_text(cg_rows *rows, const char *text)
{
    const void *copy = nullptr;
    cg_intern_add(&rows->texts, text, strlen(text) + 1, &copy);
    return copy;
}

bool cg_rows_add(cg_rows *rows, const cg_row *row)
{
    if (rows->count == rows->capacity) {
        size_t capacity = 2 * rows->capacity + 256;
        cg_row *items = realloc(rows->items, capacity * sizeof *items);
        if (!items)
            return false;
        rows->items = items;
        rows->capacity = capacity;
    }
    cg_row *copy = &rows->items[rows->count];
    *copy = *row;
    for (size_t i = 0; i < CG_COLUMN_COUNT; i++) {
        if (cg_columns[i].kind != CG_COLUMN_TEXT)
            continue;
        const char **text = (const char **)((char *)copy + cg_columns[i].offset);
        /* Most fields repeat those of the row above. */
        const char *above =
            rows->count ? *(const char **)((char *)(copy - 1) + cg_columns[i].offset) : nullptr;
        *text = above && strcmp(above, *text) == 0 ? above : cg_rows_text(rows, *text);
        if (!*text)
            return false;
    }
    rows->count++;
    return true;
}

void cg_rows_free(cg_rows *rows)
{
    cg_intern_free(&rows->texts);
    free(rows->items);
    *rows = (cg_rows){};
}

bool cg_row_is_rate(const cg_row *row)
{
    return row->better[0] != 'l';
}

bool cg_row_shares_program(const cg_row *row, const cg_row *other)
{
    size_t length = strcspn(row->metric, ".");
    return length == strcspn(other->metric, ".") &&
           strncmp(row->metric, other->metric, length) == 0;
}
