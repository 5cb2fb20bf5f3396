#pragma once

#include "base/error.h"

#include <stddef.h>

// Replaces the file atomically: after a failure or a crash it has its old content. Symlinks are followed,
// even dangling ones, and a pipe or device such as /dev/stdout is written to. Fails if file_guard.h protects
// `path`.
[[nodiscard]] bool file_write(const char *path, const void *bytes, size_t size, Error *error);

// The same without the guard, for a read-modify-write of an input, such as the config file.
[[nodiscard]] bool file_write_back(const char *path, const void *bytes, size_t size, Error *error);

// The directory of the running executable, which also holds its helper programs and bundled plugins. The
// string is static.
const char *get_executable_directory();
