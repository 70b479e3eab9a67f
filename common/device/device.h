/* What a device says of itself, as plain data that can cross from a worker to the supervisor. */
#ifndef CG_DEVICE_H
#define CG_DEVICE_H

#include "device/opencl.h"

#include <stdint.h>

static constexpr int CG_NAME_SIZE = 256;
static constexpr int CG_LIST_SIZE = 8192;
static constexpr int CG_MAX_DEVICES = 64;

/* All text has been through cg_text_clean(). A query that fails leaves its field empty or 0. */
typedef struct {
    char name[CG_NAME_SIZE], vendor[CG_NAME_SIZE], version[CG_NAME_SIZE], profile[CG_NAME_SIZE];
    char extensions[CG_LIST_SIZE];
    uint64_t host_timer_resolution_ns;
} cg_platform;

typedef struct {
    cg_platform platform;
    char id[64];
    char type[16]; /* gpu, cpu, accelerator or other */
    char name[CG_NAME_SIZE], vendor[CG_NAME_SIZE], driver[CG_NAME_SIZE];
    char version[CG_NAME_SIZE], c_version[CG_NAME_SIZE];
    char extensions[CG_LIST_SIZE];
    char uuid[40], pci_address[40];
    uint64_t compute_units, clock_mhz, timer_resolution_ns;
    uint64_t global_bytes, max_allocation_bytes, cache_bytes, local_bytes;
    uint64_t max_group, max_group_x, float_width, image_width, image_height;
    uint64_t nvidia_capability; /* 90 for compute capability 9.0; 0 on other hardware */
    bool available, shares_host_memory, profiling, fp16, fp64, images, svm;
} cg_device;

typedef enum { CG_TEXT, CG_NUMBER, CG_BYTES, CG_FLAG } cg_property_kind;

/* One row of the table behind the queries, `clgauge devices` and devices.csv. */
typedef struct {
    const char *key, *label, *unit;
    size_t offset, size;
    cg_property_kind kind;
    cl_uint query; /* 0 where device.c works the value out */
} cg_property;

/* Both end with an empty row. Offsets count from a cg_platform and from a cg_device. */
extern const cg_property cg_platform_properties[], cg_device_properties[];

const char *cg_property_text(const cg_property *property, const void *owner);
uint64_t cg_property_number(const cg_property *property, const void *owner);

void cg_platform_query(cg_platform *platform, cl_platform_id handle);

/* Fills everything but `platform` and `id`. */
void cg_device_query(cg_device *device, cl_device_id handle);

bool cg_device_is_cpu(const cg_device *device);
bool cg_device_has(const cg_device *device, const char *extension);

#endif
