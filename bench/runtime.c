/* What the OpenCL runtime itself costs. The experiments are in runtime/. */
#include "runtime/runtime.h"

#define COST(name, unit, meaning, experiment, detail, lacks) \
    {"runtime." name, &cg_##unit, meaning, &cg_runtime_##experiment, detail, lacks, nullptr}

static const cg_sweep threads = {.unit = "threads", 1, CG_RUNTIME_THREADS, 2};
static const bool yes = true;

static const cg_case cases[] = {
    COST("platforms", milliseconds,
         "Listing platforms and devices in a new process, while another has the device open",
         listing, nullptr, nullptr),
    COST("context", milliseconds, "Creating a further context", context, nullptr, nullptr),
    COST("queue", microseconds, "Creating a queue", queue, nullptr, nullptr),
    COST("buffer.create", microseconds, "Creating a buffer of 64 MiB", buffer, nullptr, nullptr),
    COST("buffer.touch", milliseconds, "The first kernel that writes to each page of that buffer",
         touch, nullptr, nullptr),
    COST("argument", nanoseconds, "Setting one argument of a kernel", argument, nullptr, nullptr),
    COST("build.cold", milliseconds,
         "Building a new one-line kernel, up to the end of its first launch", build,
         &(cg_origin){CG_NEW_SOURCE}, nullptr),
    COST("build.warm", milliseconds, "The same for a source that has been built before", build,
         &(cg_origin){CG_KNOWN_SOURCE}, nullptr),
    COST("build.binary", milliseconds, "The same from the driver's binary of that source", build,
         &(cg_origin){CG_BINARY}, nullptr),
    COST("build.spirv", milliseconds, "The same from new SPIR-V", build, &(cg_origin){CG_NEW_SPIRV},
         cg_lacks_spirv),
    COST("chain", microseconds, "Per kernel, when each waits for an event of another queue", chain,
         nullptr, nullptr),
    COST("callback", microseconds, "From enqueuing a kernel to its event's callback", callback,
         nullptr, nullptr),
    COST("inorder", microseconds, "Per kernel, for 16 independent small ones on an in-order queue",
         batch, nullptr, nullptr),
    COST("outoforder", microseconds, "The same on an out-of-order queue", batch, &yes, nullptr),
    COST("replay", microseconds, "Per kernel, when a command buffer of 16 is replayed", replay,
         nullptr, cg_runtime_lacks_replay),
    COST("exchange.buffer", microseconds,
         "4 KiB to a kernel and back, by writing and reading a buffer", exchange, nullptr, nullptr),
    COST("exchange.svm", microseconds, "The same by mapping shared virtual memory", exchange, &yes,
         cg_runtime_lacks_svm),
    COST("overlap", speedup,
         "The gain from two queues for an upload and a kernel of equal length; 2 at best", overlap,
         nullptr, nullptr),
    {"runtime.threads", &cg_microseconds, "Per launch, from several host threads with a queue each",
     &cg_runtime_threads, nullptr, nullptr, &threads},
};

const cg_program cg_program_runtime = {.name = "runtime",
                                       .meaning = "What the OpenCL runtime itself costs",
                                       .rank = 90,
                                       .cases = cases,
                                       .case_count = CG_COUNT(cases),
                                       .own_caches = true};
