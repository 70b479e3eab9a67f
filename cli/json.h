/* JSON on stdout. Each function takes over the value that it is given. */
#ifndef CG_JSON_H
#define CG_JSON_H

#include "results/row.h"

#include <jansson.h>

/* null for NAN, and an integer for a whole number. */
json_t *cg_json_number(double number);

/* An object with every column of results.csv. */
json_t *cg_json_row(const cg_row *row);

void cg_json_print(json_t *document);

/* Prints an element of a long array at once, so that the array is never whole in memory. `index`
 * counts from 0. The caller prints the brackets. */
void cg_json_element(json_t *element, size_t index);

/* Prints an object but for its closing brace, and opens an array under `key`. */
void cg_json_open(json_t *object, const char *key);

#endif
