/* One row being measured, and the OpenCL calls that an experiment makes through it.
 *
 * The first failure sticks to the trial, and every later call does nothing: an experiment needs
 * no error paths, except before it uses a pointer. What it creates is released with the trial. */
#ifndef CG_TRIAL_H
#define CG_TRIAL_H

#include "measure/case.h"
#include "measure/pool.h"
#include "results/status.h"

static constexpr int CG_MAX_VARIANTS = 16;
static constexpr int CG_MAX_EVENTS = 2 * CG_MAX_PIECES;

typedef struct cg_owned cg_owned;

struct cg_trial {
    /* For the experiment to read. */
    const cg_device *device;
    const void *detail;
    void *state;
    uint64_t x;    /* the position in a sweep; 0 for a headline figure */
    bool smallest; /* only the results matter, so do as little work as shows them */
    cg_shape shape;
    cl_device_id handle;
    cl_context context;
    cl_command_queue queue;
    uint64_t span;    /* bytes of each array in use (arrays.h) */
    uint64_t touched; /* of those, how many the launches since the poisoning covered */

    /* For the experiment to set. */
    uint64_t least, most; /* sizes of a launch; both 1 at first */
    bool needs_most;      /* no smaller launch answers the question */
    double launch_s;      /* how long a launch should last, if the default is too short */
    double sampling_s;    /* the same for the sampling, however steady the samples are */
    const char *remark;   /* goes in the note of a measured row */
    double elapsed_s;     /* by a launch that times itself, in place of the host's clock */

    /* The harness's own. */
    struct cg_session *session;
    cg_status status;
    cg_error problem;
    bool variant_at_fault; /* another variant may do better */
    bool out_of_memory;    /* smaller buffers may do better */
    cg_shape variants[CG_MAX_VARIANTS];
    size_t variant_count;
    cg_owned *owned;
    cl_command_queue second_queue;
    bool eventless;
    bool distrusts_events; /* they passed the session's audit, but not this row's */
    bool threads_waited;   /* for their processors, during the last series */
    cl_event events[CG_MAX_EVENTS];
    size_t event_count;
    cl_mem deal_counters; /* two, which take turns */
    unsigned deals;
    cl_int code;
    cg_usage usage;
};

static inline bool cg_ok(const cg_trial *trial)
{
    return trial->status == CG_OK;
}

/* Ends the row, or for CG_WRONG the variant, with this reason. Returns false. */
CG_PRINTF(3) bool cg_reject(cg_trial *trial, cg_status status, const char *format, ...);

/* Adds a variant to the search, unless it is there already. */
void cg_offer(cg_trial *trial, cg_shape shape);

/* Calls an OpenCL function that returns a code. True if it succeeded. */
#define CG_CALL(trial, function, ...) \
    cg_called(trial, cg_ok(trial) ? function(__VA_ARGS__) : CL_SUCCESS, #function)

/* Calls an OpenCL function that returns an object, without its last argument. nullptr on failure.
 */
#define CG_CREATE(trial, function, ...) \
    cg_created(trial, cg_ok(trial) ? function(__VA_ARGS__, &(trial)->code) : nullptr, #function)

/* Calls a clEnqueue function without its last three arguments; the trial takes the event. */
#define CG_ENQUEUE(trial, function, ...) \
    CG_CALL(trial, function, __VA_ARGS__, 0, nullptr, cg_next_event(trial))

bool cg_called(cg_trial *trial, cl_int code, const char *function);
void *cg_created(cg_trial *trial, void *object, const char *function);
cl_event *cg_next_event(cg_trial *trial);

/* A queue for commands that are to overlap with those of trial->queue. It has no profiling. */
cl_command_queue cg_second_queue(cg_trial *trial);

/* Waits for everything enqueued, and fails the trial if any command failed. */
bool cg_wait(cg_trial *trial);

/* A further queue of the trial's, for which the experiment itself must wait. */
cl_command_queue cg_new_queue(cg_trial *trial, cl_command_queue_properties properties);

/* Each makes an object the trial's, and returns it. */
cl_mem cg_own_memory(cg_trial *trial, cl_mem memory);
cl_kernel cg_own_kernel(cg_trial *trial, cl_kernel kernel);
cl_program cg_own_program(cg_trial *trial, cl_program program);

/* An empty buffer, and one that holds a copy of `data`. */
cl_mem cg_new_buffer(cg_trial *trial, size_t bytes);
cl_mem cg_buffer_of(cg_trial *trial, const void *data, size_t bytes);

/* Zeroed host memory; nullptr if the trial has failed. */
void *cg_scratch(cg_trial *trial, size_t bytes);
/* The same on huge pages, and such that running over its end is a crash. */
void *cg_fenced(cg_trial *trial, size_t bytes);

/* For the harness: a trial's life, and the two halves of cg_wait(). */
void cg_trial_begin(cg_trial *trial, struct cg_session *session);
void cg_trial_end(cg_trial *trial);
void cg_trial_finish(cg_trial *trial);
void cg_trial_settle(cg_trial *trial, void (*read)(cl_event event, void *context), void *context);

#endif
