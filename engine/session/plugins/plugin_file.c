#include "session/plugins/plugin_file.h"

#include "session/plugins/compiler.h"

#include "base/file_guard.h"
#include "base/files.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <stdatomic.h>

// ---- Deferred signals ----

static atomic_int deferred_signal;

static void defer_signal(int signal_number) {
    deferred_signal = signal_number;
}

// Leaves a signal alone unless its handler is `expected`, so the program's own handlers stay.
static void replace_signal_handlers(void (*expected)(int), void (*replacement)(int)) {
    static const int signal_numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(signal_numbers); i++) {
        struct sigaction action;
        if (sigaction(signal_numbers[i], nullptr, &action) == 0 && action.sa_handler == expected)
            signal(signal_numbers[i], replacement);
    }
}

static bool is_compile_cancelled(void *cancel_load) {
    return deferred_signal || cancel_callback_poll(cancel_load);
}

// ---- Loading ----

[[nodiscard]] static Plugin *load_library(PluginDesc desc, const char *library_path, Error *error) {
    g_autofree char *helper_path =
        g_build_filename(get_executable_directory(), "tripod-plugin-host", nullptr);
    desc.path = library_path;
    desc.helper_path = helper_path;
    ErrorText cause;
    Plugin *plugin = plugin_load(&desc, &cause);
    if (!plugin)
        error_set(error, "%s", cause.text);
    return plugin;
}

// Flags in $CC, such as -gsplit-dwarf, can create files beside the library.
static void remove_directory(const char *path) {
    g_autoptr(GDir) directory = g_dir_open(path, 0, nullptr);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *child_path = g_build_filename(path, name, nullptr);
        g_unlink(child_path);
    }
    g_rmdir(path);
}

[[nodiscard]] static Plugin *compile_and_load(PluginDesc desc, GPtrArray *dependencies, Error *error) {
    g_autoptr(GError) glib_error = nullptr;
    g_autofree char *directory = g_dir_make_tmp("tripod-XXXXXX", &glib_error);
    if (!directory) {
        error_set(error, "%s; set TMPDIR to a writable directory", glib_error->message);
        return nullptr;
    }
    g_autofree char *library_path = g_build_filename(directory, "plugin.so", nullptr);
    g_autofree char *dependency_path = g_build_filename(directory, "plugin.d", nullptr);
    CancelCallback caller_cancel = desc.cancel_load;
    desc.cancel_load = (CancelCallback){is_compile_cancelled, &caller_cancel};
    bool is_ready = compiler_build_library(
        &(CompileRequest){desc.path, library_path, dependency_path, desc.cancel_load, dependencies}, error);
    for (guint i = 0; is_ready && i < dependencies->len; i++)
        is_ready = file_guard_add_input(dependencies->pdata[i], "a plugin's source", error);
    Plugin *plugin = is_ready ? load_library(desc, library_path, error) : nullptr;
    remove_directory(directory);
    return plugin;
}

[[nodiscard]] static Plugin *load_source(const PluginFileDesc *desc, Error *error) {
    g_autoptr(GPtrArray) dependencies =
        desc->dependencies ? g_ptr_array_ref(desc->dependencies) : g_ptr_array_new_with_free_func(g_free);
    if (desc->defers_signals)
        replace_signal_handlers(SIG_DFL, defer_signal);
    Plugin *plugin = compile_and_load(desc->plugin, dependencies, error);
    if (desc->defers_signals) {
        replace_signal_handlers(defer_signal, SIG_DFL);
        if (deferred_signal)
            raise(deferred_signal);
    }
    return plugin;
}

Plugin *plugin_file_load(const PluginFileDesc *desc, Error *error) {
    const char *path = desc->plugin.path;
    bool is_source = compiler_accepts_file(path);
    Plugin *plugin = nullptr;
    if (file_guard_add_input(path, is_source ? "a plugin's source" : "a plugin", error))
        plugin = is_source ? load_source(desc, error) : load_library(desc->plugin, path, error);
    if (!plugin)
        error_prepend(error, "cannot load the plugin %s: ", path);
    return plugin;
}
