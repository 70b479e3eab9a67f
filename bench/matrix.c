/* Matrix units. One product counts 2 * M * N * K operations. */
#include "matrix/matrix.h"

#include <string.h>

extern const char cg_source_matrix[];

typedef struct {
    const cg_instruction *offered[CG_MAX_VARIANTS], *instruction;
    cg_operands operands;
    cg_products products;
    cg_kernel kernel;
    cl_mem operand_buffer, sums;
    uint64_t groups;
} state;

static size_t smallest_sub_group(cg_trial *trial)
{
    constexpr int SUB_GROUP_SIZES_INTEL = 0x4108;
    size_t sizes[16] = {}, least = SIZE_MAX;
    if (cg_device_has(trial->device, "cl_intel_subgroup_matrix_multiply_accumulate"))
        CG_CALL(trial, clGetDeviceInfo, trial->handle, SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes,
                nullptr);
    for (size_t i = 0; i < CG_COUNT(sizes) && sizes[i]; i++)
        least = cg_min(least, sizes[i]);
    return least;
}

static void prepare(cg_trial *trial)
{
    state *self = trial->state;
    size_t sub_group = smallest_sub_group(trial);
    for (const cg_instruction *each = cg_instructions; each->kind; each++)
        if (each->type == *(const cg_operand_type *)trial->detail &&
            cg_instruction_fits(each, trial->device, sub_group)) {
            bool whole_group = each->family == CG_WGMMA;
            self->offered[trial->variant_count] = each;
            cg_offer(trial, (cg_shape){0, whole_group ? 1 : 4, 0, whole_group ? each->wave : 256,
                                       each->kind});
        }
    if (!trial->variant_count)
        cg_reject(trial, CG_UNSUPPORTED,
                  "the device has no matrix unit for this type that clgauge knows");
}

/* NVIDIA's compiler targets sm_90, which lacks wgmma. But a program's binary is PTX, so the kernel
 * has those lines as comments, and the binary is loaded again with them and for sm_90a. */
static void load_for_sm_90a(cg_trial *trial, cg_kernel *kernel)
{
    static const char target[] = ".target sm_90", mark[] = "//wgmma";
    cl_program program = nullptr;
    size_t bytes = 0;
    CG_CALL(trial, clGetKernelInfo, kernel->handle, CL_KERNEL_PROGRAM, sizeof(cl_program), &program,
            nullptr);
    CG_CALL(trial, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes,
            nullptr);
    char *ptx = cg_scratch(trial, bytes + 2);
    if (!CG_CALL(trial, clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof ptx, &ptx, nullptr))
        return;
    char *at = strstr(ptx, target);
    if (!at) {
        cg_reject(trial, CG_FAILED, "the driver's binary is not PTX for sm_90");
        trial->variant_at_fault = true;
        return;
    }
    at += strlen(target);
    if (*at != 'a') {
        memmove(at + 1, at, bytes++ - (size_t)(at - ptx));
        *at = 'a';
    }
    while ((at = strstr(at, mark)))
        memset(at, ' ', 2);
    program = cg_own_program(trial, cg_program_of_binary(trial, ptx, bytes));
    cg_compile(trial, program, "");
    kernel->handle = cg_own_kernel(trial, CG_CREATE(trial, clCreateKernel, program, "matrix"));
}

static void select_instruction(cg_trial *trial)
{
    state *self = trial->state;
    for (size_t i = 0; i < trial->variant_count; i++)
        if (trial->variants[i].kind == trial->shape.kind)
            self->instruction = self->offered[i];
    char options[320];
    cg_instruction_options(self->instruction, options, sizeof options);
    self->kernel = cg_build(trial, cg_source_matrix, "matrix", options);
    if (self->instruction->family == CG_WGMMA)
        load_for_sm_90a(trial, &self->kernel);
    /* No driver promises these instructions, so one that refuses them is not at fault. */
    if (trial->status == CG_FAILED && trial->variant_at_fault)
        trial->status = CG_UNSUPPORTED;

    self->products = cg_operands_make(&self->operands, self->instruction);
    self->operand_buffer = cg_buffer_of(trial, &self->operands, sizeof self->operands);
    self->groups = trial->smallest ? 2 : 96 * cg_compute_units(trial->device);
    self->sums = cg_sums(trial, self->groups);
    trial->most = CG_MATRIX_MOST_ROUNDS;
}

static uint64_t products_in_group(const cg_trial *trial)
{
    return (uint64_t)trial->shape.group / ((const state *)trial->state)->instruction->wave *
           trial->shape.chains;
}

static double launch(cg_trial *trial, uint64_t rounds)
{
    const state *self = trial->state;
    const cg_instruction *of = self->instruction;
    CG_RUN(trial, self->kernel, self->groups, CG_MEM(self->sums), CG_MEM(self->operand_buffer),
           CG_UINT(rounds));
    return (double)(self->groups * products_in_group(trial) * (2 * rounds + 1)) * 2 * of->m *
           of->n * of->k;
}

static void check(cg_trial *trial, uint64_t rounds)
{
    const cg_products *each = &((const state *)trial->state)->products;
    cg_expect_sums(trial,
                   &(uint32_t){(uint32_t)((int64_t)products_in_group(trial) *
                                          (each->start + (int64_t)rounds * each->gain))},
                   1);
}

static const cg_experiment multiply = {.clock = CG_CLOCK_DEVICE,
                                       .state_bytes = sizeof(state),
                                       .prepare = prepare,
                                       .select = select_instruction,
                                       .launch = launch,
                                       .check = check};

#define ROW(name, type, unit, meaning)                                               \
    {"matrix." name, &cg_##unit, meaning, &multiply, &(const cg_operand_type){type}, \
     nullptr,        nullptr}

static const cg_case cases[] = {
    ROW("fp16", CG_FP16, gflops, "Products of half-precision matrices, summed in single"),
    ROW("bf16", CG_BF16, gflops, "The same for bfloat16"),
    ROW("tf32", CG_TF32, gflops, "The same for TensorFloat-32"),
    ROW("fp64", CG_FP64, gflops, "Products and sums in double precision"),
    ROW("int8", CG_INT8, gops, "Products of 8-bit integers, summed in 32 bits"),
    ROW("fp8", CG_FP8, gflops, "Products of 8-bit floats (E4M3), summed in single precision"),
};

const cg_program cg_program_matrix = {.name = "matrix",
                                      .meaning = "Matrix units",
                                      .rank = 15,
                                      .cases = cases,
                                      .case_count = CG_COUNT(cases)};
