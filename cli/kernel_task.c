/* From a user's file to a task: source, SPIR-V or a driver's binary. */
#include "kernel.h"

#include "base/os.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_spirv(const cg_wish *wish)
{
    return wish->content_bytes >= 4 && memcmp(wish->content, "\x03\x02\x23\x07", 4) == 0;
}

/* Numbers written out, or behind a header, would be taken for raw values without complaint. */
static bool is_raw_array(const char *path, cg_error *error)
{
    char start[257];
    if (!cg_os_read_text(path, start, sizeof start))
        return cg_error_set(error, "cannot read %s: %s", path, strerror(errno));
    size_t digits = 0, letters = 0, length = strlen(start);
    for (const char *at = start; *at; at++) {
        digits += strchr("0123456789.,;+-eE \t\r\n", *at) != nullptr;
        letters += *at >= ' ' && *at <= '~';
    }
    bool numbers =
        strchr(start, '\n') || letters == length ? length > 4 && 4 * digits > 3 * length : false;
    if (strncmp(start, "\x93NUMPY", 6) == 0 || numbers)
        return cg_error_set(error, "%s is %s, not raw values; NumPy's tofile() writes those", path,
                            numbers ? "text" : "a .npy file");
    return true;
}

bool cg_wish_load(cg_wish *wish, cg_error *error)
{
    if (!(wish->content = cg_os_read_file(wish->path, &wish->content_bytes)))
        return cg_error_set(error, "cannot read %s: %s", wish->path, strerror(errno));
    if (!wish->content_bytes)
        return cg_error_set(error, "%s is empty", wish->path);
    if (!wish->binary && !is_spirv(wish) && strlen(wish->content) < wish->content_bytes)
        return cg_error_set(
            error, "%s is neither UTF-8 text nor SPIR-V; for a driver's binary give --binary",
            wish->path);
    for (size_t i = 0; i < wish->argument_count + wish->expected.count; i++) {
        bool is_expected = i >= wish->argument_count;
        const char *word =
            is_expected ? wish->expected.items[i - wish->argument_count] : wish->arguments[i];
        const char *value = strchr(word, '='), *file = strchr(word, '@');
        if (!value)
            return cg_error_set(error, "'%s' is not of the form %s", word,
                                is_expected ? "NAME=FILE" : "NAME=VALUE");
        if (is_expected)
            file = value + (value[1] == '@');
        if (file && !is_raw_array(file + 1, error))
            return false;
    }
    return true;
}

static cl_program create(cg_trial *trial, const cg_wish *wish)
{
    if (is_spirv(wish))
        return cg_program_of_spirv(trial, wish->content, wish->content_bytes);
    if (wish->binary)
        return cg_program_of_binary(trial, wish->content, wish->content_bytes);
    /* The compiler's messages then name the user's file. */
    const char *name = cg_path_name(wish->path);
    cg_path line = cg_path_of("#line 1 \"%.*s\"\n", (int)strcspn(name, "\"\\\n"), name);
    const char *parts[] = {line.text, cg_text_skip_bom(wish->content)};
    return CG_CREATE(trial, clCreateProgramWithSource, trial->context, CG_COUNT(parts), parts,
                     nullptr);
}

static cg_path options_of(const cg_choice *choice)
{
    const cg_wish *wish = choice->wish;
    bool source = !wish->binary && !is_spirv(wish);
    cg_path options = cg_path_of("%s %s", source ? "-cl-kernel-arg-info" : "", wish->build_options);
    /* Drivers have no common way to quote a path. */
    cg_path folder = cg_os_resolve(cg_path_parent(wish->path).text);
    if (source && !strpbrk(folder.text, " \t\n\"'"))
        cg_append(options.text, sizeof options.text, " -I %s", folder.text);
    for (const char *at = choice->label; *at; at += strcspn(at, " "), at += *at == ' ')
        cg_append(options.text, sizeof options.text, " -D%.*s", (int)strcspn(at, " "), at);
    return options;
}

static cl_kernel pick_kernel(cg_trial *trial, cl_program program, const char *wanted)
{
    char names[8192] = "";
    CG_CALL(trial, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names,
            nullptr);
    for (char *at = names; (at = strchr(at, ';'));)
        *at = ' ';
    if (!names[0])
        cg_reject(trial, CG_FAILED, "the file has no kernel");
    else if (wanted ? !cg_text_has_word(names, wanted) : strchr(names, ' ') != nullptr)
        cg_reject(trial, CG_FAILED, "give --name with one of the file's kernels: %s", names);
    return cg_own_kernel(trial, CG_CREATE(trial, clCreateKernel, program, wanted ? wanted : names));
}

void cg_choice_prepare(cg_trial *trial)
{
    const cg_choice *choice = trial->detail;
    const cg_wish *wish = choice->wish;
    cg_task *task = trial->state;
    cl_program program = cg_own_program(trial, create(trial, wish));
    cg_compile(trial, program, options_of(choice).text);
    task->kernel = pick_kernel(trial, program, wish->name);
    task->dimensions = choice->dimensions;
    memcpy(task->global, choice->global, sizeof task->global);
    memcpy(task->local, choice->local, sizeof task->local);
    task->work = 1;
    task->tolerance = wish->tolerance;
    task->label = choice->label;
    task->folder = wish->unchecked ? nullptr : wish->folder;
    cg_choice_fill(trial, choice, task);
    cg_task_prepare(trial);
    /* The file and the arguments are the same for every variant. */
    trial->variant_at_fault = false;
}
