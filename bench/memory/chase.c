/* Latency: one work-item follows a cycle of links, one in each cache line, in a random order. */
#include "memory.h"

#include <string.h>

static constexpr int SMALL_BYTES = 4096;
static constexpr int STEPS = 16;

typedef struct {
    cg_kernel chase;
    cl_mem links, sums;
    uint32_t nodes;
    uint32_t spacing, unit; /* from one line to the next: in words, and as a link counts */
    uint64_t position;      /* in the cycle: each launch goes on where the last one ended */
} state;

/* The link to the line that the cycle visits in this place, as kernels/memory.cl has it. */
static uint32_t link_at(const state *self, uint64_t position)
{
    uint32_t mask = 2 * (uint32_t)cg_floor_pow2(self->nodes) - 1,
             line = (uint32_t)(position % self->nodes);
    do {
        for (int round = 0; round < 3; round++) {
            line = (line * 0x9e3779b1U + 1) & mask;
            line ^= line >> 3 ^ line >> 11;
        }
    } while (line >= self->nodes);
    return line * self->unit;
}

static cl_mem as_image(cg_trial *trial, cl_mem buffer)
{
    const size_t origin[3] = {}, region[3] = {SMALL_BYTES / CG_WORD / 4, 1, 1};
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT32};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = region[0], .image_height = 1};
    cl_mem image = cg_own_memory(trial, CG_CREATE(trial, clCreateImage, trial->context,
                                                  CL_MEM_READ_ONLY, &format, &shape, nullptr));
    CG_ENQUEUE(trial, clEnqueueCopyBufferToImage, trial->queue, buffer, image, 0, origin, region);
    return image;
}

/* Then every compute unit reads the end of the cycle, which leaves the caches as a lap would,
 * wherever a launch runs. */
static void lay_links(cg_trial *trial, const state *self)
{
    constexpr int CHUNK = 1 << 20;
    cg_shape shape = {.group = 256};
    cg_kernel link = cg_build_shape(trial, &shape, cg_source_memory, "link", "-DPART_links");
    cg_kernel visit = cg_build_shape(trial, &shape, cg_source_memory, "visit", "-DPART_links");
    for (uint32_t first = 0; first < self->nodes; first += CHUNK)
        CG_RUN(trial, link, (cg_min(CHUNK, self->nodes - first) + link.group - 1) / link.group,
               CG_MEM(self->links), CG_UINT(self->nodes), CG_UINT(self->spacing),
               CG_UINT(self->unit), CG_UINT(first));
    CG_RUN(trial, visit, 2 * cg_compute_units(trial->device), CG_MEM(self->sums),
           CG_MEM(self->links), CG_UINT(self->nodes), CG_UINT(self->spacing),
           CG_UINT(self->nodes - cg_min(self->nodes, 2 * (uint64_t)CHUNK)));
    cg_wait(trial);
}

static void prepare(cg_trial *trial)
{
    state *self = trial->state;
    const char *space = trial->detail;
    bool image = space && strcmp(space, "image") == 0;
    if (!space)
        cg_use_working_set(trial, trial->x);
    self->links =
        space ? cg_new_buffer(trial, SMALL_BYTES) : cg_device_data(trial, nullptr)->pieces[0];
    self->sums = cg_sums(trial, 1);
    self->spacing = cg_device_is_cpu(trial->device) || space ? 16 : 32;
    /* An odd count, so that no power of two of steps leads back to the start. */
    self->nodes = (uint32_t)((space ? SMALL_BYTES : trial->span) / CG_WORD / self->spacing - 1);
    /* An image's links count pixels of four words. */
    self->unit = image ? self->spacing / 4 : self->spacing;
    lay_links(trial, self);
    if (image)
        self->links = as_image(trial, self->links);
    trial->least = 1;
    /* Enough laps to hide the first. Short launches find the moments when nothing disturbs a cache.
     * A small space needs no such luck, and its launch must outlast the waking of many threads. */
    trial->most =
        cg_floor_pow2(cg_max(space ? 1 << 20 : 1 << 17, 16 * (uint64_t)self->nodes)) / STEPS;
    trial->most = cg_min(trial->most, cg_quirk_most_rounds(trial->device));
    /* A first cache that two threads share ends here, and those moments are rare. */
    if (cg_device_is_cpu(trial->device) && trial->x >= 32 * CG_KIB && trial->x <= 64 * CG_KIB)
        trial->sampling_s = 0.2;
    cg_offer(trial, (cg_shape){.steps = STEPS, .group = 1, .kind = space});
}

static void select_space(cg_trial *trial)
{
    char options[64];
    cg_format(options, sizeof options, "-DPART_chase -DSMALL_WORDS=%d %s", SMALL_BYTES / CG_WORD,
              cg_quirk_image_language(trial->device));
    ((state *)trial->state)->chase = cg_build(trial, cg_source_memory, "chase", options);
}

static double launch(cg_trial *trial, uint64_t rounds)
{
    state *self = trial->state;
    CG_RUN(trial, self->chase, 1, CG_MEM(self->sums), CG_MEM(self->links),
           CG_UINT(link_at(self, self->position)), CG_UINT(rounds));
    self->position += rounds * STEPS;
    return (double)rounds * STEPS;
}

static void check(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    cg_expect_sums(trial, &(uint32_t){link_at(self, self->position)}, 1);
}

const cg_experiment cg_memory_chase = {.clock = CG_CLOCK_DEVICE,
                                       .quantile = 0.1,
                                       .state_bytes = sizeof(state),
                                       .prepare = prepare,
                                       .select = select_space,
                                       .launch = launch,
                                       .check = check};
