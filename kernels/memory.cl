/* The memory hierarchy. PART_<name> picks what is compiled. */

#ifdef PART_links
/* A random order of the lines 0 to nodes - 1. Each step is one to one on the next power of two, and
 * is repeated until it lands on a line. */
uint line_at(uint place, uint nodes)
{
    const uint mask = 0xffffffffU >> clz(nodes);
    uint line = place < nodes ? place : 0;
    do {
        for (int round = 0; round < 3; round++) {
            line = (line * 0x9e3779b1U + 1) & mask;
            line ^= line >> 3 ^ line >> 11;
        }
    } while (line >= nodes);
    return line;
}

kernel void link(global uint *links, uint nodes, uint spacing, uint unit, uint first)
{
    const uint place = first + get_global_id(0);
    if (place < nodes)
        links[line_at(place, nodes) * spacing] = line_at(place + 1, nodes) * unit;
}

kernel void visit(global uint *sums, global const uint *links, uint nodes, uint spacing, uint first)
{
    uint total = 0;
    for (uint start = first; start < nodes; start += GROUP) {
        total += links[line_at(start + get_local_id(0), nodes) * spacing];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    atomic_add(sums, total);
}
#endif

#ifdef PART_chase
#ifdef KIND_image
#define LINKS read_only image2d_t links
#define FOLLOW(at) read_imageui(links, exact, (int2)(at, 0)).x
#elif defined KIND_constant
#define LINKS constant uint *links
#define FOLLOW(at) links[at]
#elif defined KIND_local
#define LINKS global const uint *links
#define FOLLOW(at) copy[at]
#else
#define LINKS global const uint *links
#define FOLLOW(at) links[at]
#endif

kernel void chase(global uint *sums, LINKS, uint at, uint rounds)
{
#ifdef KIND_image
    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#elif defined KIND_local
    local uint copy[SMALL_WORDS];
    for (uint i = 0; i < SMALL_WORDS; i += 16)
        copy[i] = links[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    for (uint round = 0; round < rounds; round++)
        UNROLLED for (uint step = 0; step < STEPS; step++) at = FOLLOW(at);
    sums[0] = at;
}
#endif

/* Adds the work-group's `total` and `extra` to the one result. */
#define REPORT(extra) \
    ADD_GROUP(uint, total); \
    if (get_local_id(0) == 0) \
        atomic_add(sums, total + extra)

#ifdef PART_laps
/* A work-group reads `count` vectors, as CHAINS stretches side by side. */
kernel void laps(global uint *sums, global const VECTOR(uint) *data, uint mask, uint count)
{
    const uint start = get_group_id(0) * count + get_local_id(0), stretch = count / CHAINS;
    VECTOR(uint) partial[CHAINS] = {0};
    /* Stretches that are a multiple of a small set apart would read the same place at once. */
    const uint apart = min(stretch, max(1U, (mask + 1) / CHAINS / GROUP) * GROUP);
    for (uint block = 0; block < count; block += CHAINS * apart) {
        global const VECTOR(uint) *from[CHAINS];
        EACH_CHAIN from[chain] = data + ((start + block + chain * apart) & mask);
        for (size_t i = 0; i < apart; i += GROUP)
            EACH_CHAIN partial[chain] += from[chain][i];
    }
    uint total = 0;
    EACH_CHAIN ADD_LANES(uint, total, partial[chain]);
    REPORT(1);
}
#endif

#ifdef PART_scatter
/* Word n is n * factor, so a work-item knows what the sum of its words must be. */
kernel void scatter(global uint *sums, global const uint *data, uint mask, uint first, uint factor)
{
    const uint start = first + get_group_id(0) * (STEPS * GROUP) + get_local_id(0);
    uint sum = 0, places = 0;
#ifdef KIND_random
#pragma unroll 4
    for (uint step = 0; step < STEPS; step++) {
        uint at = (start + step * GROUP) * 0x9e3779b1U;
        at = (at ^ at >> 15) * 0x2c1b3c6dU;
        at = (at ^ at >> 13) & mask;
        sum += data[at];
        places += at;
    }
#else
    const uint at = start * STRIDE & mask;
#ifdef KIND_scalar
    global const volatile uint *from = data + at;
#else
    global const uint *from = data + at;
#endif
    for (size_t step = 0; step < STEPS; step++)
        sum += from[step * (GROUP * STRIDE)];
    places = STEPS * at + STEPS / 2U * (STEPS - 1) * GROUP * STRIDE;
#endif
    uint total = sum == places * factor ? STEPS : 0;
    REPORT(0);
}
#endif

#ifdef PART_banks
/* At any moment, neighbouring work-items read words that are `stride` apart. */
kernel void banks(global uint *sums, global const uint *content, uint stride, uint rounds)
{
    local uint words[BANK_WORDS];
    for (uint i = get_local_id(0); i < BANK_WORDS; i += GROUP)
        words[i] = content[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint total = get_global_id(0);
    for (uint round = 0; round < rounds; round++) {
        local const uint *from = words + ((uint)get_local_id(0) * stride + round * BANK_LEAP) % (BANK_WORDS / 2);
        UNROLLED for (uint step = 0; step < STEPS; step++) total += from[step * (BANK_WORDS / 2 / STEPS)];
    }
    sums[get_global_id(0)] = total;
}
#endif
