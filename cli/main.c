/* The clgauge front end. */
#include "base/text.h"
#include "commands.h"
#include "run/run.h"

#include <string.h>

static int command_run(int argc, char **argv)
{
    return cg_run_main("clgauge run", cg_programs, argc, argv);
}

static const struct {
    const char *name, *help;
    int (*main)(int argc, char **argv);
} commands[] = {
    {"run", "measure devices and write the results as CSV", command_run},
    {"devices", "show the OpenCL devices", cg_command_devices},
    {"list", "show the programs and their metrics", cg_command_list},
    {"best", "name the fastest device", cg_command_best},
    {"kernel", "time a kernel of your own", cg_command_kernel},
    {"compare", "set devices or runs against each other", cg_command_compare},
    {"report", "write runs as one HTML page", cg_command_report},
    {"plot", "draw runs as SVG and PNG", cg_command_plot},
    {"export", "print a run as JSON, Markdown or for a CI dashboard", cg_command_export},
    {"doctor", "explain why a device is missing or slow", cg_command_doctor},
};

static int print_help(FILE *out, int status)
{
    fputs("Usage: clgauge COMMAND [ARGUMENT...]\n\n"
          "Measures what OpenCL devices can do, and checks every figure.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < CG_COUNT(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].help);
    fputs("\nStart with 'clgauge run --quick'. Every command takes --help.\n", out);
    return status;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2)
        return print_help(stderr, CG_EXIT_USAGE);
    if (cg_text_has_word("help --help -h", argv[1]))
        return print_help(stdout, CG_EXIT_OK);
    if (strcmp(argv[1], "--version") == 0)
        return puts("clgauge " CG_VERSION) < 0;
    cg_near near = {.typed = argv[1]};
    for (size_t i = 0; i < CG_COUNT(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].main(argc - 1, argv + 1);
        cg_near_consider(&near, commands[i].name);
    }
    cg_error error;
    cg_error_set(&error, "unknown command '%s'", argv[1]);
    cg_near_suggest(&near, &error);
    cg_complain("%s (see clgauge --help)", error.text);
    return CG_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc > 3 && strcmp(argv[1], CG_WORKER_FLAG) == 0)
        return cg_serve_kernel(argv[2], argc - 3, argv + 3);
    return cg_main(argc, argv, cg_programs, dispatch);
}
