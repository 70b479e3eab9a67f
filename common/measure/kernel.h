/* Building a kernel for a shape, and launching it. */
#ifndef CG_KERNEL_H
#define CG_KERNEL_H

#include "measure/trial.h"

typedef struct cg_kernel {
    cl_kernel handle;
    size_t group;
} cg_kernel;

/* Builds for trial->shape, whose group it lowers to what the kernel allows. kernels/NAME.cl is
 * embedded as `const char cg_source_NAME[]`, and is compiled after kernels/prelude.cl. `options`
 * go to the compiler. A program is built once per worker. */
cg_kernel cg_build(cg_trial *trial, const char *source, const char *name, const char *options);

/* The same for a shape other than the variant's. */
cg_kernel cg_build_shape(cg_trial *trial, cg_shape *shape, const char *source, const char *name,
                         const char *options);

/* For programs that are not kernels/NAME.cl. The caller owns those that are returned. */
cl_program cg_program_of_binary(cg_trial *trial, const void *binary, size_t bytes);
cl_program cg_program_of_spirv(cg_trial *trial, const void *module, size_t bytes);
const char *cg_lacks_spirv(const cg_device *device);
/* Builds it, or rejects the trial with the compiler's first error. */
bool cg_compile(cg_trial *trial, cl_program program, const char *options);

/* A function of an extension. Without it the row is unsupported, and this returns nullptr. */
void (*cg_extension(cg_trial *trial, const char *name))();

typedef struct {
    size_t size;
    const void *value;
} cg_argument;

#define CG_MEM(memory)            \
    {                             \
        sizeof(cl_mem), &(cl_mem) \
        {                         \
            memory                \
        }                         \
    }
#define CG_UINT(number)             \
    {                               \
        sizeof(cl_uint), &(cl_uint) \
        {                           \
            (cl_uint)(number)       \
        }                           \
    }
#define CG_FLOAT(number)              \
    {                                 \
        sizeof(cl_float), &(cl_float) \
        {                             \
            number                    \
        }                             \
    }

/* Enqueues `groups` work-groups with these arguments. */
#define CG_RUN(trial, kernel, groups, ...) \
    cg_run(trial, kernel, groups, (const cg_argument[]){__VA_ARGS__, {}})

/* The same for a kernel that has DEALING among its parameters (kernels/prelude.cl). A processor's
 * threads then finish together even if their speeds differ. */
#define CG_DEAL(trial, kernel, groups, ...) \
    cg_deal(trial, kernel, groups, (const cg_argument[]){__VA_ARGS__, {}})

/* `arguments` ends with an empty one. For cg_run() it may be nullptr. */
void cg_run(cg_trial *trial, cg_kernel kernel, uint64_t groups, const cg_argument *arguments);
void cg_deal(cg_trial *trial, cg_kernel kernel, uint64_t groups, const cg_argument *arguments);

/* Work-groups of this size that fill a GPU, or let a CPU's threads finish together. */
uint64_t cg_filling_groups(const cg_trial *trial, uint64_t group);

/* Lanes of a native vector on a CPU, for elements of this size. It has 16 to 64 bytes, or else one
 * lane if the runtime makes its vectors of work-items. */
unsigned cg_native_width(const cg_device *device, size_t element_bytes);

/* Work-items in a group that keeps the lanes full: 256 on a GPU, and on most CPUs 1. */
unsigned cg_usual_group(const cg_device *device);

/* At least 1, whatever the driver says. */
uint64_t cg_compute_units(const cg_device *device);

#endif
