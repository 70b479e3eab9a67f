#include "measure/trial.h"

#include "base/os.h"
#include "measure/session.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct cg_owned {
    cg_owned *next;
    cl_mem memory;
    cl_kernel kernel;
    cl_program program;
    cl_command_queue queue;
    void *fenced;
    size_t fenced_bytes;
    max_align_t scratch[];
};

bool cg_reject(cg_trial *trial, cg_status status, const char *format, ...)
{
    if (!cg_ok(trial))
        return false;
    trial->status = status;
    trial->variant_at_fault = status == CG_WRONG;
    va_list args;
    va_start(args, format);
    vsnprintf(trial->problem.text, sizeof trial->problem.text, format, args);
    va_end(args);
    return false;
}

static bool same_shape(const cg_shape *a, const cg_shape *b)
{
    return a->width == b->width && a->chains == b->chains && a->steps == b->steps &&
           a->group == b->group && strcmp(a->kind ? a->kind : "", b->kind ? b->kind : "") == 0;
}

void cg_offer(cg_trial *trial, cg_shape shape)
{
    for (size_t i = 0; i < trial->variant_count; i++)
        if (same_shape(&trial->variants[i], &shape))
            return;
    if (trial->variant_count == CG_MAX_VARIANTS)
        cg_reject(trial, CG_FAILED, "more than %d variants", CG_MAX_VARIANTS);
    else
        trial->variants[trial->variant_count++] = shape;
}

bool cg_called(cg_trial *trial, cl_int code, const char *function)
{
    if (code == CL_SUCCESS || !cg_ok(trial))
        return cg_ok(trial);
    cg_reject(trial, CG_FAILED, "%s: %s", function, cg_cl_error_name(code).text);
    trial->variant_at_fault = code == CL_INVALID_WORK_GROUP_SIZE;
    /* While a new buffer is first touched, drivers also report a lack of memory in general terms.
     */
    trial->out_of_memory =
        code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_INVALID_BUFFER_SIZE ||
        (trial->usage.allocating && (code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY));
    return false;
}

void *cg_created(cg_trial *trial, void *object, const char *function)
{
    if (cg_called(trial, trial->code, function) && !object)
        cg_reject(trial, CG_FAILED, "%s returned nothing", function);
    return cg_ok(trial) ? object : nullptr;
}

cl_event *cg_next_event(cg_trial *trial)
{
    if (trial->eventless)
        return nullptr;
    if (trial->event_count == CG_MAX_EVENTS) {
        cg_reject(trial, CG_FAILED, "more than %d commands in one launch", CG_MAX_EVENTS);
        return nullptr;
    }
    trial->events[trial->event_count] = nullptr;
    return &trial->events[trial->event_count++];
}

cl_command_queue cg_second_queue(cg_trial *trial)
{
    return trial->second_queue = trial->session->second;
}

void cg_trial_finish(cg_trial *trial)
{
    /* Even after a failure: commands in flight may use memory that is about to be freed. */
    trial->code = CL_SUCCESS;
    if (trial->second_queue)
        trial->code = clFlush(trial->second_queue);
    if (trial->queue && trial->code == CL_SUCCESS)
        trial->code = clFinish(trial->queue);
    if (trial->second_queue && trial->code == CL_SUCCESS)
        trial->code = clFinish(trial->second_queue);
}

void cg_trial_settle(cg_trial *trial, void (*read)(cl_event event, void *context), void *context)
{
    /* clFinish succeeds after a failed command; only the command's event tells. */
    for (size_t i = 0; i < trial->event_count; i++) {
        cl_event event = trial->events[i];
        cl_int state = CL_COMPLETE;
        if (!event)
            continue;
        clWaitForEvents(1, &event);
        if (CG_CALL(trial, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                    &state, nullptr) &&
            cg_called(trial, state < 0 ? state : CL_SUCCESS, "a command ended abnormally") && read)
            read(event, context);
        clReleaseEvent(event);
    }
    trial->event_count = 0;
    cg_called(trial, trial->code, "clFinish");
}

bool cg_wait(cg_trial *trial)
{
    cg_trial_finish(trial);
    cg_trial_settle(trial, nullptr, nullptr);
    return cg_ok(trial);
}

static cg_owned *own(cg_trial *trial, size_t scratch_bytes)
{
    cg_owned *owned = cg_ok(trial) ? calloc(1, sizeof *owned + scratch_bytes) : nullptr;
    if (!owned) {
        cg_reject(trial, CG_FAILED, "the host is out of memory");
        return nullptr;
    }
    owned->next = trial->owned;
    return trial->owned = owned;
}

cl_mem cg_own_memory(cg_trial *trial, cl_mem memory)
{
    cg_owned *owned = own(trial, 0);
    return owned ? owned->memory = memory : nullptr;
}

cl_kernel cg_own_kernel(cg_trial *trial, cl_kernel kernel)
{
    cg_owned *owned = own(trial, 0);
    return owned ? owned->kernel = kernel : nullptr;
}

cl_program cg_own_program(cg_trial *trial, cl_program program)
{
    cg_owned *owned = own(trial, 0);
    return owned ? owned->program = program : nullptr;
}

cl_command_queue cg_new_queue(cg_trial *trial, cl_command_queue_properties properties)
{
    cg_owned *owned = own(trial, 0);
    return owned ? owned->queue = CG_CREATE(trial, clCreateCommandQueue, trial->context,
                                            trial->handle, properties)
                 : nullptr;
}

void *cg_fenced(cg_trial *trial, size_t bytes)
{
    cg_owned *owned = own(trial, 0);
    if (!owned)
        return nullptr;
    owned->fenced_bytes = bytes;
    if (!(owned->fenced = cg_os_allocate_fenced(bytes)))
        cg_reject(trial, CG_FAILED, "the host is out of memory");
    return owned->fenced;
}

void *cg_scratch(cg_trial *trial, size_t bytes)
{
    /* Touching this many small pages would take longer than filling them. Fenced memory ends
     * at its fence, so only a round size has an aligned start. */
    if (bytes >= 8 * CG_MIB)
        return cg_fenced(trial, (bytes + 127) / 128 * 128);
    cg_owned *owned = own(trial, bytes);
    return owned ? owned->scratch : nullptr;
}

cl_mem cg_new_buffer(cg_trial *trial, size_t bytes)
{
    return cg_own_memory(trial,
                         CG_CREATE(trial, clCreateBuffer, trial->context, 0, bytes, nullptr));
}

cl_mem cg_buffer_of(cg_trial *trial, const void *data, size_t bytes)
{
    return cg_own_memory(trial, CG_CREATE(trial, clCreateBuffer, trial->context,
                                          CL_MEM_COPY_HOST_PTR, bytes, (void *)data));
}

void cg_trial_begin(cg_trial *trial, cg_session *session)
{
    *trial = (cg_trial){.session = session,
                        .device = &session->device,
                        .handle = session->handle,
                        .context = session->context,
                        .queue = session->plain,
                        .smallest = session->mode == CG_MODE_CHECK || session->precompiling,
                        .least = 1,
                        .most = 1};
}

void cg_trial_end(cg_trial *trial)
{
    cg_wait(trial);
    while (trial->owned) {
        cg_owned *owned = trial->owned;
        trial->owned = owned->next;
        if (owned->queue)
            clReleaseCommandQueue(owned->queue);
        if (owned->kernel)
            clReleaseKernel(owned->kernel);
        if (owned->memory)
            clReleaseMemObject(owned->memory);
        if (owned->program)
            clReleaseProgram(owned->program);
        cg_os_release_fenced(owned->fenced, owned->fenced_bytes);
        free(owned);
    }
}
