/* The experiments of the program `bandwidth`. */
#ifndef CG_BANDWIDTH_H
#define CG_BANDWIDTH_H

#include "bench.h"

extern const char cg_source_bandwidth[];

/* arrays.c; the detail of a stream is its operation. */
typedef struct {
    const char *name;
    unsigned inputs;
    bool writes;
    float a_factor, b_factor; /* of what it writes */
} cg_operation;

extern const cg_experiment cg_bandwidth_stream, cg_bandwidth_image;
const char *cg_bandwidth_lacks_images(const cg_device *device);

/* local.c */
extern const cg_experiment cg_bandwidth_local;
const char *cg_bandwidth_lacks_local(const cg_device *device);

#endif
