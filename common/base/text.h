/* Text: making outside bytes safe to show, matching names, and writing figures for people. */
#ifndef CG_TEXT_H
#define CG_TEXT_H

#include "base/util.h"

#include <stddef.h>
#include <stdio.h>

/* A short string that a function can return by value. */
typedef struct {
    char text[64];
} cg_label;

/* Why something failed, as a sentence for the user. */
typedef struct {
    char text[1024];
} cg_error;

/* Writes the sentence and returns false, so that a caller can `return cg_error_set(...)`. */
CG_PRINTF(2) bool cg_error_set(cg_error *error, const char *format, ...);

/* Prints "clgauge: " and one cleaned line to stderr. */
CG_PRINTF(1) void cg_complain(const char *format, ...);

/* Both cut the text to fit and always terminate it. */
CG_PRINTF(3) void cg_format(char *out, size_t capacity, const char *format, ...);
CG_PRINTF(3) void cg_append(char *out, size_t capacity, const char *format, ...);

/* Copies text as one trimmed line of valid UTF-8: each run of white space becomes one space, and
 * each unprintable character or stray byte a question mark. */
void cg_text_clean(char *out, size_t capacity, const char *text);

bool cg_text_is_utf8(const char *text);
/* Past the byte order mark that some editors write. */
const char *cg_text_skip_bom(const char *text);

/* Columns that clean text takes on a terminal. */
size_t cg_text_width(const char *text);

/* Lower-case letters and digits joined by single hyphens: safe as a file name or an id. */
void cg_text_slug(char *out, size_t capacity, const char *text);

/* Whether a list separated by spaces holds this whole word. */
bool cg_text_has_word(const char *list, const char *word);

/* Collects the few names nearest to a mistyped one. */
typedef struct {
    const char *typed;
    const char *names[4];
    size_t count, distance;
} cg_near;

void cg_near_consider(cg_near *near, const char *name);

/* Appends "; did you mean a or b?" if any name was near. */
void cg_near_suggest(const cg_near *near, cg_error *error);

cg_label cg_label_bytes(uint64_t bytes); /* "1.5 GiB" */
cg_label cg_label_figure(double value);  /* "66,310", "204.1", "0.0312" */

#endif
