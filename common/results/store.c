#include "results/store.h"

#include "device/quirks.h"
#include "results/writer.h"

#include <errno.h>
#include <string.h>

static const char DEFAULT_PARENT[] = "results";

static bool cannot_write(cg_error *error, const char *path)
{
    return cg_error_set(error, "cannot write %s: %s", path, strerror(errno));
}

static bool save(cg_store *store, cg_writer *writer, const char *name,
                 bool (*how)(const char *, const void *, size_t))
{
    cg_path path = cg_path_of("%s/%s", store->folder.text, name);
    return cg_writer_close(writer, path.text, how) || cannot_write(&store->error, path.text);
}

static bool begin(cg_store *store, cg_writer *writer)
{
    return cg_writer_open(writer) || cannot_write(&store->error, store->folder.text);
}

static bool occupied(cg_error *error, const char *out)
{
    return cg_error_set(error, "%s holds other files; a run needs a new or empty folder", out);
}

bool cg_store_check(const char *out, cg_error *error)
{
    if (out && cg_os_each_file(out, "*", nullptr, nullptr))
        return occupied(error, out);
    const char *wanted = out ? out : DEFAULT_PARENT;
    cg_path nearest = cg_path_of("%s", wanted);
    while (!cg_os_may_use(nearest.text)) {
        cg_path parent = cg_path_parent(nearest.text);
        if (errno != ENOENT || strcmp(parent.text, nearest.text) == 0)
            return cannot_write(error, wanted);
        nearest = parent;
    }
    return cg_os_is_folder(nearest.text) ||
           cg_error_set(error, "cannot write %s: %s is not a folder", wanted, nearest.text);
}

/* Creating a folder or a file that must not exist settles a race between two runs. */
static bool claim_folder(cg_store *store, const char *out)
{
    cg_label name = cg_os_utc("%Y%m%dT%H%M%SZ"), plain = name;
    for (unsigned twin = 2;; twin++) {
        store->folder =
            out ? cg_path_of("%s", out) : cg_path_of("%s/%s", DEFAULT_PARENT, name.text);
        if (cg_os_make_folder(store->folder.text) || (out && errno == EEXIST))
            break;
        if (errno != EEXIST)
            return cannot_write(&store->error, store->folder.text);
        cg_format(name.text, sizeof name.text, "%s-%u", plain.text, twin);
    }
    if (!cg_os_claim_file(cg_path_of("%s/results.csv", store->folder.text).text))
        return errno == EEXIST ? occupied(&store->error, store->folder.text)
                               : cannot_write(&store->error, store->folder.text);
    /* Some file systems have no links, and the run is whole without one. */
    cg_path latest = cg_path_of("%s/latest", DEFAULT_PARENT);
    if (!out && !cg_os_replace_link(latest.text, name.text))
        cg_complain("cannot point %s at this run: %s", latest.text, strerror(errno));
    return true;
}

static void write_pair(cg_writer *writer, const char *key, const char *value)
{
    cg_writer_text(writer, key);
    cg_writer_text(writer, value);
    cg_writer_end_line(writer);
}

bool cg_store_finish(cg_store *store, const char *state)
{
    cg_writer writer;
    if (!begin(store, &writer))
        return false;
    const struct {
        const char *key;
        double value;
    } numbers[] = {{"format", CG_FORMAT},
                   {"seconds", round(100 * (cg_os_seconds() - store->start_s)) / 100},
                   {"processors", cg_os_processors(nullptr)}};
    write_pair(&writer, "key", "value");
    write_pair(&writer, "state", state);
    write_pair(&writer, "version", CG_VERSION);
    write_pair(&writer, "started", store->started.text);
    write_pair(&writer, "options", store->options);
    write_pair(&writer, "system", cg_os_system().text);
    write_pair(&writer, "processor", cg_os_processor().text);
    for (size_t i = 0; i < CG_COUNT(numbers); i++) {
        cg_writer_text(&writer, numbers[i].key);
        cg_writer_number(&writer, numbers[i].value);
        cg_writer_end_line(&writer);
    }
    for (const char *const *setting = cg_os_environment(); *setting; setting++) {
        const char *equals = strchr(*setting, '=');
        if (equals && cg_quirk_affects_drivers(*setting))
            write_pair(&writer, cg_path_of("env.%.*s", (int)(equals - *setting), *setting).text,
                       equals + 1);
    }
    return save(store, &writer, "run.csv", cg_os_replace_file);
}

/* The header if `owner` is nullptr. */
static void write_properties(cg_writer *writer, const cg_property *table, const char *prefix,
                             const void *owner)
{
    for (const cg_property *property = table; property->key; property++) {
        if (!owner)
            cg_writer_text(writer, cg_path_of("%s%s", prefix, property->key).text);
        else if (property->kind == CG_TEXT)
            cg_writer_text(writer, cg_property_text(property, owner));
        else
            cg_writer_number(writer, (double)cg_property_number(property, owner));
    }
}

static bool write_devices(cg_store *store, cg_device *const *devices, size_t count)
{
    cg_writer writer;
    if (!begin(store, &writer))
        return false;
    for (size_t line = 0; line <= count; line++) {
        const cg_device *device = line ? devices[line - 1] : nullptr;
        write_properties(&writer, cg_device_properties, "", device);
        write_properties(&writer, cg_platform_properties, "platform_",
                         device ? &device->platform : nullptr);
        cg_writer_end_line(&writer);
    }
    return save(store, &writer, "devices.csv", cg_os_replace_file);
}

bool cg_store_create(cg_store *store, const char *out, const char *options,
                     cg_device *const *devices, size_t device_count)
{
    static const char *const sample_columns[] = {"device", "metric", "x",
                                                 "repeat", "sample", "value"};
    *store = (cg_store){
        .started = cg_os_utc("%Y-%m-%dT%H:%M:%SZ"), .start_s = cg_os_seconds(), .options = options};
    cg_writer writer;
    if (!claim_folder(store, out) || !begin(store, &writer))
        return false;
    cg_writer_header(&writer);
    if (!save(store, &writer, "results.csv", cg_os_append_file) ||
        !cg_store_finish(store, "incomplete") || !begin(store, &writer))
        return false;
    for (size_t i = 0; i < CG_COUNT(sample_columns); i++)
        cg_writer_text(&writer, sample_columns[i]);
    cg_writer_end_line(&writer);
    return save(store, &writer, "samples.csv", cg_os_append_file) &&
           write_devices(store, devices, device_count);
}

bool cg_store_row(cg_store *store, const cg_row *row, unsigned repeat, const double *samples)
{
    cg_writer writer;
    if (!begin(store, &writer))
        return false;
    cg_writer_row(&writer, row);
    if (!save(store, &writer, "results.csv", cg_os_append_file) || !begin(store, &writer))
        return false;
    for (size_t i = 0; (double)i < row->samples; i++) {
        cg_writer_text(&writer, row->device);
        cg_writer_text(&writer, row->metric);
        cg_writer_number(&writer, row->x);
        cg_writer_number(&writer, repeat);
        cg_writer_number(&writer, (double)i + 1);
        cg_writer_number(&writer, samples[i]);
        cg_writer_end_line(&writer);
    }
    return save(store, &writer, "samples.csv", cg_os_append_file);
}

bool cg_store_log(cg_store *store, const cg_row *row, const char *log, cg_path *name)
{
    cg_path folder = cg_path_of("%s/logs", store->folder.text);
    *name = cg_path_of("logs/%s.%s.log", row->device, row->metric);
    cg_path path = cg_path_of("%s/%s", store->folder.text, name->text);
    return ((cg_os_make_folder(folder.text) || errno == EEXIST) &&
            cg_os_append_file(path.text, log, strlen(log))) ||
           cannot_write(&store->error, path.text);
}
