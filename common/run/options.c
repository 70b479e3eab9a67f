#include "run/options.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static constexpr int MAX_OPTIONS = 32;
static constexpr int FIRST_CODE = 256;
static constexpr int VERSION_CODE = 255;

static int print_help(const cg_usage_text *usage)
{
    printf("Usage: %s %s%s[OPTION...]\n\n%s\n\nOptions:\n", usage->command,
           usage->operands ? usage->operands : "", usage->operands ? " " : "", usage->about);
    for (const cg_option *option = usage->options; option->name; option++) {
        cg_label left;
        cg_format(left.text, sizeof left.text, "--%s %s", option->name,
                  option->placeholder ? option->placeholder : "");
        printf("  %-24s %s\n", left.text, option->help);
    }
    printf("  %-24s %s\n", "--help", "show this text");
    return CG_EXIT_OK;
}

static bool take_number(const cg_option *option, const char *text, cg_error *error)
{
    char *end = nullptr;
    double number = strtod(text, &end);
    bool whole = option->kind == CG_OPTION_WHOLE;
    if (end == text || *end || !(number >= option->least && number <= option->most) ||
        (whole && number != floor(number)))
        return cg_error_set(error, "--%s takes a %snumber from %g to %g, not '%s'", option->name,
                            whole ? "whole " : "", option->least, option->most, text);
    *(double *)option->target = number;
    return true;
}

static bool take(const cg_option *option, const char *text, cg_error *error)
{
    cg_words *list = option->target;
    if (option->kind == CG_OPTION_FLAG)
        *(bool *)option->target = true;
    else if (!text[0])
        return cg_error_set(error, "--%s needs a value", option->name);
    else if (option->kind == CG_OPTION_TEXT)
        *(const char **)option->target = text;
    else if (option->kind != CG_OPTION_LIST)
        return take_number(option, text, error);
    else if (list->count == CG_MAX_WORDS)
        return cg_error_set(error, "--%s is given more than %d times", option->name, CG_MAX_WORDS);
    else
        list->items[list->count++] = text;
    return true;
}

static void explain(const cg_usage_text *usage, int code, const char *typed, cg_error *error)
{
    if (optopt >= FIRST_CODE) {
        cg_error_set(error, "--%s %s", usage->options[optopt - FIRST_CODE].name,
                     code == ':' ? "needs a value" : "takes no value");
    } else if (optopt) {
        cg_error_set(error, "unknown option '-%c'", optopt);
    } else {
        cg_label name;
        cg_format(name.text, sizeof name.text, "%.*s", (int)strcspn(typed + 2, "="), typed + 2);
        cg_near near = {.typed = name.text};
        for (const cg_option *option = usage->options; option->name; option++)
            cg_near_consider(&near, option->name);
        cg_error_set(error, "unknown option '%s'", typed);
        if (near.count)
            cg_append(error->text, sizeof error->text, "; did you mean --%s?", near.names[0]);
    }
}

int cg_options_parse(const cg_usage_text *usage, int argc, char **argv, int *first_operand)
{
    struct option known[MAX_OPTIONS] = {{"help", no_argument, nullptr, 'h'},
                                        {"version", no_argument, nullptr, VERSION_CODE}};
    for (int i = 0; usage->options[i].name && i + 3 < MAX_OPTIONS; i++)
        known[i + 2] =
            (struct option){usage->options[i].name, usage->options[i].kind != CG_OPTION_FLAG,
                            nullptr, FIRST_CODE + i};
    cg_error error = {""};
    optind = 0;
    for (int code;
         !error.text[0] && (code = getopt_long(argc, argv, ":h", known, nullptr)) != -1;) {
        if (code == 'h')
            return print_help(usage);
        if (code == VERSION_CODE)
            return puts("clgauge " CG_VERSION) < 0;
        if (code >= FIRST_CODE)
            take(&usage->options[code - FIRST_CODE], optarg, &error);
        else
            explain(usage, code, argv[optind - 1], &error);
    }
    if (!error.text[0] && !usage->operands && optind < argc)
        cg_error_set(&error, "unexpected argument '%s'", argv[optind]);
    if (error.text[0]) {
        cg_complain("%s (see %s --help)", error.text, usage->command);
        return CG_EXIT_USAGE;
    }
    if (first_operand)
        *first_operand = optind;
    return CG_PROCEED;
}
