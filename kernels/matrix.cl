/* Matrix units. A wave of WAVE work-items works out A * B, and then in each round adds A' * B and
 * A * B. Each work-item holds SUMS elements of the result, and the group reports the sum of them all.
 * The operands are bytes: A, A' and B, each with one lane's part after another. */

#define A_BYTES 2048
#define B_BYTES 8192
#define QUOTE_EXPANDED(text) #text
#define QUOTE(text) QUOTE_EXPANDED(text)

#ifdef SUM_double
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define REPORT \
    ADD_GROUP(uint, total); \
    if (get_local_id(0) == 0) \
        sums[get_group_id(0)] = total + (uint)get_group_id(0)

#ifdef FAMILY_wgmma

/* The whole loop is PTX, as the sums must stay in their registers while products are in flight. */
// clang-format off
#define EIGHT(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7)
#define ALL_BUT_FIRST(F) F(a1) F(a2) F(a3) F(a4) F(a5) F(a6) F(a7) EIGHT(F, b) EIGHT(F, c) \
    EIGHT(F, d) EIGHT(F, e) EIGHT(F, f) EIGHT(F, g) EIGHT(F, h) EIGHT(F, i) EIGHT(F, j) \
    EIGHT(F, k) EIGHT(F, l) EIGHT(F, m) EIGHT(F, n) EIGHT(F, o) EIGHT(F, p)
// clang-format on
#define LISTED(n) ", sum_" #n
#define REGISTERS "sum_a0" ALL_BUT_FIRST(LISTED)
#ifdef SUM_int
#define ADDED(n) "add.s32 %0, %0, sum_" #n ";\n"
#else
#define ADDED(n) "cvt.rni.s32.f32 whole, sum_" #n "; add.s32 %0, %0, whole;\n"
#endif

/* After the flag that keeps the old sums come scales and transpositions, as far as a type has them. */
#define FLAGS_0 ""
#define FLAGS_2 ", 1, 1"
#define FLAGS_4 ", 1, 1, 0, 0"
#define PRODUCT(a, keep) \
    "//wgmma.mma_async.sync.aligned." QUOTE(PTX) " {" REGISTERS "}, " a ", %3, " keep JOIN(FLAGS_, FLAGS) ";\n"

/* No swizzle; blocks are 128 bytes apart along k, and 256 along the rows. */
ulong descriptor(local const uint4 *matrix)
{
    return ((uint)(size_t)matrix & 0x3ffff) >> 4 | (128UL >> 4) << 16 | (256UL >> 4) << 32;
}

kernel void matrix(global uint *sums, global const uint4 *operands, uint rounds)
{
    local uint4 copy[(2 * A_BYTES + B_BYTES) / 16] __attribute__((aligned(128)));
    for (uint i = get_local_id(0); i < sizeof copy / 16; i += GROUP)
        copy[i] = operands[i];
    asm volatile("fence.proxy.async;" ::: "memory");
    barrier(CLK_LOCAL_MEM_FENCE);

    uint total = 0;
    // clang-format off
    asm volatile("{\n"
        ".reg .b32 " REGISTERS ", whole, left;\n"
        ".reg .pred yes, no, more;\n"
        "mov.b32 left, %4; setp.eq.u32 yes, 0, 0; setp.ne.u32 no, 0, 0;\n"
        "//wgmma.fence.sync.aligned;\n"
        PRODUCT("%1", "no")
        "//wgmma.commit_group.sync.aligned;\n"
        "NEXT_ROUND:\n"
        "//wgmma.fence.sync.aligned;\n"
        PRODUCT("%2", "yes")
        PRODUCT("%1", "yes")
        "//wgmma.commit_group.sync.aligned;\n"
        "//wgmma.wait_group.sync.aligned 1;\n"
        "sub.u32 left, left, 1; setp.ne.u32 more, left, 0; @more bra.uni NEXT_ROUND;\n"
        "//wgmma.wait_group.sync.aligned 0;\n"
        ADDED(a0) ALL_BUT_FIRST(ADDED)
        "}"
        : "+r"(total)
        : "l"(descriptor(copy)), "l"(descriptor(copy + A_BYTES / 16)),
          "l"(descriptor(copy + 2 * A_BYTES / 16)), "r"(rounds)
        : "memory");
    // clang-format on
    REPORT;
}

#else

/* gfx942's fp8 has an exponent bias that is one higher, which halves each operand. */
#ifndef SCALE
#define SCALE 1
#endif

typedef union {
    JOIN(SUM, SUMS) all;
    SUM each[SUMS];
} result;

#ifdef FAMILY_mma

/* REGISTERS has a digit each for A, B and the sums. */
#ifdef SUM_double
typedef double word;
#define IN "d"
#define OUT "+d"
#else
typedef uint word;
#define IN "r"
#ifdef SUM_int
#define OUT "+r"
#else
#define OUT "+f"
#endif
#endif
typedef struct {
    word at[REGISTERS / 100];
} a_part;
typedef struct {
    word at[REGISTERS / 10 % 10];
} b_part;

#define IN_2(x, i) IN(x.at[i]), IN(x.at[i + 1])
#define IN_4(x, i) IN_2(x, i), IN_2(x, i + 2)
#define OUT_2(d, i) OUT(d.each[i]), OUT(d.each[i + 1])
#define OUT_4(d, i) OUT_2(d, i), OUT_2(d, i + 2)
#define MMA(sums, operands) "mma.sync.aligned." QUOTE(PTX) " {" sums "}, " operands ", {" sums "};"

// clang-format off
#if REGISTERS == 112
#define MULTIPLY(d, a, b) asm volatile(MMA("%0, %1", "{%2}, {%3}") : OUT_2(d, 0) : IN(a.at[0]), IN(b.at[0]))
#elif REGISTERS == 214
#define MULTIPLY(d, a, b) asm volatile(MMA("%0, %1, %2, %3", "{%4, %5}, {%6}") \
    : OUT_4(d, 0) : IN_2(a, 0), IN(b.at[0]))
#elif REGISTERS == 228
#define MULTIPLY(d, a, b) asm volatile(MMA("%0, %1, %2, %3, %4, %5, %6, %7", "{%8, %9}, {%10, %11}") \
    : OUT_4(d, 0), OUT_4(d, 4) : IN_2(a, 0), IN_2(b, 0))
#elif REGISTERS == 424
#define MULTIPLY(d, a, b) asm volatile(MMA("%0, %1, %2, %3", "{%4, %5, %6, %7}, {%8, %9}") \
    : OUT_4(d, 0) : IN_4(a, 0), IN_2(b, 0))
#else
#define MULTIPLY(d, a, b) asm volatile( \
    MMA("%0, %1, %2, %3", "{%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15}") \
    : OUT_4(d, 0) : IN_4(a, 0), IN_4(a, 4), IN_4(b, 0))
#endif
// clang-format on

#elif defined FAMILY_amd

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef OPERAND a_part;
typedef OPERAND b_part;
#if WAVE == 64
#define MULTIPLY(d, a, b) d.all = BUILTIN(a, b, d.all, 0, 0, 0)
#elif defined SUM_int
#define MULTIPLY(d, a, b) d.all = BUILTIN(true, a, true, b, d.all, false)
#else
#define MULTIPLY(d, a, b) d.all = BUILTIN(a, b, d.all)
#endif

#else

typedef OPERAND a_part;
typedef B_OPERAND b_part;
#define MULTIPLY(d, a, b) d.all = BUILTIN(a, b, d.all)
__attribute__((intel_reqd_sub_group_size(WAVE)))

#endif

kernel void matrix(global uint *sums, global const uchar *operands, uint rounds)
{
    const uint lane = get_local_id(0) % LANES;
    const a_part a = ((global const a_part *)operands)[lane], other = ((global const a_part *)(operands + A_BYTES))[lane];
    const b_part b = ((global const b_part *)(operands + 2 * A_BYTES))[lane];

    /* Chains start apart, so that no compiler makes one of them. */
    result d[CHAINS];
    EACH_CHAIN d[chain].all = (SUM)chain;
    EACH_CHAIN MULTIPLY(d[chain], a, b);
#pragma unroll 4
    for (uint round = 0; round < rounds; round++) {
        EACH_CHAIN MULTIPLY(d[chain], other, b);
        EACH_CHAIN MULTIPLY(d[chain], a, b);
    }
    uint total = 0;
    EACH_CHAIN UNROLLED for (uint i = 0; i < SUMS; i++) total += (int)(SCALE * d[chain].each[i]) - SCALE * chain;
    REPORT;
}

#endif
