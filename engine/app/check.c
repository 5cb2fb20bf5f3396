// tripod check: runs the conformance checks on a controller.
#include "commands.h"
#include "session/plugins/plugin_file.h"
#include "session/plugins/plugins.h"

#include "base/text.h"
#include "host/conformance.h"
#include "input/bindings.h"

#include <glib.h>

static error_t parse_option(int key, char *value, struct argp_state *state) {
    const char **plugin_argument = state->input;
    if (key == ARGP_KEY_NO_ARGS)
        cli_exit_with_usage_error("name the plugin to check, as in: tripod check my-camera.c");
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    if (*plugin_argument)
        cli_exit_with_usage_error("check takes one plugin, and '%s' is a second", value);
    *plugin_argument = value;
    return 0;
}

static void print_result(const char *name, bool has_passed, const char *explanation) {
    g_autofree char *text = text_sanitize(explanation, true);
    printf("%-5s %-14s %s\n", has_passed ? "ok" : "FAIL", name, text);
}

static bool check_descriptors(const tripod_controller *plugin) {
    Error error;
    Bindings *bindings = bindings_create();
    bool is_valid = bindings_check_default_keys(bindings, plugin, &error);
    bindings_destroy(bindings);
    print_result("abi", is_valid,
                 is_valid ? "loads, with the right ABI version and valid descriptors" : error.message);
    return is_valid;
}

static Status run_checks(const RigHarnessDesc *harness_desc) {
    Status status = check_descriptors(harness_desc->plugin) ? STATUS_OK : STATUS_FAILED;
    ErrorText error;
    if (conformance_exceeds_time_limit(harness_desc, &error)) {
        print_result("speed", false, error.text);
        cli_print_message("the other checks would take minutes at this speed, so they were not run");
        return STATUS_FAILED;
    }
    for (const ConformanceCheck *check = conformance_checks; check->name; check++) {
        bool has_passed = check->run(harness_desc, &error);
        print_result(check->name, has_passed, has_passed ? check->description : error.text);
        status = has_passed ? status : STATUS_FAILED;
    }
    return status;
}

static Status check_file(const char *path, tripod_rig *rig) {
    Error error;
    Plugin *plugin = plugin_file_load(&(PluginFileDesc){.plugin.path = path, .defers_signals = true}, &error);
    const tripod_controller *controller = plugin ? plugin_get_controller(plugin) : nullptr;
    bool is_valid = controller && (tripod_rig_find(rig, controller->name) < 0 ||
                                   FAIL(&error, "its name '%s' is that of a built-in controller; rename it",
                                        controller->name));
    if (!is_valid)
        print_result("abi", false, error.message);
    Status status = is_valid ? run_checks(&(RigHarnessDesc){.plugin = controller}) : STATUS_FAILED;
    plugin_unload(plugin);
    return status;
}

static Status report_unknown_name(const char *name, const tripod_rig *rig) {
    g_autoptr(GString) names = g_string_new(nullptr);
    for (uint32_t i = 0; i < tripod_rig_count(rig); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", tripod_rig_controller(rig, i)->name);
    cli_print_message("there is no controller called '%s'; give a .so, .c or .cpp file, or one of: %s", name,
                      names->str);
    return STATUS_USAGE;
}

Status command_check(int argc, char **argv) {
    static const struct argp parser = {
        .parser = parse_option,
        .args_doc = "PLUGIN",
        .doc = "Runs the conformance checks on a plugin, and explains each failure.\v"
               "PLUGIN is a .so, .c or .cpp file, or the name of a controller in `tripod list`."};
    const char *plugin_argument = nullptr;
    cli_parse(&parser, argc, argv, &plugin_argument);
    setlinebuf(stdout); // keeps the results in order with the plugin's own output

    Error error = {ERROR_OUT_OF_MEMORY, "out of memory"};
    tripod_rig *rig = tripod_rig_create(nullptr);
    Plugins *plugins =
        rig ? plugins_load(&(PluginOptions){.notice = cli_print_notice, .log = cli_print_log}, &error)
            : nullptr;
    Status status;
    if (!plugins) {
        status = cli_report_error(&error);
    } else if (strpbrk(plugin_argument, "./")) { // a controller name contains neither character
        status = check_file(plugin_argument, rig);
    } else {
        if (tripod_rig_find(rig, plugin_argument) < 0)
            plugins_discover(plugins, rig);
        status = tripod_rig_find(rig, plugin_argument) < 0
                     ? report_unknown_name(plugin_argument, rig)
                     : run_checks(&(RigHarnessDesc){.name = plugin_argument,
                                                    .plugin = plugins_find(plugins, plugin_argument)});
    }
    tripod_rig_destroy(rig);
    plugins_destroy(plugins);
    return status;
}
