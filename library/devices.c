/* The library's answers about the devices of the calling process. */
#include "clgauge.h"

#include "base/os.h"
#include "device/identity.h"
#include "device/listing.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static thread_local cg_error last_error;
static thread_local char answer[CG_LIST_SIZE];

typedef struct {
    cg_listing listing;
    cg_device devices[CG_MAX_DEVICES];
} survey;

const char *clgauge_version()
{
    return CG_VERSION;
}

const char *clgauge_error()
{
    return last_error.text;
}

/* To be freed. */
static survey *take_survey()
{
    survey *self = calloc(1, sizeof *self);
    if (!self) {
        cg_error_set(&last_error, "out of memory");
        return nullptr;
    }
    cg_device *devices[CG_MAX_DEVICES];
    cg_listing_query(&self->listing, nullptr);
    for (size_t i = 0; i < self->listing.device_count; i++)
        cg_listing_describe(&self->listing, i, devices[i] = &self->devices[i]);
    cg_identity_assign(devices, self->listing.device_count);
    return self;
}

static const char *property_of(const cg_property *table, const void *owner, const char *key)
{
    while (table->key && strcmp(table->key, key ? key : "") != 0)
        table++;
    if (!table->key)
        cg_error_set(&last_error, "there is no property '%s'", key ? key : "");
    else if (table->kind == CG_TEXT)
        cg_format(answer, sizeof answer, "%s", cg_property_text(table, owner));
    else
        cg_format(answer, sizeof answer, "%" PRIu64, cg_property_number(table, owner));
    return table->key ? answer : nullptr;
}

int clgauge_platform_count()
{
    survey *self = take_survey();
    int count = self ? (int)self->listing.platform_count : -1;
    free(self);
    return count;
}

const char *clgauge_platform_info(int index, const char *key)
{
    survey *self = take_survey();
    const char *text = nullptr;
    if (self && (size_t)index < self->listing.platform_count)
        text = property_of(cg_platform_properties, &self->listing.platforms[index], key);
    else if (self)
        cg_error_set(&last_error, "there is no platform %d", index);
    free(self);
    return text;
}

const char *clgauge_device_info(void *device, const char *key)
{
    const char *text = nullptr;
    cg_error_set(&last_error, "that is no OpenCL device of this process");
    survey *self = take_survey();
    for (size_t i = 0; self && i < self->listing.device_count; i++)
        if (self->listing.handles[i] == device)
            text = property_of(cg_device_properties, &self->devices[i], key);
    free(self);
    return text;
}

/* The library is in PREFIX/lib, or in a folder of that for its architecture. */
static cg_path front_end()
{
    cg_path folder = cg_path_parent(cg_os_code_path().text);
    for (int level = 0; level < 2; level++) {
        folder = cg_path_parent(folder.text);
        cg_path path = cg_path_of("%s/bin/clgauge", folder.text);
        if (cg_os_exists(path.text))
            return path;
    }
    return cg_path_of("clgauge");
}

/* Measuring here would expose the caller to drivers' crashes, and move its threads about. */
static bool rank_devices(const char *metric, char *output, size_t capacity)
{
    cg_path program = front_end();
    const char *argv[] = {program.text, "best", "--all", "--by", metric, nullptr};
    cg_process process;
    if (!cg_os_spawn(&process, argv, (const char *const[]){nullptr}))
        return cg_error_set(&last_error, "cannot start %s: %s", program.text, strerror(errno));
    cg_os_stop(&process, CG_NO_DEADLINE, nullptr);
    cg_os_take_log(&process, output, capacity);
    cg_os_forget(&process);
    return true;
}

void *clgauge_best_device(const char *metric)
{
    char output[16384], *rest = nullptr;
    survey *self = rank_devices(metric ? metric : "compute.fp32", output, sizeof output)
                       ? take_survey()
                       : nullptr;
    if (!self)
        return nullptr;
    /* Drivers can hide each other in one process, so the best of all may not be here. */
    cg_path problem = cg_path_of("no device of this process was measured: %s", output);
    cg_text_clean(last_error.text, sizeof last_error.text, problem.text);
    void *best = nullptr;
    for (char *line = strtok_r(output, "\n", &rest); line && !best;
         line = strtok_r(nullptr, "\n", &rest))
        for (size_t i = 0; i < self->listing.device_count; i++)
            if (strcmp(line, self->devices[i].id) == 0)
                best = self->listing.handles[i];
    free(self);
    return best;
}
