#include "run/inventory.h"

#include "device/identity.h"

#include <stdlib.h>
#include <string.h>

/* A driver that wakes many GPUs takes some seconds to list them. */
static constexpr double LISTING_S = 30;

static size_t index_in(const cg_source *source, const cg_device *device)
{
    return (size_t)(device - source->devices);
}

static bool alike(const cg_device *a, const cg_device *b)
{
    return strcmp(a->platform.name, b->platform.name) == 0 && strcmp(a->name, b->name) == 0 &&
           strcmp(a->driver, b->driver) == 0 && strcmp(a->version, b->version) == 0 &&
           strcmp(a->uuid, b->uuid) == 0 && strcmp(a->pci_address, b->pci_address) == 0;
}

/* Two like cards are two devices. One card that a driver lists twice, or whose driver is
 * registered under two names, is one. */
static bool is_listed(const cg_inventory *inventory, const cg_source *source, size_t index)
{
    const cg_device *device = &source->devices[index];
    for (size_t i = 0; i < inventory->count; i++) {
        const cg_source *other = inventory->source_of[i];
        size_t other_index = index_in(other, inventory->devices[i]);
        bool same_place =
            other == source ? source->listing.handles[index] == other->listing.handles[other_index]
                            : index == other_index;
        if (alike(device, inventory->devices[i]) && (same_place || device->pci_address[0]))
            return true;
    }
    return false;
}

static void pass_over(cg_source *source, const char *what, const char *name)
{
    cg_append(source->problem.text, sizeof source->problem.text, "%s%s '%s'",
              source->problem.text[0] ? "; " : "", what, name);
}

static void note_empty_platforms(cg_source *source)
{
    const cg_listing *listing = &source->listing;
    for (size_t p = 0; p < listing->platform_count; p++) {
        bool empty = true;
        for (size_t i = 0; i < listing->device_count; i++)
            empty &= listing->platform_of[i] != p;
        if (empty)
            pass_over(source, "no device on the platform", listing->platforms[p].name);
    }
}

static void collect(cg_inventory *inventory, cg_source *source, bool gpus)
{
    for (size_t i = 0; source->status == CG_OK && i < source->listing.device_count; i++) {
        cg_device *device = &source->devices[i];
        if ((strcmp(device->type, "gpu") == 0) != gpus)
            continue;
        if (is_listed(inventory, source, i)) {
            pass_over(source, "a second listing of", device->name);
        } else if (inventory->count == CG_MAX_DEVICES) {
            pass_over(source, "no room for", device->name);
        } else {
            inventory->source_of[inventory->count] = source;
            inventory->devices[inventory->count++] = device;
        }
    }
}

cg_inventory *cg_inventory_take(double timeout_s, const char *const *worker_arguments)
{
    cg_inventory *inventory = calloc(1, sizeof *inventory);
    if (!inventory) {
        cg_complain("out of memory");
        return nullptr;
    }
    cg_drivers drivers;
    cg_drivers_find(&drivers);
    inventory->source_count = drivers.count;
    /* Nothing is timed yet, so the drivers may all start at once. */
    for (size_t i = 0; i < drivers.count; i++) {
        cg_source *source = &inventory->sources[i];
        source->driver = drivers.items[i];
        source->arguments = worker_arguments;
        if (!source->driver.library.text[0])
            cg_error_set(&source->problem, "it cannot be read, or names no library");
        else if (!cg_remote_start(&source->worker, source->driver.library.text, source->arguments,
                                  nullptr, &source->problem))
            source->status = CG_FAILED;
    }
    double deadline_s = cg_os_seconds() + fmin(timeout_s, LISTING_S);
    for (size_t i = 0; i < drivers.count; i++) {
        cg_source *source = &inventory->sources[i];
        if (source->worker.pid)
            source->status = cg_remote_list(&source->worker, deadline_s, &source->listing,
                                            &source->devices, &source->problem);
        if (source->listing.problem.text[0] && source->status == CG_OK)
            source->problem = source->listing.problem;
        note_empty_platforms(source);
    }
    for (int gpus = 1; gpus >= 0; gpus--)
        for (size_t i = 0; i < drivers.count; i++)
            collect(inventory, &inventory->sources[i], gpus);
    cg_identity_assign(inventory->devices, inventory->count);
    return inventory;
}

void cg_inventory_dismiss(cg_inventory *inventory, const bool *wanted)
{
    for (size_t s = 0; s < inventory->source_count; s++) {
        bool needed = false;
        for (size_t i = 0; wanted && i < inventory->count; i++)
            needed |= wanted[i] && inventory->source_of[i] == &inventory->sources[s];
        if (!needed)
            cg_os_forget(&inventory->sources[s].worker);
    }
}

void cg_inventory_free(cg_inventory *inventory)
{
    if (!inventory)
        return;
    cg_inventory_dismiss(inventory, nullptr);
    for (size_t i = 0; i < inventory->source_count; i++)
        free(inventory->sources[i].devices);
    free(inventory);
}

bool cg_inventory_complain(const cg_inventory *inventory)
{
    bool lost = false;
    for (size_t i = 0; i < inventory->source_count; i++) {
        const cg_source *source = &inventory->sources[i];
        if (source->problem.text[0])
            cg_complain("passed over in %s: %s", source->driver.origin.text, source->problem.text);
        lost |= source->status != CG_OK;
    }
    return lost;
}

int cg_inventory_none()
{
    cg_complain("no usable OpenCL device; 'clgauge doctor' says why");
    return CG_EXIT_NO_DEVICE;
}

static cg_status restart(const cg_source *source, size_t index, double timeout_s,
                         const char *caches, cg_process *worker, cg_error *problem)
{
    if (!cg_remote_start(worker, source->driver.library.text, source->arguments, caches, problem))
        return CG_FAILED;
    cg_listing listing;
    cg_device *devices = nullptr;
    cg_status status =
        cg_remote_list(worker, cg_os_seconds() + timeout_s, &listing, &devices, problem);
    /* After a GPU has dropped out, its index may be another's. */
    if (status == CG_OK &&
        (index >= listing.device_count || !alike(&devices[index], &source->devices[index]))) {
        cg_error_set(problem, "the driver no longer lists the device");
        status = CG_FAILED;
    }
    free(devices);
    return status;
}

void cg_inventory_open(cg_inventory *inventory, cg_open_request request, const char *caches,
                       cg_process *worker, cg_open_reply *reply)
{
    cg_source *source = inventory->source_of[request.device];
    cg_format(request.id.text, sizeof request.id.text, "%s",
              inventory->devices[request.device]->id);
    request.device = index_in(source, inventory->devices[request.device]);
    *reply = (cg_open_reply){};
    if (caches)
        cg_os_forget(&source->worker);
    *worker = source->worker;
    if (worker->pid)
        source->worker = (cg_process){};
    else
        reply->status =
            restart(source, request.device, request.timeout_s, caches, worker, &reply->problem);
    if (reply->status == CG_OK)
        cg_remote_open(worker, &request, reply);
}
