// The small text files that users edit and tripod stores: scripts, bookmarks and the config file.
#pragma once

#include "base/error.h"

#include <stddef.h>

// Returns UTF-8 in which every line ending is '\n' and every no-break space is ' '. Release it with free().
[[nodiscard]] char *text_file_decode(const char *bytes, size_t size, Error *error);

// Reads and decodes a file or a pipe, and registers it with file_guard_add_input under `role`. The error
// names the path.
[[nodiscard]] char *text_file_read(const char *path, const char *role, Error *error);

// The same, but a file that does not exist reads as "".
[[nodiscard]] char *text_file_read_optional(const char *path, const char *role, Error *error);

// Returns the new text, allocated by GLib, or nullptr on failure. It may modify `old_text`.
typedef char *TextTransform(void *context, char *old_text, Error *error);

// An atomic read-modify-write, serialised between processes. It creates the file and its directory if
// necessary. Every line ends as the file's first line did. After a failure the file is unchanged.
[[nodiscard]] bool text_file_update(const char *path, const char *role, TextTransform *transform,
                                    void *context, Error *error);
