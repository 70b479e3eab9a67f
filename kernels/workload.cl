/* Whole jobs, as a programmer who knows the device would write them. */

typedef VECTOR(uint) words;
typedef VECTOR(float) vector;

#ifdef JOB_nbody

/* Bodies are x, y, z and mass, in four rows of `count`; so are the three of their accelerations. A
 * work-item has WIDTH bodies. It sums by tiles of STEPS sources, which keeps rounding errors small. */
kernel void job(global float *restrict out, global const float *restrict bodies, uint count, float softening)
{
    const uint first = get_global_id(0) * WIDTH;
    const vector x = LOAD(bodies + first), y = LOAD(bodies + count + first), z = LOAD(bodies + 2 * count + first);
    vector total[3] = {0};
#ifdef KIND_local
    local float4 tile[STEPS];
#define SOURCE(k) tile[k]
#else
#define SOURCE(k) BODY(start + k)
#endif
#define BODY(i) (float4)(bodies[i], bodies[count + i], bodies[2 * count + i], bodies[3 * count + i])
    for (uint start = 0; start < count; start += STEPS) {
#ifdef KIND_local
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = get_local_id(0); k < STEPS; k += GROUP)
            tile[k] = BODY(start + k);
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        vector ax = 0, ay = 0, az = 0;
#pragma unroll CHAINS
        for (uint k = 0; k < STEPS; k++) {
            const float4 source = SOURCE(k);
            const vector dx = source.x - x, dy = source.y - y, dz = source.z - z;
            const vector inverse = native_rsqrt(dx * dx + (dy * dy + (dz * dz + softening)));
            const vector pull = source.w * inverse * (inverse * inverse);
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        total[0] += ax;
        total[1] += ay;
        total[2] += az;
    }
    for (uint axis = 0; axis < 3; axis++)
        STORE(total[axis], out + axis * count + first);
}

#else

/* The job has `count` words from word `first` of the buffers. A work-group covers CHAINS stretches
 * of steps * GROUP vectors. */
#define JOB_PARAMETERS \
    global uint *restrict out, global const uint *restrict a, global const uint *restrict b, \
        uint first, uint count, uint steps, uint row, uint rise
#define EACH_VECTOR(statement) \
    const uint start = get_group_id(0) * (CHAINS * GROUP) * steps + get_local_id(0); \
    for (uint step = 0; step < (STEPS ? STEPS : steps); step++) \
        EACH_CHAIN \
        { \
            const uint i = (start + (chain * steps + step) * GROUP) * WIDTH; \
            statement; \
        }
#define AT(type, array) ((global type *)(array + first + i))

#ifdef JOB_add_one
kernel void job(JOB_PARAMETERS)
{
    EACH_VECTOR(*AT(words, out) += 1);
}
#endif

#ifdef JOB_vector_add
kernel void job(JOB_PARAMETERS)
{
    EACH_VECTOR(PUT(*AT(const vector, a) + *AT(const vector, b), AT(vector, out)));
}
#endif

#ifdef JOB_reduce
kernel void job(JOB_PARAMETERS)
{
    words partial[CHAINS] = {0};
    EACH_VECTOR(partial[chain] += *AT(const words, a));
    uint total = 0;
    EACH_CHAIN ADD_LANES(uint, total, partial[chain]);
    ADD_GROUP(uint, total);
    if (get_local_id(0) == 0)
        atomic_add(out, total);
}
#endif

#ifdef JOB_stencil
/* Each row of the grid runs on into the next. Its ends meet too, with a step of `rise`. */
uint cell(global const uint *grid, int i, int count, uint rise)
{
    return i < 0 ? grid[i + count] - rise : i < count ? grid[i] : grid[i - count] + rise;
}

words smoothed(global const uint *grid, int i, int count, int row, uint rise)
{
    global const words *centre = (global const words *)(grid + i);
    if (i >= row && i + row < count)
        return 4 * *centre + LOAD(grid + i - 1) + LOAD(grid + i + 1) + centre[-row / WIDTH] + centre[row / WIDTH];
    uint around[WIDTH];
    for (int lane = 0; lane < WIDTH; lane++, i++)
        around[lane] = cell(grid, i - 1, count, rise) + cell(grid, i + 1, count, rise) + cell(grid, i - row, count, rise) + cell(grid, i + row, count, rise);
    return 4 * *centre + LOAD(around);
}

kernel void job(JOB_PARAMETERS)
{
    EACH_VECTOR(PUT(smoothed(a + first, i, count, row, rise), AT(words, out)));
}
#endif

#endif
