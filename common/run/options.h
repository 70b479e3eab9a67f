/* Command lines. One table per command drives both parsing and --help. */
#ifndef CG_OPTIONS_H
#define CG_OPTIONS_H

#include "base/text.h"

static constexpr int CG_MAX_WORDS = 64;

typedef struct {
    size_t count;
    const char *items[CG_MAX_WORDS];
} cg_words;

typedef enum {
    CG_OPTION_FLAG,  /* bool */
    CG_OPTION_TEXT,  /* const char * */
    CG_OPTION_LIST,  /* cg_words; the option may be repeated */
    CG_OPTION_WHOLE, /* double, a whole number from `least` to `most` */
    CG_OPTION_REAL   /* double, from `least` to `most` */
} cg_option_kind;

typedef struct {
    const char *name, *placeholder, *help;
    cg_option_kind kind;
    void *target;
    double least, most;
} cg_option;

/* Rows of a table. A target of the wrong type does not compile. */
// clang-format off
#define CG_SWITCH(name, help, target) \
    {name, nullptr, help, _Generic(target, bool *: CG_OPTION_FLAG), target, 0, 0}
#define CG_OPTION(name, placeholder, help, target) \
    {name, placeholder, help,                      \
     _Generic(target, const char **: CG_OPTION_TEXT, cg_words *: CG_OPTION_LIST), target, 0, 0}
#define CG_RANGE(name, placeholder, help, kind, target, least, most) \
    {name, placeholder, help, _Generic(target, double *: (kind)), target, least, most}
// clang-format on

typedef struct {
    const char *command;  /* "clgauge run" */
    const char *operands; /* "[SELECTOR...]", or nullptr if it takes none */
    const char *about;
    const cg_option *options; /* ends with an empty row */
} cg_usage_text;

static constexpr int CG_PROCEED = -1;

/* Returns CG_PROCEED, with the operands from argv[*first_operand] on. Otherwise it has printed the
 * help or an error, and returns the exit status. */
int cg_options_parse(const cg_usage_text *usage, int argc, char **argv, int *first_operand);

#endif
