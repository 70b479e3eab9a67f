/* What the system shows of GPUs and their drivers, without asking OpenCL. `root` goes before every
 * path: it is empty except in tests. */
#ifndef CG_HARDWARE_H
#define CG_HARDWARE_H

#include "base/os.h"
#include "device/device.h"

typedef struct {
    const char *name;
    const char *pci_vendor;  /* as sysfs writes it */
    const char *vendor_word; /* in CL_DEVICE_VENDOR */
    const char *node;        /* under /dev, where a container hides the PCI bus; or nullptr */
    const char *library;     /* its OpenCL driver */
    const char *stem;        /* in every name of that library */
    const char *probe;       /* a command that shows whether the kernel sees the GPU */
    const char *package;     /* of that driver, on Debian */
    const char *rusticl;     /* Mesa's name for it, or nullptr */
} cg_maker;

static constexpr int CG_MAKER_COUNT = 3;
extern const cg_maker cg_gpu_makers[CG_MAKER_COUNT];

typedef struct {
    size_t count;
    const cg_maker *items[CG_MAKER_COUNT];
} cg_makers;

bool cg_hardware_has_gpu(const char *root, const cg_maker *maker);

/* Whether one of the devices is a GPU of this maker. */
bool cg_hardware_is_listed(const cg_maker *maker, cg_device *const *devices, size_t count);

/* The makers of which the machine has a GPU and the devices include none. */
cg_makers cg_hardware_unlisted(const char *root, cg_device *const *devices, size_t count);

/* Where the maker's OpenCL driver is installed; empty if it is in none of the usual places. */
cg_path cg_hardware_library(const char *root, const cg_maker *maker);

#endif
