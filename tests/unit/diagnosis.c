/* What the doctor makes of machines that are laid out in a folder. */
#include "unit.h"

#include "diagnosis.h"

#include <stdlib.h>
#include <unistd.h>

static cg_inventory inventory;
static char said[8192];

static size_t diagnose(const char *root, double load)
{
    cg_diagnosis diagnosis = {fmemopen(said, sizeof said, "w"), root, 0};
    unsetenv("OCL_ICD_VENDORS");
    unsetenv("RUSTICL_ENABLE");
    cg_diagnose_drivers(&diagnosis, &inventory);
    cg_diagnose_hardware(&diagnosis, &inventory);
    cg_diagnose_speed(&diagnosis, load);
    fclose(diagnosis.out);
    return diagnosis.problems;
}

static void put_gpu(const char *root, const char *vendor)
{
    put_file(cg_path_of("%s/sys/bus/pci/devices/0000:01:00.0/class", root).text, "0x030000\n");
    put_file(cg_path_of("%s/sys/bus/pci/devices/0000:01:00.0/vendor", root).text, vendor);
}

TEST(no_driver)
{
    assert_int_equal(diagnose("bare", 0), 1);
    assert_has(said, "sudo apt install pocl-opencl-icd");
    assert_has(said, "idle");
}

TEST(a_gpu_without_its_driver_or_its_registration)
{
    put_gpu("intel", "0x8086\n");
    diagnose("intel", 0);
    assert_has(said, "sudo apt install intel-opencl-icd");
    put_file("nvidia/dev/nvidia0", "");
    put_file("nvidia/usr/lib/x86_64-linux-gnu/libnvidia-opencl.so.1", "");
    assert_int_equal(diagnose("nvidia", 0), 2);
    assert_has(said, "libnvidia-opencl.so.1' | sudo tee '/etc/OpenCL/vendors/nvidia.icd'");
}

TEST(rusticl_is_told_which_driver_to_enable)
{
    put_gpu("amd", "0x1002\n");
    inventory.source_count = 1;
    inventory.sources[0].driver.library = cg_path_of("libRusticlOpenCL.so.1");
    cg_format(inventory.sources[0].listing.platforms[0].name, CG_NAME_SIZE, "rusticl");
    diagnose("amd", 0);
    inventory.source_count = 0;
    assert_has(said, "export RUSTICL_ENABLE=radeonsi");
}

TEST(a_render_node_that_is_closed)
{
    put_file("closed/dev/dri/renderD128", "");
    diagnose("closed", 0);
    assert_null(strstr(said, "usermod"));
    /* Even root may not use a link to nowhere. */
    assert_int_equal(symlink("nowhere", "closed/dev/dri/renderD129"), 0);
    diagnose("closed", 0);
    assert_has(said, "may not use closed/dev/dri/renderD129");
    assert_has(said, "usermod -aG render");
}

TEST(a_slow_governor_and_other_load)
{
    put_file("slow/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "powersave\n");
    diagnose("slow", 0.5);
    assert_has(said, "governor is 'powersave'");
    assert_has(said, "other programs use 50%");
}

RUN_TESTS(T(no_driver), T(a_gpu_without_its_driver_or_its_registration),
          T(rusticl_is_told_which_driver_to_enable), T(a_render_node_that_is_closed),
          T(a_slow_governor_and_other_load))
