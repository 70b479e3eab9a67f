/* What particular drivers need done differently. Each function names the behaviour it answers. */
#ifndef CG_QUIRKS_H
#define CG_QUIRKS_H

#include "device/device.h"

/* A short name for the runtime. Several PoCL releases can be registered at once under one
 * platform name, so PoCL's carries its major version. */
cg_label cg_quirk_runtime_name(const cg_device *device);

/* The device's name without the "pthread-haswell-" that PoCL puts before a processor's. */
const char *cg_quirk_product_name(const cg_device *device);
const char *cg_quirk_without_prefix(const char *name);

/* NVIDIA's driver compiles half arithmetic and inline PTX, but lists neither cl_khr_fp16 nor
 * cl_khr_integer_dot_product for hardware that has them. */
bool cg_quirk_unlisted_fp16(const cg_device *device);
bool cg_quirk_unlisted_dot8(const cg_device *device);

/* Nor does it list sub-groups, though PTX can shuffle within a warp. */
bool cg_quirk_unlisted_shuffle(const cg_device *device);

/* NVIDIA's driver reports a limit of 256 work-items even for the smallest kernels, and runs
 * larger groups as far as their registers fit. Returns the largest that is worth asking for. */
size_t cg_quirk_group_limit(const cg_device *device, size_t reported);

/* Drivers declare the sub-group built-ins only in the OpenCL C of their own version. */
const char *cg_quirk_sub_group_language(const cg_device *device);

/* PoCL 7 declares the image built-ins only in OpenCL C 3.0. Returns the build option for that. */
const char *cg_quirk_image_language(const cg_device *device);

/* llvmpipe is a CPU device that splits a kernel's vectors up, and makes its own of work-items. */
bool cg_quirk_emulates_gpu(const cg_device *device);

/* llvmpipe ends a work-item's loops once they have gone round 65,535 times in all, and unrolls none
 * of more than 32 steps. Returns how many rounds are safe, as a power of two. */
uint64_t cg_quirk_most_rounds(const cg_device *device);

/* Linux often wakes two of PoCL's threads on one processor and leaves them there for a whole
 * launch. POCL_AFFINITY cures that but ignores a CPU mask and slows launches down, so the threads
 * are pinned here, and only while throughput is measured. */
void cg_quirk_place_threads(const cg_device *device, bool for_throughput);

/* PoCL gives the first thread that asks its whole share of the work-groups, so a launch lasts as
 * long as a slow core needs for that. Kernels of peak rates share out their work themselves. */
bool cg_quirk_needs_dealing(const cg_device *device);

/* PoCL starts a thread for each processor of the machine, whatever the CPU mask. Returns the
 * NAME=VALUE that tells it better, or an empty string. */
cg_label cg_quirk_thread_setting();

/* PoCL compiles one kernel at a time in a process, and keeps them all on disk for any other. Its
 * first build that is not in that cache also loads the built-in functions, and so takes ten times
 * as long as one that is. Returns whether a build of so many seconds was probably that one. */
bool cg_quirk_missed_cache(const cg_device *device, double build_s);

/* The variables that move drivers' kernel caches. */
static constexpr int CG_CACHE_VARIABLES = 6;
extern const char *const cg_quirk_cache_variables[CG_CACHE_VARIABLES];

/* Whether NAME=VALUE changes what some driver or loader does, and so belongs with the results. */
bool cg_quirk_affects_drivers(const char *setting);

#endif
