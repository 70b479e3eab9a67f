/* Each value gets rounds * STEPS multiply-adds that add one to it, and then its words are summed. A
 * work-group covers CHAINS stretches of runs * GROUP vectors. */

#ifdef FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double scalar;
typedef VECTOR(double) vector;
#if WIDTH == 8
typedef uint16 words;
#define WORDS_OF as_uint16
#else
typedef uint4 words;
#define WORDS_OF as_uint4
#endif
#else
typedef float scalar;
typedef VECTOR(float) vector;
typedef VECTOR(uint) words;
#define WORDS_OF(value) AS(uint, value)
#endif

kernel void roofline(global uint *sums, global const vector *restrict data, uint first, uint first_sum, uint runs, uint rounds, int whole_one)
{
    const scalar one = whole_one;
    data += (first + get_group_id(0)) * (CHAINS * GROUP) * runs + get_local_id(0);
    union {
        words all;
        uint each[sizeof(words) / sizeof(uint)];
    } partial = {(words)(0)};
    for (uint run = 0; run < runs; run++) {
        vector x[CHAINS];
        EACH_CHAIN x[chain] = data[(chain * runs + run) * GROUP];
        for (uint round = 0; round < rounds; round++)
            UNROLLED for (uint step = 0; step < STEPS; step++) EACH_CHAIN x[chain] = x[chain] * one + one;
        EACH_CHAIN partial.all += WORDS_OF(x[chain]);
    }
    uint total = 0;
    UNROLLED for (uint i = 0; i < sizeof(words) / sizeof(uint); i++) total += partial.each[i];
    ADD_GROUP(uint, total);
    if (get_local_id(0) == 0)
        sums[first_sum + get_group_id(0)] = total;
}
