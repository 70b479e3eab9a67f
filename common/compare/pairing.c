#include "compare/pairing.h"

#include "device/quirks.h"

#include <string.h>
#include <strings.h>

/* Renamed devices are sought among this many, as each is tried with each. */
static constexpr int MOST_STRAYS = 256;

typedef struct {
    size_t column;
    const cg_row *row;
    const cg_specs *specs;
} stray;

static bool same_uuid(const stray *a, const stray *b)
{
    return a->specs && b->specs && a->specs->uuid[0] &&
           strcasecmp(a->specs->uuid, b->specs->uuid) == 0;
}

/* "AMD EPYC" under PoCL 3 and PoCL 7, whose prefixes differ. */
static bool same_product(const stray *a, const stray *b)
{
    const char *one = cg_quirk_without_prefix(a->row->device_name);
    return one[0] && strcasecmp(one, cg_quirk_without_prefix(b->row->device_name)) == 0;
}

/* The first word with a digit: "h100" in "NVIDIA H100 80GB HBM3". */
static cg_label model_of(const stray *device)
{
    char words[CG_NAME_SIZE], *rest = nullptr;
    cg_label model = {""};
    cg_text_slug(words, sizeof words, cg_quirk_without_prefix(device->row->device_name));
    for (char *word = strtok_r(words, "-", &rest); word && !model.text[0];
         word = strtok_r(nullptr, "-", &rest))
        if (strpbrk(word, "0123456789"))
            cg_format(model.text, sizeof model.text, "%s", word);
    return model;
}

/* A new driver, and nothing that speaks for other hardware: by the inventories if there are any,
 * and otherwise by the model's number. */
static bool renamed(const stray *a, const stray *b)
{
    if (strcmp(a->row->driver, b->row->driver) == 0 ||
        strcmp(a->row->device_type, b->row->device_type) != 0)
        return false;
    if (a->specs && b->specs && a->specs->global_bytes > 0 && b->specs->global_bytes > 0 &&
        strcmp(a->row->device_type, "cpu") != 0)
        return a->specs->compute_units == b->specs->compute_units &&
               fabs(a->specs->global_bytes / b->specs->global_bytes - 1) < 0.05;
    return strcmp(model_of(a).text, model_of(b).text) == 0;
}

typedef bool (*likeness)(const stray *a, const stray *b);

static bool fits(likeness alike, const stray *a, const stray *b)
{
    return a->row && b->row && strcasecmp(a->row->platform, b->row->platform) == 0 && alike(a, b);
}

static void pair_strays(stray *before, size_t before_count, stray *after, size_t after_count,
                        size_t *partner)
{
    static const likeness tests[] = {same_uuid, same_product, renamed};
    for (size_t t = 0; t < CG_COUNT(tests); t++)
        for (stray *a = before; a < before + before_count; a++)
            for (stray *b = after; b < after + after_count; b++)
                if (fits(tests[t], a, b)) {
                    partner[a->column] = b->column;
                    a->row = b->row = nullptr;
                }
}

static stray stray_of(const cg_saved *run, size_t column)
{
    const cg_row *row = run->grid.columns[column];
    return (stray){column, row, cg_saved_specs(run, row->device)};
}

void cg_pair_devices(const cg_saved *before, const cg_saved *after, size_t *partner)
{
    stray left[MOST_STRAYS], right[MOST_STRAYS];
    size_t left_count = 0, right_count = 0;
    /* A device that the other machine has too, but did not measure, has not been renamed. */
    for (size_t i = 0; i < before->grid.column_count; i++) {
        const char *id = before->grid.columns[i]->device;
        partner[i] = cg_grid_column(&after->grid, id);
        if (partner[i] == CG_ABSENT && !cg_saved_specs(after, id) && left_count < MOST_STRAYS)
            left[left_count++] = stray_of(before, i);
    }
    for (size_t i = 0; i < after->grid.column_count && right_count < MOST_STRAYS; i++) {
        const char *id = after->grid.columns[i]->device;
        if (cg_grid_column(&before->grid, id) == CG_ABSENT && !cg_saved_specs(before, id))
            right[right_count++] = stray_of(after, i);
    }
    pair_strays(left, left_count, right, right_count, partner);
}
