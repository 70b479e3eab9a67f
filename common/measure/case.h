/* What a benchmark declares: a program is a table of cases, and a case names its experiment. */
#ifndef CG_CASE_H
#define CG_CASE_H

#include "base/stats.h"
#include "device/device.h"

typedef struct cg_trial cg_trial;

typedef struct {
    const char *name;
    bool is_rate;  /* work per second, of which more is better; otherwise seconds per work */
    double factor; /* from those base units to this one */
} cg_unit;

extern const cg_unit cg_gflops, cg_gops, cg_gbytes, cg_speedup;
extern const cg_unit cg_milliseconds, cg_microseconds, cg_nanoseconds;

/* Which span of a launch is timed. */
typedef enum {
    CG_CLOCK_DEVICE,   /* first START to last END; the host's clock if events fail their audit */
    CG_CLOCK_HOST,     /* enqueue to finish */
    CG_CLOCK_BARE,     /* the same without events, whose cost would show */
    CG_CLOCK_EVENTS,   /* the same with events, for a latency that needs them */
    CG_CLOCK_PROFILED, /* the same on a profiling queue, with events */
    CG_CLOCK_CALL,     /* the enqueue call alone */
    CG_CLOCK_DISPATCH, /* QUEUED to START */
    CG_CLOCK_EXECUTE   /* START to END, however short */
} cg_clock;

/* A variant of a kernel. It reaches the compiler as WIDTH, CHAINS, STEPS, GROUP and KIND_<kind>,
 * so that the work done and the work counted come from the same numbers. */
typedef struct {
    unsigned width;   /* lanes of a vector */
    unsigned chains;  /* independent sequences of operations or addresses in a work-item */
    unsigned steps;   /* operations per chain and round */
    unsigned group;   /* work-items in a group; lowered where the device or the kernel needs it */
    const char *kind; /* a name for what else differs, or nullptr */
} cg_shape;

/* Of a sweep. The value is NAN where there is no figure. */
typedef struct {
    double x, value;
    double least; /* of the samples */
    bool noisy;
} cg_point;

typedef struct {
    cg_clock clock;
    double quantile;    /* of the samples; the median if 0 */
    size_t state_bytes; /* zeroed for each row, as trial->state */
    bool has_one_size;  /* trial->smallest makes it no smaller, as with a user's kernel */

    /* Optional, once per row: takes memory, and offers variants with cg_offer(), the likeliest
     * first. */
    void (*prepare)(cg_trial *trial);

    /* Optional, for each variant: builds trial->shape. */
    void (*select)(cg_trial *trial);

    /* Optional, before each launch and outside its timing: restores what a launch changes. */
    void (*reset)(cg_trial *trial);
    /* Enqueues one launch and returns its work in bytes, operations or commands. `size` is a power
     * of two from trial->least to trial->most, and the work is proportional to it. */
    double (*launch)(cg_trial *trial, uint64_t size);

    /* Rejects the trial unless the launches since the outputs were poisoned did that work. */
    void (*check)(cg_trial *trial, uint64_t size);

    /* Optional, at the end of the row, failed or not: releases what the trial does not own. */
    void (*finish)(cg_trial *trial);

    /* In place of `launch` and `check`, for a figure that is not a time: runs the first variant
     * once on poisoned outputs, and returns the figure in the case's unit. */
    double (*assess)(cg_trial *trial);

    /* In place of all the above, for a figure that follows from the sweep which the table has
     * before this case. It needs no device. False, with the reason, if the curve does not tell. A
     * reason beside a figure makes it noisy. */
    bool (*derive)(const cg_point *curve, size_t count, const void *detail, cg_estimate *figure,
                   cg_error *reason);
} cg_experiment;

typedef struct {
    const char *unit;
    uint64_t first, last, factor;
    bool halves;    /* with a factor of 2: also the positions halfway between */
    bool thorough;  /* noisy points are sampled for longer, as figures are derived from them */
    double divisor; /* from trial->x to the unit; 0 for none */
} cg_sweep;

/* The position after x, and a position in the sweep's unit. */
uint64_t cg_sweep_next(const cg_sweep *sweep, uint64_t x);
double cg_sweep_position(const cg_sweep *sweep, uint64_t x);

typedef struct {
    const char *metric;
    const cg_unit *unit;
    const char *meaning;
    const cg_experiment *experiment;
    const void *detail;                            /* the experiment's own, as trial->detail */
    const char *(*lacks)(const cg_device *device); /* why it is unsupported, or nullptr */
    const cg_sweep *sweep;                         /* nullptr for a headline figure */
} cg_case;

const char *cg_lacks_fp64(const cg_device *device);

/* bench/NAME.c defines `const cg_program cg_program_NAME`. */
typedef struct {
    const char *name, *meaning;
    unsigned rank; /* programs run in this order */
    bool quick;    /* part of --quick when nothing is selected */
    const cg_case *cases;
    size_t case_count;
    bool own_caches; /* its worker gets empty kernel caches, which are removed afterwards */
} cg_program;

/* The programs linked into an executable of this project, ended by nullptr. The Makefile writes the
 * list. The harness itself takes such a list as an argument. */
extern const cg_program *const cg_programs[];

#endif
