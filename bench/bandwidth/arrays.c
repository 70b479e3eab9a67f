/* Main memory, as arrays and as images. */
#include "bandwidth.h"

#include <string.h>

typedef struct {
    cg_kernel kernel;
    cl_mem sums;
    uint64_t group_bytes;
    const cg_array *a, *b, *out;
    cl_mem images[CG_MAX_PIECES];
    uint64_t image_bytes;
} state;

static void build(cg_trial *trial, const char *kernel, const char *name, const char *constant,
                  unsigned value)
{
    state *self = trial->state;
    const cg_shape *shape = &trial->shape;
    char options[128];
    cg_format(options, sizeof options, "-DOPERATION_%s -D%s=%uU %s", name, constant, value,
              self->image_bytes ? cg_quirk_image_language(trial->device) : "");
    self->kernel = cg_build(trial, cg_source_bandwidth, kernel, options);
    self->group_bytes =
        (uint64_t)shape->group * shape->chains * shape->steps * shape->width * CG_WORD;
}

/* Arrays */

static constexpr uint32_t WRITE_STEP = 0x9e3779b1;

static void offer_stream(cg_trial *trial, cg_shape shape)
{
    while (trial->smallest && shape.steps > 1 &&
           shape.group * shape.chains * shape.steps * shape.width * CG_WORD > trial->span / 2)
        shape.steps /= 2;
    cg_offer(trial, shape);
}

static void offer_streams(cg_trial *trial, const cg_operation *op)
{
    const char *store = op->writes ? "nontemporal" : nullptr;
    if (cg_quirk_emulates_gpu(trial->device)) {
        /* More runs gain nothing there, and can take minutes to compile. */
        offer_stream(trial, (cg_shape){16, 2, 512, cg_usual_group(trial->device), "as_longs"});
    } else if (cg_device_is_cpu(trial->device)) {
        /* Whole cache lines in long runs. Several runs at once keep more prefetches in flight. */
        offer_stream(trial, (cg_shape){16, op->writes ? 1 : 4, 4096, 1, store});
        offer_stream(trial, (cg_shape){16, op->writes ? 2 : 1, 4096, 1, store});
        offer_stream(trial, (cg_shape){16, op->writes ? 4 : 2, 4096, 1, store});
        offer_stream(trial, (cg_shape){16, op->writes ? 1 : 8, 4096, 1, nullptr});
    } else if (op->writes) {
        offer_stream(trial, (cg_shape){4, 1, 1, 256, nullptr});
        offer_stream(trial, (cg_shape){4, 1, 1, 1024, nullptr});
        offer_stream(trial, (cg_shape){4, 1, 1, 128, nullptr});
        offer_stream(trial, (cg_shape){4, 2, 1, 256, nullptr});
        offer_stream(trial, (cg_shape){2, 1, 1, 512, nullptr});
        offer_stream(trial, (cg_shape){1, 4, 1, 256, nullptr});
    } else {
        /* A work-group ends with a reduction, so it needs more than one load to pay for. */
        offer_stream(trial, (cg_shape){4, 4, 1, 256, nullptr});
        offer_stream(trial, (cg_shape){4, 1, 16, 256, nullptr});
        offer_stream(trial, (cg_shape){4, 2, 1, 256, nullptr});
        offer_stream(trial, (cg_shape){4, 8, 1, 256, nullptr});
        offer_stream(trial, (cg_shape){1, 4, 4, 256, nullptr});
    }
}

static void prepare_stream(cg_trial *trial)
{
    const cg_operation *op = trial->detail;
    state *self = trial->state;
    cg_use_main_memory(trial, 1);
    self->out = op->writes ? cg_device_output(trial) : nullptr;
    self->a = op->inputs ? cg_device_input(trial, CG_A) : nullptr;
    self->b = op->inputs > 1 ? cg_device_input(trial, CG_B) : nullptr;
    offer_streams(trial, op);
}

/* Work-groups cover the arrays in order, and every compute unit needs some. */
static void size_for_groups(cg_trial *trial, uint64_t least, bool with_sums)
{
    state *self = trial->state;
    uint64_t busy = trial->smallest ? 1 : 2 * cg_floor_pow2(cg_compute_units(trial->device));
    trial->least = cg_min(trial->span, cg_max(least, busy * self->group_bytes));
    if (with_sums)
        self->sums = cg_sums(trial, trial->span / self->group_bytes);
}

static void select_stream(cg_trial *trial)
{
    const cg_operation *op = trial->detail;
    build(trial, "stream", op->name, "WRITE_STEP", WRITE_STEP);
    size_for_groups(trial, CG_TILE_BYTES, !op->writes);
}

static double launch_stream(cg_trial *trial, uint64_t bytes)
{
    const cg_operation *op = trial->detail;
    const state *self = trial->state;
    for (cg_part part = {.left = bytes}; cg_next_part(trial, &part);)
        CG_DEAL(trial, self->kernel, part.bytes / self->group_bytes,
                CG_MEM(op->writes ? self->out->pieces[part.piece] : nullptr),
                CG_MEM(op->inputs > 0 ? self->a->pieces[part.piece] : nullptr),
                CG_MEM(op->inputs > 1 ? self->b->pieces[part.piece] : nullptr), CG_MEM(self->sums),
                CG_UINT(part.offset / self->group_bytes), CG_UINT(part.at / self->group_bytes),
                CG_FLOAT(fmaxf(op->a_factor, op->b_factor)));
    return (double)bytes * (op->inputs + op->writes);
}

static void check_words(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    const uint32_t *sums = cg_read_sums(trial);
    uint32_t total = 0;
    for (uint64_t i = 0; sums && i < trial->touched / self->group_bytes; i++)
        total += sums[i];
    if (total != cg_pattern_word_sum(trial->touched / CG_TILE_BYTES))
        cg_reject(trial, CG_WRONG, "the sum of the words read differs from the host's");
}

/* All products are positive and a lane sums at most 4,096, so in any order and with any rounding
 * the error stays below 4,096 units in the last place. */
static void check_dot(cg_trial *trial)
{
    const double tolerance = 4096.0 / (1 << 23);
    const state *self = trial->state;
    const uint32_t *sums = cg_read_sums(trial);
    double total = 0, expected = cg_pattern_dot(trial->touched / CG_TILE_BYTES);
    for (uint64_t i = 0; sums && i < trial->touched / self->group_bytes; i++) {
        float sum = 0;
        memcpy(&sum, &sums[i], sizeof sum);
        total += sum;
    }
    if (!(fabs(total - expected) <= tolerance * expected))
        cg_reject(trial, CG_WRONG, "the dot product differs from the host's");
}

static void check_stream(cg_trial *trial, uint64_t bytes)
{
    const cg_operation *op = trial->detail;
    cg_pattern *expected = op->writes ? cg_new_pattern(trial) : nullptr;
    if (expected && op->inputs)
        cg_pattern_of_blend(expected, op->a_factor, op->b_factor);
    else if (expected)
        cg_pattern_of_series(expected, 0, WRITE_STEP);

    if (op->writes)
        cg_expect_arrays(trial, expected);
    else if (op->inputs == 1)
        check_words(trial, bytes);
    else
        check_dot(trial);
}

const cg_experiment cg_bandwidth_stream = {.clock = CG_CLOCK_DEVICE,
                                           .state_bytes = sizeof(state),
                                           .prepare = prepare_stream,
                                           .select = select_stream,
                                           .launch = launch_stream,
                                           .check = check_stream};

/* Images */

static constexpr int IMAGE_WIDTH = 2048;
static constexpr int ROW_BYTES = IMAGE_WIDTH * 4 * CG_WORD;

const char *cg_bandwidth_lacks_images(const cg_device *device)
{
    bool large = device->image_width >= IMAGE_WIDTH && device->image_height >= IMAGE_WIDTH;
    return device->images && large ? nullptr : "the device has no images";
}

static void prepare_image(cg_trial *trial)
{
    state *self = trial->state;
    cg_use_main_memory(trial, 2);
    const cg_array *a = cg_device_input(trial, CG_A);
    self->image_bytes = cg_min(cg_min(a->piece_bytes, trial->span),
                               ROW_BYTES * cg_floor_pow2(trial->device->image_height));
    if (trial->span > CG_MAX_PIECES * self->image_bytes)
        cg_reject(trial, CG_SKIPPED, "the device's images are too small to get past the caches");
    const size_t origin[3] = {}, region[3] = {IMAGE_WIDTH, self->image_bytes / ROW_BYTES, 1};
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT32};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = region[0], .image_height = region[1]};
    for (uint64_t at = 0; at < trial->span && cg_ok(trial); at += self->image_bytes) {
        cl_mem image = self->images[at / self->image_bytes] =
            cg_own_memory(trial, CG_CREATE(trial, clCreateImage, trial->context, CL_MEM_READ_ONLY,
                                           &format, &shape, nullptr));
        CG_ENQUEUE(trial, clEnqueueCopyBufferToImage, trial->queue, a->pieces[at / a->piece_bytes],
                   image, at % a->piece_bytes, origin, region);
        cg_wait(trial);
    }
    if (cg_usual_group(trial->device) == 1) {
        /* PoCL 7 is fastest with one read in a loop, and Intel's runtime with many in a row. */
        cg_offer(trial, (cg_shape){4, 1, trial->smallest ? 2 : 16, 1, nullptr});
        cg_offer(trial, (cg_shape){4, 64, 1, 1, nullptr});
    } else {
        cg_offer(trial, (cg_shape){4, 1, trial->smallest ? 2 : 8, 128, nullptr});
        cg_offer(trial, (cg_shape){4, 1, trial->smallest ? 2 : 16, 32, nullptr});
        cg_offer(trial, (cg_shape){4, 2, 2, 256, nullptr});
    }
}

static void select_image(cg_trial *trial)
{
    build(trial, "image_blocks", "image", "IMAGE_WIDTH", IMAGE_WIDTH);
    size_for_groups(trial, (uint64_t)ROW_BYTES * trial->shape.steps, true);
}

static double launch_image(cg_trial *trial, uint64_t bytes)
{
    const state *self = trial->state;
    for (cg_part part = {.left = bytes}; cg_next_part(trial, &part);)
        for (uint64_t at = part.at; at < part.at + part.bytes; at += self->image_bytes)
            CG_RUN(trial, self->kernel, cg_min(part.bytes, self->image_bytes) / self->group_bytes,
                   CG_MEM(self->images[at / self->image_bytes]), CG_MEM(self->sums),
                   CG_UINT(at % self->image_bytes / self->group_bytes),
                   CG_UINT(at / self->group_bytes));
    return (double)bytes;
}

const cg_experiment cg_bandwidth_image = {.clock = CG_CLOCK_DEVICE,
                                          .state_bytes = sizeof(state),
                                          .prepare = prepare_image,
                                          .select = select_image,
                                          .launch = launch_image,
                                          .check = check_words};
