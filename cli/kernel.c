/* clgauge kernel: times a user's kernel on every device.
 *
 * Its rows are one for each choice if there are several, then the best of them measured afresh,
 * then that time restated as rates. */
#include "kernel.h"

#include "commands.h"
#include "measure/worker.h"
#include "run/run.h"
#include "show/summary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static constexpr int MOST_CHOICES = 256;
static constexpr int MOST_CASES = MOST_CHOICES + 3;

typedef struct {
    cg_run_request run;
    cg_wish wish;
    cg_choice choices[MOST_CHOICES];
    size_t choice_count;
    double bytes, operations;

    cg_experiment experiment;
    char metrics[MOST_CASES][192];
    cg_case cases[MOST_CASES];
    const cg_case *headline;
    cg_program program;
    const cg_program *programs[64]; /* this one, then those that measure the roofs */
} study;

static int parse(study *self, int argc, char **argv)
{
    cg_wish *wish = &self->wish;
    *wish = (cg_wish){.build_options = "", .roof = "compute.fp32", .tolerance = NAN};
    const cg_option options[] = {
        CG_OPTION("size", "N[xN[xN]]", "the global size, such as 16M or 1024x768", &wish->size),
        CG_OPTION("local", "SIZE,...", "local sizes to sweep (default: the best of a few)",
                  &wish->locals),
        CG_OPTION("define", "NAME=VALUE,...", "-D values to sweep; may be repeated",
                  &wish->defines),
        CG_OPTION("name", "KERNEL", "which kernel, if the file has several", &wish->name),
        CG_OPTION("options", "TEXT", "build options", &wish->build_options),
        CG_SWITCH("binary", "the file is a driver's binary", &wish->binary),
        CG_OPTION("expect", "NAME=FILE", "what a buffer must hold afterwards; may be repeated",
                  &wish->expected),
        CG_RANGE("tolerance", "FRACTION", "of floats (default 1e-4; half 1e-2, double 1e-10)",
                 CG_OPTION_REAL, &wish->tolerance, 0, 1),
        CG_SWITCH("unchecked", "do not compare results across devices and variants",
                  &wish->unchecked),
        CG_OPTION("bytes", "N", "moved by one launch, such as 12x16M; adds a row in GB/s",
                  &wish->bytes),
        CG_OPTION("ops", "N", "operations of one launch; adds a row in GOP/s", &wish->operations),
        CG_OPTION("roof", "METRIC",
                  "the roofline's peak, with --bytes and --ops (default compute.fp32)",
                  &wish->roof),
        CG_DEVICE_OPTIONS(&self->run),
        CG_STORE_OPTIONS(&self->run),
        {}};
    const cg_usage_text usage = {
        "clgauge kernel", "FILE --size N [NAME=[TYPE:]VALUE...]",
        "Times a kernel from OpenCL C or SPIR-V on every device, and checks its results.\n"
        "NAME is a parameter's name or number. VALUE is a number, random[:COUNT], zero[:COUNT],\n"
        "@FILE of raw values, or local[:COUNT]. Other buffers get a random value for each "
        "work-item.",
        options};
    int first = 0, status = cg_options_parse(&usage, argc, argv, &first);
    if (status != CG_PROCEED)
        return status;
    if (first == argc || !wish->size || argc > CG_MOST_ARGUMENTS) {
        cg_complain("give a file and a size, as in: clgauge kernel saxpy.cl --size 16M a=2.5");
        return CG_EXIT_USAGE;
    }
    wish->path = argv[first];
    wish->arguments = argv + first + 1;
    wish->argument_count = (size_t)(argc - first - 1);
    return CG_PROCEED;
}

/* A product of numbers such as 2x1024x1024x1024, 12x16M or 2e9. Leaves 0 if there is no text. */
static bool read_work(const char *text, double *work, cg_error *error)
{
    *work = text != nullptr;
    for (const char *at = text; at; at = strchr(at, 'x') ? strchr(at, 'x') + 1 : nullptr) {
        cg_path factor = cg_path_of("%.*s", (int)strcspn(at, "x"), at);
        char *end = nullptr;
        size_t sizes[3];
        double number = strtod(factor.text, &end);
        *work *= cg_choice_sizes(&(cg_choice){}, factor.text, sizes) ? (double)sizes[0]
                 : *end                                              ? 0
                                                                     : number;
        if (!(*work >= 1 && *work < 1e30))
            return cg_error_set(
                error, "--bytes and --ops take amounts such as 2e9 or 12x16M, not '%s'", text);
    }
    return true;
}

static const cg_case *add_case(study *self, const char *suffix, const cg_unit *unit,
                               const void *detail)
{
    const cg_wish *wish = &self->wish;
    const char *file = cg_path_name(wish->path);
    size_t index = self->program.case_count++;
    char stem[48], rest[128];
    cg_text_slug(stem, sizeof stem,
                 wish->name ? wish->name : cg_path_of("%.*s", (int)strcspn(file, "."), file).text);
    cg_text_slug(rest, sizeof rest, suffix);
    char *metric = self->metrics[index];
    cg_format(metric, sizeof *self->metrics, "kernel.%s%s%s", stem[0] ? stem : "unnamed",
              rest[0] ? "." : "", rest);
    for (size_t i = 0; i < index; i++)
        if (strcmp(metric, self->metrics[i]) == 0)
            cg_append(metric, sizeof *self->metrics, ".%zu", index + 1);
    self->cases[index] = (cg_case){metric, unit, "", &self->experiment, detail, nullptr, nullptr};
    return &self->cases[index];
}

static void declare(study *self)
{
    self->experiment = cg_task_experiment(cg_choice_prepare);
    self->program = (cg_program){.name = "kernel", .cases = self->cases};
    for (size_t i = 0; self->choice_count > 1 && i < self->choice_count; i++) {
        const cg_choice *choice = &self->choices[i];
        cg_path suffix = cg_path_of("%s", choice->label);
        for (cl_uint d = 0; choice->local[0] && d < choice->dimensions; d++)
            cg_append(suffix.text, sizeof suffix.text, "%s%zu", d ? "x" : " local ",
                      choice->local[d]);
        add_case(self, suffix.text, &cg_microseconds, choice);
    }
    self->headline = add_case(self, "", &cg_microseconds, self->choices);
    if (self->bytes > 0)
        add_case(self, "bandwidth", &cg_gbytes, &self->bytes);
    if (self->operations > 0)
        add_case(self, "rate", &cg_gops, &self->operations);
    self->programs[0] = &self->program;
    for (size_t i = 0; cg_programs[i] && i + 2 < CG_COUNT(self->programs); i++)
        self->programs[i + 1] = cg_programs[i];
}

static int set_up(study *self, int argc, char **argv)
{
    self->run = cg_run_defaults();
    int status = parse(self, argc, argv);
    if (status != CG_PROCEED)
        return status;
    cg_wish *wish = &self->wish;
    cg_error error;
    if (!cg_wish_load(wish, &error) || !read_work(wish->bytes, &self->bytes, &error) ||
        !read_work(wish->operations, &self->operations, &error) ||
        !(self->choice_count = cg_choices_make(wish, self->choices, MOST_CHOICES, &error))) {
        cg_complain("%s", error.text);
        return CG_EXIT_USAGE;
    }
    declare(self);
    return CG_PROCEED;
}

/* Turns the outcome of the row before, a time or another rate, into this rate. */
static void restate(const cg_case *of, cg_outcome *outcome)
{
    const cg_case *before = of - 1;
    bool inverts = !before->unit->is_rate;
    double scale = of->unit->factor * *(const double *)of->detail;
    scale = inverts ? scale * before->unit->factor
                    : scale / (before->unit->factor * *(const double *)before->detail);
    for (size_t i = 0; i < outcome->sample_count; i++)
        outcome->samples[i] = inverts ? scale / outcome->samples[i] : scale * outcome->samples[i];
    cg_estimate was = outcome->estimate;
    outcome->estimate = inverts
                            ? (cg_estimate){scale / was.value, scale / was.high, scale / was.low}
                            : (cg_estimate){scale * was.value, scale * was.low, scale * was.high};
    if (!outcome->sample_count)
        *outcome = (cg_outcome){.status = CG_SKIPPED, .note = {"the kernel has no time"}};
}

static bool steer(const cg_rows *rows, cg_job *job, cg_outcome *outcome)
{
    size_t index = job->request.index;
    if (job->request.program != 0 || index == 0)
        return false;
    if (job->of->unit->is_rate) {
        restate(job->of, outcome);
        return true;
    }
    /* Only the headline goes back to the first choice. */
    if (job->of->detail != (job->of - index)->detail)
        return false;
    const cg_row *first = &rows->items[rows->count - index], *best = first;
    for (const cg_row *row = first; row < first + index; row++)
        if (row->value < best->value || isnan(best->value))
            best = row;
    job->request.index = (size_t)(best - first);
    if (isnan(best->value))
        *outcome = (cg_outcome){.status = CG_SKIPPED, .note = {"no variant has a time"}};
    return isnan(best->value);
}

static void print_roofline(const study *self, const cg_grid *grid, size_t column, double time_us)
{
    double intensity = self->operations / self->bytes,
           peak = cg_grid_headline(grid, self->wish.roof, column);
    double slope = fmax(cg_grid_headline(grid, "bandwidth.read", column),
                        cg_grid_headline(grid, "bandwidth.triad", column));
    if (isnan(peak) || isnan(slope))
        return;
    double roof = fmin(peak, intensity * slope), share = self->operations / time_us / 1e3 / roof;
    printf("  at %.3g operations a byte (the ridge is at %.3g), %s allows %s GOP/s, and it reaches "
           "%.0f%%%s\n",
           intensity, peak / slope, roof < peak ? "main memory" : "arithmetic",
           cg_label_figure(roof).text, 100 * share,
           share > 1.05 && roof < peak ? "; caches may serve it" : "");
}

static void conclude(const study *self)
{
    cg_grid grid;
    if (!cg_grid_make(&grid, &self->run.campaign.rows))
        return;
    size_t line = cg_grid_line(&grid, &(cg_row){.metric = self->headline->metric, .x = NAN});
    for (size_t column = 0; column < grid.column_count; column++) {
        const cg_row *row = cg_grid_figure(&grid, line, column);
        if (!row)
            continue;
        printf("\nBest on %s: %s, %s us\n  %s\n", row->device, row->variant,
               cg_label_result(row).text, row->note);
        print_roofline(self, &grid, column, row->value);
    }
    /* The summary gives no reason for these, which in a benchmark are no news. */
    for (const cg_cell *cell = grid.cells; cell < grid.cells + grid.cell_count; cell++)
        if (cell->row->status == CG_UNSUPPORTED)
            printf("\nunsupported: %s on %s: %s\n", cell->row->metric, cell->row->device,
                   cell->row->note);
    for (size_t i = 0; i < grid.cell_count; i++)
        if (grid.cells[i].row->status == CG_CRASHED) {
            puts("\nA kernel that runs out of bounds crashes. A buffer has one value for each "
                 "work-item\nunless it is given a count, as in y=zero:16M.");
            break;
        }
    cg_grid_free(&grid);
}

static int measure(study *self, int argc, char **argv)
{
    cg_run_request *run = &self->run;
    const cg_wish *wish = &self->wish;
    char *selectors[] = {"kernel", (char *)wish->roof, "bandwidth.read", "bandwidth.triad"};
    size_t count = self->bytes > 0 && self->operations > 0 ? CG_COUNT(selectors) : 1;
    cg_error error;
    if (!cg_plan_make(&run->campaign.plan, self->programs, selectors, count, CG_MODE_QUICK,
                      &error)) {
        cg_complain("%s", error.text);
        return CG_EXIT_USAGE;
    }
    cg_path folder = cg_os_temporary_folder();
    if (!folder.text[0]) {
        cg_complain("cannot make a temporary folder: %s", strerror(errno));
        return CG_EXIT_FAILED;
    }
    /* A worker gets the folder in place of the command's name. */
    const char *arguments[CG_MOST_ARGUMENTS + 1] = {folder.text};
    memcpy(arguments + 1, argv + 1, (size_t)(argc - 1) * sizeof *argv);
    run->worker_arguments = arguments;
    run->campaign.steer = steer;
    run->campaign.shows_failures = true;
    cg_format(run->options, sizeof run->options, "kernel %s --size %s --options '%s'",
              cg_path_name(wish->path), wish->size, wish->build_options);
    for (size_t i = 0; i < wish->argument_count; i++)
        cg_append(run->options, sizeof run->options, " %s", wish->arguments[i]);
    int status = cg_run_conduct(run);
    run->worker_arguments = nullptr;
    cg_os_remove_folder(folder.text);
    conclude(self);
    return status;
}

static int serve_or_measure(const char *library, int argc, char **argv)
{
    study *self = calloc(1, sizeof *self);
    if (!self)
        return CG_EXIT_FAILED;
    int status = set_up(self, argc, argv);
    self->wish.folder = argv[0];
    if (status == CG_PROCEED)
        status = library ? cg_worker_main(library, self->programs) : measure(self, argc, argv);
    cg_run_free(&self->run);
    free(self->wish.content);
    free(self);
    return status;
}

int cg_command_kernel(int argc, char **argv)
{
    return serve_or_measure(nullptr, argc, argv);
}

int cg_serve_kernel(const char *library, int argc, char **argv)
{
    return serve_or_measure(library, argc, argv);
}
