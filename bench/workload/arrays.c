/* Jobs on arrays of 4-byte elements. Every launch covers the whole of them. */
#include "workload.h"

const cg_workload cg_workload_add_one = {"-DJOB_add_one", 1, true};
const cg_workload cg_workload_vector_add = {"-DJOB_vector_add", 2, true};
const cg_workload cg_workload_reduce = {"-DJOB_reduce", 1, false};
const cg_workload cg_workload_stencil = {"-DJOB_stencil", 1, true};

typedef struct {
    cg_kernel kernel;
    cg_pattern *input; /* the first */
    uint32_t row, sum, passes;
    cl_mem sum_buffer;
    const cg_array *arrays[2], *out; /* of the kernel alone */
    const char *host[2];             /* the others are for end to end */
    char *host_out;
    cl_mem buffers[2], out_buffer;
    uint64_t buffer_bytes;
} state;

static constexpr uint32_t ZERO = 0;

static void offer(cg_trial *trial, cg_shape shape)
{
    if (shape.width * shape.chains * shape.group * CG_WORD <= trial->least)
        cg_offer(trial, shape);
}

/* A shape without steps gets them at launch, so that one build serves every size. */
static void offer_shapes(cg_trial *trial, const cg_workload *job)
{
    bool streams = job->writes && job != &cg_workload_add_one;
    if (cg_device_is_cpu(trial->device)) {
        unsigned group = cg_usual_group(trial->device);
        offer(trial, (cg_shape){16, streams ? 1 : 4, 0, group, streams ? "nontemporal" : nullptr});
        offer(trial, (cg_shape){16, 1, 0, group, nullptr});
        if (!trial->x)
            offer(trial,
                  (cg_shape){16, streams ? 4 : 2, 0, group, streams ? "nontemporal" : nullptr});
        return;
    }
    if (!job->writes)
        offer(trial, (cg_shape){4, 4, 0, 256, nullptr});
    offer(trial, (cg_shape){4, 1, job->writes, 256, nullptr});
    offer(trial, (cg_shape){1, trial->x ? 1 : 4, job->writes, 256, nullptr});
    if (!trial->x)
        offer(trial, (cg_shape){4, 2, job->writes, 256, nullptr});
}

static void prepare(cg_trial *trial, unsigned host_arrays)
{
    const cg_workload *job = trial->detail;
    state *self = trial->state;
    if (trial->x)
        cg_use_transfer_memory(trial, CG_PAGEABLE, host_arrays, trial->x * CG_WORD);
    else
        cg_use_main_memory(trial, 1);
    trial->needs_most = true;
    /* The grid is square, up to rows that still fit a first-level cache. */
    self->row =
        (uint32_t)cg_min(4096, cg_floor_pow2((uint64_t)sqrt((double)trial->span / CG_WORD)));
    if ((self->input = cg_new_pattern(trial)))
        cg_pattern_of_input(self->input, CG_A);
    if (!job->writes)
        self->sum_buffer = cg_sums(trial, 1);
    offer_shapes(trial, job);
}

static void select_shape(cg_trial *trial)
{
    const cg_workload *job = trial->detail;
    ((state *)trial->state)->kernel = cg_build(trial, cg_source_workload, "job", job->option);
}

static void run(cg_trial *trial, cl_mem out, const cl_mem *inputs, uint64_t offset, uint64_t bytes)
{
    const state *self = trial->state;
    const cg_shape *shape = &trial->shape;
    bool cpu = cg_device_is_cpu(trial->device);
    uint64_t strides = bytes / CG_WORD / shape->width / shape->chains / shape->group;
    /* Long runs, once each compute unit has some work-groups. */
    uint64_t share = cg_floor_pow2(strides / cg_compute_units(trial->device) / (cpu ? 4 : 16));
    uint64_t steps =
        shape->steps ? shape->steps
                     : cg_min(strides, cpu ? cg_min(4096, cg_max(share, 256)) : cg_min(4, share));
    CG_RUN(trial, self->kernel, strides / cg_max(1, steps), CG_MEM(out), CG_MEM(inputs[0]),
           CG_MEM(inputs[1]), CG_UINT(offset / CG_WORD), CG_UINT(bytes / CG_WORD), CG_UINT(steps),
           CG_UINT(self->row), CG_UINT(bytes / CG_TILE_BYTES * self->input->slope));
}

static double work_of(const cg_trial *trial, uint64_t bytes)
{
    const cg_workload *job = trial->detail;
    return trial->x ? (double)bytes / (double)trial->span
                    : (double)bytes * (job->inputs + job->writes);
}

/* The word at any index of the first input, which repeats with its slope beyond both ends. */
static uint32_t input_at(const cg_trial *trial, int64_t index)
{
    const cg_pattern *input = ((const state *)trial->state)->input;
    int64_t period = (int64_t)cg_min(trial->span / CG_WORD, CG_TILE_WORDS),
            tile = (index + period) / period - 1;
    return input->tile[(index + period) % period] +
           (period == CG_TILE_WORDS ? (uint32_t)tile * input->slope : 0);
}

static void check_sum(cg_trial *trial, uint32_t sum)
{
    uint32_t expected = cg_pattern_word_sum(trial->touched / CG_TILE_BYTES);
    for (int64_t i = 0; i < (int64_t)(trial->touched % CG_TILE_BYTES / CG_WORD); i++)
        expected += input_at(trial, i);
    if (sum != expected)
        cg_reject(trial, CG_WRONG, "the sum differs from the host's");
}

static void check_arrays(cg_trial *trial, uint32_t added)
{
    const state *self = trial->state;
    bool stencil = trial->detail == &cg_workload_stencil;
    cg_pattern *expected = cg_new_pattern(trial);
    if (!expected)
        return;
    expected->slope = (stencil ? 8 : 1) * self->input->slope;
    for (int64_t i = 0; i < CG_TILE_WORDS; i++)
        expected->tile[i] = stencil ? 4 * input_at(trial, i) + input_at(trial, i - 1) +
                                          input_at(trial, i + 1) + input_at(trial, i - self->row) +
                                          input_at(trial, i + self->row)
                                    : input_at(trial, i) + added;
    if (trial->detail == &cg_workload_vector_add)
        cg_pattern_of_blend(expected, 1, 1);
    cg_expect_arrays(trial, expected);
}

/* The kernel alone */

static void prepare_alone(cg_trial *trial)
{
    const cg_workload *job = trial->detail;
    state *self = trial->state;
    prepare(trial, 1);
    self->out = job->writes ? cg_device_output(trial) : nullptr;
    for (unsigned i = 0; i < job->inputs && job != &cg_workload_add_one; i++)
        self->arrays[i] = cg_device_input(trial, (cg_input)i);
}

static void reset_alone(cg_trial *trial)
{
    state *self = trial->state;
    if (self->sum_buffer)
        CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, self->sum_buffer, CL_FALSE, 0,
                   CG_WORD, &ZERO);
    /* In place, the data replace the poison once, and then count the passes. */
    if (trial->detail == &cg_workload_add_one && !trial->touched) {
        cg_pool_fill(trial, self->out, trial->span, self->input);
        self->passes = 0;
    }
}

static double launch_alone(cg_trial *trial, uint64_t bytes)
{
    state *self = trial->state;
    for (cg_part part = {.left = bytes}; cg_next_part(trial, &part);) {
        cl_mem inputs[2] = {};
        for (size_t i = 0; i < 2 && self->arrays[i]; i++)
            inputs[i] = self->arrays[i]->pieces[part.piece];
        run(trial, self->out ? self->out->pieces[part.piece] : self->sum_buffer, inputs,
            part.offset, part.bytes);
    }
    self->passes++;
    return work_of(trial, bytes);
}

static void check_alone(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    const uint32_t *sum = self->sum_buffer ? cg_read_sums(trial) : nullptr;
    if (sum)
        check_sum(trial, *sum);
    else
        check_arrays(trial, self->passes);
}

const cg_experiment cg_workload_arrays_alone = {.clock = CG_CLOCK_DEVICE,
                                                .state_bytes = sizeof(state),
                                                .prepare = prepare_alone,
                                                .select = select_shape,
                                                .reset = reset_alone,
                                                .launch = launch_alone,
                                                .check = check_alone};

/* End to end */

static void prepare_whole(cg_trial *trial)
{
    const cg_workload *job = trial->detail;
    state *self = trial->state;
    prepare(trial, job->inputs > 1 ? 4 : 2);
    self->buffer_bytes = cg_min(trial->span, cg_pool_capacity(trial)->piece_bytes);
    self->host_out = job->writes ? cg_host_output(trial, CG_PAGEABLE) : nullptr;
    for (unsigned i = 0; i < job->inputs; i++)
        self->host[i] = cg_host_input(trial, CG_PAGEABLE, (cg_input)i);
    if (job == &cg_workload_add_one)
        return;
    for (unsigned i = 0; i < job->inputs; i++)
        self->buffers[i] = cg_new_buffer(trial, self->buffer_bytes);
    self->out_buffer = job->writes ? cg_new_buffer(trial, self->buffer_bytes) : self->sum_buffer;
}

/* What the warm-up left on the device must not pass for the work of a timed launch. */
static void reset_whole(cg_trial *trial)
{
    state *self = trial->state;
    const cl_mem all[] = {self->buffers[0], self->buffers[1],
                          self->host_out ? self->out_buffer : nullptr};
    for (size_t i = 0; i < CG_COUNT(all) && !trial->touched; i++)
        if (all[i])
            cg_poison_buffer(trial, all[i], self->buffer_bytes);
    self->sum = CG_POISON;
}

static double launch_whole(cg_trial *trial, uint64_t bytes)
{
    state *self = trial->state;
    bool in_place = trial->detail == &cg_workload_add_one;
    if (self->sum_buffer)
        CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, self->sum_buffer, CL_FALSE, 0,
                   CG_WORD, &ZERO);
    for (cg_part part = {.left = bytes}; cg_next_part(trial, &part);) {
        cl_mem out = in_place
                         ? CG_CREATE(trial, clCreateBuffer, trial->context, CL_MEM_COPY_HOST_PTR,
                                     part.bytes, (void *)(self->host[0] + part.at))
                         : self->out_buffer;
        for (size_t i = 0; i < 2 && self->buffers[i]; i++)
            CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, self->buffers[i], CL_FALSE, 0,
                       part.bytes, self->host[i] + part.at);
        run(trial, out, self->buffers, 0, part.bytes);
        if (self->host_out)
            CG_ENQUEUE(trial, clEnqueueReadBuffer, trial->queue, out, CL_TRUE, 0, part.bytes,
                       self->host_out + part.at);
        if (in_place && out)
            clReleaseMemObject(out);
    }
    if (self->sum_buffer)
        CG_ENQUEUE(trial, clEnqueueReadBuffer, trial->queue, self->sum_buffer, CL_TRUE, 0, CG_WORD,
                   &self->sum);
    return work_of(trial, bytes);
}

static void check_whole(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    if (self->sum_buffer)
        check_sum(trial, self->sum);
    else
        check_arrays(trial, 1);
}

const cg_experiment cg_workload_arrays_whole = {.clock = CG_CLOCK_HOST,
                                                .state_bytes = sizeof(state),
                                                .prepare = prepare_whole,
                                                .select = select_shape,
                                                .reset = reset_whole,
                                                .launch = launch_whole,
                                                .check = check_whole};
