/* The library's benchmarks: each is a task, and together they are a program. */
#include "clgauge.h"

#include "run/run.h"
#include "task/task.h"

#include <stdlib.h>
#include <string.h>

struct clgauge_trial {
    cg_trial *trial;
    cg_task *task;
    bool expects_change;
};

void clgauge_kernel(clgauge_trial *self, const char *source, const char *name, size_t global_size,
                    size_t local_size, double work)
{
    cg_trial *trial = self->trial;
    if (!global_size || !(work > 0 && isfinite(work)))
        cg_reject(trial, CG_FAILED, "clgauge_kernel needs a global size and work above 0");
    cl_program program = cg_own_program(
        trial, CG_CREATE(trial, clCreateProgramWithSource, trial->context, 1, &source, nullptr));
    cg_compile(trial, program, "");
    *self->task =
        (cg_task){.kernel = cg_own_kernel(trial, CG_CREATE(trial, clCreateKernel, program, name)),
                  .dimensions = 1,
                  .global = {global_size, 1, 1},
                  .local = {local_size, 1, 1},
                  .work = work,
                  .tolerance = NAN,
                  .label = ""};
}

/* nullptr if the trial has failed. */
static cg_parameter *add(const clgauge_trial *self, cg_parameter_kind kind, const void *data,
                         size_t bytes)
{
    cg_task *task = self->task;
    if (!task->kernel || task->count == CG_MOST_PARAMETERS) {
        cg_reject(self->trial, CG_FAILED,
                  "clgauge_kernel comes first, and takes up to %d arguments", CG_MOST_PARAMETERS);
        return nullptr;
    }
    if (!cg_ok(self->trial))
        return nullptr;
    cg_parameter *parameter = &task->parameters[task->count];
    cg_format(parameter->name.text, sizeof parameter->name.text, "argument %zu", task->count++);
    parameter->kind = kind;
    if (!cg_task_memory(self->trial, parameter, bytes))
        return nullptr;
    if (data)
        memcpy(parameter->data, data, bytes);
    return parameter;
}

void clgauge_scalar(clgauge_trial *self, const void *value, size_t bytes)
{
    add(self, CG_SCALAR, value, bytes);
}

void clgauge_buffer(clgauge_trial *self, const char *type, size_t count, const void *data,
                    const void *expected)
{
    unsigned lanes = 0;
    const cg_element *element = cg_element_named(type, &lanes);
    if (!element) {
        cg_reject(self->trial, CG_FAILED, "'%s' is no scalar or vector type of OpenCL C", type);
        return;
    }
    size_t bytes = cg_min(count, SIZE_MAX / 256) * lanes * element->bytes;
    cg_parameter *parameter = add(self, CG_BUFFER, data, bytes);
    void *copy = parameter && expected ? cg_scratch(self->trial, bytes) : nullptr;
    if (parameter)
        parameter->element = element;
    if (copy) {
        parameter->expected = memcpy(copy, expected, bytes);
        self->expects_change |=
            !cg_elements_agree(element, parameter->data, copy, count * lanes, NAN, &(cg_error){""});
    }
}

static void prepare(cg_trial *trial)
{
    clgauge_trial self = {trial, trial->state, false};
    ((const clgauge_benchmark *)trial->detail)->prepare(&self);
    if (!self.expects_change)
        cg_reject(trial, CG_FAILED,
                  "no buffer is expected to change, so nothing could be verified");
    cg_task_prepare(trial);
}

static bool declare(cg_case *of, const clgauge_benchmark *benchmark,
                    const cg_experiment *experiment)
{
    static const cg_unit *const units[] = {&cg_gbytes, &cg_gflops, &cg_gops, &cg_microseconds};
    const char *metric = benchmark->metric ? benchmark->metric : "";
    *of = (cg_case){metric, nullptr, "", experiment, benchmark, nullptr, nullptr};
    for (size_t i = 0; i < CG_COUNT(units) && benchmark->unit; i++)
        if (strcmp(benchmark->unit, units[i]->name) == 0)
            of->unit = units[i];
    /* The metric also names the file of a log. */
    size_t length = strspn(metric, "abcdefghijklmnopqrstuvwxyz0123456789._-");
    if (of->unit && benchmark->prepare && length && !metric[length])
        return true;
    cg_complain("the benchmark '%s' needs a dotted name in lower case, a function, and the unit "
                "GB/s, GFLOP/s, GOP/s or us",
                metric);
    return false;
}

int clgauge_main(int argc, char **argv, const clgauge_benchmark *benchmarks, size_t count)
{
    const cg_experiment experiment = cg_task_experiment(prepare);
    cg_case *cases = calloc(count + 1, sizeof *cases);
    bool sound = cases != nullptr;
    for (size_t i = 0; i < count && sound; i++)
        sound = declare(&cases[i], &benchmarks[i], &experiment);
    const cg_program program = {.name = cg_path_name(argv[0]), .cases = cases, .case_count = count};
    int status = sound
                     ? cg_main(argc, argv, (const cg_program *const[]){&program, nullptr}, nullptr)
                     : CG_EXIT_USAGE;
    free(cases);
    return status;
}
