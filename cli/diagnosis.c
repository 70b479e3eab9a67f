#include "diagnosis.h"

#include "device/hardware.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char INSTALL_POCL[] = "sudo apt install pocl-opencl-icd";

void cg_diagnosis_say(cg_diagnosis *diagnosis, cg_severity severity, const char *mend,
                      const char *format, ...)
{
    static const char *const labels[] = {"ok", "note", "PROBLEM"};
    char raw[2048], clean[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(raw, sizeof raw, format, args);
    va_end(args);
    cg_text_clean(clean, sizeof clean, raw);
    fprintf(diagnosis->out, "%-8s %s\n", labels[severity], clean);
    cg_text_clean(clean, sizeof clean, mend ? mend : "");
    if (mend)
        fprintf(diagnosis->out, "%-8s to mend: %s\n", "", clean);
    diagnosis->problems += severity == CG_PROBLEM;
}

/* A word that a shell takes as it is, since people paste these commands. */
static cg_path quoted(const char *text)
{
    cg_path word = {"'"};
    for (; *text && strlen(word.text) < 1024; text++)
        cg_append(word.text, sizeof word.text, *text == '\'' ? "'\\''" : "%c", *text);
    cg_append(word.text, sizeof word.text, "'");
    return word;
}

static void diagnose_unloadable(cg_diagnosis *diagnosis, const cg_source *source)
{
    const cg_driver *driver = &source->driver;
    cg_path mend = cg_path_of("reinstall that driver, or take it out of %s", driver->origin.text);
    if (strchr(driver->origin.text, '.'))
        mend = cg_path_of("reinstall that driver, or: sudo rm -- %s",
                          quoted(driver->origin.text).text);
    cg_diagnosis_say(diagnosis, CG_PROBLEM, mend.text, "%s: the driver does not load: %s",
                     driver->origin.text, source->problem.text);
}

static void diagnose_rusticl(cg_diagnosis *diagnosis)
{
    cg_path mend = {"export RUSTICL_ENABLE=llvmpipe"};
    for (const cg_maker *maker = cg_gpu_makers; maker < cg_gpu_makers + CG_MAKER_COUNT; maker++)
        if (maker->rusticl && cg_hardware_has_gpu(diagnosis->root, maker))
            mend = cg_path_of("export RUSTICL_ENABLE=%s", maker->rusticl);
    cg_diagnosis_say(diagnosis, CG_NOTE, mend.text,
                     "Rusticl shows no device until RUSTICL_ENABLE names a Mesa driver");
}

void cg_diagnose_drivers(cg_diagnosis *diagnosis, const cg_inventory *inventory)
{
    const char *vendors = getenv("OCL_ICD_VENDORS");
    if (!inventory->source_count && vendors && *vendors)
        cg_diagnosis_say(diagnosis, CG_PROBLEM, "unset OCL_ICD_VENDORS",
                         "no OpenCL driver is registered in %s, which OCL_ICD_VENDORS names",
                         vendors);
    else if (!inventory->source_count)
        cg_diagnosis_say(diagnosis, CG_PROBLEM, INSTALL_POCL,
                         "no OpenCL driver is registered in %s", cg_drivers_folder());
    else if (!inventory->count)
        cg_diagnosis_say(diagnosis, CG_PROBLEM, INSTALL_POCL, "no driver offers a device");
    for (const cg_source *source = inventory->sources;
         source < inventory->sources + inventory->source_count; source++) {
        const cg_listing *listing = &source->listing;
        const char *origin = source->driver.origin.text;
        if (listing->unloadable || !source->driver.library.text[0])
            diagnose_unloadable(diagnosis, source);
        else if (source->status != CG_OK)
            cg_diagnosis_say(diagnosis, CG_PROBLEM, "update or reinstall that driver", "%s: %s",
                             origin, source->problem.text);
        else if (!listing->device_count && strcasecmp(listing->platforms[0].name, "rusticl") == 0 &&
                 !getenv("RUSTICL_ENABLE"))
            diagnose_rusticl(diagnosis);
        else if (source->problem.text[0])
            cg_diagnosis_say(diagnosis, CG_NOTE, nullptr, "%s: %s", origin, source->problem.text);
        else
            cg_diagnosis_say(diagnosis, CG_FINE, nullptr, "%s: %s loads", origin,
                             source->driver.library.text);
    }
}

static bool is_registered(const cg_inventory *inventory, const cg_maker *maker)
{
    for (size_t i = 0; i < inventory->source_count; i++)
        if (strstr(inventory->sources[i].driver.library.text, maker->stem))
            return true;
    return false;
}

static void diagnose_maker(cg_diagnosis *diagnosis, const cg_inventory *inventory,
                           const cg_maker *maker)
{
    bool present = cg_hardware_has_gpu(diagnosis->root, maker);
    cg_path library = cg_hardware_library(diagnosis->root, maker);
    if (cg_hardware_is_listed(maker, inventory->devices, inventory->count))
        return;
    if (is_registered(inventory, maker)) {
        if (present)
            cg_diagnosis_say(diagnosis, CG_PROBLEM, maker->probe,
                             "the %s driver is registered but does not list the GPU; its kernel "
                             "module may not be loaded, or a container may lack the device",
                             maker->name);
    } else if (library.text[0]) {
        cg_path file = cg_path_of("%s/%s.icd", cg_drivers_folder(), maker->stem);
        cg_path mend = cg_path_of("sudo mkdir -p %s && echo %s | sudo tee %s",
                                  quoted(cg_drivers_folder()).text, quoted(library.text).text,
                                  quoted(file.text).text);
        cg_diagnosis_say(diagnosis, present ? CG_PROBLEM : CG_NOTE,
                         getenv("OCL_ICD_VENDORS") ? "unset OCL_ICD_VENDORS" : mend.text,
                         "the %s driver is installed as %s, but not registered", maker->name,
                         library.text);
    } else if (present) {
        cg_diagnosis_say(diagnosis, CG_PROBLEM,
                         cg_path_of("sudo apt install %s", maker->package).text,
                         "there is a GPU from %s, but no OpenCL driver that lists it", maker->name);
    }
}

static void diagnose_node(const char *path, void *diagnosis)
{
    if (!cg_os_may_use(path))
        cg_diagnosis_say(diagnosis, CG_PROBLEM,
                         "sudo usermod -aG render,video \"$USER\"  # then log in again",
                         "you may not use %s, so its GPU stays hidden", path);
}

void cg_diagnose_hardware(cg_diagnosis *diagnosis, const cg_inventory *inventory)
{
    for (const cg_maker *maker = cg_gpu_makers; maker < cg_gpu_makers + CG_MAKER_COUNT; maker++)
        diagnose_maker(diagnosis, inventory, maker);
    cg_os_each_file(cg_path_of("%s/dev/dri", diagnosis->root).text, "renderD*", diagnose_node,
                    diagnosis);
    cg_os_each_file(cg_path_of("%s/dev", diagnosis->root).text, "kfd", diagnose_node, diagnosis);
}

void cg_diagnose_speed(cg_diagnosis *diagnosis, double load)
{
    cg_label governor;
    cg_os_read_text(
        cg_path_of("%s/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", diagnosis->root).text,
        governor.text, sizeof governor.text);
    governor.text[strcspn(governor.text, "\n")] = '\0';
    if (cg_text_has_word("powersave conservative", governor.text))
        cg_diagnosis_say(
            diagnosis, CG_NOTE,
            "echo performance | sudo tee /sys/devices/system/cpu/cpu*/cpufreq/scaling_governor",
            "the processors' governor is '%s', which can slow CPU devices and launches",
            governor.text);
    if (load > 0.15)
        cg_diagnosis_say(
            diagnosis, CG_NOTE, "ps -eo pcpu,pid,comm --sort=-pcpu | head  # and close those",
            "other programs use %.0f%% of the processors, which makes figures low and noisy",
            100 * fmin(load, 1));
    else
        cg_diagnosis_say(diagnosis, CG_FINE, nullptr, "the machine is idle");
}
