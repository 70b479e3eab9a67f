/* The acceleration of each body by all the others. A launch's size is how many bodies it serves. */
#include "workload.h"

#include <float.h>
#include <string.h>

/* Bodies repeat every PERIOD, so the host works out only that many. */
static constexpr int PERIOD = 61;
static constexpr int TILE = 256;
static constexpr float SOFTENING = 0.01F;

typedef struct {
    cg_kernel kernel;
    size_t count;
    float *bodies, *result;
    cl_mem in, out;
} state;

static void prepare(cg_trial *trial)
{
    state *self = trial->state;
    bool cpu = cg_device_is_cpu(trial->device);
    uint64_t filling = cg_floor_pow2(cg_compute_units(trial->device)) * (cpu ? 1024 : 2048);
    self->count = trial->smallest ? TILE
                  : trial->x      ? trial->x
                                  : cg_min(cg_max(filling, 4096), 1 << 17);
    trial->least = cg_min(self->count, 1024);
    trial->most = self->count;
    trial->needs_most = true;

    self->bodies = cg_scratch(trial, 4 * self->count * sizeof(float));
    for (size_t i = 0; self->bodies && i < 4 * self->count; i++)
        self->bodies[i] =
            (float)(cg_hash(i / self->count * PERIOD + i % self->count % PERIOD) >> 40) * 0x1p-24F;
    self->result = cg_scratch(trial, 3 * self->count * sizeof(float));
    self->in = cg_buffer_of(trial, self->bodies, 4 * self->count * sizeof(float));
    self->out = cg_sums(trial, 3 * self->count);

    if (cpu) {
        unsigned group = cg_usual_group(trial->device);
        unsigned width = (unsigned)cg_max(4, cg_native_width(trial->device, sizeof(float)));
        cg_offer(trial, (cg_shape){width, 2, TILE, group, nullptr});
        cg_offer(trial, (cg_shape){16, 1, TILE, group, nullptr});
    } else {
        cg_offer(trial, (cg_shape){1, 8, TILE, trial->x ? 64 : 256, "local"});
        cg_offer(trial, (cg_shape){2, 8, TILE, 128, "local"});
    }
}

static void select_shape(cg_trial *trial)
{
    ((state *)trial->state)->kernel = cg_build(trial, cg_source_workload, "job", "-DJOB_nbody");
}

static double launch_alone(cg_trial *trial, uint64_t served)
{
    const state *self = trial->state;
    CG_RUN(trial, self->kernel, served / trial->shape.width / self->kernel.group, CG_MEM(self->out),
           CG_MEM(self->in), CG_UINT(self->count), CG_FLOAT(SOFTENING));
    trial->touched = served;
    return trial->x ? (double)served / (double)self->count : (double)(served * self->count);
}

/* Each of a body's sums, and how large it would be if nothing cancelled. */
static void accelerate(const state *self, size_t body, double sums[3], double sizes[3])
{
    for (size_t source = 0; source < PERIOD; source++) {
        double apart[3], square = SOFTENING;
        for (size_t axis = 0; axis < 3; axis++) {
            const float *row = self->bodies + axis * self->count;
            apart[axis] = (double)row[source] - row[body];
            square += apart[axis] * apart[axis];
        }
        size_t copies = self->count / PERIOD + (source < self->count % PERIOD);
        double pull =
            (double)copies * self->bodies[3 * self->count + source] / (square * sqrt(square));
        for (size_t axis = 0; axis < 3; axis++) {
            sums[axis] += pull * apart[axis];
            sizes[axis] += fabs(pull * apart[axis]);
        }
    }
}

static void compare(cg_trial *trial, const float *result)
{
    const state *self = trial->state;
    /* native_rsqrt has no stated accuracy. The worst in use has 11 bits, and it is cubed. */
    size_t additions = TILE + self->count / TILE;
    const double tolerance = 3 * 0x1p-11 + (double)additions * FLT_EPSILON;
    size_t differing = 0;
    for (size_t first = 0; first < PERIOD; first++) {
        double sums[3] = {}, sizes[3] = {};
        accelerate(self, first, sums, sizes);
        for (size_t body = first; body < self->count; body += PERIOD)
            for (size_t axis = 0; axis < 3; axis++)
                differing += !(fabs(result[axis * self->count + body] - sums[axis]) <=
                               tolerance * sizes[axis]);
    }
    if (differing)
        cg_reject(trial, CG_WRONG, "%zu of %zu accelerations differ from the host's", differing,
                  3 * self->count);
}

static void check_alone(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    const uint32_t *words = cg_read_sums(trial);
    if (words)
        compare(trial, memcpy(self->result, words, 3 * self->count * sizeof(float)));
}

/* What the warm-up left must not pass for the work of a timed launch. */
static void reset_whole(cg_trial *trial)
{
    const state *self = trial->state;
    if (!cg_ok(trial) || trial->touched)
        return;
    memset(self->result, 0, 3 * self->count * sizeof(float));
    CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, self->in, CL_FALSE, 0,
               3 * self->count * sizeof(float), self->result);
}

static double launch_whole(cg_trial *trial, uint64_t served)
{
    const state *self = trial->state;
    size_t row_bytes = self->count * sizeof(float);
    CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, self->in, CL_FALSE, 0, 4 * row_bytes,
               self->bodies);
    double work = launch_alone(trial, served);
    CG_ENQUEUE(trial, clEnqueueReadBuffer, trial->queue, self->out, CL_TRUE, 0, 3 * row_bytes,
               self->result);
    return work;
}

static void check_whole(cg_trial *trial, uint64_t)
{
    compare(trial, ((const state *)trial->state)->result);
}

const cg_experiment cg_workload_bodies_alone = {.clock = CG_CLOCK_DEVICE,
                                                .state_bytes = sizeof(state),
                                                .prepare = prepare,
                                                .select = select_shape,
                                                .launch = launch_alone,
                                                .check = check_alone};
const cg_experiment cg_workload_bodies_whole = {.clock = CG_CLOCK_HOST,
                                                .state_bytes = sizeof(state),
                                                .prepare = prepare,
                                                .select = select_shape,
                                                .reset = reset_whole,
                                                .launch = launch_whole,
                                                .check = check_whole};
