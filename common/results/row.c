#include "results/row.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#define COLUMN(name, kind, required)                              \
    {                                                             \
#name, offsetof(cg_row, name), CG_COLUMN_##kind, required \
    }

const cg_column cg_columns[CG_COLUMN_COUNT] = {
    COLUMN(format, NUMBER, true),     COLUMN(device, TEXT, true),
    COLUMN(device_type, TEXT, false), COLUMN(device_name, TEXT, false),
    COLUMN(platform, TEXT, false),    COLUMN(driver, TEXT, false),
    COLUMN(metric, TEXT, true),       COLUMN(x, NUMBER, true),
    COLUMN(x_unit, TEXT, false),      COLUMN(value, NUMBER, true),
    COLUMN(unit, TEXT, true),         COLUMN(better, TEXT, true),
    COLUMN(low, NUMBER, false),       COLUMN(high, NUMBER, false),
    COLUMN(samples, NUMBER, false),   COLUMN(timer, TEXT, false),
    COLUMN(variant, TEXT, false),     COLUMN(status, STATUS, true),
    COLUMN(note, TEXT, false),
};

static int by_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

const char *cg_rows_text(cg_rows *rows, const char *text)
{
    const char *const *found = tfind(text, &rows->texts, by_text);
    if (found)
        return *found;
    char *copy = strdup(text);
    found = copy ? tsearch(copy, &rows->texts, by_text) : NULL;
    if (!found)
        free(copy);
    return found ? *found : NULL;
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
        const char **text = (const char **)((char *)copy + cg_columns[i].offset);
        if (cg_columns[i].kind == CG_COLUMN_TEXT && !(*text = cg_rows_text(rows, *text)))
            return false;
    }
    rows->count++;
    return true;
}

void cg_rows_free(cg_rows *rows)
{
    tdestroy(rows->texts, free);
    free(rows->items);
    *rows = (cg_rows){0};
}
