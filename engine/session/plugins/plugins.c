#include "session/plugins/plugins.h"

#include "session/plugins/discovery.h"
#include "session/plugins/plugin_file.h"

#include "base/file_watcher.h"
#include "base/thread_pool.h"

#include <stdatomic.h>
#include <sys/stat.h>

// Editors and linkers write a file in several steps.
static constexpr double DEBOUNCE_SECONDS = 0.01;

// A plugin's file, which may have failed to load.
typedef struct PluginEntry {
    char *path;
    unsigned watch_group;
    struct stat status;       // when it was added, for its identity
    GPtrArray *input_paths;   // the file, then the dependencies of every version so far
    guint watched_path_count; // how many of those the watcher has
    gint64 load_time;         // g_get_real_time() at the start of the last load
    bool needs_reload;
    Plugin *plugin; // the version in the rig, or nullptr
} PluginEntry;

typedef struct PluginLoadResult {
    PluginEntry *entry;
    GPtrArray *dependencies;
    gint64 load_time;
    Plugin *plugin; // or nullptr, with `error` set
    Error error;
} PluginLoadResult;

struct Plugins {
    PluginOptions options;
    GPtrArray *entries;
    bool has_started_discovery;
    FileWatcher *watcher;

    // One batch loads at a time, and its results are installed together and in order.
    GArray *batch; // of PluginLoadResult; belongs to `task` while that runs
    bool is_reload_batch;
    Task *task;
    atomic_bool is_batch_loaded, is_destroying;
};

static const char *get_plugin_name(const Plugin *plugin) {
    return plugin_get_controller(plugin)->name;
}

// The first line is a notice. Any others are a compiler's output.
static void report_error(const Plugins *plugins, const Error *error) {
    const char *details = strchrnul(error->message, '\n');
    g_autofree char *summary = g_strndup(error->message, (size_t)(details - error->message));
    plugins->options.notice(plugins->options.context, true, summary);
    g_autofree char *output = g_strconcat("compiler output:", details, nullptr);
    if (*details)
        plugins->options.log(plugins->options.context, output);
}

// ---- Entries ----

// Returns nullptr if the file has an entry already, under any path.
static PluginEntry *add_entry(Plugins *plugins, const char *path) {
    struct stat status = {};
    bool exists = stat(path, &status) == 0;
    for (guint i = 0; exists && i < plugins->entries->len; i++) {
        const PluginEntry *other = plugins->entries->pdata[i];
        if (other->status.st_dev == status.st_dev && other->status.st_ino == status.st_ino)
            return nullptr;
    }
    PluginEntry *entry = g_new(PluginEntry, 1);
    *entry = (PluginEntry){.path = g_strdup(path),
                           .watch_group = plugins->entries->len,
                           .status = status,
                           .input_paths = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(entry->input_paths, g_strdup(path));
    g_ptr_array_add(plugins->entries, entry);
    return entry;
}

static void destroy_entry(void *element) {
    PluginEntry *entry = element;
    plugin_unload(entry->plugin);
    g_ptr_array_unref(entry->input_paths);
    g_free(entry->path);
    g_free(entry);
}

static const PluginEntry *find_loaded_entry(const Plugins *plugins, const char *name) {
    for (guint i = 0; i < plugins->entries->len; i++) {
        const PluginEntry *entry = plugins->entries->pdata[i];
        if (entry->plugin && strcmp(get_plugin_name(entry->plugin), name) == 0)
            return entry;
    }
    return nullptr;
}

// ---- Watching ----

// Detects a change that came after a load had started, but before the file was watched.
static bool has_changed_since_load(const PluginEntry *entry, const char *path) {
    struct stat status;
    return entry->load_time && stat(path, &status) == 0 &&
           status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 > entry->load_time;
}

[[nodiscard]] static bool watch_new_paths(const Plugins *plugins, PluginEntry *entry, Error *error) {
    const GPtrArray *paths = entry->input_paths;
    if (!plugins->watcher || entry->watched_path_count == paths->len)
        return true;
    if (!file_watcher_set_paths(plugins->watcher, entry->watch_group, (const char **)paths->pdata, paths->len,
                                error))
        return false;
    while (entry->watched_path_count < paths->len)
        entry->needs_reload |= has_changed_since_load(entry, paths->pdata[entry->watched_path_count++]);
    return true;
}

// ---- Loading ----

static bool is_load_cancelled(void *context) {
    const Plugins *plugins = context;
    return plugins->is_destroying ||
           (plugins->options.is_quitting && plugins->options.is_quitting(plugins->options.context));
}

// Reads only the entry's path, so a task may call it.
static void load_entry(Plugins *plugins, PluginLoadResult *result, bool defers_signals) {
    const PluginOptions *options = &plugins->options;
    result->dependencies = g_ptr_array_new_with_free_func(g_free);
    result->load_time = g_get_real_time();
    PluginFileDesc desc = {.plugin = {.path = result->entry->path,
                                      .in_process = options->in_process,
                                      .stops_slow_steps = options->is_quitting != nullptr,
                                      .cancel_load = {is_load_cancelled, plugins},
                                      .cancel_call = {options->is_quitting, options->context}},
                           .defers_signals = defers_signals,
                           .dependencies = result->dependencies};
    result->plugin = plugin_file_load(&desc, &result->error);
}

static void deinit_load_result(void *element) {
    PluginLoadResult *result = element;
    plugin_unload(result->plugin);
    g_clear_pointer(&result->dependencies, g_ptr_array_unref);
}

static void record_dependencies(const PluginLoadResult *result) {
    PluginEntry *entry = result->entry;
    entry->load_time = result->load_time;
    for (guint i = 0; i < result->dependencies->len; i++)
        if (!g_ptr_array_find_with_equal_func(entry->input_paths, result->dependencies->pdata[i], g_str_equal,
                                              nullptr))
            g_ptr_array_add(entry->input_paths, g_strdup(result->dependencies->pdata[i]));
}

static void add_to_batch(Plugins *plugins, PluginEntry *entry) {
    g_array_append_vals(plugins->batch, &(PluginLoadResult){.entry = entry}, 1);
}

static void add_discovered_files_to_batch(Plugins *plugins) {
    g_autoptr(GPtrArray) paths = discovery_list_libraries();
    for (guint i = 0; i < paths->len; i++) {
        PluginEntry *entry = add_entry(plugins, paths->pdata[i]);
        if (entry)
            add_to_batch(plugins, entry);
    }
    plugins->has_started_discovery = true;
}

static void load_batch(Plugins *plugins) {
    for (guint i = 0; i < plugins->batch->len; i++)
        load_entry(plugins, &g_array_index(plugins->batch, PluginLoadResult, i), false);
}

static void run_load_task(void *context) {
    Plugins *plugins = context;
    load_batch(plugins);
    plugins->is_batch_loaded = true;
    plugins->options.wake(plugins->options.context);
}

[[nodiscard]] static bool start_load_task(Plugins *plugins, Error *error) {
    plugins->is_batch_loaded = false;
    plugins->task = task_start(run_load_task, plugins, TASK_PRIORITY_NORMAL, error);
    if (!plugins->task)
        g_array_set_size(plugins->batch, 0);
    return plugins->task != nullptr;
}

// ---- Installing in the rig ----

// Adds `plugin` to the rig, or replaces `previous` with it.
[[nodiscard]] static bool register_plugin(const Plugins *plugins, tripod_rig *rig, const PluginEntry *entry,
                                          const Plugin *plugin, const Plugin *previous, Error *error) {
    const tripod_controller *controller = plugin_get_controller(plugin);
    const PluginEntry *name_owner = find_loaded_entry(plugins, controller->name);
    if (name_owner && name_owner != entry)
        return FAIL(error, "cannot load the plugin %s: its name '%s' clashes with that of %s; rename one",
                    entry->path, controller->name, name_owner->path);
    const char *cause =
        previous
            ? tripod_rig_replace(rig, (uint32_t)tripod_rig_find(rig, get_plugin_name(previous)), controller)
            : tripod_rig_add(rig, controller);
    return !cause || FAIL(error, "cannot load the plugin %s: %s", entry->path, cause);
}

// Returns whether the rig changed. If so, `result` now owns the replaced plugin.
static bool install_result(const Plugins *plugins, tripod_rig *rig, PluginLoadResult *result) {
    PluginEntry *entry = result->entry;
    Error watch_error;
    record_dependencies(result);
    if (!watch_new_paths(plugins, entry, &watch_error))
        report_error(plugins, &watch_error);

    Plugin *previous = entry->plugin;
    if (!result->plugin || !register_plugin(plugins, rig, entry, result->plugin, previous, &result->error)) {
        if (result->error.code != ERROR_CANCELLED)
            report_error(plugins, &result->error);
        return false;
    }
    entry->plugin = result->plugin;
    result->plugin = previous;
    g_autofree char *notice = g_strconcat("reloaded ", get_plugin_name(entry->plugin), nullptr);
    if (plugins->is_reload_batch)
        plugins->options.notice(plugins->options.context, false, notice);
    return true;
}

// Waits for the task, if there is one. Returns whether the rig changed.
static bool install_batch(Plugins *plugins, tripod_rig *rig) {
    g_clear_pointer(&plugins->task, task_join);
    bool has_changed = false;
    for (guint i = 0; i < plugins->batch->len; i++)
        has_changed |= install_result(plugins, rig, &g_array_index(plugins->batch, PluginLoadResult, i));
    g_array_set_size(plugins->batch, 0);
    return has_changed;
}

// ---- Interface ----

Plugins *plugins_load(const PluginOptions *options, Error *error) {
    Plugins *plugins = g_new(Plugins, 1);
    *plugins = (Plugins){.options = *options,
                         .entries = g_ptr_array_new_with_free_func(destroy_entry),
                         .batch = g_array_new(FALSE, FALSE, sizeof(PluginLoadResult))};
    g_array_set_clear_func(plugins->batch, deinit_load_result);
    for (size_t i = 0; i < options->file_count; i++) {
        PluginLoadResult result = {.entry = add_entry(plugins, options->files[i])};
        if (!result.entry)
            continue;
        load_entry(plugins, &result, true);
        record_dependencies(&result);
        result.entry->plugin = g_steal_pointer(&result.plugin);
        deinit_load_result(&result);
        if (!result.entry->plugin) {
            *error = result.error;
            plugins_destroy(plugins);
            return nullptr;
        }
    }
    return plugins;
}

void plugins_destroy(Plugins *plugins) {
    if (!plugins)
        return;
    plugins->is_destroying = true;
    file_watcher_destroy(plugins->watcher);
    task_join(plugins->task);
    g_array_unref(plugins->batch);
    g_ptr_array_unref(plugins->entries);
    g_free(plugins);
}

bool plugins_attach(Plugins *plugins, tripod_rig *rig, Error *error) {
    for (guint i = 0; i < plugins->entries->len; i++) {
        const PluginEntry *entry = plugins->entries->pdata[i];
        if (entry->plugin && !register_plugin(plugins, rig, entry, entry->plugin, nullptr, error))
            return false;
    }
    return true;
}

void plugins_discover(Plugins *plugins, tripod_rig *rig) {
    if (!plugins->has_started_discovery) {
        add_discovered_files_to_batch(plugins);
        load_batch(plugins);
    }
    if (!plugins->is_reload_batch)
        install_batch(plugins, rig);
}

const tripod_controller *plugins_find(const Plugins *plugins, const char *name) {
    const PluginEntry *entry = find_loaded_entry(plugins, name);
    return entry ? plugin_get_controller(entry->plugin) : nullptr;
}

bool plugins_watch(Plugins *plugins, Error *error) {
    if (!plugins->has_started_discovery)
        add_discovered_files_to_batch(plugins);
    plugins->watcher =
        file_watcher_create(DEBOUNCE_SECONDS, plugins->options.wake, plugins->options.context, error);
    bool is_watching = plugins->watcher != nullptr;
    for (guint i = 0; is_watching && i < plugins->entries->len; i++)
        is_watching = watch_new_paths(plugins, plugins->entries->pdata[i], error);
    // Discovery runs even if watching failed. The task's wake also starts the reloads that are due already.
    return start_load_task(plugins, error) && is_watching;
}

bool plugins_update(Plugins *plugins, tripod_rig *rig) {
    if (plugins->task && !plugins->is_batch_loaded)
        return false;
    bool has_changed = install_batch(plugins, rig);
    for (guint i = 0; plugins->watcher && i < plugins->entries->len; i++) {
        PluginEntry *entry = plugins->entries->pdata[i];
        if (file_watcher_take_change(plugins->watcher, entry->watch_group) || entry->needs_reload)
            add_to_batch(plugins, entry);
        entry->needs_reload = false;
    }
    plugins->is_reload_batch = plugins->batch->len > 0;
    Error error;
    if (plugins->is_reload_batch && !start_load_task(plugins, &error))
        report_error(plugins, &error);
    return has_changed;
}

PluginTimes plugins_get_times(const Plugins *plugins) {
    PluginTimes total = {};
    for (guint i = 0; i < plugins->entries->len; i++) {
        const PluginEntry *entry = plugins->entries->pdata[i];
        PluginTimes times = entry->plugin ? plugin_get_times(entry->plugin) : (PluginTimes){};
        total.controller += times.controller;
        total.isolation += times.isolation;
    }
    return total;
}
