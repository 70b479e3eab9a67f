#include "base/text.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

bool cg_error_set(cg_error *error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(error->text, sizeof error->text, format, args);
    va_end(args);
    return false;
}

void cg_complain(const char *format, ...)
{
    char raw[2048], clean[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(raw, sizeof raw, format, args);
    va_end(args);
    cg_text_clean(clean, sizeof clean, raw);
    fprintf(stderr, "clgauge: %s\n", clean);
}

void cg_format(char *out, size_t capacity, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(out, capacity, format, args);
    va_end(args);
}

void cg_append(char *out, size_t capacity, const char *format, ...)
{
    size_t used = strlen(out);
    va_list args;
    va_start(args, format);
    vsnprintf(out + used, capacity - used, format, args);
    va_end(args);
}

/* The user's locale must not decide what a result file holds. Returns the locale to go back to. */
static locale_t use_utf8()
{
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return uselocale(utf8);
}

bool cg_text_is_utf8(const char *text)
{
    locale_t before = use_utf8();
    bool valid = mbstowcs(nullptr, text, 0) != (size_t)-1;
    uselocale(before);
    return valid;
}

const char *cg_text_skip_bom(const char *text)
{
    return text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

size_t cg_text_width(const char *text)
{
    wchar_t wide[1024];
    locale_t before = use_utf8();
    size_t length = mbstowcs(wide, text, CG_COUNT(wide));
    int width = length <= CG_COUNT(wide) ? wcswidth(wide, length) : -1;
    uselocale(before);
    return width < 0 ? strlen(text) : (size_t)width;
}

static bool is_visible_ascii(char byte)
{
    return byte > ' ' && byte <= '~';
}

void cg_text_clean(char *out, size_t capacity, const char *text)
{
    /* Most text is clean ASCII, and converting it would be the dearest part of reading a file. */
    size_t plain = 0;
    while (is_visible_ascii(text[plain]) ||
           (plain && text[plain] == ' ' && is_visible_ascii(text[plain + 1])))
        plain++;
    if (!text[plain] && plain < capacity) {
        memcpy(out, text, plain + 1);
        return;
    }
    locale_t before = use_utf8();

    size_t used = 0;
    bool gap = false;
    for (size_t left = strlen(text), length; left > 0; text += length, left -= length) {
        wchar_t wide = 0;
        length = mbrtowc(&wide, text, left, &(mbstate_t){});
        if (length > left)
            length = 1;
        if (iswspace((wint_t)wide)) {
            gap = used > 0;
            continue;
        }
        bool printable = iswprint((wint_t)wide);
        size_t size = printable ? length : 1;
        if (used + gap + size >= capacity)
            break;
        if (gap)
            out[used++] = ' ';
        gap = false;
        memcpy(out + used, printable ? text : "?", size);
        used += size;
    }
    out[used] = '\0';
    uselocale(before);
}

void cg_text_slug(char *out, size_t capacity, const char *text)
{
    size_t used = 0;
    bool gap = false;
    for (; *text && used + gap + 1 < capacity; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte > 127 || !isalnum(byte)) {
            gap = used > 0;
            continue;
        }
        if (gap)
            out[used++] = '-';
        gap = false;
        out[used++] = (char)tolower(byte);
    }
    out[used] = '\0';
}

bool cg_text_has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = strstr(list, word); at && length; at = strstr(at + 1, word))
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

/* Edits that turn `typed` into some part of `name`, so that "fp23" is near "compute.fp32". */
static size_t edits_to_part(const char *typed, const char *name)
{
    constexpr int LONGEST = 128;
    size_t length = strnlen(name, LONGEST), cost[LONGEST + 1] = {};
    for (; *typed; typed++) {
        size_t diagonal = cost[0]++;
        for (size_t i = 1; i <= length; i++) {
            bool differs = tolower((unsigned char)*typed) != tolower((unsigned char)name[i - 1]);
            size_t best = cg_min(diagonal + differs, cg_min(cost[i], cost[i - 1]) + 1);
            diagonal = cost[i];
            cost[i] = best;
        }
    }
    size_t best = cost[0];
    for (size_t i = 1; i <= length; i++)
        best = cg_min(best, cost[i]);
    return best;
}

void cg_near_consider(cg_near *near, const char *name)
{
    size_t distance = edits_to_part(near->typed, name);
    if (distance > cg_min(3, strlen(near->typed) / 3) || (near->count && distance > near->distance))
        return;
    if (distance < near->distance)
        near->count = 0;
    near->distance = distance;
    if (near->count < CG_COUNT(near->names))
        near->names[near->count++] = name;
}

void cg_near_suggest(const cg_near *near, cg_error *error)
{
    for (size_t i = 0; i < near->count; i++) {
        bool last = i + 1 == near->count;
        const char *between = last ? " or " : ", ";
        cg_append(error->text, sizeof error->text, "%s%s%s", i ? between : "; did you mean ",
                  near->names[i], last ? "?" : "");
    }
}

cg_label cg_label_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < CG_COUNT(units); unit++)
        amount /= 1024;
    cg_label label;
    cg_format(label.text, sizeof label.text, "%.4g %s", amount, units[unit]);
    return label;
}

cg_label cg_label_figure(double value)
{
    cg_label label;
    long whole = value >= 999.95 && value < 1e9 ? lround(value) : 0;
    if (whole >= 1000000) {
        cg_format(label.text, sizeof label.text, "%ld,%03ld,%03ld", whole / 1000000,
                  whole / 1000 % 1000, whole % 1000);
    } else if (whole) {
        cg_format(label.text, sizeof label.text, "%ld,%03ld", whole / 1000, whole % 1000);
    } else {
        cg_format(label.text, sizeof label.text, value < 1 ? "%#.3g" : "%#.4g", value);
    }
    return label;
}
