/* Memory bandwidth. In main memory a work-group covers CHAINS stretches of STEPS * GROUP vectors,
 * and walks them side by side. Neighbouring work-items touch neighbouring vectors. */

typedef VECTOR(float) vector;
typedef VECTOR(uint) words;

#define A GET(global, float, a, i)
#define B GET(global, float, b, i)

/* Offsets count work-groups: `first` in the buffers, and `first_sum` in the whole array. */
#define STREAM_PARAMETERS                                                                   \
    global vector *restrict out, global const vector *restrict a,                           \
        global const vector *restrict b, global uint *restrict sums, uint first, uint first_sum, \
        float factor DEALING

#define EACH_VECTOR(statement)                                                          \
    const size_t start = (first + GROUP_ID) * (CHAINS * STEPS * GROUP) + get_local_id(0); \
    for (uint step = 0; step < STEPS; step++)                                           \
        EACH_CHAIN                                                                      \
        {                                                                               \
            const size_t i = start + (chain * STEPS + step) * GROUP;                    \
            statement;                                                                  \
        }

/* Sums the partial results of a work-group into its place. */
#define PUT_SUM(type, partial, group)                     \
    type total = 0;                                       \
    EACH_CHAIN if (chain) partial[0] += partial[chain];   \
    ADD_LANES(type, total, partial[0]);                   \
    ADD_GROUP(type, total);                               \
    if (get_local_id(0) == 0)                             \
    sums[first_sum + (group)] = as_uint(total)

#ifdef OPERATION_read
kernel void stream(STREAM_PARAMETERS)
{
    BEGIN_GROUP;
    words partial[CHAINS] = {0};
    EACH_VECTOR(partial[chain] += AS(uint, A));
    PUT_SUM(uint, partial, GROUP_ID);
    END_GROUP;
}
#endif

#ifdef OPERATION_dot
kernel void stream(STREAM_PARAMETERS)
{
    BEGIN_GROUP;
    vector partial[CHAINS] = {0};
    EACH_VECTOR(partial[chain] += A * B);
    PUT_SUM(float, partial, GROUP_ID);
    END_GROUP;
}
#endif

#ifdef OPERATION_write
constant uint lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* Word n of the array becomes n * WRITE_STEP: varied, and made without reading anything. */
kernel void stream(STREAM_PARAMETERS)
{
    const uint skipped = (first_sum - first) * (CHAINS * STEPS * GROUP * WIDTH);
    const words base = (LOAD(lane_numbers) + skipped) * WRITE_STEP;
    BEGIN_GROUP;
    EACH_VECTOR(PUT(base + (uint)i * (WIDTH * WRITE_STEP), (global words *)out + i));
    END_GROUP;
}
#endif

#ifdef OPERATION_copy
#define RESULT A
#elif defined OPERATION_scale
#define RESULT factor *A
#elif defined OPERATION_add
#define RESULT A + B
#elif defined OPERATION_triad
#define RESULT A + factor *B
#endif

#ifdef RESULT
kernel void stream(STREAM_PARAMETERS)
{
    BEGIN_GROUP;
    EACH_VECTOR(PUT(RESULT, out + i));
    END_GROUP;
}
#endif

#ifdef OPERATION_local
/* Local memory holds STEPS rows of COLUMNS vectors. In each round a work-item sums one column, and
 * then moves on to the next, so that no load can leave the loop. */
kernel void local_rows(global uint *sums, global const words *content, uint rounds DEALING)
{
    local words rows[STEPS * COLUMNS];
    for (uint i = get_local_id(0); i < STEPS * COLUMNS; i += GROUP)
        rows[i] = content[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    BEGIN_GROUP;
    uint item = ITEM_ID;
    words partial[CHAINS] = {0};
    for (uint round = 0; round < rounds; round++) {
        local const words *column = rows + (item + round) % COLUMNS;
        UNROLLED for (uint step = 0; step < STEPS; step++)
            partial[step % CHAINS] += GET(local, uint, column, step * COLUMNS);
    }
    uint total = item;
    EACH_CHAIN ADD_LANES(uint, total, partial[chain]);
    sums[item] = total;
    END_GROUP;
}
#endif

#ifdef OPERATION_image
/* A work-group sums a block of CHAINS * GROUP by STEPS pixels, each of four words. */
kernel void image_blocks(read_only image2d_t image, global uint *sums, uint first, uint first_sum)
{
    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    const uint block = first + get_group_id(0), across = IMAGE_WIDTH / (CHAINS * GROUP);
    const int x = block % across * (CHAINS * GROUP) + get_local_id(0), y = block / across * STEPS;
    words partial[CHAINS] = {0};
    for (int step = 0; step < STEPS; step++)
        EACH_CHAIN partial[chain] += read_imageui(image, exact, (int2)(x + chain * GROUP, y + step));
    PUT_SUM(uint, partial, get_group_id(0));
}
#endif
