// Loads one plugin from disk: a shared library, or a C or C++ file that is compiled in a temporary directory.
#pragma once

#include "base/error.h"
#include "host/plugin.h"

#include <glib.h>

typedef struct PluginFileDesc {
    PluginDesc plugin; // without `helper_path`
    // Makes a fatal SIGHUP, SIGINT or SIGTERM wait until the temporary directory is removed. This swaps the
    // process's signal handlers, so set it on one thread only.
    bool defers_signals;
    GPtrArray
        *dependencies; // optional; receives each file that a compile read or looked for, to free with g_free
} PluginFileDesc;

// Registers the file and its headers with the file guard. The error message starts with the path; after a
// compile error, its remaining lines are the compiler's output.
[[nodiscard]] Plugin *plugin_file_load(const PluginFileDesc *desc, Error *error);
