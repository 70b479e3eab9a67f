/* Ways to feed kernels to a device. Each lane is a kernel that churns a word of its own, so the
 * word tells how many of its launches ran. */
#include "runtime.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

static constexpr int LANES = 16;
static constexpr int LINKS = 16;
static constexpr int BURST = 256;

/* Of cl_khr_command_buffer. Headers differ about it, but the functions used here never changed. */
typedef cl_int(CL_API_CALL *handler)(void *);
typedef cl_int(CL_API_CALL *replayer)(cl_uint, cl_command_queue *, void *, cl_uint,
                                      const cl_event *, cl_event *);

typedef struct {
    cg_kernel kernel;
    cl_mem word;
    cl_command_queue queue;
    cl_int code; /* of a thread's last call */
} lane;

typedef struct {
    lane lanes[LANES];
    size_t lane_count;
    uint32_t rounds, launches; /* of each lane, in each sample */
    _Atomic double called_s;
    void *commands;
    replayer replay;
    handler release;
} state;

static void add_lanes(cg_trial *trial, size_t count, uint32_t launches, uint32_t rounds)
{
    state *self = trial->state;
    self->lane_count = count;
    self->launches = launches;
    self->rounds = rounds;
    for (lane *each = self->lanes; each < self->lanes + count; each++) {
        *each = (lane){cg_runtime_kernel(trial, "churn"),
                       cg_buffer_of(trial, &rounds, sizeof rounds), trial->queue, CL_SUCCESS};
        CG_CALL(trial, clSetKernelArg, each->kernel.handle, 0, sizeof(cl_mem), &each->word);
        CG_CALL(trial, clSetKernelArg, each->kernel.handle, 1, sizeof rounds, &rounds);
    }
}

static cl_int enqueue(const lane *on, cl_command_queue queue, cl_event after, cl_event *done)
{
    const size_t one = 1;
    return clEnqueueNDRangeKernel(queue, on->kernel.handle, 1, nullptr, &one, &one, after ? 1 : 0,
                                  after ? &after : nullptr, done);
}

/* The words start anew at each poisoning, and trial->touched counts the samples since. */
static void count_sample(cg_trial *trial)
{
    static const uint32_t start = CG_POISON;
    const state *self = trial->state;
    for (size_t i = 0; i < self->lane_count && !trial->touched; i++)
        CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, self->lanes[i].word, CL_TRUE, 0,
                   sizeof start, &start);
    trial->touched++;
}

static void check(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    uint32_t expected =
        cg_pattern_churned(CG_POISON, 1, trial->touched * self->launches * self->rounds);
    for (size_t i = 0; i < self->lane_count; i++) {
        uint32_t word = ~expected;
        CG_ENQUEUE(trial, clEnqueueReadBuffer, trial->queue, self->lanes[i].word, CL_TRUE, 0,
                   sizeof word, &word);
        if (cg_wait(trial) && word != expected)
            cg_reject(trial, CG_WRONG, "not every launch ran, or not in its turn");
    }
}

/* A chain of events across two queues */

static void prepare_chain(cg_trial *trial)
{
    add_lanes(trial, 1, LINKS, 1);
}

static double launch_chain(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    const cl_command_queue queues[] = {trial->queue, cg_second_queue(trial)};
    cl_event before = nullptr;
    for (size_t i = 0; i < LINKS; i++) {
        cl_event *done = cg_next_event(trial);
        /* A queue must be flushed before another waits for one of its events. */
        if (CG_CALL(trial, enqueue, self->lanes, queues[i % 2], before, done) &&
            CG_CALL(trial, clFlush, queues[i % 2]))
            before = *done;
    }
    return LINKS;
}

/* Callbacks */

static void prepare_callback(cg_trial *trial)
{
    add_lanes(trial, 1, 1, 1);
}

static void CL_CALLBACK note_time(cl_event, cl_int, void *self)
{
    ((state *)self)->called_s = cg_os_seconds();
}

static double launch_callback(cg_trial *trial, uint64_t size)
{
    state *self = trial->state;
    cl_event *done = cg_next_event(trial);
    self->called_s = 0;
    double start_s = cg_os_seconds();
    bool due = CG_CALL(trial, enqueue, self->lanes, trial->queue, nullptr, done) &&
               CG_CALL(trial, clSetEventCallback, *done, CL_COMPLETE, note_time, self);
    CG_CALL(trial, clFlush, trial->queue);
    /* Waiting in clFinish could hurry the callback, which a program that relies on it does not. */
    while (due && cg_ok(trial) && self->called_s == 0 && cg_os_seconds() < start_s + 1)
        cg_os_sleep(50e-6);
    if (due && self->called_s == 0 && cg_wait(trial))
        cg_reject(trial, self->called_s == 0 ? CG_FAILED : CG_UNSUPPORTED,
                  "the driver did not call back by itself within a second");
    trial->elapsed_s = self->called_s - start_s;
    return (double)size;
}

/* Independent kernels, each too small to fill a device */

static void prepare_batch(cg_trial *trial)
{
    state *self = trial->state;
    cl_command_queue_properties offered = 0,
                                wanted = trial->detail ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    if (CG_CALL(trial, clGetDeviceInfo, trial->handle, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered,
                &offered, nullptr) &&
        wanted & ~offered)
        cg_reject(trial, CG_UNSUPPORTED, "the device has no out-of-order queues");
    add_lanes(trial, LANES, 1, trial->smallest ? 2 : 20000);
    self->lanes->queue = cg_new_queue(trial, wanted);
}

static double launch_batch(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    for (size_t i = 0; i < LANES; i++)
        CG_CALL(trial, enqueue, &self->lanes[i], self->lanes->queue, nullptr, nullptr);
    CG_CALL(trial, clFinish, self->lanes->queue);
    return LANES;
}

/* Host threads */

static void prepare_threads(cg_trial *trial)
{
    state *self = trial->state;
    add_lanes(trial, trial->x, trial->smallest ? 2 : BURST, 1);
    for (size_t i = 0; i < self->lane_count; i++)
        self->lanes[i].queue = cg_new_queue(trial, 0);
}

static void feed(size_t index, void *context)
{
    state *self = context;
    lane *own = &self->lanes[index];
    for (uint32_t i = 0; i < self->launches && own->code == CL_SUCCESS; i++)
        own->code = enqueue(own, own->queue, nullptr, nullptr);
    cl_int finished = clFinish(own->queue);
    own->code = own->code == CL_SUCCESS ? finished : own->code;
}

static double launch_threads(cg_trial *trial, uint64_t)
{
    state *self = trial->state;
    if (!cg_os_in_threads(self->lane_count, feed, self))
        cg_reject(trial, CG_FAILED, "cannot start a thread: %s", strerror(errno));
    for (size_t i = 0; i < self->lane_count; i++)
        cg_called(trial, self->lanes[i].code, "a thread's launch");
    return (double)self->lane_count * self->launches;
}

/* Command buffers */

const char *cg_runtime_lacks_replay(const cg_device *device)
{
    return cg_device_has(device, "cl_khr_command_buffer") ? nullptr
                                                          : "the device has no command buffers";
}

typedef void *(CL_API_CALL *creator)(cl_uint, const cl_command_queue *, const cl_ulong *, cl_int *);
typedef cl_int(CL_API_CALL *recorder)(void *, cl_command_queue, const cl_ulong *, cl_kernel,
                                      cl_uint, const size_t *, const size_t *, const size_t *,
                                      cl_uint, const cl_uint *, cl_uint *, void *);

static void prepare_replay(cg_trial *trial)
{
    state *self = trial->state;
    creator create_commands = (creator)cg_extension(trial, "clCreateCommandBufferKHR");
    recorder record_kernel = (recorder)cg_extension(trial, "clCommandNDRangeKernelKHR");
    handler finalize_commands = (handler)cg_extension(trial, "clFinalizeCommandBufferKHR");
    self->replay = (replayer)cg_extension(trial, "clEnqueueCommandBufferKHR");
    self->release = (handler)cg_extension(trial, "clReleaseCommandBufferKHR");
    add_lanes(trial, 1, LINKS, 1);

    const size_t one = 1;
    cl_uint points[LINKS + 1] = {};
    self->commands = CG_CREATE(trial, create_commands, 1, &trial->queue, nullptr);
    for (size_t i = 0; i < LINKS; i++)
        CG_CALL(trial, record_kernel, self->commands, nullptr, nullptr, self->lanes->kernel.handle,
                1, nullptr, &one, &one, i ? 1 : 0, i ? &points[i] : nullptr, &points[i + 1],
                nullptr);
    CG_CALL(trial, finalize_commands, self->commands);
}

static double launch_replay(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    cl_int code = self->replay(0, nullptr, self->commands, 0, nullptr, nullptr);
    /* Just after clFinish, PoCL may refuse a buffer as if it were still pending. */
    for (int tries = 0; code == CL_INVALID_OPERATION && tries < 1000; tries++) {
        cg_os_sleep(50e-6);
        code = self->replay(0, nullptr, self->commands, 0, nullptr, nullptr);
    }
    cg_called(trial, code, "clEnqueueCommandBufferKHR");
    return LINKS;
}

static void release_commands(cg_trial *trial)
{
    const state *self = trial->state;
    if (self->commands)
        self->release(self->commands);
}

#define EXPERIMENT(name, timer)                                            \
    const cg_experiment cg_runtime_##name = {.clock = (timer),             \
                                             .state_bytes = sizeof(state), \
                                             .prepare = prepare_##name,    \
                                             .reset = count_sample,        \
                                             .launch = launch_##name,      \
                                             .check = check,               \
                                             .finish = release_commands}

EXPERIMENT(chain, CG_CLOCK_EVENTS);
EXPERIMENT(callback, CG_CLOCK_EVENTS);
EXPERIMENT(batch, CG_CLOCK_HOST);
EXPERIMENT(threads, CG_CLOCK_BARE);
EXPERIMENT(replay, CG_CLOCK_BARE);
