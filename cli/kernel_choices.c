/* The sizes and definitions that `clgauge kernel` sweeps. */
#include "kernel.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Reads a whole number with an optional K, M or G. Returns where it ends, or nullptr. */
static const char *read_number(const char *text, size_t *number)
{
    static const char suffixes[] = "KMG";
    char *end = nullptr;
    double value = isdigit((unsigned char)*text) ? (double)strtoull(text, &end, 10) : 0;
    const char *suffix = end && *end ? strchr(suffixes, toupper((unsigned char)*end)) : nullptr;
    if (suffix)
        value *= (double)(UINT64_C(1) << 10 * (suffix - suffixes + 1));
    if (value < 1 || value > 0x1p40)
        return nullptr;
    *number = (size_t)value;
    return end + (suffix != nullptr);
}

static const char *read_factor(const cg_choice *choice, const char *text, size_t *number)
{
    for (const char *at = choice->label; *at; at += strcspn(at, " "), at += *at == ' ') {
        size_t length = strcspn(at, "=");
        if (strncmp(text, at, length) == 0 && strchr("x", text[length]))
            return read_number(at + length + 1, number) ? text + length : nullptr;
    }
    return read_number(text, number);
}

cl_uint cg_choice_sizes(const cg_choice *choice, const char *text, size_t sizes[3])
{
    double product = 1;
    sizes[0] = sizes[1] = sizes[2] = 1;
    for (cl_uint count = 0; count < 3 && (text = read_factor(choice, text, &sizes[count]));
         text++) {
        product *= (double)sizes[count++];
        if (*text != 'x')
            return *text || product > 0x1p40 ? 0 : count;
    }
    return 0;
}

static size_t item_count(const char *list)
{
    size_t count = 1;
    for (; *list; list++)
        count += *list == ',';
    return count;
}

/* Takes the last digit off `number`, in the base of the list's length, and returns that item. */
static cg_label take_item(const char *list, size_t *number)
{
    size_t count = item_count(list);
    for (size_t i = 0; i < *number % count; i++)
        list = strchr(list, ',') + 1;
    *number /= count;
    cg_label item;
    cg_format(item.text, sizeof item.text, "%.*s", (int)strcspn(list, ","), list);
    return item;
}

/* `number` is left at 0 unless it lies beyond the last combination. */
static bool choose(const cg_wish *wish, size_t *number, cg_choice *choice, cg_error *error)
{
    *choice = (cg_choice){.wish = wish};
    cg_label local = take_item(wish->locals ? wish->locals : "", number);
    for (size_t i = 0; i < wish->defines.count; i++) {
        const char *define = wish->defines.items[i], *values = strchr(define, '=');
        if (!values || values == define || strpbrk(define, " \t\n"))
            return cg_error_set(
                error, "--define takes NAME=VALUE[,VALUE...] without spaces, not '%s'", define);
        cg_append(choice->label, sizeof choice->label, "%s%.*s=%s", i ? " " : "",
                  (int)(values - define), define, take_item(values + 1, number).text);
    }
    if (strlen(choice->label) + 1 == sizeof choice->label)
        return cg_error_set(error,
                            "the definitions are too long; put those with one value in --options");
    if (!(choice->dimensions = cg_choice_sizes(choice, wish->size, choice->global)))
        return cg_error_set(
            error, "--size takes one to three whole numbers, as in 16M or 1024x768, not '%s'",
            wish->size);
    if (wish->locals && cg_choice_sizes(choice, local.text, choice->local) != choice->dimensions)
        return cg_error_set(
            error, "--local takes sizes with as many dimensions as --size, not '%s'", local.text);
    return true;
}

size_t cg_choices_make(const cg_wish *wish, cg_choice *choices, size_t room, cg_error *error)
{
    for (size_t count = 0; count <= room; count++) {
        cg_choice choice;
        size_t rest = count;
        if (!choose(wish, &rest, &choice, error))
            return 0;
        if (rest)
            return count;
        if (count < room)
            choices[count] = choice;
    }
    return cg_error_set(error, "--local and --define make more than %zu combinations", room);
}
