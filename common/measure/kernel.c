#include "measure/kernel.h"

#include "base/os.h"
#include "device/quirks.h"
#include "measure/session.h"

#include <stdlib.h>
#include <string.h>

extern const char cg_source_prelude[];

struct cg_built {
    cg_built *next;
    const char *source;
    char options[512];
    cl_program program;
};

/* The whole log goes to the worker's own, and its first error into the row. */
static void reject_build(cg_trial *trial, cl_program program, const char *options, cl_int code)
{
    cl_device_id device = trial->handle;
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    char *log = cg_scratch(trial, size + 1);
    if (!log)
        return;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, nullptr);
    const char *error = strstr(log, "error");
    if (!error)
        error = log + strspn(log, " \t\r\n");
    if (!*error)
        error = "the compiler's log is empty";
    fprintf(stderr, "clBuildProgram %s: %s\n%s\n", options, cg_cl_error_name(code).text, log);
    cg_reject(trial, CG_FAILED, "clBuildProgram: %s: %.*s", cg_cl_error_name(code).text,
              (int)cg_min(200, strcspn(error, "\n")), error);
    trial->variant_at_fault = true;
}

bool cg_compile(cg_trial *trial, cl_program program, const char *options)
{
    cl_int code = cg_ok(trial)
                      ? clBuildProgram(program, 1, &trial->handle, options, nullptr, nullptr)
                      : CL_SUCCESS;
    if (code != CL_SUCCESS)
        reject_build(trial, program, options, code);
    return cg_ok(trial);
}

cl_program cg_program_of_binary(cg_trial *trial, const void *binary, size_t bytes)
{
    const unsigned char *content = binary;
    return CG_CREATE(trial, clCreateProgramWithBinary, trial->context, 1, &trial->handle, &bytes,
                     &content, nullptr);
}

const char *cg_lacks_spirv(const cg_device *device)
{
    return cg_device_has(device, "cl_khr_il_program") ? nullptr : "the device takes no SPIR-V";
}

void (*cg_extension(cg_trial *trial, const char *name))()
{
    cl_platform_id platform = nullptr;
    union {
        void *address;
        void (*function)();
    } found = {};
    if (CG_CALL(trial, clGetDeviceInfo, trial->handle, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                &platform, nullptr))
        found.address = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!found.address)
        cg_reject(trial, CG_UNSUPPORTED, "the driver has no %s", name);
    return found.function;
}

cl_program cg_program_of_spirv(cg_trial *trial, const void *module, size_t bytes)
{
    typedef cl_program(CL_API_CALL * creator)(cl_context, const void *, size_t, cl_int *);
    if (cg_lacks_spirv(trial->device))
        cg_reject(trial, CG_UNSUPPORTED, "%s", cg_lacks_spirv(trial->device));
    creator create_with_il = (creator)cg_extension(trial, "clCreateProgramWithILKHR");
    return create_with_il ? CG_CREATE(trial, create_with_il, trial->context, module, bytes)
                          : nullptr;
}

static cl_program program_for(cg_trial *trial, const char *source, const char *options)
{
    cg_session *session = trial->session;
    for (const cg_built *built = session->built; built; built = built->next)
        if (built->source == source && strcmp(built->options, options) == 0)
            return built->program;

    const char *parts[] = {cg_source_prelude, "#line 1\n", source};
    cl_program program = CG_CREATE(trial, clCreateProgramWithSource, session->context,
                                   CG_COUNT(parts), parts, nullptr);
    if (!program)
        return nullptr;
    double start_s = cg_os_seconds();
    if (!cg_compile(trial, program, options)) {
        clReleaseProgram(program);
        return nullptr;
    }
    session->missed_cache |= cg_quirk_missed_cache(trial->device, cg_os_seconds() - start_s);
    cg_built *built = malloc(sizeof *built);
    if (built) {
        *built = (cg_built){.next = session->built, .source = source, .program = program};
        cg_format(built->options, sizeof built->options, "%s", options);
        session->built = built;
    }
    return program;
}

/* Groups are powers of two so that they divide every size. A limit of 0 is no answer. */
static unsigned group_within(unsigned group, uint64_t limit)
{
    return (unsigned)cg_floor_pow2(limit ? cg_min(group, limit) : group);
}

static bool is_dealt(const cg_trial *trial, size_t group)
{
    return group == 1 && cg_quirk_needs_dealing(trial->device);
}

cg_kernel cg_build_shape(cg_trial *trial, cg_shape *shape, const char *source, const char *name,
                         const char *options)
{
    unsigned group = group_within(shape->group, trial->device->max_group);
    group = group_within(group, trial->device->max_group_x);
    /* Without -cl-std, drivers differ in the language that they pick. */
    const char *language =
        strstr(trial->device->c_version, "C 1.1") ? "-cl-std=CL1.1 " : "-cl-std=CL1.2 ";
    if (strstr(options, "-cl-std"))
        language = "";
    cl_kernel kernel = nullptr;
    do {
        char all[512];
        size_t limit = 0;
        shape->group = group;
        cg_format(all, sizeof all, "%s-DWIDTH=%u -DCHAINS=%u -DSTEPS=%u -DGROUP=%u", language,
                  shape->width, shape->chains, shape->steps, group);
        if (shape->kind)
            cg_append(all, sizeof all, " -DKIND_%s", shape->kind);
        cg_append(all, sizeof all, " %s%s", is_dealt(trial, group) ? "-DDEALT " : "", options);
        cl_program program = program_for(trial, source, all);
        kernel = cg_own_kernel(trial, CG_CREATE(trial, clCreateKernel, program, name));
        if (CG_CALL(trial, clGetKernelWorkGroupInfo, kernel, trial->handle,
                    CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, nullptr))
            group = group_within(group, cg_quirk_group_limit(trial->device, limit));
    } while (group != shape->group);
    return (cg_kernel){kernel, group};
}

cg_kernel cg_build(cg_trial *trial, const char *source, const char *name, const char *options)
{
    return cg_build_shape(trial, &trial->shape, source, name, options);
}

void cg_run(cg_trial *trial, cg_kernel kernel, uint64_t groups, const cg_argument *arguments)
{
    for (cl_uint i = 0; arguments && arguments[i].size; i++)
        if (!CG_CALL(trial, clSetKernelArg, kernel.handle, i, arguments[i].size,
                     arguments[i].value))
            return;
    size_t items = groups * kernel.group;
    CG_ENQUEUE(trial, clEnqueueNDRangeKernel, trial->queue, kernel.handle, 1, nullptr, &items,
               &kernel.group);
}

void cg_deal(cg_trial *trial, cg_kernel kernel, uint64_t groups, const cg_argument *arguments)
{
    /* A thread can be this many times slower than the others, and hold none of them up. */
    constexpr int SLOWEST = 16;
    if (is_dealt(trial, kernel.group)) {
        uint64_t units = cg_compute_units(trial->device);
        cl_uint next = 0;
        cl_uint4 deal = {{trial->deals++ % 2, (cl_uint)groups, (cl_uint)units * SLOWEST}};
        if (!trial->deal_counters)
            trial->deal_counters = cg_buffer_of(trial, (cl_uint[2]){}, 2 * sizeof(cl_uint));
        while (arguments[next].size)
            next++;
        CG_CALL(trial, clSetKernelArg, kernel.handle, next, sizeof(cl_mem), &trial->deal_counters);
        CG_CALL(trial, clSetKernelArg, kernel.handle, next + 1, sizeof deal, &deal);
        groups = cg_min(groups, units);
    }
    cg_run(trial, kernel, groups, arguments);
}

unsigned cg_native_width(const cg_device *device, size_t element_bytes)
{
    if (cg_quirk_emulates_gpu(device))
        return 1;
    uint64_t vector_bytes = sizeof(cl_float) * cg_max(4, device->float_width);
    return (unsigned)cg_floor_pow2(cg_min(64, vector_bytes) / element_bytes);
}

unsigned cg_usual_group(const cg_device *device)
{
    return cg_quirk_emulates_gpu(device) ? 8 : cg_device_is_cpu(device) ? 1 : 256;
}

uint64_t cg_compute_units(const cg_device *device)
{
    return cg_max(1, device->compute_units);
}

uint64_t cg_filling_groups(const cg_trial *trial, uint64_t group)
{
    uint64_t each = cg_device_is_cpu(trial->device) ? 32 : cg_max(1, 2048 / group);
    return trial->smallest ? 2 : cg_compute_units(trial->device) * each;
}
