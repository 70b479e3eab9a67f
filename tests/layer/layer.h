/* An OpenCL layer that makes a sound driver behave as broken ones do. The environment drives it:
 *
 *   FAULT          faults between spaces, each NAME or NAME=ARGUMENT; the other files name them
 *   FAULT_KERNEL   only kernels whose build options have this text are hit
 *   FAULT_DRIVER   only the worker whose driver's name has this text is hit
 *   FAULT_LOG      a file that gets the name of each fault as it first strikes
 */
#ifndef LAYER_H
#define LAYER_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

/* The driver's own functions. */
extern const cl_icd_dispatch *real;

/* Whether the fault is asked for. The second also logs that it has struck. */
bool fault_is_set(const char *name);
bool strikes(const char *name);
/* The argument of a fault that is set, or 0. */
double fault_number(const char *name);

/* Crashes or hangs if crash=PLACE or hang=PLACE asks for it. */
void pass_through(const char *place);

bool is_target(cl_kernel kernel);
bool is_target_build(const char *options);

/* Gives a query's answer as OpenCL does. */
cl_int answer(const void *data, size_t bytes, size_t capacity, void *out, size_t *size);

/* The first write after a launch of the target poisons its output, and so ends its warm-up. */
void note_write();

/* Each file puts its functions into the table. */
void hook_listing(cl_icd_dispatch *table);
void hook_building(cl_icd_dispatch *table);
void hook_memory(cl_icd_dispatch *table);
void hook_launching(cl_icd_dispatch *table);

#endif
