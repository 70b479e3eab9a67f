#include "measure/arrays.h"

#include "measure/session.h"

#include <inttypes.h>
#include <string.h>

static const char PAST_CACHES[] = " to get past the caches";

cl_mem cg_sums(cg_trial *trial, uint64_t count)
{
    cg_usage *usage = &trial->usage;
    if (usage->sum_count != count || !usage->sums) {
        usage->sum_count = count;
        usage->sums_copy = cg_scratch(trial, count * CG_WORD);
        usage->sums = cg_buffer_of(trial, usage->sums_copy, count * CG_WORD);
    }
    return usage->sums;
}

const uint32_t *cg_read_sums(cg_trial *trial)
{
    cg_usage *usage = &trial->usage;
    if (!cg_ok(trial))
        return nullptr;
    /* A read that stops short must leave neither poison nor an earlier answer. */
    memset(usage->sums_copy, 0xa5, usage->sum_count * CG_WORD);
    CG_ENQUEUE(trial, clEnqueueReadBuffer, trial->queue, usage->sums, CL_FALSE, 0,
               usage->sum_count * CG_WORD, usage->sums_copy);
    return cg_wait(trial) ? usage->sums_copy : nullptr;
}

static void expect_none(cg_trial *trial, uint64_t differing, uint64_t count, const char *what)
{
    if (differing)
        cg_reject(trial, CG_WRONG, "%" PRIu64 " of %" PRIu64 " %s", differing, count, what);
}

void cg_expect_sums(cg_trial *trial, const uint32_t *expected, size_t period)
{
    const uint32_t *sums = cg_read_sums(trial);
    uint64_t differing = 0;
    for (uint32_t i = 0; sums && i < trial->usage.sum_count; i++)
        differing += sums[i] != expected[i % period] + i;
    expect_none(trial, differing, trial->usage.sum_count, "results differ from the host's");
}

static void use_span(cg_trial *trial, uint64_t extent, uint64_t span, uint64_t floor,
                     const char *purpose)
{
    const cg_pool *pool = &trial->session->pool;
    trial->usage.extent = extent;
    trial->span = trial->most = span;
    trial->least = cg_min(span, CG_TILE_BYTES);
    bool capped = span == pool->capacity.piece_bytes && span < extent;
    if (span < floor && !trial->smallest)
        cg_reject(trial, CG_SKIPPED, "it needs arrays of %s%s, and %s", cg_label_bytes(floor).text,
                  purpose, capped ? "the driver's buffers are smaller" : pool->shortage);
}

void cg_use_main_memory(cg_trial *trial, unsigned share)
{
    const cg_capacity *capacity = cg_pool_capacity(trial);
    uint64_t whole = capacity->array_bytes, floor = capacity->floor_bytes;
    use_span(trial, whole, cg_min(whole, cg_max(whole / share, floor)), floor, PAST_CACHES);
}

void cg_use_working_set(cg_trial *trial, uint64_t bytes)
{
    const cg_capacity *capacity = cg_pool_capacity(trial);
    uint64_t room = cg_min(capacity->piece_bytes, capacity->array_bytes);
    use_span(trial, capacity->array_bytes, bytes ? cg_min(room, bytes) : room,
             bytes ? bytes : capacity->floor_bytes, bytes ? "" : PAST_CACHES);
}

void cg_use_transfer_memory(cg_trial *trial, cg_host_kind kind, unsigned host_arrays,
                            uint64_t bytes)
{
    const cg_capacity *capacity = cg_pool_capacity(trial);
    uint64_t room = cg_pool_region(trial, kind)->bytes / host_arrays;
    if (bytes) {
        use_span(trial, capacity->transfer_bytes, cg_min(room, bytes), bytes, "");
        trial->needs_most = true;
        return;
    }
    /* Over a bus no cache helps. In shared memory, a source and a destination both fill them. */
    bool shared = cg_device_is_cpu(trial->device) || trial->device->shares_host_memory;
    uint64_t floor = cg_min(capacity->floor_bytes / 2,
                            cg_device_is_cpu(trial->device) ? UINT64_MAX : 128 * CG_MIB);
    use_span(trial, capacity->transfer_bytes, room, (shared ? floor : 16 * CG_MIB) / host_arrays,
             PAST_CACHES);
}

void cg_use_mappable_memory(cg_trial *trial)
{
    if (cg_device_is_cpu(trial->device))
        return;
    /* Such buffers are pinned, which takes longer than the measurement if they are large. */
    uint64_t bytes =
        cg_min(trial->span, trial->device->shares_host_memory ? UINT64_MAX : 64 * CG_MIB);
    trial->usage.mappable = true;
    use_span(trial, cg_max(bytes, CG_TILE_BYTES), bytes, 0, "");
}

cg_pattern *cg_new_pattern(cg_trial *trial)
{
    return cg_scratch(trial, sizeof(cg_pattern));
}

const cg_array *cg_device_input(cg_trial *trial, cg_input input)
{
    cg_array *array = &trial->session->pool.inputs[input];
    cg_pool_size_array(trial, array, trial->usage.extent);
    uint64_t bytes = cg_max(trial->span, CG_TILE_BYTES);
    cg_pattern *pattern = array->filled_bytes < bytes ? cg_new_pattern(trial) : nullptr;
    if (pattern) {
        cg_pattern_of_input(pattern, input);
        cg_pool_fill(trial, array, bytes, pattern);
        array->filled_bytes = cg_ok(trial) ? bytes : 0;
    }
    return array;
}

const cg_array *cg_device_data(cg_trial *trial, const cg_pattern *pattern)
{
    cg_array *array = &trial->session->pool.inputs[CG_B];
    cg_pool_size_array(trial, array, trial->usage.extent);
    array->filled_bytes = 0;
    if (pattern)
        cg_pool_fill(trial, array, cg_max(trial->span, CG_TILE_BYTES), pattern);
    return array;
}

const cg_array *cg_device_output(cg_trial *trial)
{
    cg_array *array = &trial->session->pool.output;
    cg_pool_size_array(trial, array, trial->usage.extent);
    trial->usage.writes_array = true;
    /* New pages would make the first launches slow, and so the sizing and the search wrong. */
    if (array->filled_bytes < trial->span) {
        cg_pattern *zeros = cg_new_pattern(trial);
        if (zeros)
            cg_pool_fill(trial, array, cg_max(trial->span, CG_TILE_BYTES), zeros);
        array->filled_bytes = trial->span;
    }
    return array;
}

static uint32_t *take_host(cg_trial *trial, cg_host_kind kind)
{
    const cg_region *region = cg_pool_region(trial, kind);
    if (!cg_ok(trial))
        return nullptr;
    uint32_t *words = region->words + trial->usage.region_used[kind] / CG_WORD;
    trial->usage.region_used[kind] += trial->span;
    return words;
}

const char *cg_host_input(cg_trial *trial, cg_host_kind kind, cg_input input)
{
    uint32_t *words = take_host(trial, kind);
    cg_pattern *pattern = cg_new_pattern(trial);
    if (pattern) {
        cg_pattern_of_input(pattern, input);
        cg_pattern_write(pattern, words, trial->span / CG_WORD);
    }
    return (const char *)words;
}

char *cg_host_output(cg_trial *trial, cg_host_kind kind)
{
    return (char *)(trial->usage.host_output = take_host(trial, kind));
}

bool cg_next_part(cg_trial *trial, cg_part *part)
{
    if (!part->left || !cg_ok(trial))
        return false;
    uint64_t *cursor = &trial->usage.cursor;
    uint64_t piece_bytes = cg_min(trial->usage.extent, trial->session->pool.capacity.piece_bytes);
    /* Sizes are powers of two, so a launch that starts at a multiple of its size fits the span. */
    if (!part->bytes)
        *cursor = (*cursor + part->left - 1) / part->left * part->left % trial->span;
    part->at = *cursor;
    part->piece = part->at / piece_bytes;
    part->offset = part->at % piece_bytes;
    part->bytes = cg_min(part->left, piece_bytes);
    part->left -= part->bytes;
    *cursor += part->bytes;
    trial->touched = cg_max(trial->touched, *cursor);
    return true;
}

void cg_expect_arrays(cg_trial *trial, const cg_pattern *expected)
{
    uint64_t count = trial->touched / CG_WORD;
    if (!count)
        cg_reject(trial, CG_WRONG, "no launch touched the arrays");
    if (cg_ok(trial) && trial->usage.writes_array)
        expect_none(trial,
                    cg_pool_compare(trial, &trial->session->pool.output, trial->touched, expected),
                    count, "words on the device are not what they should be");
    if (cg_ok(trial) && trial->usage.host_output)
        expect_none(trial, cg_pattern_compare(expected, trial->usage.host_output, count), count,
                    "words on the host are not what they should be");
}

void cg_expect_input(cg_trial *trial, cg_input input)
{
    cg_pattern *expected = cg_new_pattern(trial);
    if (expected)
        cg_pattern_of_input(expected, input);
    cg_expect_arrays(trial, expected);
}

static void poison_sums(cg_trial *trial, const cg_pattern *poison)
{
    const cg_usage *usage = &trial->usage;
    cg_pattern_write(poison, usage->sums_copy, usage->sum_count);
    CG_ENQUEUE(trial, clEnqueueWriteBuffer, trial->queue, usage->sums, CL_FALSE, 0,
               usage->sum_count * CG_WORD, usage->sums_copy);
    cg_wait(trial);
    const uint32_t *sums = cg_read_sums(trial);
    if (sums)
        expect_none(trial, cg_pattern_compare(poison, sums, usage->sum_count), usage->sum_count,
                    "words did not survive a copy to the device and back");
}

static void poison_array(cg_trial *trial, const cg_array *array, uint64_t bytes)
{
    cg_pattern *poison = cg_new_pattern(trial);
    if (!poison)
        return;
    cg_pattern_of_series(poison, CG_POISON, 0);
    cg_pool_fill(trial, array, bytes, poison);
    expect_none(trial, cg_pool_compare(trial, array, bytes, poison), bytes / CG_WORD,
                "words were not overwritten by a kernel that fills them");
}

void cg_poison_buffer(cg_trial *trial, cl_mem buffer, uint64_t bytes)
{
    poison_array(trial, &(cg_array){.pieces = {buffer}, .piece_bytes = bytes}, bytes);
}

void cg_arrays_poison(cg_trial *trial)
{
    cg_usage *usage = &trial->usage;
    cg_pattern *poison = cg_new_pattern(trial);
    if (!poison)
        return;
    cg_pattern_of_series(poison, CG_POISON, 0);
    usage->cursor = trial->touched = 0;
    if (usage->host_output)
        cg_pattern_write(poison, usage->host_output, trial->span / CG_WORD);
    /* On the device it is read back: a driver that drops commands would drop this one too, and
     * leave the right answers of the warm-up in place. */
    if (usage->sums)
        poison_sums(trial, poison);
    if (usage->writes_array)
        poison_array(trial, &trial->session->pool.output, trial->span);
}
