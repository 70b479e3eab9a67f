/* Faults of a driver's compiler. */
#include "layer.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The fault `rewrite` compiles FAULT_TO in place of the first FAULT_FROM. */
static cl_program create_program(cl_context context, cl_uint count, const char **parts,
                                 const size_t *lengths, cl_int *code)
{
    const char *from = getenv("FAULT_FROM"), *to = getenv("FAULT_TO"), *last = parts[count - 1];
    const char *at = from && to && !lengths ? strstr(last, from) : nullptr;
    char *changed = nullptr;
    if (at && strikes("rewrite") &&
        asprintf(&changed, "%.*s%s%s", (int)(at - last), last, to, at + strlen(from)) > 0)
        parts[count - 1] = changed;
    cl_program program = real->clCreateProgramWithSource(context, count, parts, lengths, code);
    parts[count - 1] = last;
    free(changed);
    return program;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *context)
{
    if (fault_is_set("locale") && setlocale(LC_ALL, "de_DE.UTF-8"))
        strikes("locale");
    if (strikes("chatter")) {
        printf("1,chatter,\"%.1f\n", 0.5);
        fflush(stdout);
    }
    if (strstr(options, "-DSPIN_STEPS") && strikes("slow_first_build"))
        usleep(300000);
    if (is_target_build(options)) {
        pass_through("build");
        if (strikes("empty_log"))
            return CL_BUILD_PROGRAM_FAILURE;
    }
    return real->clBuildProgram(program, count, devices, options, notify, context);
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info query,
                             size_t capacity, void *out, size_t *size)
{
    if (query == CL_PROGRAM_BUILD_LOG && fault_is_set("empty_log"))
        return answer("", 0, capacity, out, size);
    return real->clGetProgramBuildInfo(program, device, query, capacity, out, size);
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query,
                             size_t capacity, void *out, size_t *size)
{
    size_t limit = (size_t)fault_number("kernel_group");
    if (query == CL_KERNEL_WORK_GROUP_SIZE && strikes("kernel_group"))
        return answer(&limit, sizeof limit, capacity, out, size);
    return real->clGetKernelWorkGroupInfo(kernel, device, query, capacity, out, size);
}

static cl_int release_kernel(cl_kernel kernel)
{
    if (is_target(kernel))
        pass_through("release");
    return real->clReleaseKernel(kernel);
}

void hook_building(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_program;
    table->clBuildProgram = build;
    table->clGetProgramBuildInfo = get_build_info;
    table->clGetKernelWorkGroupInfo = get_group_info;
    table->clReleaseKernel = release_kernel;
}
