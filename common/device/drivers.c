#include "device/drivers.h"

#include <stdlib.h>
#include <string.h>

static void add(cg_drivers *drivers, const char *library, size_t length, const char *origin)
{
    cg_driver driver = {cg_path_of("%.*s", (int)length, library), cg_path_of("%s", origin)};
    for (size_t i = 0; i < drivers->count && length; i++)
        if (strcmp(drivers->items[i].library.text, driver.library.text) == 0)
            return;
    if (drivers->count < CG_MAX_DRIVERS)
        drivers->items[drivers->count++] = driver;
}

static void add_icd_file(const char *path, void *drivers)
{
    cg_path content;
    cg_os_read_text(path, content.text, sizeof content.text);
    /* Editors add a byte order mark, blank lines and trailing spaces. */
    const char *library = cg_text_skip_bom(content.text);
    library += strspn(library, " \t\r\n");
    size_t length = strcspn(library, "\r\n");
    while (length > 0 && (library[length - 1] == ' ' || library[length - 1] == '\t'))
        length--;
    add(drivers, library, length, path);
}

const char *cg_drivers_folder()
{
    const char *folder = getenv("OPENCL_VENDOR_PATH");
    return folder && *folder ? folder : "/etc/OpenCL/vendors";
}

void cg_drivers_find(cg_drivers *drivers)
{
    drivers->count = 0;
    for (const char *list = getenv("OCL_ICD_FILENAMES"); list && *list;) {
        size_t length = strcspn(list, ":");
        if (length)
            add(drivers, list, length, "OCL_ICD_FILENAMES");
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): strcspn stays within the string */
        list += length + (list[length] == ':');
    }

    const char *vendors = getenv("OCL_ICD_VENDORS");
    if (!vendors || !*vendors) {
        cg_os_each_file(cg_drivers_folder(), "*.icd", add_icd_file, drivers);
        return;
    }
    const char *suffix = strrchr(vendors, '.');
    if (cg_os_is_folder(vendors))
        cg_os_each_file(vendors, "*.icd", add_icd_file, drivers);
    else if (!suffix || strcmp(suffix, ".icd") != 0)
        add(drivers, vendors, strlen(vendors), "OCL_ICD_VENDORS");
    else if (strchr(vendors, '/') ||
             !cg_os_each_file(cg_drivers_folder(), vendors, add_icd_file, drivers))
        add_icd_file(vendors, drivers);
}
