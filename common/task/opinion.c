#include "task/opinion.h"

#include "base/os.h"

#include <errno.h>
#include <string.h>

static void compare(cg_trial *trial, const cg_task *task, const cg_parameter *parameter,
                    const void *expected, const char *whose)
{
    cg_error difference;
    if (!cg_elements_agree(parameter->element, parameter->result, expected,
                           parameter->bytes / parameter->element->bytes, task->tolerance,
                           &difference))
        cg_reject(trial, CG_WRONG, "%s is not what %s: %s", parameter->name.text, whose,
                  difference.text);
}

static void keep(cg_trial *trial, cg_path path, const void *data, size_t bytes)
{
    if (!cg_os_replace_file(path.text, data, bytes))
        cg_reject(trial, CG_FAILED, "cannot write %s: %s", path.text, strerror(errno));
}

/* Only buffers that the kernel changed are kept. */
static void compare_with_kept(cg_trial *trial, const cg_task *task, size_t index,
                              const char *origin)
{
    const cg_parameter *parameter = &task->parameters[index];
    cg_path path = cg_path_of("%s/%zu", task->folder, index);
    size_t bytes = parameter->bytes;
    bool was_changed = cg_os_exists(path.text);
    const void *kept = was_changed ? cg_os_map_file(path.text, &bytes) : nullptr;
    if (was_changed && (!kept || bytes != parameter->bytes))
        cg_reject(trial, CG_FAILED, "%s cannot be compared with what %s gave", parameter->name.text,
                  origin);
    else
        compare(trial, task, parameter, kept ? kept : parameter->data,
                cg_path_of("%s gave", origin).text);
    cg_os_release((void *)kept, bytes);
}

static void seek_second_opinion(cg_trial *trial, cg_task *task)
{
    cg_path path = cg_path_of("%s/origin", task->folder), origin;
    cg_path own = cg_path_of("%s (%s)", trial->device->id, trial->shape.kind);
    bool is_first = !cg_os_read_text(path.text, origin.text, sizeof origin.text);
    for (size_t i = 0; i < task->count; i++) {
        const cg_parameter *parameter = &task->parameters[i];
        if (is_first && parameter->pristine)
            keep(trial, cg_path_of("%s/%zu", task->folder, i), parameter->result, parameter->bytes);
        else if (!is_first && parameter->kind == CG_BUFFER)
            compare_with_kept(trial, task, i, origin.text);
    }
    if (is_first)
        keep(trial, path, own.text, strlen(own.text));
    /* Those that agree with the first also bear it out. */
    cg_path witness = origin, seconded = cg_path_of("%s/second", task->folder);
    if (!is_first && strcmp(origin.text, own.text) != 0) {
        if (cg_ok(trial))
            keep(trial, seconded, own.text, strlen(own.text));
    } else if (!cg_os_read_text(seconded.text, witness.text, sizeof witness.text)) {
        cg_error_set(&task->remark, "not verified: there was no earlier result to compare with");
        return;
    }
    bool same_device = strncmp(witness.text, own.text, strlen(trial->device->id) + 1) == 0;
    cg_error_set(&task->remark, "verified against %s",
                 same_device ? "other variants on this device only" : witness.text);
}

void cg_task_judge(cg_trial *trial, cg_task *task)
{
    bool known = false, changed = false;
    for (const cg_parameter *each = task->parameters; each < task->parameters + task->count;
         each++) {
        if (each->expected)
            compare(trial, task, each, each->expected, "is expected");
        known |= each->expected && each->pristine;
        changed |= each->pristine != nullptr;
    }
    if (known || !task->folder)
        cg_error_set(&task->remark,
                     known ? "verified against the expected result" : "not verified");
    else if (cg_ok(trial))
        seek_second_opinion(trial, task);
    if (!changed)
        cg_error_set(&task->remark, "not verified: the kernel changes no buffer");
}
