/* Numbers distinct keys in the order of their first appearance, in constant time each. */
#ifndef CG_INTERN_H
#define CG_INTERN_H

#include <stddef.h>
#include <stdint.h>

#define CG_ABSENT SIZE_MAX

typedef struct cg_key cg_key;
typedef struct cg_slot cg_slot;

/* Zeroed, it is empty. */
typedef struct {
    cg_key **keys;
    cg_slot *slots;
    size_t count, slot_count;
} cg_intern;

/* The key's number, which is the old `count` if it is new. CG_ABSENT if memory runs out. `copy`,
 * unless nullptr, gets the table's own copy, which stays where it is. */
size_t cg_intern_add(cg_intern *table, const void *key, size_t bytes, const void **copy);

size_t cg_intern_find(const cg_intern *table, const void *key, size_t bytes);

void cg_intern_free(cg_intern *table);

#endif
