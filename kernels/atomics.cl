/* Each work-item tries rounds * STEPS times to raise a counter, and reports its successes. */

#if BITS == 64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef ulong number;
#define ONE 0x100000001UL /* in both halves */
#define ADD atom_add
#define EXCHANGE atom_cmpxchg
#else
typedef uint number;
#define ONE 1U
#define ADD atomic_add
#define EXCHANGE atomic_cmpxchg
#endif

kernel void atomics(global uint *sums, global number *counters, uint addresses, uint spacing, uint rounds, uint zero)
{
#if LOCAL
    local number own[GROUP];
    own[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    volatile local number *counter = own + (uint)get_local_id(0) % addresses;
#else
    volatile global number *counter = counters + (uint)get_global_id(0) % addresses * spacing;
#endif
    /* NVIDIA's hardware merges a warp's additions to one address if it knows that each adds one. */
    const number one = ONE + ((uint)get_global_id(0) & zero);
    number seen = 0;
    uint successes = 0;
    for (uint round = 0; round < rounds; round++)
        UNROLLED for (uint step = 0; step < STEPS; step++)
        {
#if EXCHANGES
            const number guess = seen;
            seen = EXCHANGE(counter, guess, guess + ONE);
            successes += seen == guess;
            seen += seen == guess ? ONE : 0;
#elif DEPENDS
            seen = ADD(counter + ((uint)seen & zero), one);
            successes++;
#else
            ADD(counter, one);
            successes++;
#endif
        }
    sums[get_global_id(0)] = successes;
#if LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    counters[get_global_id(0) * spacing] = own[get_local_id(0)];
#endif
}
