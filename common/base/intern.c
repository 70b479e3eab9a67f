#include "base/intern.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

struct cg_key {
    size_t bytes;
    unsigned char data[];
};

/* With the hash in the slot, probing and growing do not touch the keys, which lie far apart. */
struct cg_slot {
    uint32_t hash, rank; /* the key's number plus one, or 0 in an empty slot */
};

static uint32_t hash_of(const unsigned char *key, size_t bytes)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < bytes; i++)
        hash = hash * 1000003 + key[i];
    return (uint32_t)cg_hash(hash);
}

/* The key's slot or else an empty one. Without a key, the empty one. */
static cg_slot *slot_for(const cg_intern *table, uint32_t hash, const void *key, size_t bytes)
{
    for (size_t at = hash;; at++) {
        cg_slot *slot = &table->slots[at & (table->slot_count - 1)];
        if (!slot->rank)
            return slot;
        const cg_key *held = key && slot->hash == hash ? table->keys[slot->rank - 1] : nullptr;
        if (held && held->bytes == bytes && memcmp(held->data, key, bytes) == 0)
            return slot;
    }
}

static bool grow(cg_intern *table)
{
    cg_intern larger = {.count = table->count, .slot_count = cg_max(64, 2 * table->slot_count)};
    larger.slots = table->count < INT32_MAX ? calloc(larger.slot_count, sizeof(cg_slot)) : nullptr;
    larger.keys =
        larger.slots ? realloc(table->keys, larger.slot_count / 2 * sizeof(cg_key *)) : nullptr;
    if (!larger.keys) {
        free(larger.slots);
        return false;
    }
    for (size_t i = 0; i < table->slot_count; i++)
        if (table->slots[i].rank)
            *slot_for(&larger, table->slots[i].hash, nullptr, 0) = table->slots[i];
    free(table->slots);
    *table = larger;
    return true;
}

size_t cg_intern_add(cg_intern *table, const void *key, size_t bytes, const void **copy)
{
    if (2 * table->count >= table->slot_count && !grow(table))
        return CG_ABSENT;
    uint32_t hash = hash_of(key, bytes);
    cg_slot *slot = slot_for(table, hash, key, bytes);
    if (!slot->rank) {
        cg_key *added = malloc(sizeof *added + bytes);
        if (!added)
            return CG_ABSENT;
        added->bytes = bytes;
        memcpy(added->data, key, bytes);
        table->keys[table->count++] = added;
        *slot = (cg_slot){hash, (uint32_t)table->count};
    }
    if (copy)
        *copy = table->keys[slot->rank - 1]->data;
    return slot->rank - 1;
}

size_t cg_intern_find(const cg_intern *table, const void *key, size_t bytes)
{
    size_t rank = table->count ? slot_for(table, hash_of(key, bytes), key, bytes)->rank : 0;
    return rank ? rank - 1 : CG_ABSENT;
}

void cg_intern_free(cg_intern *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->keys[i]);
    free(table->keys);
    free(table->slots);
    *table = (cg_intern){};
}
