/* Creating OpenCL's objects. The last one created must then do its job. */
#include "runtime.h"

#include "measure/session.h"
#include "run/remote.h"

#include <stdlib.h>
#include <string.h>

static constexpr int PAGE_WORDS = 1024;
static constexpr int SETTINGS = 1000;

typedef struct {
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer, sums;
    cg_kernel stamp, gather;
    uint32_t pages, token;
    bool listed;
} state;

static void prepare(cg_trial *trial)
{
    state *self = trial->state;
    self->pages = trial->smallest ? 4 : 16384;
    if (sizeof(cl_uint) * PAGE_WORDS * self->pages >
        cg_min(trial->device->max_allocation_bytes, cg_os_available_bytes() / 2))
        cg_reject(trial, CG_SKIPPED, "there is no room for a buffer of 64 MiB");
    self->stamp = cg_runtime_kernel(trial, "stamp");
    self->gather = cg_runtime_kernel(trial, "gather");
    self->sums = cg_sums(trial, self->pages);
}

static void prepare_small(cg_trial *trial)
{
    state *self = trial->state;
    self->stamp = cg_runtime_kernel(trial, "stamp");
    self->sums = cg_sums(trial, 1);
}

static void release(cg_trial *trial)
{
    state *self = trial->state;
    if (self->buffer)
        clReleaseMemObject(self->buffer);
    if (self->queue)
        clReleaseCommandQueue(self->queue);
    if (self->context)
        clReleaseContext(self->context);
    self->buffer = nullptr, self->queue = nullptr, self->context = nullptr;
    self->token++;
}

/* A loader lists only once in a process, so each sample takes a new one. */
static double list(cg_trial *trial, uint64_t size)
{
    state *self = trial->state;
    cg_process worker = {};
    cg_listing listing = {};
    cg_device *devices = nullptr;
    cg_error problem;
    cg_status status = CG_FAILED;
    if (cg_remote_start(&worker, trial->session->library, nullptr, nullptr, &problem))
        status = cg_remote_list(&worker, CG_NO_DEADLINE, &listing, &devices, &problem);
    cg_os_forget(&worker);
    if (status != CG_OK)
        cg_reject(trial, status, "%s", problem.text);

    self->listed = false;
    for (size_t i = 0; i < listing.device_count && cg_ok(trial); i++)
        self->listed |= strcmp(devices[i].name, trial->device->name) == 0;
    free(devices);
    trial->elapsed_s = listing.elapsed_s;
    return (double)size;
}

static void check_listing(cg_trial *trial, uint64_t)
{
    if (!((const state *)trial->state)->listed)
        cg_reject(trial, CG_WRONG, "a second process does not list the device");
}

static double create_context(cg_trial *trial, uint64_t size)
{
    state *self = trial->state;
    self->context = CG_CREATE(trial, clCreateContext, nullptr, 1, &trial->handle, nullptr, nullptr);
    return (double)size;
}

static double create_queue(cg_trial *trial, uint64_t size)
{
    state *self = trial->state;
    self->queue = CG_CREATE(trial, clCreateCommandQueue,
                            self->context ? self->context : trial->context, trial->handle, 0);
    return (double)size;
}

static void check_queue(cg_trial *trial, uint64_t size)
{
    state *self = trial->state;
    uint32_t word = ~self->token;
    if (!self->queue)
        create_queue(trial, size);
    self->buffer = CG_CREATE(trial, clCreateBuffer, self->context ? self->context : trial->context,
                             CL_MEM_COPY_HOST_PTR, sizeof word, &self->token);
    CG_ENQUEUE(trial, clEnqueueReadBuffer, self->queue, self->buffer, CL_TRUE, 0, sizeof word,
               &word);
    if (cg_wait(trial) && word != self->token)
        cg_reject(trial, CG_WRONG, "a word did not survive a copy through the new queue");
}

static double create_buffer(cg_trial *trial, uint64_t size)
{
    state *self = trial->state;
    self->buffer = CG_CREATE(trial, clCreateBuffer, trial->context, 0,
                             sizeof(cl_uint) * PAGE_WORDS * self->pages, nullptr);
    return (double)size;
}

static void renew_buffer(cg_trial *trial)
{
    release(trial);
    create_buffer(trial, 1);
}

static double touch(cg_trial *trial, uint64_t size)
{
    const state *self = trial->state;
    CG_RUN(trial, self->stamp, self->pages, CG_MEM(self->buffer), CG_UINT(PAGE_WORDS),
           CG_UINT(self->token));
    return (double)size;
}

static void check_touched(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    CG_RUN(trial, self->gather, self->pages, CG_MEM(self->sums), CG_MEM(self->buffer),
           CG_UINT(PAGE_WORDS));
    cg_expect_sums(trial, &self->token, 1);
}

static void check_buffer(cg_trial *trial, uint64_t size)
{
    touch(trial, size);
    check_touched(trial, size);
}

static double set_arguments(cg_trial *trial, uint64_t)
{
    state *self = trial->state;
    for (int i = 0; i < SETTINGS; i++) {
        self->token++;
        CG_CALL(trial, clSetKernelArg, self->stamp.handle, 0, sizeof(cl_mem), &self->sums);
        CG_CALL(trial, clSetKernelArg, self->stamp.handle, 1, sizeof(cl_uint), &self->token);
        CG_CALL(trial, clSetKernelArg, self->stamp.handle, 2, sizeof(cl_uint), &self->token);
    }
    return 3 * SETTINGS;
}

static void check_arguments(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    cg_run(trial, self->stamp, 1, nullptr);
    cg_expect_sums(trial, &self->token, 1);
}

#define EXPERIMENT(timer, preparer, resetter, launcher, checker) \
    {.clock = (timer),                                           \
     .state_bytes = sizeof(state),                               \
     .prepare = (preparer),                                      \
     .reset = (resetter),                                        \
     .launch = (launcher),                                       \
     .check = (checker),                                         \
     .finish = release}

const cg_experiment cg_runtime_listing =
    EXPERIMENT(CG_CLOCK_CALL, nullptr, nullptr, list, check_listing);
const cg_experiment cg_runtime_context =
    EXPERIMENT(CG_CLOCK_CALL, nullptr, release, create_context, check_queue);
const cg_experiment cg_runtime_queue =
    EXPERIMENT(CG_CLOCK_CALL, nullptr, release, create_queue, check_queue);
const cg_experiment cg_runtime_buffer =
    EXPERIMENT(CG_CLOCK_CALL, prepare, release, create_buffer, check_buffer);
const cg_experiment cg_runtime_touch =
    EXPERIMENT(CG_CLOCK_HOST, prepare, renew_buffer, touch, check_touched);
const cg_experiment cg_runtime_argument =
    EXPERIMENT(CG_CLOCK_CALL, prepare_small, nullptr, set_arguments, check_arguments);
