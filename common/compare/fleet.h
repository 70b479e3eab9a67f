/* Many runs, one from each machine: groups like devices, and finds those that stand out. */
#ifndef CG_FLEET_H
#define CG_FLEET_H

#include "results/saved.h"

/* Fewer like devices have no majority to stand out from. */
static constexpr int CG_FEWEST_ALIKE = 3;

/* Devices of one name on one platform. */
typedef struct {
    const cg_row *example;
    size_t device_count, node_count;
    size_t usual_count; /* of these in a node that has any */
} cg_group;

typedef enum { CG_SLOW, CG_FAILING, CG_MISSING, CG_CUT_SHORT, CG_UNREADABLE } cg_finding_kind;

/* At most one of each kind for a device, or for a node as a whole. */
typedef struct {
    cg_finding_kind kind;
    size_t node;
    const cg_row *row; /* the worst or the first of `count`; for CG_MISSING the group's example */
    size_t count;
    double median; /* of the group, for CG_SLOW */
} cg_finding;

typedef struct {
    cg_group *groups;
    cg_finding *findings; /* by node */
    size_t group_count, finding_count;
} cg_fleet;

/* A run without rows is one that could not be read. `threshold` is NAN for each figure's default.
 * False if memory runs out. */
bool cg_fleet_survey(cg_fleet *fleet, const cg_saved *runs, size_t run_count, double threshold);
void cg_fleet_free(cg_fleet *fleet);

#endif
