/* The layer's entry points, and what the environment asks of it. */
#include "layer.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const cl_icd_dispatch *real;

/* What follows the name in a list between spaces, or nullptr. */
static const char *find(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at++)
        if ((at == list || at[-1] == ' ') && strchr(" =", at[length]))
            return at + length;
    return nullptr;
}

bool fault_is_set(const char *name)
{
    return find(getenv("FAULT"), name) != nullptr;
}

bool strikes(const char *name)
{
    static char logged[1024];
    if (!fault_is_set(name))
        return false;
    const char *path = getenv("FAULT_LOG");
    FILE *log = path && !find(logged, name) ? fopen(path, "a") : nullptr;
    if (log) {
        fprintf(log, "%s\n", name);
        fclose(log);
        snprintf(logged + strlen(logged), sizeof logged - strlen(logged), "%s ", name);
    }
    return true;
}

double fault_number(const char *name)
{
    const char *rest = find(getenv("FAULT"), name);
    return rest && *rest == '=' ? strtod(rest + 1, nullptr) : 0;
}

void pass_through(const char *place)
{
    char name[64];
    snprintf(name, sizeof name, "crash=%s", place);
    if (strikes(name)) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    snprintf(name, sizeof name, "hang=%s", place);
    while (strikes(name))
        pause();
}

bool is_target_build(const char *options)
{
    const char *wanted = getenv("FAULT_KERNEL");
    return !wanted || strstr(options, wanted);
}

bool is_target(cl_kernel kernel)
{
    cl_program program = nullptr;
    cl_device_id device = nullptr;
    char options[2048] = "";
    real->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
    real->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, nullptr);
    real->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options,
                                nullptr);
    return is_target_build(options);
}

cl_int answer(const void *data, size_t bytes, size_t capacity, void *out, size_t *size)
{
    if (out && capacity < bytes)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, data, bytes);
    if (size)
        *size = bytes;
    return CL_SUCCESS;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    return answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    /* The loader passes on the calls that the table leaves empty. */
    static cl_icd_dispatch table;
    const cl_uint own_entries = sizeof table / sizeof(void *);
    const char *wanted = getenv("FAULT_DRIVER"), *driver = getenv("OCL_ICD_VENDORS");
    real = target_dispatch;
    if (!wanted || (driver && strstr(driver, wanted))) {
        hook_listing(&table);
        hook_building(&table);
        hook_memory(&table);
        hook_launching(&table);
    }
    *num_entries_ret = num_entries < own_entries ? num_entries : own_entries;
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
