#include "task/task.h"

#include "base/os.h"
#include "device/quirks.h"
#include "measure/session.h"
#include "task/opinion.h"

#include <string.h>

static constexpr int CANARY = 0xa5;

/* After a buffer come bytes that must stay as they are. On a CPU they only reach to the next
 * aligned address, where the fence begins that also stops reads. */
static size_t padded(const cg_trial *trial, size_t bytes)
{
    return (bytes + 127) / 128 * 128 + (cg_device_is_cpu(trial->device) ? 0 : 64 * CG_KIB);
}

void *cg_task_memory(cg_trial *trial, cg_parameter *parameter, size_t bytes)
{
    /* The host also holds a result, a reference, and for a CPU the buffer and its pristine copy. */
    uint64_t room = cg_min(trial->device->max_allocation_bytes, cg_os_available_bytes() / 5);
    if (!bytes || bytes > room)
        cg_reject(trial, CG_FAILED, "%s has %s, and must have between 1 B and %s",
                  parameter->name.text, cg_label_bytes(bytes).text, cg_label_bytes(room).text);
    char *data = cg_scratch(trial, padded(trial, bytes));
    if (data)
        memset(data + bytes, CANARY, padded(trial, bytes) - bytes);
    parameter->bytes = bytes;
    return parameter->data = data;
}

static void bind(cg_trial *trial, cl_kernel kernel, cl_uint index, cg_parameter *parameter)
{
    if (parameter->kind != CG_BUFFER) {
        CG_CALL(trial, clSetKernelArg, kernel, index, parameter->bytes, parameter->data);
        return;
    }
    size_t bytes = padded(trial, parameter->bytes);
    void *fenced = cg_device_is_cpu(trial->device) ? cg_fenced(trial, bytes) : nullptr;
    parameter->result = cg_scratch(trial, bytes);
    parameter->buffer =
        cg_own_memory(trial, CG_CREATE(trial, clCreateBuffer, trial->context,
                                       fenced ? CL_MEM_USE_HOST_PTR : 0, bytes, fenced));
    CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, parameter->buffer, CL_TRUE, 0, bytes,
               parameter->data);
    CG_CALL(trial, clSetKernelArg, kernel, index, sizeof(cl_mem), &parameter->buffer);
}

static void offer(cg_trial *trial, cg_task *task, const size_t *local)
{
    char *name = task->variants[trial->variant_count].name;
    const size_t capacity = sizeof task->variants->name;
    cg_format(name, capacity, "%s%slocal=%s", task->label, task->label[0] ? " " : "",
              local[0] ? "" : "driver's");
    for (cl_uint d = 0; d < task->dimensions && local[0]; d++)
        cg_append(name, capacity, "%s%zu", d ? "x" : "", local[d]);
    memcpy(task->variants[trial->variant_count].local, local, sizeof task->local);
    cg_offer(trial, (cg_shape){.kind = name});
}

static bool divides(const cg_task *task, const size_t *local)
{
    for (cl_uint d = 0; d < task->dimensions; d++)
        if (task->global[d] % local[d])
            return false;
    return true;
}

static void offer_local_sizes(cg_trial *trial, cg_task *task)
{
    static const size_t lines[][3] = {{256, 1, 1}, {64, 1, 1}, {128, 1, 1}, {1024, 1, 1}};
    static const size_t tiles[][3] = {{16, 16, 1}, {32, 8, 1}, {8, 8, 1}, {128, 1, 1}};
    cl_device_id device = trial->handle;
    size_t required[3] = {};
    cl_ulong local_bytes = 0;
    CG_CALL(trial, clGetKernelWorkGroupInfo, task->kernel, device, CL_KERNEL_WORK_GROUP_SIZE,
            sizeof task->promised, &task->promised, nullptr);
    CG_CALL(trial, clGetKernelWorkGroupInfo, task->kernel, device,
            CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, nullptr);
    CG_CALL(trial, clGetKernelWorkGroupInfo, task->kernel, device, CL_KERNEL_LOCAL_MEM_SIZE,
            sizeof local_bytes, &local_bytes, nullptr);
    const size_t *given = task->local[0] ? task->local : required;
    size_t allowed = cg_quirk_group_limit(trial->device, task->promised);
    offer(trial, task, given);
    if (given[0] && !divides(task, given))
        cg_reject(trial, CG_FAILED, "%s does not divide the global size", trial->variants->kind);
    else if (given[0] * given[1] * given[2] > allowed)
        cg_reject(trial, CG_UNSUPPORTED, "the device allows this kernel %zu work-items in a group",
                  allowed);
    /* NVIDIA reports one byte for a kernel that has none. */
    else if (!given[0] && local_bytes > 1)
        cg_reject(trial, CG_FAILED, "a kernel with local memory needs a local size");
    /* The search keeps to what the driver promises. */
    for (size_t i = 0; i < CG_COUNT(lines) && !given[0]; i++) {
        const size_t *local = task->dimensions == 1 ? lines[i] : tiles[i];
        if (local[0] * local[1] <= task->promised && divides(task, local))
            offer(trial, task, local);
    }
}

void cg_task_prepare(cg_trial *trial)
{
    cg_task *task = trial->state;
    for (cl_uint i = 0; i < task->count && cg_ok(trial); i++)
        bind(trial, task->kernel, i, &task->parameters[i]);
    if (cg_wait(trial))
        offer_local_sizes(trial, task);
    trial->remark = task->remark.text;
}

static void reset(cg_trial *trial)
{
    const cg_task *task = trial->state;
    for (const cg_parameter *each = task->parameters; each < task->parameters + task->count; each++)
        if (each->pristine)
            CG_ENQUEUE(trial, clEnqueueCopyBuffer, trial->queue, each->pristine, each->buffer, 0, 0,
                       padded(trial, each->bytes));
}

static double launch(cg_trial *trial, uint64_t)
{
    const cg_task *task = trial->state;
    CG_ENQUEUE(trial, clEnqueueNDRangeKernel, trial->queue, task->kernel, task->dimensions, nullptr,
               task->global, task->chosen[0] ? task->chosen : nullptr);
    return task->work;
}

static void fetch(cg_trial *trial, cg_parameter *parameter)
{
    size_t all = padded(trial, parameter->bytes), used = parameter->bytes;
    CG_ENQUEUE(trial, clEnqueueReadBuffer, trial->queue, parameter->buffer, CL_TRUE, 0, all,
               parameter->result);
    if (!cg_wait(trial))
        return;
    if (memcmp(parameter->result + used, (char *)parameter->data + used, all - used) != 0)
        cg_reject(trial, CG_CRASHED, "the kernel wrote past the end of %s", parameter->name.text);
    if (!parameter->pristine && memcmp(parameter->result, parameter->data, used) != 0)
        parameter->pristine = cg_buffer_of(trial, parameter->data, all);
}

static void check(cg_trial *trial, uint64_t)
{
    cg_task *task = trial->state;
    for (cg_parameter *each = task->parameters; each < task->parameters + task->count; each++)
        if (each->kind == CG_BUFFER)
            fetch(trial, each);
    if (cg_ok(trial))
        cg_task_judge(trial, task);
}

/* Every variant is checked, and not only the winner, since each is a second opinion. */
static void select_variant(cg_trial *trial)
{
    cg_task *task = trial->state;
    for (size_t i = 0; i < trial->variant_count; i++)
        if (trial->shape.kind == task->variants[i].name)
            task->chosen = task->variants[i].local;
    reset(trial);
    bool ready = cg_ok(trial);
    launch(trial, 1);
    size_t group = task->chosen[0] * task->chosen[1] * task->chosen[2];
    if (ready && !cg_ok(trial) && group > task->promised) {
        trial->status = CG_UNSUPPORTED;
        cg_append(trial->problem.text, sizeof trial->problem.text,
                  "; the driver promises this kernel only %zu work-items in a group",
                  task->promised);
    }
    /* On a GPU, an access far out of bounds ends the command and not the process. */
    if (cg_ok(trial) && !cg_wait(trial)) {
        trial->status = CG_CRASHED;
        cg_append(trial->problem.text, sizeof trial->problem.text,
                  "; the kernel may run out of bounds");
    }
    check(trial, 1);
}

cg_experiment cg_task_experiment(void (*prepare)(cg_trial *trial))
{
    return (cg_experiment){.clock = CG_CLOCK_DEVICE,
                           .state_bytes = sizeof(cg_task),
                           .has_one_size = true,
                           .prepare = prepare,
                           .select = select_variant,
                           .reset = reset,
                           .launch = launch,
                           .check = check};
}
