/* OpenCL C's scalar types, for arrays whose type is known only at run time. */
#ifndef CG_ELEMENT_H
#define CG_ELEMENT_H

#include "base/text.h"

typedef struct {
    const char *name;
    size_t bytes;
    long double least, most;
    double tolerance; /* relative, by default; 0 for an integer */
} cg_element;

/* Of "float", "uint4", "unsigned int" or "short2*". `lanes` counts 4 for 3, as memory does. nullptr
 * if it is no such type. */
const cg_element *cg_element_named(const char *type, unsigned *lanes);

long double cg_element_get(const cg_element *element, const void *array, size_t index);
/* The value must be within the element's range. */
void cg_element_put(const cg_element *element, void *array, size_t index, long double value);

/* Integers must be equal. A float may be off by `tolerance` (NAN for the element's own) of the
 * larger of its expected value and the mean magnitude, since a sum near 0 has lost its digits. */
bool cg_elements_agree(const cg_element *element, const void *got, const void *expected,
                       size_t count, double tolerance, cg_error *difference);

#endif
