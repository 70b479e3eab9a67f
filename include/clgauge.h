/* libclgauge: finds the fastest OpenCL device by measurement, and runs benchmarks of your own. */
#ifndef CLGAUGE_H
#define CLGAUGE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *clgauge_version(void);

/* Devices and platforms.
 *
 * These take and return only numbers, text and opaque pointers, so that any foreign-function
 * interface can call them. Text is UTF-8, and stays valid until the same thread's next call. They
 * return NULL or -1 on failure, and clgauge_error() then says why. */

const char *clgauge_error(void);

/* The cl_device_id, valid in this process, of the device that is best at a metric of `clgauge list`
 * (NULL for compute.fp32). It takes about a second for each device. The measuring is done by the
 * clgauge program, installed beside the library or on PATH, in processes of its own. */
void *clgauge_best_device(const char *metric);

/* A property of a cl_device_id, by its key in `clgauge devices --json`: "name", "type", "driver",
 * "compute_units" and so on. */
const char *clgauge_device_info(void *device, const char *key);

int clgauge_platform_count(void);
/* The same for a platform, counted from 0: "name", "vendor", "version", "profile", "extensions". */
const char *clgauge_platform_info(int index, const char *key);

/* Benchmarks of your own. */

typedef struct clgauge_trial clgauge_trial;

typedef struct {
    const char *metric; /* such as "mine.saxpy" */
    const char *unit;   /* "GB/s", "GFLOP/s", "GOP/s" or "us" */
    /* Called for each device: calls clgauge_kernel(), then gives the arguments in their order. */
    void (*prepare)(clgauge_trial *trial);
} clgauge_benchmark;

/* The whole of main(): takes the options of `clgauge run`, and returns the exit status. The program
 * is started again for each device, so main() should do nothing else. */
int clgauge_main(int argc, char **argv, const clgauge_benchmark *benchmarks, size_t count);

/* These copy what they are given. A failure ends up in the row, so they need no checking. */

/* `work` is the bytes or operations of one launch, or 1 for a time. With a `local_size` of 0, the
 * best of a few is used. */
void clgauge_kernel(clgauge_trial *trial, const char *source, const char *name, size_t global_size,
                    size_t local_size, double work);
void clgauge_scalar(clgauge_trial *trial, const void *value, size_t bytes);
/* `count` values of an OpenCL C type such as "float" or "uint4", which start as `data` (NULL for
 * zeros) in every launch. `expected` is what a launch makes of them, or NULL for an input. At least
 * one buffer must be expected to change. Floats may be off by 1e-4, and doubles by 1e-10. */
void clgauge_buffer(clgauge_trial *trial, const char *type, size_t count, const void *data,
                    const void *expected);

#ifdef __cplusplus
}
#endif

#endif
