/* AMD's and Intel's rows follow their documents and have been compiled, but have not been run. */
#include "matrix.h"

#include <limits.h>
#include <string.h>

// clang-format off
#define WGMMA(type, k, types, flags)                                \
    {"wgmma", type, CG_WGMMA, 64, 256, k, 64, 128, 90, 90, nullptr, \
     "-DPTX=m64n256k" #k "." types " -DFLAGS=" #flags}
#define MMA(type, m, k, capability, registers, types)                                   \
    {"mma_m" #m "n8k" #k, type, CG_MMA, m, 8, k, 32, 32, capability, UINT_MAX, nullptr, \
     "-DPTX=m" #m "n8k" #k ".row.col." types " -DREGISTERS=" #registers}
#define MFMA(type, size, k, chips, name, operand)                                        \
    {"mfma_" #size "x" #size "x" #k, type, CG_AMD, size, size, k, 64, 64, 0, 0, chips, \
     "-DBUILTIN=__builtin_amdgcn_mfma_" name " -DOPERAND=" operand}
#define WMMA(type, lanes, chips, name, operand)                \
    {"wmma", type, CG_AMD, 16, 16, 16, lanes, 32, 0, 0, chips, \
     "-DBUILTIN=__builtin_amdgcn_wmma_" name " -DOPERAND=" operand}
#define DPAS(type, n, k, extension, name, a, b)                \
    {"dpas", type, CG_DPAS, 8, n, k, n, n, 0, 0,               \
     "cl_intel_subgroup_matrix_multiply_accumulate" extension, \
     "-DBUILTIN=intel_sub_group_" name " -DOPERAND=" a " -DB_OPERAND=" b}
// clang-format on

#define CDNA "gfx908 gfx90a gfx942"
#define RDNA3 "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151"
#define RDNA4 "gfx1200 gfx1201"

const cg_instruction cg_instructions[] = {
    WGMMA(CG_FP16, 16, "f32.f16.f16", 4),
    WGMMA(CG_BF16, 16, "f32.bf16.bf16", 4),
    WGMMA(CG_TF32, 8, "f32.tf32.tf32", 2),
    WGMMA(CG_INT8, 32, "s32.s8.s8", 0),
    WGMMA(CG_FP8, 32, "f32.e4m3.e4m3", 2),

    MMA(CG_FP16, 16, 16, 80, 424, "f32.f16.f16.f32"),
    MMA(CG_FP16, 16, 8, 75, 214, "f32.f16.f16.f32"),
    {"mma_m8n8k4", CG_FP16, CG_VOLTA_MMA, 8, 8, 16, 32, 32, 70, 72, nullptr,
     "-DPTX=m8n8k4.row.col.f32.f16.f16.f32 -DREGISTERS=228"},
    MMA(CG_BF16, 16, 16, 80, 424, "f32.bf16.bf16.f32"),
    MMA(CG_TF32, 16, 8, 80, 424, "f32.tf32.tf32.f32"),
    MMA(CG_FP64, 16, 16, 90, 844, "f64.f64.f64.f64"),
    MMA(CG_FP64, 8, 4, 80, 112, "f64.f64.f64.f64"),
    MMA(CG_INT8, 16, 32, 80, 424, "s32.s8.s8.s32"),
    MMA(CG_INT8, 8, 16, 75, 112, "s32.s8.s8.s32"),
    MMA(CG_FP8, 16, 32, 89, 424, "f32.e4m3.e4m3.f32"),

    MFMA(CG_FP16, 32, 8, CDNA, "f32_32x32x8f16", "half4"),
    MFMA(CG_FP16, 16, 16, CDNA, "f32_16x16x16f16", "half4"),
    MFMA(CG_BF16, 16, 16, "gfx90a gfx942", "f32_16x16x16bf16_1k", "short4"),
    MFMA(CG_BF16, 16, 8, "gfx908", "f32_16x16x8bf16", "short2"),
    MFMA(CG_FP64, 16, 4, "gfx90a gfx942", "f64_16x16x4f64", "double"),
    MFMA(CG_INT8, 16, 32, "gfx942", "i32_16x16x32_i8", "long"),
    MFMA(CG_INT8, 16, 16, "gfx908 gfx90a", "i32_16x16x16i8", "int"),
    MFMA(CG_FP8, 16, 32, "gfx942", "f32_16x16x32_fp8_fp8 -DSCALE=4", "long"),

    WMMA(CG_FP16, 16, RDNA3, "f32_16x16x16_f16_w32", "half16"),
    WMMA(CG_BF16, 16, RDNA3, "f32_16x16x16_bf16_w32", "short16"),
    WMMA(CG_INT8, 16, RDNA3, "i32_16x16x16_iu8_w32", "int4"),
    WMMA(CG_FP16, 32, RDNA4, "f32_16x16x16_f16_w32_gfx12", "half8"),
    WMMA(CG_BF16, 32, RDNA4, "f32_16x16x16_bf16_w32_gfx12", "short8"),
    WMMA(CG_INT8, 32, RDNA4, "i32_16x16x16_iu8_w32_gfx12", "int2"),
    WMMA(CG_FP8, 32, RDNA4, "f32_16x16x16_fp8_fp8_w32_gfx12", "int2"),

    DPAS(CG_FP16, 8, 16, "", "f16_f16_matrix_mad_k16", "int8", "int8"),
    DPAS(CG_FP16, 16, 16, "", "f16_f16_matrix_mad_k16", "short8", "int8"),
    DPAS(CG_BF16, 8, 16, "", "bf16_bf16_matrix_mad_k16", "int8", "int8"),
    DPAS(CG_BF16, 16, 16, "", "bf16_bf16_matrix_mad_k16", "short8", "int8"),
    DPAS(CG_INT8, 8, 32, "", "i8_i8_matrix_mad_k32", "int8", "int8"),
    DPAS(CG_INT8, 16, 32, "", "i8_i8_matrix_mad_k32", "short8", "int8"),
    DPAS(CG_TF32, 16, 8, "_tf32", "tf32_tf32_matrix_mad_k8", "float4", "float8"),
    {},
};

bool cg_instruction_fits(const cg_instruction *of, const cg_device *device, size_t sub_group)
{
    /* ROCm names a device by its chip, as in gfx90a:sramecc+:xnack-. */
    cg_label chip;
    cg_format(chip.text, sizeof chip.text, "%.*s", (int)strcspn(device->name, ":"), device->name);
    if (of->family == CG_AMD)
        return chip.text[0] && cg_text_has_word(of->where, chip.text);
    if (of->family == CG_DPAS)
        return cg_device_has(device, of->where) && sub_group == of->wave;
    return device->nvidia_capability >= of->first && device->nvidia_capability <= of->last;
}

void cg_instruction_options(const cg_instruction *of, char *out, size_t capacity)
{
    static const char *const families[] = {"mma", "mma", "wgmma", "amd", "dpas"};
    unsigned sums = of->m * of->n * (of->family == CG_VOLTA_MMA ? 4 : 1) / of->wave;
    const char *sum = of->type == CG_FP64 ? "double" : of->type == CG_INT8 ? "int" : "float";
    cg_format(out, capacity, "-DFAMILY_%s -DSUM_%s -DSUM=%s -DSUMS=%u -DLANES=%u -DWAVE=%u %s",
              families[of->family], sum, sum, sums, of->lanes, of->wave, of->options);
}
