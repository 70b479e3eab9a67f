#include "task/element.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE };

static const cg_element elements[] = {
    {"char", 1, INT8_MIN, INT8_MAX, 0},      {"uchar", 1, 0, UINT8_MAX, 0},
    {"short", 2, INT16_MIN, INT16_MAX, 0},   {"ushort", 2, 0, UINT16_MAX, 0},
    {"int", 4, INT32_MIN, INT32_MAX, 0},     {"uint", 4, 0, UINT32_MAX, 0},
    {"long", 8, INT64_MIN, INT64_MAX, 0},    {"ulong", 8, 0, UINT64_MAX, 0},
    {"half", 2, -65504, 65504, 1e-2},        {"float", 4, -FLT_MAX, FLT_MAX, 1e-4},
    {"double", 8, -DBL_MAX, DBL_MAX, 1e-10},
};

const cg_element *cg_element_named(const char *type, unsigned *lanes)
{
    static const char spelt_out[] = "unsigned ";
    cg_label name;
    bool is_spelt_out = strncmp(type, spelt_out, strlen(spelt_out)) == 0;
    cg_format(name.text, sizeof name.text, is_spelt_out ? "u%s" : "%s",
              type + (is_spelt_out ? strlen(spelt_out) : 0));
    name.text[strcspn(name.text, "* ")] = '\0';
    char *digits = name.text + strcspn(name.text, "0123456789");
    if (*digits && !cg_text_has_word("2 3 4 8 16", digits))
        return nullptr;
    *lanes = *digits == '3' ? 4 : (unsigned)cg_max(1, strtoul(digits, nullptr, 10));
    *digits = '\0';
    for (size_t i = 0; i < CG_COUNT(elements); i++)
        if (strcmp(name.text, elements[i].name) == 0)
            return &elements[i];
    return nullptr;
}

#define EACH_TYPE(DO)    \
    DO(CHAR, int8_t)     \
    DO(UCHAR, uint8_t)   \
    DO(SHORT, int16_t)   \
    DO(USHORT, uint16_t) \
    DO(INT, int32_t)     \
    DO(UINT, uint32_t)   \
    DO(LONG, int64_t) DO(ULONG, uint64_t) DO(HALF, _Float16) DO(FLOAT, float) DO(DOUBLE, double)
#define GET(code, type) \
    case code:          \
        return ((const type *)array)[index];
#define PUT(code, type)                       \
    case code:                                \
        ((type *)array)[index] = (type)value; \
        break;

long double cg_element_get(const cg_element *element, const void *array, size_t index)
{
    switch (element - elements) {
        EACH_TYPE(GET)
    default:
        unreachable();
    }
}

void cg_element_put(const cg_element *element, void *array, size_t index, long double value)
{
    switch (element - elements) {
        EACH_TYPE(PUT)
    default:
        unreachable();
    }
}

bool cg_elements_agree(const cg_element *element, const void *got, const void *expected,
                       size_t count, double tolerance, cg_error *difference)
{
    if (memcmp(got, expected, count * element->bytes) == 0)
        return true;
    if (isnan(tolerance) || element->tolerance == 0)
        tolerance = element->tolerance;
    long double mean = 0;
    for (size_t i = 0; i < count && tolerance > 0; i++) {
        long double value = cg_element_get(element, expected, i);
        mean += isfinite(value) ? fabsl(value) / count : 0;
    }
    size_t differing = 0, first = 0;
    for (size_t i = 0; i < count; i++) {
        long double a = cg_element_get(element, got, i), b = cg_element_get(element, expected, i);
        bool near = isfinite(b) && fabsl(a - b) <= tolerance * (fabsl(b) > mean ? fabsl(b) : mean);
        if (!near && a != b && !(isnan(a) && isnan(b)) && !differing++)
            first = i;
    }
    return !differing ||
           cg_error_set(difference, "%zu of %zu values differ: number %zu is %.9Lg, not %.9Lg",
                        differing, count, first, cg_element_get(element, got, first),
                        cg_element_get(element, expected, first));
}
