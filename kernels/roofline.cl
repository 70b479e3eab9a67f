/* Each value gets rounds * STEPS multiply-adds that add one to it, and then its words are summed. A
 * work-group covers CHAINS stretches of runs * GROUP vectors. */

#ifdef FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double scalar;
typedef VECTOR(double) vector;
#define WORDS (2 * WIDTH)
#else
typedef float scalar;
typedef VECTOR(float) vector;
#define WORDS WIDTH
#endif

#if WORDS == 16
#define OF_WORDS(name) name##16
#else
#define OF_WORDS(name) name##4
#endif

kernel void roofline(global uint *sums, global const vector *restrict all, uint first, uint first_sum, uint runs, uint rounds, int whole_one DEALING)
{
    const scalar one = whole_one;
    BEGIN_GROUP;
    global const vector *data = all + (first + GROUP_ID) * (CHAINS * GROUP) * runs + get_local_id(0);
    OF_WORDS(uint) partial = 0;
    for (uint run = 0; run < runs; run++) {
        vector x[CHAINS];
#ifdef KIND_one_stream
        EACH_CHAIN x[chain] = (data + run * (CHAINS * GROUP))[chain * GROUP];
#elif defined KIND_as_longs
        EACH_CHAIN x[chain] = GET(global, float, data, (chain * runs + run) * GROUP);
#else
        EACH_CHAIN x[chain] = data[(chain * runs + run) * GROUP];
#endif
        for (uint round = 0; round < rounds; round++)
            UNROLLED for (uint step = 0; step < STEPS; step++) EACH_CHAIN x[chain] = x[chain] * one + one;
        EACH_CHAIN partial += OF_WORDS(as_uint)(x[chain]);
    }
    uint total = 0, lanes[WORDS];
    OF_WORDS(vstore)(partial, 0, lanes);
    UNROLLED for (uint i = 0; i < WORDS; i++) total += lanes[i];
    ADD_GROUP(uint, total);
    if (get_local_id(0) == 0)
        sums[first_sum + GROUP_ID] = total;
    END_GROUP;
}
