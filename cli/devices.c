/* clgauge devices: the inventory, in brief, in full or as JSON. */
#include "commands.h"
#include "json.h"
#include "run/inventory.h"
#include "run/options.h"

#include <inttypes.h>

typedef struct {
    const cg_inventory *inventory;
    const cg_source *source;
    size_t platform;
} platform_view;

static bool holds(const platform_view *view, size_t index)
{
    const cg_source *source = view->source;
    return view->inventory->source_of[index] == source &&
           source->listing.platform_of[view->inventory->devices[index] - source->devices] ==
               view->platform;
}

static void each_platform(const cg_inventory *inventory,
                          void (*visit)(const platform_view *view, void *context), void *context)
{
    for (size_t s = 0; s < inventory->source_count; s++) {
        const cg_source *source = &inventory->sources[s];
        for (size_t p = 0; source->status == CG_OK && p < source->listing.platform_count; p++)
            visit(&(platform_view){inventory, source, p}, context);
    }
}

static void print_brief(size_t index, const cg_device *device)
{
    printf("%s%zu  %s  (%s%s)\n", index ? "\n" : "", index, device->id, device->type,
           device->available ? "" : ", not available");
    printf("   %s\n   %s, driver %s\n   %" PRIu64 " compute units", device->name,
           device->platform.name, device->driver, device->compute_units);
    if (device->clock_mhz)
        printf(" at %" PRIu64 " MHz", device->clock_mhz);
    printf(", %s%s%s%s%s\n", cg_label_bytes(device->global_bytes).text,
           device->fp16 ? ", fp16" : "", device->fp64 ? ", fp64" : "",
           device->images ? ", images" : "", device->svm ? ", SVM" : "");
}

static void print_properties(const cg_property *table, const void *owner, int indent)
{
    for (const cg_property *property = table; property->key; property++) {
        printf("%*s%-*s ", indent, "", 28 - indent, property->label);
        uint64_t number = property->kind == CG_TEXT ? 0 : cg_property_number(property, owner);
        if (property->kind == CG_TEXT && *cg_property_text(property, owner))
            puts(cg_property_text(property, owner));
        else if (property->kind == CG_FLAG)
            puts(number ? "yes" : "no");
        else if (!number)
            puts("not reported");
        else if (property->kind == CG_BYTES)
            printf("%s (%" PRIu64 " bytes)\n", cg_label_bytes(number).text, number);
        else
            printf("%" PRIu64 "%s\n", number, property->unit);
    }
}

static void print_platform(const platform_view *view, void *)
{
    puts("Platform");
    print_properties(cg_platform_properties, &view->source->listing.platforms[view->platform], 2);
    for (size_t i = 0; i < view->inventory->count; i++)
        if (holds(view, i)) {
            printf("  Device %zu\n", i);
            print_properties(cg_device_properties, view->inventory->devices[i], 4);
        }
    puts("");
}

static json_t *json_of(const cg_property *table, const void *owner)
{
    json_t *object = json_object();
    for (const cg_property *property = table; property->key; property++) {
        json_t *value = nullptr;
        if (property->kind == CG_TEXT)
            value = json_string(cg_property_text(property, owner));
        else if (property->kind == CG_FLAG)
            value = json_boolean(cg_property_number(property, owner));
        else
            value =
                json_integer((json_int_t)cg_min(cg_property_number(property, owner), INT64_MAX));
        json_object_set_new(object, property->key, value);
    }
    return object;
}

static void add_platform(const platform_view *view, void *platforms)
{
    json_t *devices = json_array();
    for (size_t i = 0; i < view->inventory->count; i++)
        if (holds(view, i)) {
            json_t *device = json_of(cg_device_properties, view->inventory->devices[i]);
            json_object_set_new(device, "index", json_integer((json_int_t)i));
            json_array_append_new(devices, device);
        }
    json_t *platform =
        json_of(cg_platform_properties, &view->source->listing.platforms[view->platform]);
    json_object_set_new(platform, "devices", devices);
    json_array_append_new(platforms, platform);
}

static void print_json(const cg_inventory *inventory)
{
    json_t *platforms = json_array(), *document = json_pack("{so}", "platforms", platforms);
    each_platform(inventory, add_platform, platforms);
    cg_json_print(document);
}

int cg_command_devices(int argc, char **argv)
{
    bool verbose = false, json = false;
    const cg_option options[] = {CG_SWITCH("verbose", "show every property", &verbose),
                                 CG_SWITCH("json", "the same as JSON", &json),
                                 {}};
    const cg_usage_text usage = {"clgauge devices", nullptr,
                                 "Shows every OpenCL device, with the index and the id that "
                                 "--device takes.",
                                 options};
    int status = cg_options_parse(&usage, argc, argv, nullptr);
    if (status != CG_PROCEED)
        return status;
    cg_inventory *inventory = cg_inventory_take(CG_NO_DEADLINE, nullptr);
    if (!inventory)
        return CG_EXIT_FAILED;
    if (json)
        print_json(inventory);
    else if (verbose)
        each_platform(inventory, print_platform, nullptr);
    else
        for (size_t i = 0; i < inventory->count; i++)
            print_brief(i, inventory->devices[i]);
    fflush(stdout);
    cg_inventory_complain(inventory);
    status = inventory->count ? CG_EXIT_OK : cg_inventory_none();
    cg_inventory_free(inventory);
    return status;
}
