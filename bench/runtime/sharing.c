/* Data that the host and a kernel share: how fast it goes to and fro, and whether a copy can hide
 * behind a kernel. */
#include "runtime.h"

#include <string.h>

static constexpr int WORDS = 1024;
static constexpr int BYTES = WORDS * sizeof(cl_uint);

/* OpenCL 2.0's functions are looked up, so that the programs also load beside a 1.2 loader. */
typedef void *(CL_API_CALL *svm_allocator)(cl_context, cl_bitfield, size_t, cl_uint);
typedef void(CL_API_CALL *svm_releaser)(cl_context, void *);
typedef cl_int(CL_API_CALL *svm_setter)(cl_kernel, cl_uint, const void *);
typedef cl_int(CL_API_CALL *svm_mapper)(cl_command_queue, cl_bool, cl_map_flags, void *, size_t,
                                        cl_uint, const cl_event *, cl_event *);
typedef cl_int(CL_API_CALL *svm_unmapper)(cl_command_queue, void *, cl_uint, const cl_event *,
                                          cl_event *);

typedef struct {
    cg_kernel kernel;
    cl_mem buffer;
    uint32_t given[WORDS], taken[WORDS], rounds;
    void *shared;
    svm_mapper map;
    svm_unmapper unmap;
    const char *host;
    const cg_array *device;
    uint64_t bytes;
} state;

const char *cg_runtime_lacks_svm(const cg_device *device)
{
    return device->svm && cg_os_function("clSVMAlloc") ? nullptr
                                                       : "the device has no shared virtual memory";
}

static void share(cg_trial *trial, state *self)
{
    svm_setter set_shared_argument = (svm_setter)cg_os_function("clSetKernelArgSVMPointer");
    self->map = (svm_mapper)cg_os_function("clEnqueueSVMMap");
    self->unmap = (svm_unmapper)cg_os_function("clEnqueueSVMUnmap");
    self->shared =
        ((svm_allocator)cg_os_function("clSVMAlloc"))(trial->context, CL_MEM_READ_WRITE, BYTES, 0);
    if (!self->shared)
        cg_reject(trial, CG_FAILED, "clSVMAlloc returned nothing");
    CG_CALL(trial, set_shared_argument, self->kernel.handle, 0, self->shared);
}

static void unshare_memory(cg_trial *trial)
{
    const state *self = trial->state;
    if (self->shared)
        ((svm_releaser)cg_os_function("clSVMFree"))(trial->context, self->shared);
}

static void prepare_exchange(cg_trial *trial)
{
    state *self = trial->state;
    self->kernel = cg_build_shape(trial, &(cg_shape){.group = 256}, cg_source_runtime, "churn", "");
    self->rounds = 1;
    self->buffer = cg_buffer_of(trial, self->given, BYTES);
    CG_CALL(trial, clSetKernelArg, self->kernel.handle, 0, sizeof(cl_mem), &self->buffer);
    CG_CALL(trial, clSetKernelArg, self->kernel.handle, 1, sizeof self->rounds, &self->rounds);
    if (trial->detail)
        share(trial, self);
}

/* No earlier answer fits the new words. */
static void renew_words(cg_trial *trial)
{
    state *self = trial->state;
    for (uint32_t i = 0; i < WORDS; i++)
        self->given[i] += 2 * i + 1;
}

static void copy_shared(cg_trial *trial, const state *self, void *to, const void *from)
{
    svm_mapper map_shared = self->map;
    svm_unmapper unmap_shared = self->unmap;
    if (CG_ENQUEUE(trial, map_shared, trial->queue, CL_TRUE,
                   to == self->shared ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ, self->shared,
                   BYTES))
        memcpy(to, from, BYTES);
    CG_ENQUEUE(trial, unmap_shared, trial->queue, self->shared);
}

static double launch_exchange(cg_trial *trial, uint64_t size)
{
    state *self = trial->state;
    if (self->shared)
        copy_shared(trial, self, self->shared, self->given);
    else
        CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, self->buffer, CL_FALSE, 0, BYTES,
                   self->given);
    cg_run(trial, self->kernel, WORDS / self->kernel.group, nullptr);
    if (self->shared)
        copy_shared(trial, self, self->taken, self->shared);
    else
        CG_ENQUEUE(trial, clEnqueueReadBuffer, trial->queue, self->buffer, CL_TRUE, 0, BYTES,
                   self->taken);
    return (double)size;
}

static void check_exchange(cg_trial *trial, uint64_t)
{
    const state *self = trial->state;
    for (size_t i = 0; i < WORDS; i++)
        if (self->taken[i] != cg_pattern_churned(self->given[i], 1, 1))
            cg_reject(trial, CG_WRONG, "the words that came back differ from the host's");
}

const cg_experiment cg_runtime_exchange = {.clock = CG_CLOCK_BARE,
                                           .state_bytes = sizeof(state),
                                           .prepare = prepare_exchange,
                                           .reset = renew_words,
                                           .launch = launch_exchange,
                                           .check = check_exchange,
                                           .finish = unshare_memory};

/* Overlap. The kernel has one work-item, so it leaves room for a copy wherever one can run. */

static double timed(cg_trial *trial, cl_command_queue upload, uint32_t rounds)
{
    const state *self = trial->state;
    double start_s = cg_os_seconds();
    if (rounds)
        CG_RUN(trial, self->kernel, 1, CG_MEM(self->buffer), CG_UINT(rounds));
    CG_CALL(trial, clFlush, trial->queue);
    for (cg_part part = {.left = upload ? self->bytes : 0}; cg_next_part(trial, &part);)
        CG_ENQUEUE(trial, clEnqueueWriteBuffer, upload, self->device->pieces[part.piece], CL_FALSE,
                   part.offset, part.bytes, self->host + part.at);
    cg_wait(trial);
    return cg_os_seconds() - start_s;
}

static double shortest(cg_trial *trial, cl_command_queue upload, uint32_t rounds)
{
    double best_s = INFINITY;
    for (int i = 0; i < 4; i++)
        best_s = fmin(best_s, timed(trial, upload, rounds));
    return best_s;
}

static void prepare_overlap(cg_trial *trial)
{
    state *self = trial->state;
    cg_use_transfer_memory(trial, CG_PINNED, 1, 64 * CG_MIB);
    self->bytes = trial->span;
    trial->least = trial->most = 1;
    self->host = cg_host_input(trial, CG_PINNED, CG_A);
    self->device = cg_device_output(trial);
    self->kernel = cg_runtime_kernel(trial, "churn");
    self->buffer = cg_sums(trial, 1);

    uint64_t most = cg_quirk_most_rounds(trial->device);
    self->rounds = 1024;
    double upload_s = shortest(trial, trial->queue, 0);
    for (int i = 0; i < 4 && !trial->smallest; i++)
        self->rounds = (uint32_t)fmin((double)most, 1 + self->rounds * upload_s /
                                                            shortest(trial, nullptr, self->rounds));
    if (self->rounds == most)
        cg_reject(trial, CG_SKIPPED, "no kernel of one work-item lasts as long as the upload");
}

/* The time on one queue counts as the work, so the rate is the ratio of the two times. */
static double launch_overlap(cg_trial *trial, uint64_t)
{
    state *self = trial->state;
    self->given[0] = trial->touched ? self->given[0] : CG_POISON;
    double serial_s = timed(trial, trial->queue, self->rounds);
    trial->elapsed_s = timed(trial, cg_second_queue(trial), self->rounds);
    self->given[0] = cg_pattern_churned(self->given[0], 1, 2 * (uint64_t)self->rounds);
    return serial_s;
}

static void check_overlap(cg_trial *trial, uint64_t)
{
    cg_expect_sums(trial, ((const state *)trial->state)->given, 1);
    cg_expect_input(trial, CG_A);
}

const cg_experiment cg_runtime_overlap = {.clock = CG_CLOCK_HOST,
                                          .state_bytes = sizeof(state),
                                          .prepare = prepare_overlap,
                                          .launch = launch_overlap,
                                          .check = check_overlap};
