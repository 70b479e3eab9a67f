/* Tells devices apart: their ids, and what a user may call them. */
#ifndef CG_IDENTITY_H
#define CG_IDENTITY_H

#include "device/device.h"

/* Sets each `id` to a slug of runtime and name. Like devices get -2, -3 and so on, in the order
 * of their PCI addresses, so that ids do not depend on the order of listing. */
void cg_identity_assign(cg_device *const *devices, size_t count);

typedef struct {
    const char *id, *type, *name, *platform;
} cg_names;

/* Sets chosen[i] for each device that `selector` names: a type, an index, an id, or else part of
 * an id or of a device's or platform's name in any letter case. Fails if it names none. */
bool cg_identity_select(const cg_names *devices, size_t count, const char *selector, bool *chosen,
                        cg_error *error);

#endif
