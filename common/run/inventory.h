/* Every device of the machine, each listed by a worker that has loaded only its driver. */
#ifndef CG_INVENTORY_H
#define CG_INVENTORY_H

#include "device/drivers.h"
#include "run/remote.h"

typedef struct {
    cg_driver driver;
    const char *const *arguments; /* for its workers */
    cg_process worker;            /* the one that listed, until a device takes it */
    cg_status status;
    cg_error problem; /* why some or all of it was passed over, or empty */
    cg_listing listing;
    cg_device *devices;
} cg_source;

typedef struct {
    size_t source_count;
    cg_source sources[CG_MAX_DRIVERS];
    size_t count; /* of devices, GPUs first, each with its id */
    cg_device *devices[CG_MAX_DEVICES];
    cg_source *source_of[CG_MAX_DEVICES];
} cg_inventory;

/* nullptr, after a complaint, if memory runs out. */
cg_inventory *cg_inventory_take(double timeout_s, const char *const *worker_arguments);
void cg_inventory_free(cg_inventory *inventory);

/* Says on stderr what was passed over. Returns whether a driver crashed or hung. */
bool cg_inventory_complain(const cg_inventory *inventory);

/* Says on stderr that there is no device, and returns the exit status for that. */
int cg_inventory_none();

/* Stops the workers that listed, except those that a wanted device can go on with. */
void cg_inventory_dismiss(cg_inventory *inventory, const bool *wanted);

/* Gives `worker` a process that has opened the device. `request.device` is its index here.
 * `caches` is as for cg_remote_start(). */
void cg_inventory_open(cg_inventory *inventory, cg_open_request request, const char *caches,
                       cg_process *worker, cg_open_reply *reply);

#endif
