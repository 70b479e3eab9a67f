#include "run/precompile.h"

#include <stdatomic.h>

/* A worker takes about as long to start as a few kernels take to compile. */
static constexpr int JOBS_EACH = 8;
static constexpr int MOST_WORKERS = 16;
static constexpr uint64_t WORKER_BYTES = 512 * CG_MIB;

typedef struct {
    cg_inventory *inventory;
    cg_open_request device;
    cg_plan plan;
    atomic_size_t next;
} backlog;

static bool is_worthwhile(const cg_job *job)
{
    const cg_experiment *experiment = job->of->experiment;
    return !job->own_caches && !experiment->derive && !experiment->has_one_size;
}

size_t cg_precompile_workers(cg_plan jobs)
{
    size_t count = 0;
    for (size_t i = 0; i < jobs.count; i++)
        count += is_worthwhile(&jobs.jobs[i]);
    size_t workers =
        cg_min(cg_min(count / JOBS_EACH, MOST_WORKERS),
               cg_min(cg_os_processors(nullptr), cg_os_available_bytes() / 2 / WORKER_BYTES));
    return workers > 1 ? workers : 0;
}

/* Neighbouring jobs often share a kernel, so a worker takes several, up to the end of a sweep. */
static cg_plan take_jobs(backlog *self)
{
    const cg_plan *plan = &self->plan;
    size_t first = atomic_load(&self->next), end;
    do {
        end = cg_min(plan->count, first + JOBS_EACH);
        while (end < plan->count && plan->jobs[end].of == plan->jobs[end - 1].of)
            end++;
    } while (!atomic_compare_exchange_weak(&self->next, &first, end));
    return (cg_plan){plan->jobs + first, end - first};
}

static void serve(size_t, void *context)
{
    backlog *self = context;
    cg_process worker;
    cg_open_reply reply;
    cg_outcome outcome;
    cg_inventory_open(self->inventory, self->device, nullptr, &worker, &reply);
    for (cg_plan taken; reply.status == CG_OK && worker.pid && (taken = take_jobs(self)).count;)
        for (size_t i = 0; i < taken.count && worker.pid; i++)
            if (is_worthwhile(&taken.jobs[i]))
                cg_remote_measure(&worker, &taken.jobs[i].request, self->device.timeout_s,
                                  &outcome);
    cg_os_forget(&worker);
}

void cg_precompile(cg_inventory *inventory, cg_open_request device, cg_plan jobs, size_t workers)
{
    device.precompiling = true;
    cg_os_in_threads(workers, serve, &(backlog){inventory, device, jobs, 0});
}
