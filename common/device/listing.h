/* The platforms and devices that the drivers loaded in this process offer. */
#ifndef CG_LISTING_H
#define CG_LISTING_H

#include "device/device.h"

static constexpr int CG_MAX_PLATFORMS = 8;

typedef struct {
    size_t platform_count, device_count;
    cg_platform platforms[CG_MAX_PLATFORMS];
    size_t platform_of[CG_MAX_DEVICES];
    cl_device_id handles[CG_MAX_DEVICES]; /* elsewhere, only good for telling devices apart */
    double elapsed_s;                     /* how long the listing took */
    cg_error problem;                     /* empty unless something could not be listed */
    bool unloadable;                      /* the problem is the dynamic loader's */
} cg_listing;

/* `library` is the one driver that the loader was told to load, or nullptr if it has them all. */
void cg_listing_query(cg_listing *listing, const char *library);

void cg_listing_describe(const cg_listing *listing, size_t index, cg_device *device);

#endif
