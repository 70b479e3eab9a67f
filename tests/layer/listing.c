/* Faults in what a driver says of its devices. */
#include "layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count)
{
    pass_through("list");
    if (strikes("no_device"))
        return CL_DEVICE_NOT_FOUND;
    cl_int code = real->clGetDeviceIDs(platform, type, room, devices, count);
    if (code == CL_SUCCESS && devices && count && *count < room && strikes("twice"))
        devices[(*count)++] = devices[0];
    return code;
}

/* Each answers one query with its argument. */
static const struct {
    const char *fault;
    cl_device_info query;
} numbers[] = {
    {"type", CL_DEVICE_TYPE},
    {"megahertz", CL_DEVICE_MAX_CLOCK_FREQUENCY},
    {"memory", CL_DEVICE_GLOBAL_MEM_SIZE},
    {"cap", CL_DEVICE_MAX_MEM_ALLOC_SIZE},
    {"group", CL_DEVICE_MAX_WORK_GROUP_SIZE},
    {"doubles", CL_DEVICE_DOUBLE_FP_CONFIG},
    {"available", CL_DEVICE_AVAILABLE},
};

static cl_int get_info(cl_device_id device, cl_device_info query, size_t capacity, void *out,
                       size_t *size)
{
    char text[8192] = "";
    if ((query == CL_DEVICE_NAME || query == CL_DRIVER_VERSION) && strikes("name")) {
        /* FAULT_NAME, then NULs, then what was in the driver's buffer before. */
        int length = snprintf(text, sizeof text / 2, "%s%c%cleft over", getenv("FAULT_NAME"), 0, 0);
        return answer(text, (size_t)length, capacity, out, size);
    }
    if (query == CL_DEVICE_EXTENSIONS && strikes("lists_dot8")) {
        size_t start = (size_t)snprintf(text, sizeof text, "cl_khr_integer_dot_product ");
        real->clGetDeviceInfo(device, query, sizeof text - start, text + start, nullptr);
        return answer(text, strlen(text) + 1, capacity, out, size);
    }
    if (query == CL_DEVICE_MAX_WORK_ITEM_SIZES && strikes("row")) {
        const size_t sizes[] = {(size_t)fault_number("row"), 1, 1};
        return answer(sizes, sizeof sizes, capacity, out, size);
    }
    size_t bytes = 0;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (query == numbers[i].query && strikes(numbers[i].fault)) {
            cl_ulong wide = (cl_ulong)fault_number(numbers[i].fault);
            cl_uint narrow = (cl_uint)wide;
            real->clGetDeviceInfo(device, query, 0, nullptr, &bytes);
            return answer(bytes == sizeof wide ? (void *)&wide : &narrow, bytes, capacity, out,
                          size);
        }
    return real->clGetDeviceInfo(device, query, capacity, out, size);
}

void hook_listing(cl_icd_dispatch *table)
{
    table->clGetDeviceIDs = get_devices;
    table->clGetDeviceInfo = get_info;
}
