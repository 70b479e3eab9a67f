/* Peak arithmetic. A work-item keeps CHAINS vectors of TYPE in registers, and gives each of them
 * STEPS multiply-adds per round. Every result is an integer that the host can work out exactly, and
 * depends on the number of rounds. The constants are arguments, so no compiler can see through
 * them: `one` is 1. */

#ifdef NEEDS_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef NEEDS_FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

/* OpenCL C stops at 16 lanes, which of a narrow type fill only part of a register. Clang's own
 * vectors go on. Its conversion also serves NVIDIA, which has half but no built-ins for it. */
#if WIDTH > 16
typedef TYPE VECTOR(TYPE) __attribute__((ext_vector_type(WIDTH)));
typedef uint VECTOR(uint) __attribute__((ext_vector_type(WIDTH), aligned(4)));
#undef LOAD
#undef STORE
#define LOAD(from) (*(global const VECTOR(uint) *)(from))
#define STORE(value, to) (*(VECTOR(uint) *)(to) = (value))
#endif
#if WIDTH == 1
#undef CONVERT
#define CONVERT(type, value) ((type)(value))
#elif WIDTH > 16 || defined NO_HALF_BUILTINS
#undef CONVERT
#define CONVERT(type, value) __builtin_convertvector(value, VECTOR(type))
#endif

typedef VECTOR(TYPE) vector;

#define EACH_STEP(count) UNROLLED for (uint step = 0; step < (count); step++)

#if defined RULE_drift
/* Each step negates x, and the last of a round adds one as well. So x grows by one per round. */
#if defined KIND_ptx
half2 packed_mad(half2 x, half2 a, half2 b)
{
    union {
        half2 halves;
        uint word;
    } in[3] = {{x}, {a}, {b}}, out;
    asm("fma.rn.f16x2 %0, %1, %2, %3;"
        : "=r"(out.word)
        : "r"(in[0].word), "r"(in[1].word), "r"(in[2].word));
    return out.halves;
}
#define MAD(x, a, b) packed_mad(x, a, b)
#elif defined KIND_mad24
#define MAD(x, a, b) mad24(x, a, b)
#elif defined KIND_fma
#define MAD(x, a, b) fma(x, a, b)
#else
#define MAD(x, a, b) (x * a + b)
#endif
/* x * -2 + x reads one register less, which NVIDIA's fp64 units need. On integers a compiler would
 * make it a single multiplication. */
#ifdef KIND_mad24
#define NEGATE(x) MAD(x, minus_one, zero)
#else
#define NEGATE(x) MAD(x, minus_two, x)
#endif
/* NVIDIA's compiler keeps half of the fp16 units idle if it sees that an operand's lanes are equal. */
#if defined NO_HALF_BUILTINS && WIDTH > 1
#define CONSTANT(n) CONVERT(TYPE, (n) + (one >> 1) * AS(int, LOAD(seeds + item % PERIOD)))
#else
#define CONSTANT(n) (TYPE)(n)
#endif

#define SET_UP                                                                             \
    const vector plus_one = CONSTANT(one), minus_one = CONSTANT(-one), zero = CONSTANT(one - 1), \
                 minus_two = CONSTANT(-2 * one)
#define ROUND                                            \
    EACH_STEP(STEPS - 1) EACH_CHAIN x[chain] = NEGATE(x[chain]); \
    EACH_CHAIN x[chain] = MAD(x[chain], minus_one, plus_one)

#elif defined RULE_ring
/* Integer chains feed each other: a compiler could merge the steps of a chain that stood alone. */
#if defined DOT8 && defined KIND_ptx
uint packed_dot(uint a, uint b, uint x)
{
    asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(x) : "r"(a), "r"(b));
    return x;
}
#define MAD(a, b, x) packed_dot(a, b, x)
#elif defined DOT8 && defined KIND_builtin
#define MAD(a, b, x) (as_uint(dot_4x8packed_ss_int(a, b)) + x)
#elif defined DOT8
#define BYTES(a, b, shift) ((AS(int, a << shift) >> 24) * (AS(int, b << shift) >> 24))
#define MAD(a, b, x) \
    (AS(uint, BYTES(a, b, 24) + BYTES(a, b, 16) + BYTES(a, b, 8) + BYTES(a, b, 0)) + x)
#elif WIDTH == 1
/* A narrow scalar would become a signed int, which must not overflow. */
#define MAD(a, b, x) (1u * a * b + x)
#else
#define MAD(a, b, x) (a * b + x)
#endif
#define SET_UP
#define ROUND                   \
    EACH_STEP(STEPS) EACH_CHAIN \
        x[chain] = MAD(x[(chain + 1) % CHAINS], x[(chain + 2) % CHAINS], x[chain])

#elif defined RULE_mixed
/* As in a matrix product, one half-precision operand serves every sum. It alternates between h and
 * 1 - h, so each sum grows by its weight every two steps. A CPU takes longer over that change than
 * over a step's sums, so there several operands take turns, in opposite pairs. */
#ifdef KIND_in_turns
#define OPERANDS 4
#else
#define OPERANDS 1
#endif
#define SET_UP                                                                       \
    VECTOR(half) weights[CHAINS], h[OPERANDS];                                       \
    EACH_CHAIN weights[chain] = CONVERT(half, x[chain]);                             \
    EACH_STEP(OPERANDS) h[step] = step % 2 ? (half)one - h[step - 1] : weights[step]
#define ROUND                                                                                   \
    EACH_STEP(STEPS)                                                                            \
    {                                                                                           \
        const VECTOR(half) operand = h[step % OPERANDS] = (half)one - h[step % OPERANDS];       \
        EACH_CHAIN x[chain] += CONVERT(float, operand) * CONVERT(float, weights[chain]);        \
    }
#endif

/* Lane l of work-item i starts from column (i + l) % PERIOD of the seeds, a row for each chain. */
kernel void compute(global uint *sums, global const uint *seeds, uint rounds, int one DEALING)
{
    BEGIN_GROUP;
    uint item = ITEM_ID;
    vector x[CHAINS];
    EACH_CHAIN x[chain] = CONVERT(TYPE, LOAD(seeds + chain * SEED_ROW + item % PERIOD));
    SET_UP;
    for (uint round = 0; round < rounds; round++) {
        ROUND;
    }

    VECTOR(uint) mixed = 0;
#if BITS == 64 && defined RULE_ring
    EACH_CHAIN x[chain] ^= x[chain] >> 32;
#elif defined KIND_in_shorts || defined KIND_in_ints
    EACH_CHAIN x[chain] &= (TYPE)((one << BITS) - 1);
#endif
    EACH_CHAIN mixed = 3 * mixed + CONVERT(uint, x[chain]);
    uint sum = item;
    ADD_LANES(uint, sum, mixed);
    sums[item] = sum;
    END_GROUP;
}
