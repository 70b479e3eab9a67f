#include "results/clpeak.h"

#include "base/os.h"
#include "device/identity.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    VERSION,
    BACKEND,
    PLATFORM,
    DEVICE,
    DRIVER,
    TEST,
    METRIC,
    UNIT,
    STATUS,
    VALUE,
    REASON,
    COUNT
};

/* Left out are its mixed-precision test, which converts at every step; its round trip, which
 * includes a kernel that reads memory; and its mappings, which are timed without the data. */
static const struct {
    const char *test, *reading; /* without `reading`, the best of the test's vector widths */
    const char *metric, *unit;
} same[] = {
    {"double_precision_compute", nullptr, "compute.fp64", "GFLOP/s"},
    {"single_precision_compute", nullptr, "compute.fp32", "GFLOP/s"},
    {"half_precision_compute", nullptr, "compute.fp16", "GFLOP/s"},
    {"integer_compute", nullptr, "compute.int32", "GOP/s"},
    {"integer_compute_fast", nullptr, "compute.int24", "GOP/s"},
    {"integer_compute_short", nullptr, "compute.int16", "GOP/s"},
    {"integer_compute_char", nullptr, "compute.int8", "GOP/s"},
    {"integer_compute_int8_dp", nullptr, "compute.dot8", "GOP/s"},
    {"global_memory_bandwidth", nullptr, "bandwidth.read", "GB/s"},
    {"local_memory_bandwidth", nullptr, "bandwidth.local", "GB/s"},
    {"image_memory_bandwidth", nullptr, "bandwidth.image", "GB/s"},
    {"transfer_bandwidth", "enqueuewritebuffer", "transfer.h2d.pageable", "GB/s"},
    {"transfer_bandwidth", "enqueuereadbuffer", "transfer.d2h.pageable", "GB/s"},
    {"kernel_launch_latency", "dispatch", "launch.dispatch", "us"},
};

static double unit_factor(cg_sheet *sheet, const char *theirs, const char *ours)
{
    /* Its "gbps" counts bytes. */
    static const struct {
        const char *theirs, *ours;
        double factor;
    } units[] = {{"gflops", "GFLOP/s", 1}, {"tflops", "GFLOP/s", 1e3}, {"gops", "GOP/s", 1},
                 {"tops", "GOP/s", 1e3},   {"gbps", "GB/s", 1},        {"us", "us", 1}};
    for (size_t i = 0; i < CG_COUNT(units); i++)
        if (strcasecmp(theirs, units[i].theirs) == 0 && strcmp(ours, units[i].ours) == 0)
            return units[i].factor;
    cg_sheet_fail(sheet, "the unit '%s' cannot be turned into %s", theirs, ours);
    return NAN;
}

static cg_status status_of(cg_sheet *sheet, const char *name)
{
    if (strcasecmp(name, "error") == 0)
        return CG_FAILED;
    for (cg_status status = CG_OK; status <= CG_SKIPPED; status++)
        if (strcasecmp(name, cg_status_name(status)) == 0)
            return status;
    cg_sheet_fail(sheet, "'%s' is not a status of clpeak's", name);
    return CG_FAILED;
}

static cg_label id_of(char *const *fields)
{
    cg_device device = {}, *alone = &device;
    cg_format(device.platform.name, sizeof device.platform.name, "%s", fields[PLATFORM]);
    cg_format(device.name, sizeof device.name, "%s", fields[DEVICE]);
    cg_format(device.driver, sizeof device.driver, "%s", fields[DRIVER]);
    /* The file has no device types. This one only lets PoCL's prefixes be recognised. */
    cg_format(device.type, sizeof device.type, "cpu");
    cg_identity_assign(&alone, 1);
    cg_label id;
    cg_format(id.text, sizeof id.text, "%s", device.id);
    return id;
}

/* Like devices have nothing to tell them apart but that the same reading comes again. */
static bool number_twin(cg_import *import, char *const *fields, cg_label *id)
{
    cg_label plain = *id;
    size_t before = import->readings.count;
    for (unsigned twin = 2; twin <= CG_MAX_DEVICES + 1; twin++) {
        cg_path key = cg_path_of("%s %s %s", id->text, fields[TEST], fields[METRIC]);
        if (cg_intern_add(&import->readings, key.text, strlen(key.text), nullptr) == before)
            return true;
        cg_format(id->text, sizeof id->text, "%s-%u", plain.text, twin);
    }
    return false;
}

/* Keeps the best reading of each device and metric. */
static bool keep(cg_import *import, const cg_row *row)
{
    cg_rows *rows = import->rows;
    cg_path key = cg_path_of("%s %s", row->device, row->metric);
    size_t index = cg_intern_add(&import->figures, key.text, strlen(key.text), nullptr);
    if (index == CG_ABSENT || !cg_rows_add(rows, row))
        return false;
    if (index + 1 < rows->count) {
        cg_row *kept = &rows->items[index], *added = &rows->items[--rows->count];
        if (added->value > kept->value || (isnan(kept->value) && !isnan(added->value)))
            *kept = *added;
    }
    return true;
}

static void take_row(cg_sheet *sheet, char *const *fields, void *context)
{
    if (cg_sheet_number(sheet, "format_version", fields[VERSION]) != 2)
        cg_sheet_fail(sheet, "it is in clpeak's format '%s', and clgauge reads only its format 2",
                      fields[VERSION]);
    size_t i = 0;
    while (i < CG_COUNT(same) &&
           (strcasecmp(fields[TEST], same[i].test) != 0 ||
            (same[i].reading && strcasecmp(fields[METRIC], same[i].reading) != 0)))
        i++;
    if (i == CG_COUNT(same) || strcasecmp(fields[BACKEND], "OpenCL") != 0)
        return;
    cg_label id = id_of(fields), variant;
    cg_format(variant.text, sizeof variant.text, "clpeak %s", fields[METRIC]);
    cg_row row = {.format = CG_FORMAT,
                  .device = id.text,
                  .device_type = "other",
                  .device_name = fields[DEVICE],
                  .platform = fields[PLATFORM],
                  .driver = fields[DRIVER],
                  .metric = same[i].metric,
                  .x = NAN,
                  .x_unit = "",
                  .value = NAN,
                  .unit = same[i].unit,
                  .better = strcmp(same[i].unit, "us") == 0 ? "lower" : "higher",
                  .low = NAN,
                  .high = NAN,
                  .samples = NAN,
                  .timer = "",
                  .variant = variant.text,
                  .status = status_of(sheet, fields[STATUS]),
                  .note = fields[REASON]};
    if (row.status == CG_OK)
        row.value = cg_sheet_number(sheet, "value", fields[VALUE]) *
                    unit_factor(sheet, fields[UNIT], row.unit);
    if (row.status == CG_OK && !(row.value > 1e-100 && row.value < 1e100)) {
        row.status = CG_FAILED;
        row.value = NAN;
        row.note = "clpeak gave no usable figure";
    }
    if (!number_twin(context, fields, &id) || !keep(context, &row))
        cg_sheet_fail(sheet, "there are too many like devices, or too little memory");
}

const cg_layout cg_clpeak_layout = {
    "format_version",
    COUNT,
    {"format_version", "backend", "platform", "device", "driver", "test", "metric", "unit",
     "status", "value", "reason"},
    {true, true, true, true, true, true, true, true, true, true, false},
    take_row};
