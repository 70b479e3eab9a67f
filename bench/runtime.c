/* What the OpenCL runtime itself costs. The experiments are in runtime/. */
#include "runtime/runtime.h"

#define COST(name, unit, meaning, experiment, detail, lacks)                                \
    {                                                                                       \
        "runtime." name, &cg_##unit, meaning, &cg_runtime_##experiment, detail, lacks, NULL \
    }

static const cg_sweep threads = {.unit = "threads", 1, CG_RUNTIME_THREADS, 2};
static const bool yes = true;

static const cg_case cases[] = {
    COST("platforms", milliseconds,
         "Listing platforms and devices in a new process, while another has the device open",
         listing, NULL, NULL),
    COST("context", milliseconds, "Creating a further context", context, NULL, NULL),
    COST("queue", microseconds, "Creating a queue", queue, NULL, NULL),
    COST("buffer.create", microseconds, "Creating a buffer of 64 MiB", buffer, NULL, NULL),
    COST("buffer.touch", milliseconds, "The first kernel that writes to each page of that buffer",
         touch, NULL, NULL),
    COST("argument", nanoseconds, "Setting one argument of a kernel", argument, NULL, NULL),
    COST("build.cold", milliseconds,
         "Building a new one-line kernel, up to the end of its first launch", build,
         &(cg_origin){CG_NEW_SOURCE}, NULL),
    COST("build.warm", milliseconds, "The same for a source that has been built before", build,
         &(cg_origin){CG_KNOWN_SOURCE}, NULL),
    COST("build.binary", milliseconds, "The same from the driver's binary of that source", build,
         &(cg_origin){CG_BINARY}, NULL),
    COST("build.spirv", milliseconds, "The same from new SPIR-V", build, &(cg_origin){CG_NEW_SPIRV},
         cg_lacks_spirv),
    COST("chain", microseconds, "Per kernel, when each waits for an event of another queue", chain,
         NULL, NULL),
    COST("callback", microseconds, "From enqueuing a kernel to its event's callback", callback,
         NULL, NULL),
    COST("inorder", microseconds, "Per kernel, for 16 independent small ones on an in-order queue",
         batch, NULL, NULL),
    COST("outoforder", microseconds, "The same on an out-of-order queue", batch, &yes, NULL),
    COST("replay", microseconds, "Per kernel, when a command buffer of 16 is replayed", replay,
         NULL, cg_runtime_lacks_replay),
    COST("exchange.buffer", microseconds,
         "4 KiB to a kernel and back, by writing and reading a buffer", exchange, NULL, NULL),
    COST("exchange.svm", microseconds, "The same by mapping shared virtual memory", exchange, &yes,
         cg_runtime_lacks_svm),
    COST("overlap", speedup,
         "The gain from two queues for an upload and a kernel of equal length; 2 at best", overlap,
         NULL, NULL),
    {"runtime.threads", &cg_microseconds, "Per launch, from several host threads with a queue each",
     &cg_runtime_threads, NULL, NULL, &threads},
};

const cg_program cg_program_runtime = {.name = "runtime",
                                       .meaning = "What the OpenCL runtime itself costs",
                                       .rank = 90,
                                       .cases = cases,
                                       .case_count = CG_COUNT(cases),
                                       .own_caches = true};
