/* Bandwidth of main memory, local memory and images. Bytes count as in STREAM: each array that a
 * kernel names is read or written once. */
#include "bench.h"
#include "device/quirks.h"

#include <math.h>
#include <string.h>

extern const char cg_source_bandwidth[];

typedef struct {
    const char *name;
    unsigned inputs;
    bool writes;
    float a_factor, b_factor; /* of what it writes */
} operation;

typedef struct {
    cg_kernel kernel;
    cl_mem sums;
    uint64_t groups, group_bytes;
    const cg_array *a, *b, *out;
    uint32_t *content; /* of local memory */
    cl_mem content_buffer, images[CG_MAX_PIECES];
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

/* Main memory */

static constexpr uint32_t WRITE_STEP = 0x9e3779b1;

static void offer_stream(cg_trial *trial, cg_shape shape)
{
    while (trial->smallest && shape.steps > 1 &&
           shape.group * shape.chains * shape.steps * shape.width * CG_WORD > CG_TILE_BYTES)
        shape.steps /= 2;
    cg_offer(trial, shape);
}

static void offer_streams(cg_trial *trial, const operation *op)
{
    const char *store = op->writes ? "nontemporal" : nullptr;
    if (cg_device_is_cpu(trial->device)) {
        /* Whole cache lines in long runs. Several runs at once keep more prefetches in flight. */
        offer_stream(trial, (cg_shape){16, op->writes ? 1 : 4, 4096, 1, store});
        offer_stream(trial, (cg_shape){16, op->writes ? 4 : 1, 4096, 1, store});
        offer_stream(trial, (cg_shape){16, 2, 4096, 1, store});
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
    const operation *op = trial->detail;
    state *self = trial->state;
    cg_use_main_memory(trial, 1);
    /* Every kernel takes three arrays. Those that it ignores stand for one that it has. */
    self->out = op->writes ? cg_device_output(trial) : nullptr;
    self->a = op->inputs ? cg_device_input(trial, CG_A) : self->out;
    self->b = op->inputs > 1 ? cg_device_input(trial, CG_B) : self->a;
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
    const operation *op = trial->detail;
    build(trial, "stream", op->name, "WRITE_STEP", WRITE_STEP);
    size_for_groups(trial, CG_TILE_BYTES, !op->writes);
}

static double launch_stream(cg_trial *trial, uint64_t bytes)
{
    const operation *op = trial->detail;
    const state *self = trial->state;
    for (cg_part part = {.left = bytes}; cg_next_part(trial, &part);)
        CG_RUN(trial, self->kernel, part.bytes / self->group_bytes,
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
    const operation *op = trial->detail;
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

/* Local memory */

static constexpr int LOCAL_BYTES = 16 * 1024;
static constexpr int COLUMNS = 64;

static const char *lacks_local(const cg_device *device)
{
    return device->local_bytes >= LOCAL_BYTES ? nullptr : "it needs 16 KiB of local memory";
}

static void offer_local(cg_trial *trial, unsigned width, unsigned chains, unsigned group)
{
    cg_offer(trial,
             (cg_shape){width, chains, LOCAL_BYTES / (COLUMNS * width * CG_WORD), group, nullptr});
}

static void prepare_local(cg_trial *trial)
{
    state *self = trial->state;
    self->content = cg_scratch(trial, LOCAL_BYTES);
    for (uint32_t i = 0; self->content && i < LOCAL_BYTES / CG_WORD; i++)
        self->content[i] = (uint32_t)cg_hash(i);
    self->content_buffer = cg_buffer_of(trial, self->content, LOCAL_BYTES);
    if (cg_device_is_cpu(trial->device)) {
        offer_local(trial, cg_native_width(trial->device, CG_WORD), 4, 1);
        offer_local(trial, 16, 2, 1);
    } else {
        offer_local(trial, 4, 1, 256);
        offer_local(trial, 2, 2, 256);
        offer_local(trial, 1, 4, 256);
    }
}

static void select_local(cg_trial *trial)
{
    state *self = trial->state;
    build(trial, "local_rows", "local", "COLUMNS", COLUMNS);
    self->groups = cg_filling_groups(trial, self->kernel.group);
    self->sums = cg_sums(trial, self->groups * self->kernel.group);
    trial->most = 1 << 20;
}

static double launch_local(cg_trial *trial, uint64_t rounds)
{
    const state *self = trial->state;
    CG_RUN(trial, self->kernel, self->groups, CG_MEM(self->sums), CG_MEM(self->content_buffer),
           CG_UINT(rounds));
    return (double)(self->groups * self->kernel.group * rounds) * LOCAL_BYTES / COLUMNS;
}

static void check_local(cg_trial *trial, uint64_t rounds)
{
    const state *self = trial->state;
    uint32_t columns[COLUMNS] = {}, expected[COLUMNS] = {};
    for (size_t i = 0; i < LOCAL_BYTES / CG_WORD; i++)
        columns[i / trial->shape.width % COLUMNS] += self->content[i];
    for (size_t first = 0; first < COLUMNS; first++)
        for (size_t k = 0; k < COLUMNS; k++) {
            uint32_t visits = (uint32_t)(rounds / COLUMNS + (k < rounds % COLUMNS));
            expected[first] += visits * columns[(first + k) % COLUMNS];
        }
    cg_expect_sums(trial, expected, COLUMNS);
}

/* Images */

static constexpr int IMAGE_WIDTH = 2048;
static constexpr int ROW_BYTES = IMAGE_WIDTH * 4 * CG_WORD;

static const char *lacks_images(const cg_device *device)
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
    if (cg_device_is_cpu(trial->device)) {
        cg_offer(trial, (cg_shape){4, 4, 2, 64, nullptr});
        cg_offer(trial, (cg_shape){4, 16, 2, 1, nullptr});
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

#define EXPERIMENT(name, checker)  \
    {.clock = CG_CLOCK_DEVICE,     \
     .state_bytes = sizeof(state), \
     .prepare = prepare_##name,    \
     .select = select_##name,      \
     .launch = launch_##name,      \
     .check = (checker)}

static const cg_experiment stream = EXPERIMENT(stream, check_stream);
static const cg_experiment local = EXPERIMENT(local, check_local);
static const cg_experiment image = EXPERIMENT(image, check_words);

#define STREAM(name, meaning, ...)                                                           \
    {"bandwidth." name, &cg_gbytes, meaning, &stream, &(const operation){name, __VA_ARGS__}, \
     nullptr,           nullptr}

static const cg_case cases[] = {
    STREAM("read", "Summing an array in main memory", 1, false, 0, 0),
    STREAM("write", "Filling an array in main memory", 0, true, 0, 0),
    STREAM("copy", "c = a, counting 2 arrays", 1, true, 1, 0),
    STREAM("scale", "c = 2a, counting 2 arrays", 1, true, 2, 0),
    STREAM("add", "c = a + b, counting 3 arrays", 2, true, 1, 1),
    STREAM("triad", "c = a + 3b, counting 3 arrays", 2, true, 1, 3),
    STREAM("dot", "The dot product of a and b, counting 2 arrays", 2, false, 0, 0),
    {"bandwidth.local", &cg_gbytes, "Reading local memory", &local, nullptr, lacks_local, nullptr},
    {"bandwidth.image", &cg_gbytes, "Reading 2D images of 16-byte pixels from main memory", &image,
     nullptr, lacks_images, nullptr},
};

const cg_program cg_program_bandwidth = {.name = "bandwidth",
                                         .meaning = "Bandwidth of the device's memories",
                                         .rank = 20,
                                         .quick = true,
                                         .cases = cases,
                                         .case_count = CG_COUNT(cases)};
