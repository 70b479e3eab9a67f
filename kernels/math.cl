/* EXPRESSION is a function of x and y, and may use `one`. */

#if FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define TYPE double
#define START 0x1p52
#define LEAST(bit) as_double((ulong)(bit))
#else
#define TYPE float
#define START 0x1p23f
#define LEAST(bit) as_float(bit)
#endif
typedef VECTOR(TYPE) vector;

vector evaluate(vector x, vector y, TYPE one)
{
    return EXPRESSION;
}

kernel void apply(global TYPE *results, global const TYPE *inputs)
{
    const uint first = get_global_id(0) * WIDTH;
    STORE(evaluate(LOAD(inputs + first), LOAD(inputs + first + 1), 1), results + first);
}

/* Adding a zero that the compiler does not know keeps the function in the loop. */
kernel void repeat(global TYPE *results, global const TYPE *inputs, uint rounds, int zero)
{
    const uint item = get_global_id(0);
    vector x[CHAINS + 1], sums[CHAINS] = {0};
    UNROLLED for (uint chain = 0; chain <= CHAINS; chain++) x[chain] = LOAD(inputs + item % PERIOD + chain);
    for (uint round = 0; round < rounds; round++) {
        EACH_CHAIN x[chain] += (TYPE)zero;
        EACH_CHAIN sums[chain] += evaluate(x[chain], x[chain + 1], 1);
    }
    EACH_CHAIN if (chain) sums[0] += sums[chain];
    STORE(sums[0], results + item * WIDTH);
}

/* A chain starts where the last bit is worth 1, and adds 1.25, which rounds to 1. So a compiler that
 * regroups the sum gives itself away. On denormals it counts from 0 by the least one. */
kernel void count(global TYPE *results, uint rounds, int one, uint denormal)
{
    vector x = denormal ? 0 : START, y = denormal ? LEAST(denormal) : (TYPE)1.25f * one;
    for (uint round = 0; round < rounds; round++) {
        x = fabs(x); /* or Intel's compiler splits the loop over vector lanes */
        /* Mesa unrolls only short loops. */
        UNROLLED for (uint part = 0; part < STEPS / 16; part++)
            UNROLLED for (uint step = 0; step < 16; step++) x = evaluate(x, y, one);
    }
    STORE(denormal ? x : x - START, results);
}
