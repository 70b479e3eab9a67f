#include "device/hardware.h"

#include <string.h>

const cg_maker cg_gpu_makers[CG_MAKER_COUNT] = {
    {"NVIDIA", "0x10de", "NVIDIA", "nvidia[0-9]*", "libnvidia-opencl.so.1", "nvidia", "nvidia-smi",
     "nvidia-opencl-icd", nullptr},
    {"AMD", "0x1002", "Advanced Micro", "kfd", "libamdocl64.so", "amdocl",
     "sudo modprobe amdgpu && rocminfo", "mesa-opencl-icd", "radeonsi"},
    {"Intel", "0x8086", "Intel", nullptr, "libigdrcl.so", "igdrcl",
     "sudo modprobe i915 && ls -l /dev/dri", "intel-opencl-icd", "iris"},
};

typedef struct {
    const cg_maker *maker;
    bool found;
} gpu_search;

static bool starts_with(const char *folder, const char *file, const char *start)
{
    cg_label content;
    cg_os_read_text(cg_path_of("%s/%s", folder, file).text, content.text, sizeof content.text);
    return strncmp(content.text, start, strlen(start)) == 0;
}

static void consider_pci_device(const char *path, void *context)
{
    gpu_search *search = context;
    /* Class 0x03 is display controllers, which includes GPUs that have no outputs. */
    search->found |= starts_with(path, "class", "0x03") &&
                     starts_with(path, "vendor", search->maker->pci_vendor);
}

bool cg_hardware_has_gpu(const char *root, const cg_maker *maker)
{
    gpu_search search = {maker, false};
    cg_os_each_file(cg_path_of("%s/sys/bus/pci/devices", root).text, "*", consider_pci_device,
                    &search);
    return search.found || (maker->node && cg_os_each_file(cg_path_of("%s/dev", root).text,
                                                           maker->node, nullptr, nullptr));
}

bool cg_hardware_is_listed(const cg_maker *maker, cg_device *const *devices, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const cg_device *device = devices[i];
        if (strcmp(device->type, "gpu") == 0 &&
            (strcasestr(device->vendor, maker->name) || strcasestr(device->name, maker->name) ||
             strcasestr(device->vendor, maker->vendor_word)))
            return true;
    }
    return false;
}

cg_makers cg_hardware_unlisted(const char *root, cg_device *const *devices, size_t count)
{
    cg_makers makers = {};
    for (const cg_maker *maker = cg_gpu_makers; maker < cg_gpu_makers + CG_MAKER_COUNT; maker++)
        if (!cg_hardware_is_listed(maker, devices, count) && cg_hardware_has_gpu(root, maker))
            makers.items[makers.count++] = maker;
    return makers;
}

cg_path cg_hardware_library(const char *root, const cg_maker *maker)
{
    static const char *const folders[] = {
        "/usr/lib/*-linux-gnu",   "/usr/lib/*-linux-gnu/intel-opencl", "/usr/lib*",
        "/usr/lib*/intel-opencl", "/usr/local/lib*/intel-opencl",      "/usr/local/nvidia/lib64",
        "/opt/rocm*/lib"};
    cg_path found = {""};
    for (size_t i = 0; i < CG_COUNT(folders) && !found.text[0]; i++)
        found = cg_os_first_match(cg_path_of("%s%s/%s", root, folders[i], maker->library).text);
    return found;
}
