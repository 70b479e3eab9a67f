#include "device/listing.h"

#include "base/os.h"

static void list_devices(cg_listing *listing, cl_platform_id platform)
{
    size_t first = listing->device_count;
    cl_uint room = (cl_uint)(CG_MAX_DEVICES - first), count = 0;
    cl_int code =
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, listing->handles + first, &count);
    if (code == CL_SUCCESS)
        listing->device_count += cg_min(count, room);
    else if (code != CL_DEVICE_NOT_FOUND)
        cg_error_set(&listing->problem, "clGetDeviceIDs: %s", cg_cl_error_name(code).text);
    for (size_t i = first; i < listing->device_count; i++)
        listing->platform_of[i] = listing->platform_count;
}

void cg_listing_query(cg_listing *listing, const char *library)
{
    double start_s = cg_os_seconds();
    cl_platform_id platforms[CG_MAX_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(CG_MAX_PLATFORMS, platforms, &count) != CL_SUCCESS || count == 0) {
        /* The OpenCL loader passes over a broken driver in silence. */
        const char *problem = cg_os_library_problem(library);
        listing->unloadable = problem != nullptr;
        cg_error_set(&listing->problem, "%s", problem ? problem : "it offers no platform");
        return;
    }
    for (size_t i = 0; i < cg_min(count, CG_MAX_PLATFORMS); i++) {
        cg_platform_query(&listing->platforms[i], platforms[i]);
        list_devices(listing, platforms[i]);
        listing->platform_count++;
    }
    listing->elapsed_s = cg_os_seconds() - start_s;
}

void cg_listing_describe(const cg_listing *listing, size_t index, cg_device *device)
{
    *device = (cg_device){.platform = listing->platforms[listing->platform_of[index]]};
    cg_device_query(device, listing->handles[index]);
}
