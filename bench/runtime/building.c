/* From source, SPIR-V or a binary to the end of the first launch, which is where PoCL compiles.
 *
 * The kernel stores a constant. Caches see through comments, so a new program has a new constant.
 */
#include "runtime.h"

typedef struct {
    cl_program program;
    cl_kernel kernel;
    cl_mem sums;
    uint32_t token, address_bits;
    unsigned char *binary;
    size_t binary_bytes;
} state;

static cl_program from_source(cg_trial *trial, const state *self)
{
    char text[128];
    const char *source = text;
    cg_format(text, sizeof text, "kernel void one(global uint *sums) { sums[0] = %uU; }",
              self->token);
    return CG_CREATE(trial, clCreateProgramWithSource, trial->context, 1, &source, nullptr);
}

/* The same kernel in SPIR-V 1.0. An instruction starts with its length and its opcode. */
#define OP(opcode, ...) \
    (uint32_t)CG_COUNT(((uint32_t[]){0, __VA_ARGS__})) << 16 | (opcode), __VA_ARGS__

static cl_program from_spirv(cg_trial *trial, const state *self)
{
    enum { KERNEL = 1, VOID, UINT, POINTER, SIGNATURE, TOKEN, SUMS, START, ID_BOUND };
    // clang-format off
    const uint32_t module[] = {
        0x07230203, 0x10000, 0, ID_BOUND, 0,
        OP(17, 4), OP(17, 6),                           /* Capability Addresses, Kernel */
        OP(14, self->address_bits / 32, 2),             /* MemoryModel Physical32 or 64, OpenCL */
        OP(15, 6, KERNEL, 'o' | 'n' << 8 | 'e' << 16),  /* EntryPoint Kernel */
        OP(19, VOID), OP(21, UINT, 32, 0),              /* TypeVoid, TypeInt */
        OP(32, POINTER, 5, UINT),                       /* TypePointer CrossWorkgroup */
        OP(33, SIGNATURE, VOID, POINTER),               /* TypeFunction */
        OP(43, UINT, TOKEN, self->token),               /* Constant */
        OP(54, VOID, KERNEL, 0, SIGNATURE),             /* Function */
        OP(55, POINTER, SUMS), OP(248, START),          /* FunctionParameter, Label */
        OP(62, SUMS, TOKEN),                            /* Store */
        1 << 16 | 253, 1 << 16 | 56};                   /* Return, FunctionEnd */
    // clang-format on
    return cg_program_of_spirv(trial, module, sizeof module);
}

static void release(cg_trial *trial)
{
    state *self = trial->state;
    cg_origin origin = *(const cg_origin *)trial->detail;
    if (self->kernel)
        clReleaseKernel(self->kernel);
    if (self->program)
        clReleaseProgram(self->program);
    self->kernel = nullptr, self->program = nullptr;
    self->token += origin == CG_NEW_SOURCE || origin == CG_NEW_SPIRV;
}

static double launch(cg_trial *trial, uint64_t size)
{
    state *self = trial->state;
    if (self->binary)
        self->program = cg_program_of_binary(trial, self->binary, self->binary_bytes);
    else
        self->program =
            (*(const cg_origin *)trial->detail == CG_NEW_SPIRV ? from_spirv : from_source)(trial,
                                                                                           self);
    cg_compile(trial, self->program, "");
    self->kernel = CG_CREATE(trial, clCreateKernel, self->program, "one");
    CG_RUN(trial, ((cg_kernel){self->kernel, 1}), 1, CG_MEM(self->sums));
    return (double)size;
}

/* After a launch, as only then does PoCL's binary hold machine code for it. */
static void take_binary(cg_trial *trial, state *self)
{
    launch(trial, 1);
    cg_wait(trial);
    if (CG_CALL(trial, clGetProgramInfo, self->program, CL_PROGRAM_BINARY_SIZES, sizeof(size_t),
                &self->binary_bytes, nullptr) &&
        !self->binary_bytes)
        cg_reject(trial, CG_UNSUPPORTED, "the driver gives no binary");
    self->binary = cg_scratch(trial, self->binary_bytes);
    CG_CALL(trial, clGetProgramInfo, self->program, CL_PROGRAM_BINARIES, sizeof self->binary,
            &self->binary, nullptr);
}

static void prepare(cg_trial *trial)
{
    state *self = trial->state;
    cg_origin origin = *(const cg_origin *)trial->detail;
    self->sums = cg_sums(trial, 1);
    /* By the clock, for a cache that cannot be moved; and far from the poison. */
    if (origin == CG_NEW_SOURCE || origin == CG_NEW_SPIRV)
        self->token = (uint32_t)cg_hash((uint64_t)(1e6 * cg_os_seconds())) / 2;
    CG_CALL(trial, clGetDeviceInfo, trial->handle, CL_DEVICE_ADDRESS_BITS,
            sizeof self->address_bits, &self->address_bits, nullptr);
    if (origin == CG_BINARY)
        take_binary(trial, self);
}

static void check(cg_trial *trial, uint64_t)
{
    cg_expect_sums(trial, &((const state *)trial->state)->token, 1);
}

const cg_experiment cg_runtime_build = {.clock = CG_CLOCK_BARE,
                                        .state_bytes = sizeof(state),
                                        .prepare = prepare,
                                        .reset = release,
                                        .launch = launch,
                                        .check = check,
                                        .finish = release};
