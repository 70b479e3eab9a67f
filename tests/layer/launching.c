/* Faults in running kernels and timing them. With `late=N`, they spare the target's warm-up and its
 * first N timed launches. */
#include "layer.h"

#include "base/util.h"

#include <math.h>
#include <string.h>
#include <time.h>

static struct {
    bool launched, warm, context_lost, spell_begun;
    unsigned timed_launches, launches, others_in_spell;
    double first_s;
    cl_event event; /* of the target's last launch */
    cl_ulong added_ns;
    cl_uint4 deal; /* of the coming launch, if its threads share out the work-groups */
    cl_uint deal_index;
} seen;

void note_write()
{
    seen.warm = seen.launched;
}

static bool is_due()
{
    return !fault_is_set("late") || (seen.timed_launches > fault_number("late") && strikes("late"));
}

static double seconds_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* How many times longer this launch is to take. */
static double slowdown()
{
    double now_s = seconds_of(CLOCK_MONOTONIC);
    if (seen.first_s == 0)
        seen.first_s = now_s;
    if (strikes("slow_start"))
        return 1 + 7 * fmax(0, 1 - (now_s - seen.first_s) / fault_number("slow_start"));
    if (strikes("shared"))
        return 1 + (double)(cg_hash(seen.launches) % 100) / 20;
    return strikes("slow") ? fault_number("slow") : 1;
}

/* A slow spell begins with the target, and hits every kernel until so many others have run. */
static bool is_in_spell(bool target, bool hit)
{
    seen.spell_begun |= hit && strikes("slow_spell");
    seen.others_in_spell += seen.spell_begun && !target;
    return seen.spell_begun && seen.others_in_spell <= fault_number("slow_spell");
}

/* Both clocks see the longer time. Time in which the threads did not run is not multiplied. */
static void stretch(cl_event event, double factor, double used_before_s)
{
    cl_ulong start_ns = 0, end_ns = 0;
    real->clWaitForEvents(1, &event);
    real->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start_ns, &start_ns,
                                  nullptr);
    real->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end_ns, &end_ns, nullptr);
    double used_s = seconds_of(CLOCK_PROCESS_CPUTIME_ID) - used_before_s;
    double added_s = (factor - 1) * fmin(used_s, 1e-9 * (double)(end_ns - start_ns));
    added_s += fault_number("slow_wake");
    double before_s = seconds_of(CLOCK_MONOTONIC);
    nanosleep(&(struct timespec){(time_t)added_s, (long)(1e9 * fmod(added_s, 1))}, nullptr);
    seen.added_ns = (cl_ulong)(1e9 * (seconds_of(CLOCK_MONOTONIC) - before_s));
}

static bool is_too_large(const size_t *group, cl_uint dimensions)
{
    static const char *const limits[] = {"group", "kernel_group", "row"};
    for (size_t i = 0; i < CG_COUNT(limits); i++)
        if (fault_is_set(limits[i]) && (dimensions > 1 || (double)*group > fault_number(limits[i])))
            return true;
    return false;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (size == sizeof seen.deal && value) {
        memcpy(&seen.deal, value, size);
        seen.deal_index = index;
    }
    return real->clSetKernelArg(kernel, index, size, value);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *items, const size_t *group, cl_uint waits,
                     const cl_event *list, cl_event *event)
{
    bool target = is_target(kernel);
    cl_uint4 deal = seen.deal;
    seen.deal = (cl_uint4){};
    seen.event = nullptr;
    seen.added_ns = 0;
    seen.launched |= target;
    seen.launches += target;
    seen.timed_launches += target && seen.warm;
    bool hit = target && is_due();
    if (hit)
        pass_through("launch");
    if ((seen.context_lost |= hit && strikes("lose_context")))
        return CL_DEVICE_NOT_AVAILABLE;
    if (is_too_large(group, dimensions))
        return CL_INVALID_WORK_GROUP_SIZE;
    if (hit && (strikes("skip") || (seen.launches % 3 && strikes("skip_most"))))
        return real->clEnqueueMarkerWithWaitList(queue, waits, list, event);

    size_t fewer = *items - *group;
    /* Where work is dealt, the other threads would make up for a lost one. */
    if (hit && deal.y-- && strikes("skip_group"))
        real->clSetKernelArg(kernel, seen.deal_index, sizeof deal, &deal);
    double factor = hit ? slowdown() : 1;
    if (is_in_spell(target, hit))
        factor = 8;
    if (*items > *group && strikes("one_core"))
        factor = fault_number("one_core");
    double used_s = factor > 1 ? seconds_of(CLOCK_PROCESS_CPUTIME_ID) : 0;
    cl_int code = real->clEnqueueNDRangeKernel(
        queue, kernel, dimensions, offset,
        hit && (strikes("skip_group") || strikes("skip_thread")) ? &fewer : items, group, waits,
        list, event);
    if (code == CL_SUCCESS && (hit || factor > 1) && event) {
        seen.event = *event;
        if (factor > 1 || strikes("slow_wake"))
            stretch(*event, factor, used_s);
    }
    return code;
}

static cl_int get_state(cl_event event, cl_event_info query, size_t capacity, void *out,
                        size_t *size)
{
    const cl_int failure = CL_OUT_OF_RESOURCES;
    if (event == seen.event && query == CL_EVENT_COMMAND_EXECUTION_STATUS && strikes("bad_event"))
        return answer(&failure, sizeof failure, capacity, out, size);
    return real->clGetEventInfo(event, query, capacity, out, size);
}

static cl_int get_time(cl_event event, cl_profiling_info query, size_t capacity, void *out,
                       size_t *size)
{
    cl_ulong ns = 0;
    cl_int code = real->clGetEventProfilingInfo(event, query, sizeof ns, &ns, nullptr);
    if (event == seen.event && query == CL_PROFILING_COMMAND_END)
        ns += seen.added_ns;
    if (code != CL_SUCCESS || (is_due() && strikes("clock_unwritten")))
        return code;
    if (is_due() && strikes("clock_constant"))
        ns = query - CL_PROFILING_COMMAND_QUEUED;
    if (is_due() && strikes("clock_reversed"))
        ns = ~ns;
    /* Counting from the first timestamp keeps the product exact. */
    static cl_ulong origin_ns;
    if (!origin_ns)
        origin_ns = ns - 1000000000;
    if (is_due() && strikes("clock_rate"))
        ns = (cl_ulong)((double)(ns - origin_ns) * fault_number("clock_rate"));
    return answer(&ns, sizeof ns, capacity, out, size);
}

static cl_int release_event(cl_event event)
{
    if (event == seen.event)
        seen.event = nullptr;
    return real->clReleaseEvent(event);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *code)
{
    pass_through("open");
    if (properties & CL_QUEUE_PROFILING_ENABLE && strikes("no_profiling")) {
        if (code)
            *code = CL_INVALID_QUEUE_PROPERTIES;
        return nullptr;
    }
    /* Every queue has timestamps, for stretch(). */
    return real->clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE,
                                      code);
}

void hook_launching(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clSetKernelArg = set_argument;
    table->clEnqueueNDRangeKernel = launch;
    table->clGetEventInfo = get_state;
    table->clGetEventProfilingInfo = get_time;
    table->clReleaseEvent = release_event;
}
