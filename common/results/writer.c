#include "results/writer.h"

#include "base/text.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool cg_writer_open(cg_writer *writer)
{
    *writer = (cg_writer){};
    writer->stream = open_memstream(&writer->bytes, &writer->size);
    return writer->stream != nullptr;
}

static FILE *next_field(cg_writer *writer)
{
    if (writer->mid_line)
        fputc(',', writer->stream);
    writer->mid_line = true;
    return writer->stream;
}

static bool needs_guard(const char *text)
{
    text += strspn(text, "'");
    return *text && strchr("=+-@", *text);
}

const char *cg_writer_unguard(const char *text)
{
    return text + (text[0] == '\'' && needs_guard(text));
}

void cg_writer_text(cg_writer *writer, const char *text)
{
    char guarded[16384] = "'";
    cg_text_clean(guarded + 1, sizeof guarded - 1, text);
    const char *field = guarded + !needs_guard(guarded + 1);
    /* Spreadsheets in many countries split an unquoted field at a semicolon. */
    if (strpbrk(field, ",;\""))
        csv_fwrite(next_field(writer), field, strlen(field));
    else
        fputs(field, next_field(writer));
}

void cg_writer_number(cg_writer *writer, double number)
{
    FILE *stream = next_field(writer);
    if (isfinite(number))
        fprintf(stream, number == floor(number) || number >= 1e5 ? "%.0f" : "%.6g", number);
}

void cg_writer_end_line(cg_writer *writer)
{
    fputs("\r\n", writer->stream);
    writer->mid_line = false;
}

void cg_writer_header(cg_writer *writer)
{
    for (size_t i = 0; i < CG_COLUMN_COUNT; i++)
        cg_writer_text(writer, cg_columns[i].name);
    cg_writer_end_line(writer);
}

void cg_writer_row(cg_writer *writer, const cg_row *row)
{
    for (size_t i = 0; i < CG_COLUMN_COUNT; i++) {
        const void *field = (const char *)row + cg_columns[i].offset;
        if (cg_columns[i].kind == CG_COLUMN_NUMBER)
            cg_writer_number(writer, *(const double *)field);
        else if (cg_columns[i].kind == CG_COLUMN_STATUS)
            cg_writer_text(writer, cg_status_name(row->status));
        else
            cg_writer_text(writer, *(const char *const *)field);
    }
    cg_writer_end_line(writer);
}

bool cg_writer_close(cg_writer *writer, const char *path,
                     bool (*save)(const char *path, const void *data, size_t bytes))
{
    bool whole = !ferror(writer->stream);
    whole &= fclose(writer->stream) == 0;
    bool saved = whole && save(path, writer->bytes, writer->size);
    free(writer->bytes);
    *writer = (cg_writer){};
    return saved;
}
