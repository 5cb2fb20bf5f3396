// tripod list: prints the controllers and the Vulkan devices.
#include "commands.h"
#include "session/plugins/plugins.h"

#include "base/json_text.h"
#include "base/text.h"
#include "gpu/device_info.h"

#include <glib.h>
#include <jansson.h>

typedef struct DeviceList {
    DeviceInfo items[DEVICE_LIST_MAX];
    size_t count;
} DeviceList;

static json_t *controller_to_json(const tripod_controller *controller) {
    json_t *parameters = json_array(), *actions = json_array();
    int has_failed = 0;
    for (const tripod_parameter *parameter = controller->parameters; parameter->key; parameter++)
        has_failed |= json_array_append_new(
            parameters,
            json_pack("{so so sf sf sf so sb}", "key", json_create_sanitized_string(parameter->key), "label",
                      json_create_sanitized_string(parameter->label), "default", parameter->initial, "min",
                      parameter->min, "max", parameter->max, "unit",
                      json_create_sanitized_string(parameter->unit), "toggle",
                      parameter->kind == TRIPOD_TOGGLE));
    for (const tripod_action *action = controller->actions; action->name; action++)
        has_failed |= json_array_append_new(
            actions, json_pack("{so so so}", "name", json_create_sanitized_string(action->name), "label",
                               json_create_sanitized_string(action->label), "key",
                               json_create_sanitized_string(action->key)));
    return json_pack("{so so so so}", "name",
                     has_failed ? nullptr : json_create_sanitized_string(controller->name), "summary",
                     json_create_sanitized_string(controller->summary), "parameters", parameters, "actions",
                     actions);
}

static Status print_json(const tripod_rig *rig, const DeviceList *devices) {
    json_t *controllers = json_array(), *device_array = json_array();
    int has_failed = 0;
    for (uint32_t i = 0; i < tripod_rig_count(rig); i++)
        has_failed |= json_array_append_new(controllers, controller_to_json(tripod_rig_controller(rig, i)));
    for (const DeviceInfo *device = devices->items; device < devices->items + devices->count; device++)
        has_failed |= json_array_append_new(
            device_array,
            json_pack("{so ss so ss sb}", "name", json_create_sanitized_string(device->name), "kind",
                      device->kind, "driver", json_create_sanitized_string(device->driver), "vulkan",
                      device->vulkan, "usable", !device->unusable));
    json_t *root = json_pack("{so so}", "controllers", controllers, "devices", device_array);
    if (has_failed)
        g_clear_pointer(&root, json_decref);
    return cli_print_json(root);
}

[[gnu::format(printf, 1, 2)]] static void print_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *sanitized = text_sanitize(text, false);
    puts(g_strchomp(sanitized));
}

static void print_controller(const tripod_controller *controller, uint32_t index) {
    print_line("  %u  %s: %s", index + 1, controller->name, controller->summary);
    for (const tripod_parameter *parameter = controller->parameters; parameter->key; parameter++) {
        g_autofree char *setting = g_strdup_printf("%s=%g", parameter->key, parameter->initial);
        g_autofree char *range = parameter->kind == TRIPOD_TOGGLE
                                     ? g_strdup("0 or 1")
                                     : g_strdup_printf("%g to %g %s", parameter->min, parameter->max,
                                                       parameter->unit ? parameter->unit : "");
        print_line("       %-24s %-24s %s", setting, range, parameter->label);
    }
}

static Status print_text(const tripod_rig *rig, const DeviceList *devices) {
    puts("Controllers (--controller NAME, --set NAME.KEY=VALUE)");
    for (uint32_t i = 0; i < tripod_rig_count(rig); i++)
        print_controller(tripod_rig_controller(rig, i), i);
    puts(devices->count ? "\nDevices (--device NUMBER)" : "\nNo devices");
    for (size_t i = 0; i < devices->count; i++) {
        const DeviceInfo *device = &devices->items[i];
        print_line("  %zu  %s (%s, Vulkan %s): %s", i, device->name, device->kind, device->vulkan,
                   device->unusable ? device->unusable : device->driver);
    }
    return STATUS_OK;
}

typedef struct ListOptions {
    bool is_json;
    GPtrArray *plugin_paths;
} ListOptions;

typedef enum ListFlag : int { FLAG_JSON = 0x100, FLAG_PLUGIN } ListFlag;

static error_t parse_flag(int key, char *value, struct argp_state *state) {
    ListOptions *options = state->input;
    switch (key) {
    case FLAG_JSON: options->is_json = true; return 0;
    case FLAG_PLUGIN: g_ptr_array_add(options->plugin_paths, value); return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

static Status print_list(const tripod_rig *rig, bool is_json) {
    // A missing Vulkan driver is not fatal: the controllers are still listed.
    DeviceList devices;
    Error error;
    if (!gpu_enumerate_devices(devices.items, &devices.count, &error))
        cli_print_message("%s", error.message);
    return is_json ? print_json(rig, &devices) : print_text(rig, &devices);
}

Status command_list(int argc, char **argv) {
    static const struct argp_option flags[] = {
        {"json", FLAG_JSON, nullptr, 0, "Print JSON", 0},
        {"plugin", FLAG_PLUGIN, "FILE", 0, "List this plugin too", 0},
        {},
    };
    static const struct argp parser = {
        .options = flags,
        .parser = parse_flag,
        .doc = "Lists the camera controllers with their parameters, and the Vulkan devices."};
    g_autoptr(GPtrArray) plugin_paths = g_ptr_array_new();
    ListOptions options = {.plugin_paths = plugin_paths};
    cli_parse(&parser, argc, argv, &options);

    Error error = {ERROR_OUT_OF_MEMORY, "out of memory"};
    tripod_rig *rig = tripod_rig_create(nullptr);
    Plugins *plugins = rig ? plugins_load(&(PluginOptions){.files = (const char **)plugin_paths->pdata,
                                                           .file_count = plugin_paths->len,
                                                           .notice = cli_print_notice,
                                                           .log = cli_print_log},
                                          &error)
                           : nullptr;
    bool is_ready = plugins && plugins_attach(plugins, rig, &error);
    if (is_ready)
        plugins_discover(plugins, rig);
    Status status = is_ready ? print_list(rig, options.is_json) : cli_report_error(&error);
    g_clear_pointer(&rig, tripod_rig_destroy);
    g_clear_pointer(&plugins, plugins_destroy);
    return status;
}
