// Compiles a plugin's C or C++ source file with the user's compiler.
#pragma once

#include "base/error.h"
#include "host/cancel_callback.h"

#include <glib.h>

typedef struct CompileRequest {
    const char *source_path;
    const char *library_path;    // output
    const char *dependency_path; // a temporary file
    CancelCallback cancel;
    GPtrArray *dependencies; // receives the source and its non-system headers, even after a compile error
} CompileRequest;

// Whether `path` has the extension of a C or C++ file.
bool compiler_accepts_file(const char *path);

// After a compile error, the message's first line has the first diagnostic, and the compiler's output
// follows.
[[nodiscard]] bool compiler_build_library(const CompileRequest *request, Error *error);

// The directory that contains tripod/controller.h. Free it with g_free.
char *compiler_get_include_directory();
