#include "json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static constexpr int DIGITS = JSON_REAL_PRECISION(10);

json_t *cg_json_number(double number)
{
    if (!isfinite(number))
        return json_null();
    return number == floor(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number)
                                                          : json_real(number);
}

json_t *cg_json_row(const cg_row *row)
{
    json_t *object = json_object();
    for (const cg_column *column = cg_columns; column < cg_columns + CG_COLUMN_COUNT; column++) {
        const void *field = (const char *)row + column->offset;
        json_t *value = nullptr;
        if (column->kind == CG_COLUMN_NUMBER)
            value = cg_json_number(*(const double *)field);
        else
            value = json_string(column->kind == CG_COLUMN_TEXT ? *(const char *const *)field
                                                               : cg_status_name(row->status));
        json_object_set_new_nocheck(object, column->name, value);
    }
    return object;
}

static void print(json_t *value, size_t flags, int but_last)
{
    char *text = json_dumps(value, flags | DIGITS);
    json_decref(value);
    if (!text) {
        fputs("clgauge: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    printf("%.*s", (int)strlen(text) - but_last, text);
    free(text);
}

void cg_json_print(json_t *document)
{
    print(document, JSON_INDENT(2), 0);
    puts("");
}

void cg_json_element(json_t *element, size_t index)
{
    fputs(index ? ",\n" : "\n", stdout);
    print(element, 0, 0);
}

void cg_json_open(json_t *object, const char *key)
{
    print(object, 0, 1);
    printf(", \"%s\": [", key);
}
