#include "results/clpeak.h"

#include "base/os.h"
#include "device/identity.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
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
    TYPE,
    COUNT
};

typedef struct {
    const char *test, *reading; /* without `reading`, the best of the test's vector widths */
    const char *metric, *unit;
} equivalent;

/* Left out are its mixed-precision test, which converts at every step in clpeak 2 and is a chain in
 * single precision in clpeak 3; its round trip, which includes a kernel that reads memory; and its
 * mappings, which are timed without the data. */
static const equivalent same[] = {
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
    {"transfer_bandwidth", "h2d_pinned", "transfer.h2d.pinned", "GB/s"},
    {"transfer_bandwidth", "d2h_pinned", "transfer.d2h.pinned", "GB/s"},
    {"kernel_launch_latency", "dispatch", "launch.dispatch", "us"},
};

static double unit_factor(const char *theirs, const char *ours)
{
    /* Its "gbps" counts bytes. */
    static const struct {
        const char *theirs, *ours;
        double factor;
    } units[] = {{"gflops", "GFLOP/s", 1}, {"tflops", "GFLOP/s", 1e3}, {"flops", "GFLOP/s", 1e-9},
                 {"gops", "GOP/s", 1},     {"tops", "GOP/s", 1e3},     {"ops", "GOP/s", 1e-9},
                 {"gbps", "GB/s", 1},      {"B/s", "GB/s", 1e-9},      {"us", "us", 1},
                 {"s", "us", 1e6}};
    for (size_t i = 0; i < CG_COUNT(units); i++)
        if (strcasecmp(theirs, units[i].theirs) == 0 && strcmp(ours, units[i].ours) == 0)
            return units[i].factor;
    return NAN;
}

static bool find_status(const char *name, cg_status *status)
{
    for (*status = CG_OK; *status <= CG_SKIPPED; ++*status)
        if (strcasecmp(name, cg_status_name(*status)) == 0)
            return true;
    *status = CG_FAILED;
    return strcasecmp(name, "error") == 0;
}

static cg_label id_of(char *const *fields)
{
    cg_device device = {}, *alone = &device;
    cg_format(device.platform.name, sizeof device.platform.name, "%s", fields[PLATFORM]);
    cg_format(device.name, sizeof device.name, "%s", fields[DEVICE]);
    cg_format(device.driver, sizeof device.driver, "%s", fields[DRIVER]);
    /* A file need not have device types. This one only lets PoCL's prefixes be recognised. */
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

static const equivalent *equivalent_of(char *const *fields)
{
    for (const equivalent *one = same; one < same + CG_COUNT(same); one++)
        if (strcasecmp(fields[BACKEND], "OpenCL") == 0 &&
            strcasecmp(fields[TEST], one->test) == 0 &&
            (!one->reading || strcasecmp(fields[METRIC], one->reading) == 0))
            return one;
    return nullptr;
}

static bool add_reading(cg_import *import, const equivalent *ours, char *const *fields,
                        double value, cg_error *cause)
{
    cg_label id = id_of(fields), variant;
    cg_format(variant.text, sizeof variant.text, "clpeak %s", fields[METRIC]);
    cg_row row = {.format = CG_FORMAT,
                  .device = id.text,
                  .device_type = cg_text_has_word("cpu gpu accelerator", fields[TYPE])
                                     ? fields[TYPE]
                                     : "other",
                  .device_name = fields[DEVICE],
                  .platform = fields[PLATFORM],
                  .driver = fields[DRIVER],
                  .metric = ours->metric,
                  .x = NAN,
                  .x_unit = "",
                  .value = NAN,
                  .unit = ours->unit,
                  .better = strcmp(ours->unit, "us") == 0 ? "lower" : "higher",
                  .low = NAN,
                  .high = NAN,
                  .samples = NAN,
                  .timer = "",
                  .variant = variant.text,
                  .note = fields[REASON]};
    double factor = unit_factor(fields[UNIT], row.unit);
    if (!find_status(fields[STATUS], &row.status))
        return cg_error_set(cause, "'%s' is not a status of clpeak's", fields[STATUS]);
    if (row.status == CG_OK && isnan(factor))
        return cg_error_set(cause, "the unit '%s' cannot be turned into %s", fields[UNIT],
                            row.unit);
    if (row.status == CG_OK)
        row.value = value * factor;
    if (row.status == CG_OK && !(row.value > 1e-100 && row.value < 1e100)) {
        row.status = CG_FAILED;
        row.value = NAN;
        row.note = "clpeak gave no usable figure";
    }
    return (number_twin(import, fields, &id) && keep(import, &row)) ||
           cg_error_set(cause, "there are too many like devices, or too little memory");
}

static void take_row(cg_sheet *sheet, char *const *fields, void *context)
{
    if (cg_sheet_number(sheet, "format_version", fields[VERSION]) != 2)
        cg_sheet_fail(sheet,
                      "it is in clpeak's format '%s', and clgauge reads only its format 2 as CSV",
                      fields[VERSION]);
    const equivalent *ours = equivalent_of(fields);
    if (!ours)
        return;
    bool measured = strcasecmp(fields[STATUS], "ok") == 0;
    double value = measured ? cg_sheet_number(sheet, "value", fields[VALUE]) : NAN;
    cg_error cause;
    if (!add_reading(context, ours, fields, value, &cause))
        cg_sheet_fail(sheet, "%s", cause.text);
}

const cg_layout cg_clpeak_layout = {"format_version",
                                    COUNT,
                                    {"format_version", "backend", "platform", "device", "driver",
                                     "test", "metric", "unit", "status", "value", "reason", "type"},
                                    {true, true, true, true, true, true, true, true, true, true},
                                    take_row};

static const char *text_at(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

static bool take_reading(cg_import *import, const json_t *device, const json_t *test,
                         const json_t *reading, cg_error *cause)
{
    const char *const given[COUNT] = {[BACKEND] = text_at(device, "backend", ""),
                                      [PLATFORM] = text_at(device, "platform", ""),
                                      [DEVICE] = text_at(device, "name", ""),
                                      [DRIVER] = text_at(device, "driver", ""),
                                      [TYPE] = text_at(device, "type", ""),
                                      [TEST] = text_at(test, "id", ""),
                                      [METRIC] = text_at(reading, "id", ""),
                                      [UNIT] = text_at(reading, "unit", text_at(test, "unit", "")),
                                      [STATUS] = text_at(reading, "status", "ok"),
                                      [REASON] = text_at(reading, "reason", "")};
    char clean[COUNT][CG_FIELD_SIZE], *fields[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        cg_text_clean(fields[i] = clean[i], CG_FIELD_SIZE, given[i] ? given[i] : "");
    const equivalent *ours = equivalent_of(fields);
    return !ours || add_reading(import, ours, fields,
                                json_number_value(json_object_get(reading, "value")), cause);
}

static bool take_document(cg_import *import, const json_t *document, cg_error *cause)
{
    if (strcmp(text_at(document, "schema", ""), "clpeak/run") != 0 ||
        json_number_value(json_object_get(document, "format_version")) != 3)
        return cg_error_set(cause, "it is not a finished run in clpeak's format 3; of clpeak 2 "
                                   "and clgauge, give the CSV file");
    const json_t *devices = json_object_get(document, "devices"), *device, *test, *reading;
    size_t d, t, r;
    json_array_foreach (devices, d, device)
        json_array_foreach (json_object_get(device, "tests"), t, test)
            json_array_foreach (json_object_get(test, "metrics"), r, reading)
                if (!take_reading(import, device, test, reading, cause))
                    return false;
    return true;
}

bool cg_clpeak_read_json(const char *path, cg_import *import, cg_error *error)
{
    size_t bytes;
    char *file = cg_os_read_file(path, &bytes);
    if (!file)
        return cg_error_set(error, "cannot read %s: %s", path, strerror(errno));
    const char *text = cg_text_skip_bom(file);
    json_error_t fault;
    json_t *document = json_loadb(text, bytes - (size_t)(text - file), 0, &fault);
    free(file);
    if (!document)
        return cg_error_set(error, "%s:%d: it is not JSON in UTF-8: %s", path, fault.line,
                            fault.text);
    cg_error cause;
    bool whole = take_document(import, document, &cause);
    json_decref(document);
    return whole || cg_error_set(error, "%s: %s", path, cause.text);
}
