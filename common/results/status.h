/* How a row came out. */
#ifndef CG_STATUS_H
#define CG_STATUS_H

typedef enum {
    CG_OK,
    CG_NOISY,
    CG_UNSUPPORTED,
    CG_SKIPPED,
    CG_WRONG,
    CG_FAILED,
    CG_CRASHED,
    CG_TIMEOUT,
    CG_STATUS_COUNT
} cg_status;

static inline const char *cg_status_name(cg_status status)
{
    static const char *const names[CG_STATUS_COUNT] = {"ok",    "noisy",  "unsupported", "skipped",
                                                       "wrong", "failed", "crashed",     "timeout"};
    return names[status];
}

static inline bool cg_status_is_measured(cg_status status)
{
    return status <= CG_NOISY;
}

static inline bool cg_status_is_failure(cg_status status)
{
    return status >= CG_WRONG;
}

#endif
