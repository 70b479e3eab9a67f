/* Bandwidth of main memory, local memory and images. Bytes count as in STREAM: each array that a
 * kernel names is read or written once. The experiments are in bandwidth/. */
#include "bandwidth/bandwidth.h"

#define STREAM(name, meaning, ...)             \
    {"bandwidth." name,                        \
     &cg_gbytes,                               \
     meaning,                                  \
     &cg_bandwidth_stream,                     \
     &(const cg_operation){name, __VA_ARGS__}, \
     nullptr,                                  \
     nullptr}

static const cg_case cases[] = {
    STREAM("read", "Summing an array in main memory", 1, false, 0, 0),
    STREAM("write", "Filling an array in main memory", 0, true, 0, 0),
    STREAM("copy", "c = a, counting 2 arrays", 1, true, 1, 0),
    STREAM("scale", "c = 2a, counting 2 arrays", 1, true, 2, 0),
    STREAM("add", "c = a + b, counting 3 arrays", 2, true, 1, 1),
    STREAM("triad", "c = a + 3b, counting 3 arrays", 2, true, 1, 3),
    STREAM("dot", "The dot product of a and b, counting 2 arrays", 2, false, 0, 0),
    {"bandwidth.local", &cg_gbytes, "Reading local memory", &cg_bandwidth_local, nullptr,
     cg_bandwidth_lacks_local, nullptr},
    {"bandwidth.image", &cg_gbytes, "Reading 2D images of 16-byte pixels from main memory",
     &cg_bandwidth_image, nullptr, cg_bandwidth_lacks_images, nullptr},
};

const cg_program cg_program_bandwidth = {.name = "bandwidth",
                                         .meaning = "Bandwidth of the device's memories",
                                         .rank = 20,
                                         .quick = true,
                                         .cases = cases,
                                         .case_count = CG_COUNT(cases)};
