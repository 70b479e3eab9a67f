/* The one place that includes OpenCL, and the names of its error codes. */
#ifndef CG_OPENCL_H
#define CG_OPENCL_H

/* Only OpenCL 1.2 calls are made, so that every driver in use can be measured. */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "base/text.h"

/* "CL_OUT_OF_RESOURCES", or "OpenCL error -9999" for a code of a vendor's own. */
cg_label cg_cl_error_name(cl_int code);

#endif
