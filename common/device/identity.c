#include "device/identity.h"

#include "device/quirks.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static constexpr int LONGEST_ID = 36;

/* Appends the words of a name that tell something and are not in the id yet. */
static void add_words(char *id, const char *name, size_t most)
{
    static const char filler[] = "r tm cpu gpu processor opencl corporation with graphics";
    char slug[CG_NAME_SIZE], *rest = nullptr;
    /* What follows is a clock speed or a compiler's version, which change under one device. */
    const char *details = strstr(name, " (");
    cg_format(slug, sizeof slug, "%.*s",
              (int)(details ? (size_t)(details - name) : strcspn(name, "@")), name);
    char words[CG_NAME_SIZE];
    cg_text_slug(words, sizeof words, slug);
    for (char *word = strtok_r(words, "-", &rest); word && most;
         word = strtok_r(nullptr, "-", &rest)) {
        if (cg_text_has_word(filler, word) || cg_text_has_word(id, word))
            continue;
        if (strlen(id) + 1 + strlen(word) > LONGEST_ID)
            break;
        cg_append(id, LONGEST_ID + 1, "%s%s", id[0] ? " " : "", word);
        most--;
    }
}

static cg_label plain_id(const cg_device *device)
{
    char words[LONGEST_ID + 1] = "";
    add_words(words, cg_quirk_runtime_name(device).text, 1);
    add_words(words, cg_quirk_product_name(device), SIZE_MAX);
    /* An id must not be empty, nor read as an index. */
    if (words[strspn(words, "0123456789")] == '\0')
        cg_append(words, sizeof words, " device");
    cg_label id;
    cg_text_slug(id.text, sizeof id.text, words);
    return id;
}

static bool comes_before(const cg_device *a, const cg_device *b)
{
    int order = strcmp(a->pci_address, b->pci_address);
    return (order ? order : strcmp(a->uuid, b->uuid)) < 0;
}

static bool is_taken(cg_device *const *devices, size_t count, const char *id)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(devices[i]->id, id) == 0)
            return true;
    return false;
}

void cg_identity_assign(cg_device *const *devices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        devices[i]->id[0] = '\0';
    for (;;) {
        cg_device *next = nullptr;
        for (size_t i = 0; i < count; i++)
            if (!devices[i]->id[0] && (!next || comes_before(devices[i], next)))
                next = devices[i];
        if (!next)
            return;
        cg_label plain = plain_id(next), id = plain;
        for (unsigned twin = 2; is_taken(devices, count, id.text); twin++)
            cg_format(id.text, sizeof id.text, "%s-%u", plain.text, twin);
        cg_format(next->id, sizeof next->id, "%s", id.text);
    }
}

static bool is_named_exactly(const cg_names *device, size_t index, const char *selector)
{
    cg_label number;
    cg_format(number.text, sizeof number.text, "%zu", index);
    return strcasecmp(selector, device->type) == 0 || strcasecmp(selector, device->id) == 0 ||
           strcmp(selector, number.text) == 0;
}

static bool is_named_in_part(const cg_names *device, const char *selector)
{
    /* "1" must not pick an H100 when there is no device 1, nor "gpu" a CPU called so. */
    bool reserved = !selector[0] || strcasecmp(selector, "gpu") == 0 ||
                    strcasecmp(selector, "cpu") == 0 ||
                    (strlen(selector) <= 2 && !selector[strspn(selector, "0123456789")]);
    return !reserved && (strcasestr(device->id, selector) || strcasestr(device->name, selector) ||
                         strcasestr(device->platform, selector));
}

bool cg_identity_select(const cg_names *devices, size_t count, const char *selector, bool *chosen,
                        cg_error *error)
{
    bool found = false;
    for (int exactly = 1; exactly >= 0 && !found; exactly--)
        for (size_t i = 0; i < count; i++)
            if (exactly ? is_named_exactly(&devices[i], i, selector)
                        : is_named_in_part(&devices[i], selector))
                found = chosen[i] = true;
    if (found)
        return true;

    cg_near near = {.typed = selector};
    for (size_t i = 0; i < count; i++)
        cg_near_consider(&near, devices[i].id);
    cg_error_set(error, "no device matches '%s'", selector);
    cg_near_suggest(&near, error);
    for (size_t i = 0; i < count && !near.count; i++)
        cg_append(error->text, sizeof error->text, "%s%zu %s (%s)", i ? ", " : "; there is ", i,
                  devices[i].id, devices[i].type);
    return false;
}
