/* Work-items that cooperate or diverge. PART_<kernel> picks what is compiled. */

#define PARAMETERS global uint *sums, uint rounds, uint ways
#define EACH_ROUND for (uint round = 0; round < rounds; round++)
#define RESULT(value) sums[get_global_id(0)] = (value) + (uint)get_global_id(0)

#ifdef PART_pass_on
/* Two rows take turns, so that one barrier in each round is enough. */
kernel void pass_on(PARAMETERS)
{
    local uint rows[2][GROUP];
    const uint own = get_local_id(0);
    uint x = own;
    EACH_ROUND
    {
        rows[round % 2][own] = x;
        barrier(CLK_LOCAL_MEM_FENCE);
        x = rows[round % 2][(own + 1) % GROUP] + 1;
    }
    RESULT(x);
}
#endif

#ifdef PART_reduce
kernel void reduce(PARAMETERS)
{
    local uint totals[GROUP];
    const uint own = get_local_id(0);
    uint x = 0;
    EACH_ROUND
    {
        totals[own] = own ? own + round : x + 1;
        for (uint others = GROUP / 2; others > 0; others /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (own < others)
                totals[own] += totals[own + others];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        x = totals[0];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    RESULT(x);
}
#endif

#if defined PART_sub_reduce || defined PART_sub_shuffle
#ifdef KIND_ptx
#define LANES 32U
#define LANE ((uint)get_local_id(0) % LANES)
uint SHUFFLE(uint x, uint from)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(x) : "r"(from));
    return x;
}
uint SUM(uint x)
{
    UNROLLED for (uint apart = LANES / 2; apart > 0; apart /= 2) x += SHUFFLE(x, LANE ^ apart);
    return x;
}
#else
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define LANES get_sub_group_size()
#define LANE get_sub_group_local_id()
#define SUM sub_group_reduce_add
#ifdef cl_khr_subgroup_shuffle
#define SHUFFLE sub_group_shuffle
#else
#define SHUFFLE intel_sub_group_shuffle
#endif
#endif
#endif

/* Both give the number of rounds, whatever the size of a sub-group. */
#ifdef PART_sub_reduce
kernel void sub_reduce(PARAMETERS)
{
    const uint lane = LANE, others = LANES - 1;
    uint x = 0;
    EACH_ROUND x = SUM(lane ? round : x + 1) - others * round;
    RESULT(x);
}
#endif

#ifdef PART_sub_shuffle
kernel void sub_shuffle(PARAMETERS)
{
    const uint next = (LANE + 1) % LANES;
    uint x = LANE;
    EACH_ROUND x = SHUFFLE(x, next) + 1;
    RESULT(x - (LANE + rounds) % LANES);
}
#endif

#ifdef PART_branch
/* Each branch has a loop of its own, which no compiler merges with the others. */
#define WAY(n) \
    case n: \
        EACH_ROUND UNROLLED for (uint step = 0; step < STEPS; step++) \
            CHURN(x, n + 1); \
        break;
#define WAYS_4(n) WAY(n) WAY(n + 1) WAY(n + 2) WAY(n + 3)
#define WAYS_16(n) WAYS_4(n) WAYS_4(n + 4) WAYS_4(n + 8) WAYS_4(n + 12)

kernel void branch(PARAMETERS)
{
    const uint way = get_local_id(0) & (ways - 1);
    uint x = way;
    switch (way) {
#ifdef DIVERGING
        WAYS_16(0)
        WAYS_16(16)
#else
        WAY(0) /* which builds several times faster */
#endif
    }
    RESULT(x);
}
#endif
