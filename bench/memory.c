/* The memory hierarchy: latency and bandwidth by working set, and what access patterns cost. The
 * experiments are in memory/. */
#include "memory/memory.h"

static const cg_unit size = {"bytes", true, 1};
static const cg_sweep fine = {"bytes", CG_KIB, 512 * CG_MIB, 2, .halves = true, .thorough = true};
static const cg_sweep coarse = {.unit = "bytes", 4 * CG_KIB, 512 * CG_MIB, 2};
static const cg_sweep strides = {.unit = "words apart", 1, 64, 2};

#define LEVEL(name, meaning, unit, lacks, ...)                                              \
    {"memory." name, &(unit), meaning, &cg_memory_level, &(const cg_question){__VA_ARGS__}, \
     lacks,          nullptr}
#define CACHE(n, which)                                                                    \
    LEVEL("l" #n ".size", "The largest working set that the " which " cache serves", size, \
          hides_caches, n, true),                                                          \
        LEVEL("l" #n ".latency", "The latency on that cache's plateau", cg_nanoseconds,    \
              hides_caches, n, false)
#define SPACE(name, meaning, lacks) \
    {"memory." name ".latency", &cg_nanoseconds, meaning, &cg_memory_chase, name, lacks, nullptr}

static const char *lacks_images(const cg_device *device)
{
    return device->images ? nullptr : "the device has no images";
}

static const char *hides_caches(const cg_device *device)
{
    return cg_quirk_emulates_gpu(device) ? "the runtime's loads are too slow to tell caches apart"
                                         : nullptr;
}

static const cg_case cases[] = {
    {"memory.latency", &cg_nanoseconds,
     "One work-item's random pointer chase, by working set; the 10th percentile", &cg_memory_chase,
     nullptr, nullptr, &fine},
    CACHE(1, "first"),
    CACHE(2, "second"),
    CACHE(3, "third"),
    LEVEL("main.latency", "The latency on the last plateau", cg_nanoseconds, nullptr, 0, false),
    SPACE("local", "The same chase in 4 KiB of local memory", nullptr),
    SPACE("constant", "The same in constant memory", nullptr),
    SPACE("image", "The same in an image", lacks_images),
    {"memory.bandwidth", &cg_gbytes, "The whole device reading one working set over and over",
     &cg_memory_laps, nullptr, nullptr, &coarse},
    {"memory.strided", &cg_gbytes, "Reading 4-byte words from main memory, counting only those",
     &cg_memory_scatter, nullptr, nullptr, &strides},
    {"memory.random", &cg_gbytes, "The same at random places", &cg_memory_scatter, nullptr, nullptr,
     nullptr},
    {"memory.local.strided", &cg_gbytes,
     "Reading words of local memory, which shows bank conflicts", &cg_memory_banks, nullptr,
     nullptr, &strides},
};

const cg_program cg_program_memory = {.name = "memory",
                                      .meaning = "Caches, latency and access patterns",
                                      .rank = 22,
                                      .cases = cases,
                                      .case_count = CG_COUNT(cases)};
