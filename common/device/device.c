#include "device/device.h"

#include <stdlib.h>
#include <string.h>

/* Queries from versions and extensions that OpenCL 1.2 headers need not define. */
enum {
    HOST_TIMER_RESOLUTION = 0x0905,
    SVM_CAPABILITIES = 0x1053,
    DEVICE_UUID = 0x106A,
    NVIDIA_CAPABILITY_MAJOR = 0x4000,
    NVIDIA_CAPABILITY_MINOR = 0x4001,
    AMD_BOARD_NAME = 0x4038,
    PCI_BUS_INFO = 0x410F
};

#define ROW(owner, field, kind, label, unit, query) \
    {(#field), label, unit, offsetof(owner, field), sizeof((owner *)0)->field, kind, query}
#define PLATFORM(...) ROW(cg_platform, __VA_ARGS__)
#define DEVICE(...) ROW(cg_device, __VA_ARGS__)

const cg_property cg_platform_properties[] = {
    PLATFORM(name, CG_TEXT, "name", "", CL_PLATFORM_NAME),
    PLATFORM(vendor, CG_TEXT, "vendor", "", CL_PLATFORM_VENDOR),
    PLATFORM(version, CG_TEXT, "version", "", CL_PLATFORM_VERSION),
    PLATFORM(profile, CG_TEXT, "profile", "", CL_PLATFORM_PROFILE),
    PLATFORM(host_timer_resolution_ns, CG_NUMBER, "host timer resolution", " ns",
             HOST_TIMER_RESOLUTION),
    PLATFORM(extensions, CG_TEXT, "extensions", "", CL_PLATFORM_EXTENSIONS),
    {},
};

const cg_property cg_device_properties[] = {
    DEVICE(id, CG_TEXT, "id", "", 0),
    DEVICE(type, CG_TEXT, "type", "", 0),
    DEVICE(name, CG_TEXT, "name", "", CL_DEVICE_NAME),
    DEVICE(vendor, CG_TEXT, "vendor", "", CL_DEVICE_VENDOR),
    DEVICE(available, CG_FLAG, "available", "", CL_DEVICE_AVAILABLE),
    DEVICE(driver, CG_TEXT, "driver version", "", CL_DRIVER_VERSION),
    DEVICE(version, CG_TEXT, "OpenCL version", "", CL_DEVICE_VERSION),
    DEVICE(c_version, CG_TEXT, "OpenCL C version", "", CL_DEVICE_OPENCL_C_VERSION),
    DEVICE(compute_units, CG_NUMBER, "compute units", "", CL_DEVICE_MAX_COMPUTE_UNITS),
    DEVICE(clock_mhz, CG_NUMBER, "clock", " MHz", CL_DEVICE_MAX_CLOCK_FREQUENCY),
    DEVICE(global_bytes, CG_BYTES, "global memory", "", CL_DEVICE_GLOBAL_MEM_SIZE),
    DEVICE(max_allocation_bytes, CG_BYTES, "largest allocation", "", CL_DEVICE_MAX_MEM_ALLOC_SIZE),
    DEVICE(cache_bytes, CG_BYTES, "global cache", "", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
    DEVICE(local_bytes, CG_BYTES, "local memory", "", CL_DEVICE_LOCAL_MEM_SIZE),
    DEVICE(shares_host_memory, CG_FLAG, "shares host memory", "", CL_DEVICE_HOST_UNIFIED_MEMORY),
    DEVICE(max_group, CG_NUMBER, "work-group limit", "", CL_DEVICE_MAX_WORK_GROUP_SIZE),
    DEVICE(max_group_x, CG_NUMBER, "work-group limit in x", "", 0),
    DEVICE(float_width, CG_NUMBER, "native float width", "", CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
    DEVICE(fp16, CG_FLAG, "fp16", "", 0),
    DEVICE(fp64, CG_FLAG, "fp64", "", CL_DEVICE_DOUBLE_FP_CONFIG),
    DEVICE(images, CG_FLAG, "images", "", CL_DEVICE_IMAGE_SUPPORT),
    DEVICE(image_width, CG_NUMBER, "largest image width", "", CL_DEVICE_IMAGE2D_MAX_WIDTH),
    DEVICE(image_height, CG_NUMBER, "largest image height", "", CL_DEVICE_IMAGE2D_MAX_HEIGHT),
    DEVICE(svm, CG_FLAG, "SVM", "", SVM_CAPABILITIES),
    DEVICE(profiling, CG_FLAG, "profiling queues", "", 0),
    DEVICE(timer_resolution_ns, CG_NUMBER, "event timer resolution", " ns",
           CL_DEVICE_PROFILING_TIMER_RESOLUTION),
    DEVICE(nvidia_capability, CG_NUMBER, "NVIDIA capability", "", 0),
    DEVICE(uuid, CG_TEXT, "UUID", "", 0),
    DEVICE(pci_address, CG_TEXT, "PCI address", "", 0),
    DEVICE(extensions, CG_TEXT, "extensions", "", CL_DEVICE_EXTENSIONS),
    {},
};

const char *cg_property_text(const cg_property *property, const void *owner)
{
    return (const char *)owner + property->offset;
}

uint64_t cg_property_number(const cg_property *property, const void *owner)
{
    const void *field = cg_property_text(property, owner);
    return property->kind == CG_FLAG ? *(const bool *)field : *(const uint64_t *)field;
}

/* The object that is asked: a device, or a platform if there is none. */
typedef struct {
    cl_platform_id platform;
    cl_device_id device;
} subject;

static bool ask(subject of, cl_uint query, size_t capacity, void *out, size_t *size)
{
    return (of.device ? clGetDeviceInfo(of.device, query, capacity, out, size)
                      : clGetPlatformInfo(of.platform, query, capacity, out, size)) == CL_SUCCESS;
}

/* Numbers come as cl_uint, size_t or cl_ulong; the driver says which. */
static uint64_t ask_number(subject of, cl_uint query)
{
    union {
        cl_uint narrow;
        cl_ulong wide;
    } answer = {.wide = 0};
    size_t size = 0;
    if (!ask(of, query, 0, nullptr, &size) || size > sizeof answer ||
        !ask(of, query, size, &answer, nullptr))
        return 0;
    return size == sizeof answer.narrow ? answer.narrow : answer.wide;
}

/* Leaves `out` as it is if the driver has no answer. */
static void ask_text(subject of, cl_uint query, char *out, size_t capacity)
{
    size_t size = 0;
    char *raw = ask(of, query, 0, nullptr, &size) && size < CG_MIB ? calloc(size + 1, 1) : nullptr;
    if (raw && ask(of, query, size, raw, nullptr) && raw[0])
        cg_text_clean(out, capacity, raw);
    free(raw);
}

static void ask_all(subject of, const cg_property *table, void *owner)
{
    for (const cg_property *property = table; property->key; property++) {
        void *field = (char *)owner + property->offset;
        if (!property->query)
            continue;
        if (property->kind == CG_TEXT)
            ask_text(of, property->query, field, property->size);
        else if (property->kind == CG_FLAG)
            *(bool *)field = ask_number(of, property->query) != 0;
        else
            *(uint64_t *)field = ask_number(of, property->query);
    }
}

void cg_platform_query(cg_platform *platform, cl_platform_id handle)
{
    ask_all((subject){.platform = handle}, cg_platform_properties, platform);
}

static const char *type_name(cl_device_type type)
{
    /* A simulator claims every type at once. */
    switch (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR)) {
    case CL_DEVICE_TYPE_GPU:
        return "gpu";
    case CL_DEVICE_TYPE_CPU:
        return "cpu";
    case CL_DEVICE_TYPE_ACCELERATOR:
        return "accelerator";
    default:
        return "other";
    }
}

static void ask_extensions(subject of, cg_device *device)
{
    cl_uchar uuid[16];
    cl_uint pci[4];
    if (cg_device_has(device, "cl_khr_device_uuid") &&
        ask(of, DEVICE_UUID, sizeof uuid, uuid, nullptr))
        for (size_t i = 0; i < sizeof uuid; i++)
            cg_append(device->uuid, sizeof device->uuid, "%02x", uuid[i]);
    if (cg_device_has(device, "cl_khr_pci_bus_info") &&
        ask(of, PCI_BUS_INFO, sizeof pci, pci, nullptr))
        cg_format(device->pci_address, sizeof device->pci_address, "%04x:%02x:%02x.%x", pci[0],
                  pci[1], pci[2], pci[3]);
    if (cg_device_has(device, "cl_nv_device_attribute_query"))
        device->nvidia_capability =
            10 * ask_number(of, NVIDIA_CAPABILITY_MAJOR) + ask_number(of, NVIDIA_CAPABILITY_MINOR);
    /* ROCm gives the compiler's target, such as gfx1100, as the name. */
    if (cg_device_has(device, "cl_amd_device_attribute_query"))
        ask_text(of, AMD_BOARD_NAME, device->name, sizeof device->name);
    device->fp16 = cg_device_has(device, "cl_khr_fp16");
}

void cg_device_query(cg_device *device, cl_device_id handle)
{
    subject of = {.device = handle};
    ask_all(of, cg_device_properties, device);
    ask_extensions(of, device);
    cg_format(device->type, sizeof device->type, "%s", type_name(ask_number(of, CL_DEVICE_TYPE)));
    device->profiling = ask_number(of, CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE;
    size_t item_limits[16] = {};
    ask(of, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof item_limits, item_limits, nullptr);
    device->max_group_x = item_limits[0];
}

bool cg_device_is_cpu(const cg_device *device)
{
    return strcmp(device->type, "cpu") == 0;
}

bool cg_device_has(const cg_device *device, const char *extension)
{
    return cg_text_has_word(device->extensions, extension);
}
