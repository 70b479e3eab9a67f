#include "results/sheet.h"

#include "base/os.h"
#include "results/writer.h"

#include <csv.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static constexpr int CHUNK = 64 * 1024;
static constexpr int MOST_FIELDS = 1024;
static constexpr int LONGEST_ROW = 16 * CHUNK;
static constexpr int UNUSED = -1;

/* The first number with a decimal mark that could also be a separator of thousands. */
typedef struct {
    char mark; /* '.' or ',' once a number has had one */
    bool proven;
    size_t line;
    cg_label text;
} decimals;

struct cg_sheet {
    const char *path;
    const cg_layout *layouts, *layout;
    size_t layout_count;
    void *context;
    cg_error *error;
    bool failed;

    unsigned char delimiter;
    size_t line, row_line, rows, row_bytes;
    int last_ending;
    size_t field_count, filled_count; /* in this row: all, and up to the last that is not blank */
    size_t header_count, needed_count;
    int column_of[MOST_FIELDS];
    decimals decimals;
    char fields[CG_SHEET_COLUMNS][CG_FIELD_SIZE];
    char chunk[CHUNK + 1];
};

void cg_sheet_fail(cg_sheet *sheet, const char *format, ...)
{
    if (sheet->failed)
        return;
    cg_error cause;
    va_list args;
    va_start(args, format);
    vsnprintf(cause.text, sizeof cause.text, format, args);
    va_end(args);
    sheet->failed =
        !cg_error_set(sheet->error, "%s:%zu: %s", sheet->path, sheet->row_line, cause.text);
}

/* "1,234" may be a thousand or a little over one. "0,234", "1,23" and "1234,567" cannot. */
static void note_decimal_mark(cg_sheet *sheet, const char *column, const char *field, size_t at)
{
    decimals *seen = &sheet->decimals;
    if (seen->mark && seen->mark != field[at])
        cg_sheet_fail(sheet,
                      "%s is '%s', but line %zu has '%s'; use one decimal mark throughout, and no "
                      "separator of thousands",
                      column, field, seen->line, seen->text.text);
    if (!seen->mark) {
        *seen = (decimals){.mark = field[at], .line = sheet->row_line};
        cg_format(seen->text.text, sizeof seen->text.text, "%s", field);
    }
    seen->proven |= field[0] == '0' || at == 0 || at > 3 || strlen(field + at + 1) != 3 ||
                    (field[at] == '.' && sheet->delimiter != ';');
}

double cg_sheet_number(cg_sheet *sheet, const char *column, const char *field)
{
    if (!field[0])
        return NAN;
    cg_label plain = {""};
    size_t at = strcspn(field, ".,"), length = strspn(field, "0123456789.,eE+-");
    char *end = plain.text;
    double number = NAN;
    if (length < sizeof plain.text && !field[length]) {
        memcpy(plain.text, field, length);
        plain.text[at] = field[at] ? '.' : '\0';
        number = strtod(plain.text, &end);
    }
    if (!isfinite(number) || *end) {
        cg_sheet_fail(sheet,
                      "%s is '%s', which is not a plain number without a unit or a separator "
                      "of thousands",
                      column, field);
        return NAN;
    }
    if (field[at])
        note_decimal_mark(sheet, column, field, at);
    return number;
}

static void take_heading(cg_sheet *sheet, size_t index, const char *name)
{
    const cg_layout *layout = sheet->layout;
    sheet->column_of[index] = UNUSED;
    for (size_t i = 0; i < layout->count; i++) {
        if (strcasecmp(name, layout->names[i]) != 0)
            continue;
        if (sheet->fields[i][0])
            cg_sheet_fail(sheet, "there are two columns called '%s'", layout->names[i]);
        sheet->fields[i][0] = '!';
        sheet->column_of[index] = (int)i;
        if (layout->required[i])
            sheet->needed_count = index + 1;
    }
}

static void take_field(void *data, size_t length, void *context)
{
    cg_sheet *sheet = context;
    const char *text = data;
    size_t index = sheet->field_count++;
    sheet->row_bytes = 0;
    for (const char *at = text; (at = memchr(at, '\n', length - (size_t)(at - text))); at++)
        sheet->line++;
    if (length)
        sheet->filled_count = index + 1;
    if (sheet->header_count && (index >= sheet->header_count || sheet->column_of[index] == UNUSED))
        return;
    if (index >= MOST_FIELDS) {
        cg_sheet_fail(sheet, "there are more than %d columns", MOST_FIELDS);
        return;
    }
    char heading[CG_FIELD_SIZE];
    char *field = sheet->header_count ? sheet->fields[sheet->column_of[index]] : heading;
    cg_text_clean(field, CG_FIELD_SIZE, cg_writer_unguard(text));
    if (strlen(text) != length)
        cg_sheet_fail(sheet, "it holds a NUL byte, so it is not a text file");
    else if (strchr(field, '?') && !cg_text_is_utf8(text))
        cg_sheet_fail(sheet, "'%s' is not UTF-8; save the file as CSV UTF-8", field);
    if (!sheet->header_count)
        take_heading(sheet, index, field);
}

static void end_header(cg_sheet *sheet)
{
    const cg_layout *layout = sheet->layout;
    sheet->header_count = cg_min(sheet->field_count, MOST_FIELDS);
    for (size_t i = 0; i < layout->count; i++)
        if (layout->required[i] && !sheet->fields[i][0])
            cg_sheet_fail(sheet, "the header has no column '%s'", layout->names[i]);
}

static void end_record(cg_sheet *sheet)
{
    const cg_layout *layout = sheet->layout;
    char *fields[CG_SHEET_COLUMNS];
    bool blank = true;
    for (size_t i = 0; i < layout->count; i++) {
        fields[i] = sheet->fields[i];
        blank &= !fields[i][0];
        if (strcmp(layout->names[i], layout->mark) == 0 && strcasecmp(fields[i], layout->mark) == 0)
            cg_sheet_fail(sheet, "the header comes again; keep one run in one file");
    }
    if (blank)
        return;
    if (sheet->filled_count > sheet->header_count || sheet->field_count < sheet->needed_count)
        cg_sheet_fail(sheet, "the row has %zu fields, but the header has %zu", sheet->field_count,
                      sheet->header_count);
    if (++sheet->rows > CG_SHEET_MOST_ROWS)
        cg_sheet_fail(sheet, "there are more than %d rows", CG_SHEET_MOST_ROWS);
    if (!sheet->failed)
        layout->visit(sheet, fields, sheet->context);
}

static void end_row(int ending, void *context)
{
    cg_sheet *sheet = context;
    bool empty = !sheet->field_count;
    if (!empty && !sheet->failed)
        (sheet->header_count ? end_record : end_header)(sheet);
    for (size_t i = 0; i < CG_SHEET_COLUMNS; i++)
        sheet->fields[i][0] = '\0';
    /* libcsv reports the CR and the LF of one line ending apart. */
    sheet->line += !(empty && ending == '\n' && sheet->last_ending == '\r');
    sheet->row_line = sheet->line;
    sheet->last_ending = ending;
    sheet->field_count = sheet->filled_count = 0;
}

/* Whether the word is a whole field of the line, with a delimiter beside it. */
static bool has_heading(cg_sheet *sheet, const char *line, size_t length, const char *word)
{
    static const char padding[] = " \"", delimiters[] = ",;\t";
    for (const char *at = line; at < line + length; at++) {
        size_t size = strcspn(at, ",;\t\r\n"), start = strspn(at, padding), end = size;
        while (end > start && strchr(padding, at[end - 1]))
            end--;
        const char *beside = at[size] && strchr(delimiters, at[size]) ? at + size : at - 1;
        if (beside >= line && end == start + strlen(word) &&
            strncasecmp(at + start, word, end - start) == 0) {
            sheet->delimiter = (unsigned char)*beside;
            return true;
        }
        at += size;
    }
    return false;
}

/* Returns where the header starts in the first chunk, having set the layout and the delimiter. */
static const char *find_header(cg_sheet *sheet)
{
    const char *line = cg_text_skip_bom(sheet->chunk);
    for (; *line; sheet->row_line = ++sheet->line) {
        size_t length = strcspn(line, "\r\n");
        for (sheet->layout = sheet->layouts; sheet->layout < sheet->layouts + sheet->layout_count;
             sheet->layout++)
            if (has_heading(sheet, line, length, sheet->layout->mark))
                return line;
        line += length;
        line += strncmp(line, "\r\n", 2) == 0 ? 2 : *line != '\0';
    }
    return nullptr;
}

static void explain_no_header(cg_sheet *sheet, size_t bytes)
{
    sheet->row_line = 1;
    if (!bytes)
        cg_sheet_fail(sheet, "the file is empty");
    else if (strlen(sheet->chunk) < bytes)
        cg_sheet_fail(sheet,
                      "it is UTF-16, a workbook or some other binary file; save it as CSV UTF-8");
    else
        cg_sheet_fail(sheet, "no header with a column '%s' between commas, semicolons or tabs",
                      sheet->layouts[sheet->layout_count - 1].mark);
}

static int is_padding(unsigned char byte)
{
    return byte == ' ';
}

static void parse(cg_sheet *sheet, FILE *file, const char *start, size_t bytes)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL);
    csv_set_delim(&parser, sheet->delimiter);
    csv_set_space_func(&parser, is_padding);
    csv_set_blk_size(&parser, CHUNK);
    while (bytes && !sheet->failed) {
        if (csv_parse(&parser, start, bytes, take_field, end_row, sheet) != bytes)
            cg_sheet_fail(sheet,
                          "a quote is out of place; inside a quoted field it must be doubled");
        if ((sheet->row_bytes += bytes) > LONGEST_ROW)
            cg_sheet_fail(sheet, "a field does not end; a quote may be missing");
        start = sheet->chunk;
        bytes = feof(file) || ferror(file) ? 0 : fread(sheet->chunk, 1, CHUNK, file);
    }
    if (!sheet->failed && csv_fini(&parser, take_field, end_row, sheet) != 0)
        cg_sheet_fail(sheet, "a quote is never closed");
    csv_free(&parser);
    if (sheet->decimals.mark && !sheet->decimals.proven) {
        sheet->row_line = sheet->decimals.line;
        cg_sheet_fail(
            sheet,
            "'%s' may have a decimal mark or a separator of thousands, and no other number "
            "tells which; save it with commas between fields and a decimal point",
            sheet->decimals.text.text);
    }
}

bool cg_sheet_read(const char *path, const cg_layout *layouts, size_t layout_count, void *context,
                   cg_error *error)
{
    FILE *file = fopen(path, "r");
    cg_sheet *sheet = file ? calloc(1, sizeof *sheet) : nullptr;
    bool whole = sheet != nullptr;
    if (sheet) {
        *sheet = (cg_sheet){.path = path,
                            .layouts = layouts,
                            .layout_count = layout_count,
                            .context = context,
                            .error = error,
                            .line = 1,
                            .row_line = 1};
        size_t bytes = fread(sheet->chunk, 1, CHUNK, file);
        const char *header = find_header(sheet);
        if (header)
            parse(sheet, file, header, bytes - (size_t)(header - sheet->chunk));
        else
            explain_no_header(sheet, bytes);
        whole = !ferror(file);
    }
    if (!whole)
        cg_error_set(error, "cannot read %s: %s", path, strerror(errno));
    whole = whole && !sheet->failed;
    if (file)
        fclose(file);
    free(sheet);
    return whole;
}
