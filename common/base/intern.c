#include "base/intern.h"

#include "base/util.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct cg_entry {
    size_t number, bytes;
    unsigned char key[];
};

static cg_entry **slot_for(const cg_intern *table, const unsigned char *key, size_t bytes)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < bytes; i++)
        hash = hash * 1000003 + key[i];
    for (size_t at = cg_hash(hash);; at++) {
        cg_entry **slot = &table->slots[at & (table->slot_count - 1)];
        if (!*slot || ((*slot)->bytes == bytes && memcmp((*slot)->key, key, bytes) == 0))
            return slot;
    }
}

static bool grow(cg_intern *table)
{
    cg_intern larger = {.count = table->count, .slot_count = cg_max(64, 2 * table->slot_count)};
    larger.slots = calloc(larger.slot_count, sizeof(cg_entry *));
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < table->slot_count; i++)
        if (table->slots[i])
            *slot_for(&larger, table->slots[i]->key, table->slots[i]->bytes) = table->slots[i];
    free(table->slots);
    *table = larger;
    return true;
}

size_t cg_intern_add(cg_intern *table, const void *key, size_t bytes, const void **copy)
{
    if (2 * table->count >= table->slot_count && !grow(table))
        return CG_ABSENT;
    cg_entry **slot = slot_for(table, key, bytes);
    if (!*slot) {
        if (!(*slot = malloc(sizeof **slot + bytes)))
            return CG_ABSENT;
        **slot = (cg_entry){table->count++, bytes};
        memcpy((*slot)->key, key, bytes);
    }
    if (copy)
        *copy = (*slot)->key;
    return (*slot)->number;
}

size_t cg_intern_find(const cg_intern *table, const void *key, size_t bytes)
{
    const cg_entry *entry = table->count ? *slot_for(table, key, bytes) : NULL;
    return entry ? entry->number : CG_ABSENT;
}

void cg_intern_free(cg_intern *table)
{
    for (size_t i = 0; i < table->slot_count; i++)
        free(table->slots[i]);
    free(table->slots);
    *table = (cg_intern){0};
}
