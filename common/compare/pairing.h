/* Finds each device of one run in another, also after a driver update has renamed it. */
#ifndef CG_PAIRING_H
#define CG_PAIRING_H

#include "results/saved.h"

/* partner[column of `before`] becomes a column of `after`, or CG_ABSENT. */
void cg_pair_devices(const cg_saved *before, const cg_saved *after, size_t *partner);

#endif
