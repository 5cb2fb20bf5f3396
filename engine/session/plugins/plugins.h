// Discovers and loads plugins, and reloads them when their files change. One thread makes all of these calls.
//
//     Plugins *plugins = plugins_load(&options, error); // the --plugin files
//     plugins_attach(plugins, rig, error);
//     plugins_discover(plugins, rig);                   // or plugins_watch, in the window
//     ...
//     tripod_rig_destroy(rig);                          // first, because it borrows the plugins
//     plugins_destroy(plugins);
#pragma once

#include "base/error.h"
#include "host/plugin.h"

#include <stddef.h>
#include <tripod/rig.h>

typedef struct Plugins Plugins;

typedef struct PluginOptions {
    const char *const *files; // .so, .c or .cpp
    size_t file_count;
    bool in_process;

    void *context;
    // One line about a reload or a load failure. Called on the caller's thread. Required.
    void (*notice)(void *context, bool is_error, const char *text);
    // Called on another thread when plugins_update has work to do. Required for plugins_watch.
    void (*wake)(void *context);
    // A compiler's output, after the notice of its first error. Required.
    void (*log)(void *context, const char *text);
    // For interactive use. Polled, on any thread, while a plugin or a compiler blocks; true cancels the wait.
    // Setting it also makes repeated slow steps a fault.
    bool (*is_quitting)(void *context);
} PluginOptions;

// Compiles and loads `options->files`. Fails if any of them does.
[[nodiscard]] Plugins *plugins_load(const PluginOptions *options, Error *error);

// Cancels any background load. Accepts nullptr.
void plugins_destroy(Plugins *plugins);

// Adds every loaded plugin to a new rig. Several rigs may share the plugins, unless they are watched.
[[nodiscard]] bool plugins_attach(Plugins *plugins, tripod_rig *rig, Error *error);

// Adds the plugins in the plugin directories to the rig, once. That takes some milliseconds for each. After
// plugins_watch, it waits for the background discovery.
void plugins_discover(Plugins *plugins, tripod_rig *rig);

// Returns the loaded plugin with this name, or nullptr.
const tripod_controller *plugins_find(const Plugins *plugins, const char *name);

// Starts discovery in the background unless it is done, and watches every plugin's file and headers.
[[nodiscard]] bool plugins_watch(Plugins *plugins, Error *error);

// Call it between frames. Installs finished background loads in the rig, and starts reloading changed files.
// Returns whether the rig's controllers changed.
bool plugins_update(Plugins *plugins, tripod_rig *rig);

// Running totals over all isolated plugins.
PluginTimes plugins_get_times(const Plugins *plugins);
