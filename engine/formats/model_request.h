#pragma once

#include <stdatomic.h>

typedef struct ModelRequest {
    const char *path;
    const char *importer_directory; // contains tripod-import: normally get_executable_directory()

    // The remaining fields are optional.
    const atomic_bool *cancel; // any thread or signal handler may set it; the load fails with ERROR_CANCELLED
    // Receives an increasing fraction in [0, 1], at most once per percent, on any thread but never
    // concurrently.
    void (*on_progress)(void *context, double fraction);
    void *context;
} ModelRequest;
