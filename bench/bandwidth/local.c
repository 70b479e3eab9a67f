/* Local memory: work-items sum the columns of a table that their group has copied there. */
#include "bandwidth.h"

static constexpr int LOCAL_BYTES = 16 * 1024;
static constexpr int COLUMNS = 64;

typedef struct {
    cg_kernel kernel;
    uint32_t *content;
    cl_mem content_buffer, sums;
    uint64_t groups;
} state;

const char *cg_bandwidth_lacks_local(const cg_device *device)
{
    return device->local_bytes >= LOCAL_BYTES ? nullptr : "it needs 16 KiB of local memory";
}

static void offer_local(cg_trial *trial, unsigned width, unsigned chains, const char *kind)
{
    cg_offer(trial, (cg_shape){width, chains, LOCAL_BYTES / (COLUMNS * width * CG_WORD),
                               cg_usual_group(trial->device), kind});
}

static void prepare_local(cg_trial *trial)
{
    state *self = trial->state;
    self->content = cg_scratch(trial, LOCAL_BYTES);
    for (uint32_t i = 0; self->content && i < LOCAL_BYTES / CG_WORD; i++)
        self->content[i] = (uint32_t)cg_hash(i);
    self->content_buffer = cg_buffer_of(trial, self->content, LOCAL_BYTES);
    if (cg_quirk_emulates_gpu(trial->device)) {
        offer_local(trial, 16, 2, "as_longs");
    } else if (cg_device_is_cpu(trial->device)) {
        offer_local(trial, cg_native_width(trial->device, CG_WORD), 4, nullptr);
        offer_local(trial, 16, 2, nullptr);
    } else {
        offer_local(trial, 4, 1, nullptr);
        offer_local(trial, 2, 2, nullptr);
        offer_local(trial, 1, 4, nullptr);
    }
}

static void select_local(cg_trial *trial)
{
    state *self = trial->state;
    cg_label options;
    cg_format(options.text, sizeof options.text, "-DOPERATION_local -DCOLUMNS=%dU", COLUMNS);
    self->kernel = cg_build(trial, cg_source_bandwidth, "local_rows", options.text);
    self->groups = cg_filling_groups(trial, self->kernel.group);
    self->sums = cg_sums(trial, self->groups * self->kernel.group);
    trial->most = cg_min(1 << 20, cg_quirk_most_rounds(trial->device));
}

static double launch_local(cg_trial *trial, uint64_t rounds)
{
    const state *self = trial->state;
    CG_DEAL(trial, self->kernel, self->groups, CG_MEM(self->sums), CG_MEM(self->content_buffer),
            CG_UINT(rounds));
    return (double)(self->groups * self->kernel.group * rounds) * LOCAL_BYTES / COLUMNS;
}

static void check_local(cg_trial *trial, uint64_t rounds)
{
    const state *self = trial->state;
    uint32_t columns[COLUMNS] = {}, expected[COLUMNS] = {};
    for (size_t i = 0; i < LOCAL_BYTES / CG_WORD; i++)
        columns[i / trial->shape.width % COLUMNS] += self->content[i];
    for (size_t first = 0; first < COLUMNS; first++)
        for (size_t k = 0; k < COLUMNS; k++) {
            uint32_t visits = (uint32_t)(rounds / COLUMNS + (k < rounds % COLUMNS));
            expected[first] += visits * columns[(first + k) % COLUMNS];
        }
    cg_expect_sums(trial, expected, COLUMNS);
}

const cg_experiment cg_bandwidth_local = {.clock = CG_CLOCK_DEVICE,
                                          .state_bytes = sizeof(state),
                                          .prepare = prepare_local,
                                          .select = select_local,
                                          .launch = launch_local,
                                          .check = check_local};
