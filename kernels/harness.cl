/* The harness's own kernels. A work-group of `fill` or `compare` covers one tile of an array, whose
 * words are those of `tile` plus a rise that grows by `slope` with each tile. */

#define TILE_VECTORS (TILE_WORDS / WIDTH)

#define WALK_PARAMETERS                                                                 \
    global VECTOR(uint) * array, uint first_tile, uint words,                           \
        global const VECTOR(uint) * tile, uint first_rise, uint slope, global uint *matches

#define EACH_VECTOR                                                         \
    uint group = get_group_id(0), rise = first_rise + group * slope;        \
    uint count = min((uint)TILE_VECTORS, words / WIDTH - group * TILE_VECTORS); \
    array += (size_t)(first_tile + group) * TILE_VECTORS;                   \
    for (uint i = get_local_id(0); i < count; i += GROUP)

kernel void fill(WALK_PARAMETERS)
{
    EACH_VECTOR
        array[i] = tile[i] + rise;
}

kernel void compare(WALK_PARAMETERS)
{
    /* A comparison of vectors gives -1 in each lane that is equal. Oclgrind goes wrong if those
     * are subtracted. */
    VECTOR(int) equal = 0;
    EACH_VECTOR equal += array[i] == tile[i] + rise;
    int total = 0;
    ADD_LANES(int, total, equal);
    ADD_GROUP(int, total);
    if (get_local_id(0) == 0)
        atomic_sub(matches, total);
}

/* Takes a time in proportion to `rounds`, and touches next to no memory. `one` is 1. */
#if CHAINS
/* One thread fills a core's multiply-add units, so two on one core run at half speed. A mix of
 * operations would leave gaps for the other thread. */
kernel void spin(global uint *sums, uint seeds, uint rounds, uint one DEALING)
{
    BEGIN_GROUP;
    const uint item = ITEM_ID;
    uint starts[WIDTH], total = item;
    UNROLLED for (uint lane = 0; lane < WIDTH; lane++) starts[lane] = item + lane;
    VECTOR(float) x[CHAINS];
    /* The chains differ, or a compiler would keep only one. */
    EACH_CHAIN x[chain] = CONVERT(float, (LOAD(starts) & (seeds - 1)) + chain);
    for (uint step = 0; step < rounds * SPIN_STEPS; step++)
        EACH_CHAIN x[chain] = x[chain] * (float)one + (float)one;
    VECTOR(uint) ends = 0;
    EACH_CHAIN ends += CONVERT(uint, x[chain]);
    ADD_LANES(uint, total, ends);
    sums[item] = total;
    END_GROUP;
}
#else
kernel void spin(global uint *sums, uint seeds, uint rounds, uint one DEALING)
{
    BEGIN_GROUP;
    uint item = ITEM_ID, x = item % seeds;
    for (uint round = 0; round < rounds; round++)
        UNROLLED for (uint step = 0; step < SPIN_STEPS; step++)
            CHURN(x, one);
    sums[item] = x + item;
    END_GROUP;
}
#endif
