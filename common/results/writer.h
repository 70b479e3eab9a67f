/* Builds CSV in memory, so that whole lines reach a file or none does. */
#ifndef CG_WRITER_H
#define CG_WRITER_H

#include "results/row.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
    bool mid_line;
} cg_writer;

bool cg_writer_open(cg_writer *writer);

/* One clean line of UTF-8, quoted where needed. Text that a spreadsheet would run as a formula
 * gets an apostrophe before it, which cg_writer_unguard() takes off again. */
void cg_writer_text(cg_writer *writer, const char *text);
const char *cg_writer_unguard(const char *text);

/* Whole numbers in full, others to six digits, and NAN as an empty field. */
void cg_writer_number(cg_writer *writer, double number);

void cg_writer_end_line(cg_writer *writer);

void cg_writer_header(cg_writer *writer);
void cg_writer_row(cg_writer *writer, const cg_row *row);

/* Gives the bytes to `save` (cg_os_append_file or cg_os_replace_file), and frees them. */
bool cg_writer_close(cg_writer *writer, const char *path,
                     bool (*save)(const char *path, const void *data, size_t bytes));

#endif
