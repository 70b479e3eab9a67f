/* Matrix instructions without the hardware: their operands, and that clang compiles each. */
#include "unit.h"

#include "matrix/matrix.h"

#include <stdlib.h>

extern const char cg_source_prelude[], cg_source_matrix[];

static double decode(const unsigned char *at, cg_operand_type type)
{
    int bits = 8 * (int)cg_operand_bytes(type), exponent_bits = (int[]){5, 8, 8, 11, 0, 4}[type];
    int fraction = bits - 1 - exponent_bits;
    uint64_t word = 0;
    memcpy(&word, at, (size_t)bits / 8);
    if (type == CG_INT8)
        return (int8_t)word;
    int exponent =
        (int)(word >> fraction & ((1U << exponent_bits) - 1)) - (1 << (exponent_bits - 1)) + 1;
    double size =
        ldexp(1 + ldexp((double)(word & ((UINT64_C(1) << fraction) - 1)), -fraction), exponent);
    return word >> (bits - 1) ? -size : size;
}

TEST(operands_are_varied_and_cancel_but_for_one_column)
{
    static cg_operands operands;
    for (const cg_instruction *of = cg_instructions; of->kind; of++) {
        cg_products products = cg_operands_make(&operands, of);
        size_t bytes = cg_operand_bytes(of->type), ones = 0, seen = 0;
        for (size_t i = 0; i < (size_t)of->m * of->k; i++) {
            double a = decode(operands.a[0] + i * bytes, of->type),
                   sum = a + decode(operands.a[1] + i * bytes, of->type);
            assert_true(fabs(a) >= 2 && fabs(a) <= 5 && (sum == 0 || sum == 1));
            ones += sum == 1;
            seen |= 1U << (int)(a + 5);
        }
        assert_int_equal(ones, of->m);
        assert_true(__builtin_popcountl(seen) >= 6);
        assert_in_range(products.gain, 2 * of->m * of->n, 5 * of->m * of->n);
    }
}

TEST(each_device_gets_only_its_own_instructions)
{
    const struct {
        cg_device device;
        size_t count;
    } *each, cases[] = {{{.name = "gfx90a:sramecc+:xnack-"}, 5},
                        {{.name = "gfx1030"}, 0},
                        {{.name = ""}, 0},
                        {{.nvidia_capability = 61}, 0},
                        {{.nvidia_capability = 70}, 1},
                        {{.nvidia_capability = 75}, 2},
                        {{.nvidia_capability = 90}, 14},
                        {{.extensions = "cl_intel_subgroup_matrix_multiply_accumulate"}, 3}};
    for (each = cases; each < cases + CG_COUNT(cases); each++) {
        size_t count = 0;
        for (const cg_instruction *of = cg_instructions; of->kind; of++)
            count += cg_instruction_fits(of, &each->device, 16);
        assert_int_equal(count, each->count);
    }
}

/* Clang does not know Intel's built-ins. These are the extension's declarations. */
static const char intel[] =
    "#define DECLARE(sum, name, a, b) sum __attribute__((overloadable)) intel_sub_group_##name(a, "
    "b, sum);\n"
    "#define BOTH(sum, name) DECLARE(sum, name, int8, int8) DECLARE(sum, name, short8, int8)\n"
    "BOTH(float8, f16_f16_matrix_mad_k16) BOTH(float8, bf16_bf16_matrix_mad_k16)\n"
    "BOTH(int8, i8_i8_matrix_mad_k32) DECLARE(float8, tf32_tf32_matrix_mad_k8, float4, float8)\n";

static bool succeeds(const char *command, char *log, size_t capacity)
{
    cg_process shell;
    assert_true(cg_os_spawn(&shell, (const char *[]){"sh", "-c", command, nullptr},
                            (const char *const[]){nullptr}));
    bool success = cg_os_stop(&shell, 120, nullptr);
    cg_os_take_log(&shell, log, capacity);
    cg_os_forget(&shell);
    return success;
}

/* The assembly must have the instruction. */
static void compile(const cg_instruction *of, const char *target, const char *instruction)
{
    char options[320], log[4096];
    cg_instruction_options(of, options, sizeof options);
    cg_path command = cg_path_of(
        "clang-22 -cl-std=CL1.2 -O2 -S -nogpulib -w -Dasm=__asm__ %s %s -DCHAINS=4 -DGROUP=%u "
        "matrix.cl -o out.s && grep -q '%s' out.s",
        target, options, of->family == CG_WGMMA ? of->wave : 256, instruction);
    if (!succeeds(command.text, log, sizeof log))
        fail_msg("%s\n%s", command.text, log);
}

TEST(clang_compiles_every_instruction)
{
    static char source[32768];
    if (!succeeds("command -v clang-22", source, sizeof source) && !getenv("CI"))
        skip();
    cg_format(source, sizeof source, "%s%s%s", intel, cg_source_prelude, cg_source_matrix);
    put_file("matrix.cl", source);
    for (const cg_instruction *of = cg_instructions; of->kind; of++) {
        if (of->family == CG_DPAS)
            compile(of, "-target spir64 -emit-llvm", "call.*matrix_mad");
        else if (of->family != CG_AMD)
            compile(of, "-target nvptx64-nvidia-nvcl",
                    of->family == CG_WGMMA ? "wgmma.mma_async" : "mma.sync");
        for (const char *chip = of->family == CG_AMD ? of->where : ""; *chip;
             chip += strcspn(chip, " "), chip += *chip == ' ')
            compile(
                of,
                cg_path_of("-target amdgcn-amd-amdhsa -mcpu=%.*s", (int)strcspn(chip, " "), chip)
                    .text,
                of->wave == 64 ? "v_mfma" : "v_wmma");
    }
}

RUN_TESTS(T(operands_are_varied_and_cancel_but_for_one_column),
          T(each_device_gets_only_its_own_instructions), T(clang_compiles_every_instruction))
