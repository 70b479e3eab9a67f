/* Finds the registered OpenCL drivers without loading any. */
#ifndef CG_DRIVERS_H
#define CG_DRIVERS_H

#include "base/os.h"

static constexpr int CG_MAX_DRIVERS = 32;

typedef struct {
    cg_path library; /* as the dynamic loader takes it; empty if the .icd file names none */
    cg_path origin;  /* the .icd file or the variable that names it */
} cg_driver;

typedef struct {
    size_t count;
    cg_driver items[CG_MAX_DRIVERS];
} cg_drivers;

/* Takes what either loader would: the libraries in OCL_ICD_FILENAMES, then OCL_ICD_VENDORS (a
 * folder, an .icd file or a library) or else the system's folder. A library counts once. */
void cg_drivers_find(cg_drivers *drivers);

/* Where .icd files are read from unless OCL_ICD_VENDORS is set. */
const char *cg_drivers_folder();

#endif
