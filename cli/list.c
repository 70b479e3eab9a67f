/* clgauge list: the programs and their metrics, straight from the benchmarks' tables. */
#include "commands.h"
#include "run/options.h"
#include "run/plan.h"
#include "show/summary.h"

#include <string.h>

static cg_label range_of(const cg_sweep *sweep)
{
    cg_label range = {""};
    if (sweep && strcmp(sweep->unit, "bytes") == 0)
        cg_format(range.text, sizeof range.text, " (%s to %s)", cg_label_bytes(sweep->first).text,
                  cg_label_bytes(sweep->last).text);
    else if (sweep)
        cg_format(range.text, sizeof range.text, " (%s to %s %s)",
                  cg_label_count(cg_sweep_position(sweep, sweep->first)).text,
                  cg_label_count(cg_sweep_position(sweep, sweep->last)).text, sweep->unit);
    return range;
}

static void print_program(const cg_program *program, bool markdown)
{
    if (markdown)
        printf("## %s\n\n%s.\n\n| Metric | Unit | Meaning |\n|---|---|---|\n", program->name,
               program->meaning);
    else
        printf("%s: %s\n", program->name, program->meaning);
}

int cg_command_list(int argc, char **argv)
{
    bool markdown = false;
    const cg_option options[] = {CG_SWITCH("markdown", "print Markdown tables", &markdown), {}};
    const cg_usage_text usage = {"clgauge list", "[SELECTOR...]",
                                 "Shows the programs and metrics that 'clgauge run' can select.",
                                 options};
    int first = 0, status = cg_options_parse(&usage, argc, argv, &first);
    if (status != CG_PROCEED)
        return status;
    /* In this mode a plan has one job for each case. */
    cg_plan plan;
    cg_error error;
    if (!cg_plan_make(&plan, cg_programs, argv + first, (size_t)(argc - first), CG_MODE_CHECK,
                      &error)) {
        cg_complain("%s", error.text);
        return CG_EXIT_USAGE;
    }
    for (size_t i = 0; i < plan.count; i++) {
        const cg_job *job = &plan.jobs[i];
        if (!i || job->request.program != job[-1].request.program) {
            fputs(i ? "\n" : "", stdout);
            print_program(cg_programs[job->request.program], markdown);
        }
        printf(markdown ? "| `%s` | %s | %s%s |\n" : "  %-26s %-8s %s%s\n", job->of->metric,
               job->of->unit->name, job->of->meaning, range_of(job->of->sweep).text);
    }
    cg_plan_free(&plan);
    return CG_EXIT_OK;
}
