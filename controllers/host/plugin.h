// One loaded version of a plugin. Its controller is a proxy with the plugin's descriptor: each rig that
// starts it gets a helper process, and a crash, hang or exit there is returned as TRIPOD_FAILED.
#pragma once

#include "cancel_callback.h"

#include "rig/error_text.h"

#include <tripod/controller.h>

typedef struct Plugin Plugin;

typedef struct PluginDesc {
    const char *path;
    const char *helper_path;    // of tripod-plugin-host
    bool in_process;            // uses no proxy, once a helper has verified that the library loads
    bool stops_slow_steps;      // makes repeated steps of over 0.1 s a fault
    CancelCallback cancel_load; // polled during plugin_load
    CancelCallback
        cancel_call; // polled while a call of the controller blocks; its context must outlive the plugin
} PluginDesc;

[[nodiscard]] Plugin *plugin_load(const PluginDesc *desc, ErrorText *error);

// No rig may still use its controller. Accepts nullptr.
void plugin_unload(Plugin *plugin);

const tripod_controller *plugin_get_controller(const Plugin *plugin);

// Running totals in seconds, for an isolated plugin.
typedef struct PluginTimes {
    double controller; // in its steps, including the host services that they call
    double isolation;  // in message passing
} PluginTimes;

PluginTimes plugin_get_times(const Plugin *plugin);
