#include "device/quirks.h"

#include "base/os.h"

#include <stdlib.h>
#include <string.h>

static bool is_pocl(const cg_device *device)
{
    return strcmp(device->platform.name, "Portable Computing Language") == 0;
}

static bool is_pocl_cpu(const cg_device *device)
{
    return is_pocl(device) && cg_device_is_cpu(device);
}

cg_label cg_quirk_runtime_name(const cg_device *device)
{
    cg_label name;
    if (is_pocl(device))
        cg_format(name.text, sizeof name.text, "pocl%.*s",
                  (int)strspn(device->driver, "0123456789"), device->driver);
    else
        cg_format(name.text, sizeof name.text, "%s", device->platform.name);
    return name;
}

const char *cg_quirk_without_prefix(const char *name)
{
    /* The prefixes are in lower case, and a maker's name is not. */
    for (size_t n; name[n = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789")] == '-';)
        name += n + 1;
    return name;
}

const char *cg_quirk_product_name(const cg_device *device)
{
    return is_pocl_cpu(device) ? cg_quirk_without_prefix(device->name) : device->name;
}

bool cg_quirk_unlisted_fp16(const cg_device *device)
{
    return device->nvidia_capability >= 53;
}

bool cg_quirk_unlisted_dot8(const cg_device *device)
{
    return device->nvidia_capability >= 61;
}

bool cg_quirk_unlisted_shuffle(const cg_device *device)
{
    return device->nvidia_capability >= 30;
}

size_t cg_quirk_group_limit(const cg_device *device, size_t reported)
{
    return device->nvidia_capability && reported == 256 ? device->max_group : reported;
}

const char *cg_quirk_sub_group_language(const cg_device *device)
{
    if (strncmp(device->version, "OpenCL 1", 8) == 0)
        return "";
    return strncmp(device->version, "OpenCL 2", 8) == 0 ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
}

const char *cg_quirk_image_language(const cg_device *device)
{
    return is_pocl(device) && strtol(device->driver, nullptr, 10) >= 7 ? "-cl-std=CL3.0" : "";
}

bool cg_quirk_emulates_gpu(const cg_device *device)
{
    return strstr(device->name, "llvmpipe");
}

uint64_t cg_quirk_most_rounds(const cg_device *device)
{
    return cg_quirk_emulates_gpu(device) ? 1 << 15 : 1 << 26;
}

void cg_quirk_place_threads(const cg_device *device, bool for_throughput)
{
    if (is_pocl_cpu(device))
        cg_os_pin_other_threads(for_throughput);
}

bool cg_quirk_needs_dealing(const cg_device *device)
{
    return is_pocl_cpu(device);
}

cg_label cg_quirk_thread_setting()
{
    cg_label setting = {""};
    bool masked = false;
    unsigned processors = cg_os_processors(&masked);
    if (masked && !getenv("POCL_MAX_PTHREAD_COUNT") && !getenv("POCL_CPU_MAX_CU_COUNT"))
        cg_format(setting.text, sizeof setting.text, "POCL_MAX_PTHREAD_COUNT=%u", processors);
    return setting;
}

bool cg_quirk_missed_cache(const cg_device *device, double build_s)
{
    const char *caching = getenv("POCL_KERNEL_CACHE");
    return is_pocl_cpu(device) && (!caching || caching[0] == '1') && build_s > 0.25;
}

const char *const cg_quirk_cache_variables[CG_CACHE_VARIABLES] = {
    "XDG_CACHE_HOME", "POCL_CACHE_DIR",      "MESA_SHADER_CACHE_DIR",
    "NEO_CACHE_DIR",  "AMD_COMGR_CACHE_DIR", "CUDA_CACHE_PATH"};

bool cg_quirk_affects_drivers(const char *setting)
{
    static const char *const prefixes[] = {
        "OCL_ICD_",    "OPENCL_",       "POCL_",        "RUSTICL_",     "MESA_SHADER_", "LP_",
        "OCLGRIND_",   "CL_CONFIG_",    "DPCPP_CPU_",   "NEO_",         "IGC_",         "AMD_OCL_",
        "AMD_COMGR_",  "GPU_ENABLE_",   "GPU_MAX_",     "GPU_DEVICE_",  "HSA_",         "ROCR_",
        "CUDA_CACHE_", "CUDA_VISIBLE_", "CUDA_DEVICE_", "CUDA_LAUNCH_", "ZE_AFFINITY_"};
    for (size_t i = 0; i < CG_COUNT(prefixes); i++)
        if (strncmp(setting, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}
