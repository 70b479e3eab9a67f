/* What `clgauge kernel` is asked for. The supervisor and each worker read it from the same command
 * line. */
#ifndef CG_CLI_KERNEL_H
#define CG_CLI_KERNEL_H

#include "run/options.h"
#include "task/task.h"

typedef struct {
    const char *path, *name, *size, *locals, *build_options, *folder;
    const char *bytes, *operations, *roof;
    cg_words defines, expected;
    char *const *arguments; /* each NAME=SPEC */
    size_t argument_count;
    double tolerance;
    bool binary, unchecked;

    char *content; /* of the file */
    size_t content_bytes;
} cg_wish;

/* One value of each --define, and one local size or none. */
typedef struct {
    const cg_wish *wish;
    char label[96]; /* "TILE=16 UNROLL=4" */
    cl_uint dimensions;
    size_t global[3], local[3];
} cg_choice;

/* Sizes such as 16M, 1024x768 or TILExTILE, whose names are the choice's. Returns how many factors
 * there are, or 0 if it is no size. Those that are not given are 1. (kernel_choices.c) */
cl_uint cg_choice_sizes(const cg_choice *choice, const char *text, size_t sizes[3]);
/* Every combination, of which there may be `room`. Returns how many, or 0 with an error. */
size_t cg_choices_make(const cg_wish *wish, cg_choice *choices, size_t room, cg_error *error);

/* Gives each parameter of task->kernel its argument. (kernel_arguments.c) */
void cg_choice_fill(cg_trial *trial, const cg_choice *choice, cg_task *task);

/* Reads the kernel's file into the wish, and sees that the other files can be read. */
bool cg_wish_load(cg_wish *wish, cg_error *error);
/* An experiment's `prepare`, whose detail is a choice. (both in kernel_task.c) */
void cg_choice_prepare(cg_trial *trial);

#endif
