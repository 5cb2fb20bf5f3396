// A private in-memory copy of a plugin's shared library. The original can be rewritten or truncated at any
// time, which would crash a process that maps it, and dlopen returns the old code for a path that it has
// seen.
#pragma once

#include "rig/error_text.h"

#include <tripod/controller.h>

// Copies the file and checks that it is a complete ELF file. Returns a file descriptor, or -1.
[[nodiscard]] int library_copy_file(const char *path, ErrorText *error);

typedef struct LibraryPath {
    char text[48];
} LibraryPath;

// The path under which this process loads `library_fd`.
LibraryPath library_get_path(int library_fd);

typedef struct Library {
    void *handle;
    const tripod_controller *controller; // validated
} Library;

// Loads the copy into this process.
[[nodiscard]] bool library_open(Library *library, int library_fd, ErrorText *error);

// Unloads the library if it is open, and closes `library_fd`.
void library_close(Library *library, int library_fd);
