/* Compiled before every other kernel file. WIDTH, CHAINS, STEPS, GROUP and KIND_<name> are the
 * variant's shape. GROUP is always the launch's work-group size. */

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#if WIDTH > 1
#define VECTOR(type) JOIN(type, WIDTH)
#define LOAD(from) JOIN(vload, WIDTH)(0, from)
#define STORE(value, to) JOIN(vstore, WIDTH)(value, 0, to)
#else
#define VECTOR(type) type
#define LOAD(from) (*(from))
#define STORE(value, to) (*(to) = (value))
#endif
#define AS(type, value) JOIN(as_, VECTOR(type))(value)
#define CONVERT(type, value) JOIN(convert_, VECTOR(type))(value)

#define UNROLLED _Pragma("unroll")
#define EACH_CHAIN UNROLLED for (uint chain = 0; chain < CHAINS; chain++)

/* For a kernel that CG_DEAL launches: DEALING ends its parameters, and BEGIN_GROUP and END_GROUP
 * enclose the work of a work-group, whose ids are GROUP_ID and ITEM_ID. */
#ifdef DEALT
/* Each thread draws hands of the deal.y groups from counter deal.x, and clears the other counter
 * for the next launch. A hand is one part in deal.z of what the thread last saw remaining. */
#define DEALING , global uint *counters, uint4 deal
#define BEGIN_GROUP                                                                   \
    atomic_xchg(counters + !deal.x, 0);                                               \
    for (uint drawn = 0, hand; hand = 1 + (deal.y - drawn) / deal.z,                  \
              (drawn = atomic_add(counters + deal.x, hand)) < deal.y;)                \
        for (size_t dealt = drawn; dealt < drawn + hand && dealt < deal.y; dealt++) {
#define END_GROUP }
#define GROUP_ID dealt
#define ITEM_ID dealt
#else
#define DEALING
#define BEGIN_GROUP
#define END_GROUP
#define GROUP_ID get_group_id(0)
#define ITEM_ID get_global_id(0)
#endif

/* One step of a chain that no compiler can shorten: four integer operations. */
#define CHURN(x, addend) (x = (x ^ x >> 15) * 0x2c1b3c6dU + (addend))

/* llvmpipe loads each element of a vector singly, so wider elements halve its time. */
#ifdef KIND_as_longs
#define GET(space, type, array, at) AS(type, ((space const ulong8 *)(array))[at])
#else
#define GET(space, type, array, at) AS(type, (array)[at])
#endif

/* The store bypasses the caches, which saves reading each line before it is overwritten. */
#ifdef KIND_nontemporal
#define PUT(value, to) __builtin_nontemporal_store(value, to)
#else
#define PUT(value, to) (*(to) = (value))
#endif

/* Adds the lanes of a vector to `total`. */
#define ADD_LANES(type, total, vector)            \
    do {                                          \
        type lanes[WIDTH];                        \
        STORE(vector, lanes);                     \
        for (uint lane = 0; lane < WIDTH; lane++) \
            total += lanes[lane];                 \
    } while (0)

/* Leaves the sum of a work-group's `total` in that of its first work-item. */
#if GROUP > 1
#define ADD_GROUP(type, total)                                              \
    local type totals[GROUP];                                               \
    for (uint others = GROUP / 2; others > 0; others /= 2) {                \
        if (get_local_id(0) >= others && get_local_id(0) < 2 * others)      \
            totals[get_local_id(0)] = total;                                \
        barrier(CLK_LOCAL_MEM_FENCE);                                       \
        if (get_local_id(0) < others)                                       \
            total += totals[get_local_id(0) + others];                      \
    }
#else
#define ADD_GROUP(type, total)
#endif
