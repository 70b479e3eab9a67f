/* Matches NAME=[TYPE:]WHAT[:COUNT] with a kernel's signature, and makes the data. */
#include "kernel.h"

#include "base/os.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* As the driver declares a parameter. Of a binary it may know nothing, and all is empty. */
typedef struct {
    cg_label name, type;
    cl_kernel_arg_address_qualifier space;
} declaration;

static declaration declared(cl_kernel kernel, cl_uint index)
{
    declaration of = {};
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof of.name.text - 1, of.name.text,
                       nullptr);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof of.type.text - 1,
                       of.type.text, nullptr);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof of.space, &of.space,
                       nullptr);
    if (!of.name.text[0])
        cg_format(of.name.text, sizeof of.name.text, "%u", index);
    return of;
}

static void append_signature(cg_error *problem, const cg_task *task)
{
    static const char *const spaces[] = {"global ", "local ", "constant "};
    cg_label name = {""};
    clGetKernelInfo(task->kernel, CL_KERNEL_FUNCTION_NAME, sizeof name.text - 1, name.text,
                    nullptr);
    cg_append(problem->text, sizeof problem->text, "; the kernel is %s(", name.text);
    for (cl_uint i = 0; i < task->count; i++) {
        declaration of = declared(task->kernel, i);
        cl_uint space = of.space - CL_KERNEL_ARG_ADDRESS_GLOBAL;
        cg_append(problem->text, sizeof problem->text, "%s%s%s %s", i ? ", " : "",
                  space < CG_COUNT(spaces) ? spaces[space] : "", of.type.text, of.name.text);
    }
    cg_append(problem->text, sizeof problem->text, ")");
}

/* Sets values[i] to what follows the = of the word that names or numbers parameter i. */
static void assign(cg_trial *trial, const cg_task *task, const char *const *words, size_t count,
                   const char **values)
{
    for (size_t w = 0; w < count; w++) {
        cg_path key = cg_path_of("%.*s", (int)strcspn(words[w], "="), words[w]);
        size_t i = 0;
        while (i < task->count && strcmp(key.text, task->parameters[i].name.text) != 0 &&
               strcmp(key.text, cg_path_of("%zu", i).text) != 0)
            i++;
        if (i == task->count || values[i])
            cg_reject(trial, CG_FAILED,
                      i < task->count ? "'%s' is given twice" : "there is no parameter '%s'",
                      key.text);
        else
            values[i] = words[w] + strlen(key.text) + 1;
    }
}

static void fill_scalar(cg_trial *trial, const cg_choice *choice, cg_parameter *parameter,
                        unsigned lanes, const char *text)
{
    const cg_element *element = parameter->element;
    if (!cg_task_memory(trial, parameter, lanes * element->bytes))
        return;
    unsigned given = 0;
    for (const char *at = text; at; given++, at = strchr(at, ',') ? strchr(at, ',') + 1 : nullptr) {
        cg_path item = cg_path_of("%.*s", (int)strcspn(at, ","), at);
        char *end = nullptr;
        size_t sizes[3];
        long double value = strtold(item.text, &end);
        if (cg_choice_sizes(choice, item.text, sizes))
            value = (long double)(sizes[0] * sizes[1] * sizes[2]);
        else if (end == item.text || strcmp(end, *end && element->tolerance > 0 ? "f" : "") != 0)
            value = NAN;
        if (given == lanes || !(value >= element->least && value <= element->most) ||
            (element->tolerance == 0 && value != floorl(value))) {
            cg_reject(trial, CG_FAILED, "'%s' is no value for %s", text, parameter->name.text);
            return;
        }
        for (unsigned lane = given; lane < (given ? given + 1 : lanes); lane++)
            cg_element_put(element, parameter->data, lane, value);
    }
    if (given > 1 && given < lanes && given != 3)
        cg_reject(trial, CG_FAILED, "%s needs one value or %u", parameter->name.text, lanes);
}

/* Floats are in [0, 1). Integers are below the count, so that they can serve as indices. */
static void fill_random(cg_parameter *parameter, size_t count, uint64_t seed)
{
    const cg_element *element = parameter->element;
    uint64_t limit = element->most < count ? (uint64_t)element->most + 1 : count;
    for (size_t i = 0; i < parameter->bytes / element->bytes; i++) {
        uint64_t random = cg_hash(seed << 48 | i);
        cg_element_put(element, parameter->data, i,
                       element->tolerance > 0 ? (double)(random >> 40) * 0x1p-24
                                              : (double)(random % limit));
    }
}

/* Returns the file's content in the trial's memory, with its size. */
static void *read_array(cg_trial *trial, const char *path, size_t *bytes)
{
    char *content = cg_os_read_file(path, bytes);
    if (!content)
        cg_reject(trial, CG_FAILED, "cannot read %s: %s", path, strerror(errno));
    void *copy = content ? cg_scratch(trial, *bytes) : nullptr;
    if (copy)
        memcpy(copy, content, *bytes);
    free(content);
    return copy;
}

static void fill_from_file(cg_trial *trial, cg_parameter *parameter, size_t value_bytes,
                           const char *path)
{
    size_t bytes = 0;
    const void *content = read_array(trial, path, &bytes);
    if (bytes % value_bytes)
        cg_reject(trial, CG_FAILED, "%s has %zu bytes, but %s takes values of %zu", path, bytes,
                  parameter->name.text, value_bytes);
    if (content && cg_task_memory(trial, parameter, bytes))
        memcpy(parameter->data, content, bytes);
}

static void fill_array(cg_trial *trial, const cg_choice *choice, cg_parameter *parameter,
                       unsigned lanes, const char *what, uint64_t seed)
{
    const char *count_text = strchr(what, ':');
    size_t sizes[3], value_bytes = lanes * parameter->element->bytes;
    memcpy(sizes, parameter->kind == CG_LOCAL ? choice->local : choice->global, sizeof sizes);
    if (count_text && !cg_choice_sizes(choice, count_text + 1, sizes))
        cg_reject(trial, CG_FAILED, "'%s' is no count for %s", count_text + 1,
                  parameter->name.text);
    size_t count = sizes[0] * sizes[1] * sizes[2];
    if (parameter->kind == CG_LOCAL)
        parameter->bytes = cg_max(1, count) * value_bytes;
    else if (cg_task_memory(trial, parameter, count * value_bytes) && what[0] == 'r')
        fill_random(parameter, count, seed);
}

/* The element that the argument names, or else the signature. Moves `text` past the type. */
static const cg_element *element_for(cg_trial *trial, const declaration *of, const char **text,
                                     unsigned *lanes)
{
    unsigned own_lanes = 0;
    const cg_element *own = cg_element_named(of->type.text, &own_lanes);
    size_t length = strcspn(*text, ":");
    const cg_element *named =
        (*text)[length] ? cg_element_named(cg_path_of("%.*s", (int)length, *text).text, lanes)
                        : nullptr;
    if (strncmp(of->type.text, "image", 5) == 0 || strcmp(of->type.text, "sampler_t") == 0)
        cg_reject(trial, CG_FAILED, "clgauge cannot make images or samplers, such as %s",
                  of->name.text);
    if (named && own && (named != own || *lanes != own_lanes))
        cg_reject(trial, CG_FAILED, "%s is not of the type %.*s", of->name.text, (int)length,
                  *text);
    if (!named && !own)
        cg_reject(trial, CG_FAILED,
                  "the driver does not tell the type of %s; give it, as in %s=float:%s",
                  of->name.text, of->name.text, *text);
    *text += named ? length + 1 : 0;
    *lanes = named ? *lanes : own_lanes;
    return named ? named : own;
}

static void fill(cg_trial *trial, const cg_choice *choice, cg_task *task, cl_uint index,
                 const char *text)
{
    cg_parameter *parameter = &task->parameters[index];
    declaration of = declared(task->kernel, index);
    bool by_value = of.space == CL_KERNEL_ARG_ADDRESS_PRIVATE,
         local = of.space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    if (!text && by_value)
        cg_reject(trial, CG_FAILED, "%s needs a value, as in %s=1", of.name.text, of.name.text);
    if (!text)
        text = local ? "local" : "random";
    unsigned lanes = 1;
    if (!(parameter->element = element_for(trial, &of, &text, &lanes)) || !cg_ok(trial))
        return;

    cg_path word = cg_path_of("%.*s", (int)strcspn(text, ":"), text);
    if (strcmp(word.text, "local") == 0)
        parameter->kind = CG_LOCAL;
    else if (text[0] == '@' || cg_text_has_word("random zero", word.text))
        parameter->kind = CG_BUFFER;
    if (of.space &&
        (by_value != (parameter->kind == CG_SCALAR) || local != (parameter->kind == CG_LOCAL))) {
        const char *fitting = local ? "local[:COUNT]" : "random[:COUNT], zero[:COUNT] or @FILE";
        cg_reject(trial, CG_FAILED, "%s takes %s, not '%s'", of.name.text,
                  by_value ? "a number" : fitting, text);
    } else if (parameter->kind == CG_SCALAR) {
        fill_scalar(trial, choice, parameter, lanes, text);
    } else if (text[0] == '@') {
        fill_from_file(trial, parameter, lanes * parameter->element->bytes, text + 1);
    } else {
        fill_array(trial, choice, parameter, lanes, text, index);
    }
}

static void expect(cg_trial *trial, cg_parameter *parameter, const char *path)
{
    size_t bytes = 0;
    parameter->expected = read_array(trial, path + (path[0] == '@'), &bytes);
    if (parameter->kind != CG_BUFFER)
        cg_reject(trial, CG_FAILED, "%s is no buffer, so nothing can be expected of it",
                  parameter->name.text);
    if (bytes != parameter->bytes)
        cg_reject(trial, CG_FAILED, "%s has %zu bytes, but %s has %zu", path, bytes,
                  parameter->name.text, parameter->bytes);
}

void cg_choice_fill(cg_trial *trial, const cg_choice *choice, cg_task *task)
{
    const cg_wish *wish = choice->wish;
    const char *texts[CG_MOST_PARAMETERS] = {}, *expected[CG_MOST_PARAMETERS] = {};
    cl_uint count = 0;
    if (CG_CALL(trial, clGetKernelInfo, task->kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count,
                nullptr) &&
        count > CG_MOST_PARAMETERS)
        cg_reject(trial, CG_FAILED, "the kernel has more than %d parameters", CG_MOST_PARAMETERS);
    if (!cg_ok(trial))
        return;
    for (; task->count < count; task->count++)
        task->parameters[task->count].name = declared(task->kernel, (cl_uint)task->count).name;
    assign(trial, task, (const char *const *)wish->arguments, wish->argument_count, texts);
    assign(trial, task, wish->expected.items, wish->expected.count, expected);
    for (cl_uint i = 0; i < count && cg_ok(trial); i++) {
        fill(trial, choice, task, i, texts[i]);
        if (expected[i])
            expect(trial, &task->parameters[i], expected[i]);
    }
    if (!cg_ok(trial))
        append_signature(&trial->problem, task);
}
