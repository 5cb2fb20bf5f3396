// Keeps a command from overwriting its own files: no output may be an input or another output.
//
// Files are compared by identity, so every name and link of a file is the same file. An existing file's
// identity is its device and inode. That of a file that does not exist yet is its directory's identity and
// its name, after any dangling symlinks. Pipes and devices such as /dev/null never conflict.
//
// Register each file as early as its path is known. Whichever of two conflicting files is registered second
// fails, with a message that names both roles. Registration lasts for the process, may be repeated, and is
// thread-safe. A nullptr path succeeds.
//
// These register or check their files themselves: load_model, script_read, config_read, bookmarks_read,
// recorder_open, pose_table_open and file_write.
#pragma once

#include "base/error.h"

// `role` is a noun phrase for messages, such as "the model". It is copied.
[[nodiscard]] bool file_guard_add_input(const char *path, const char *role, Error *error);

// `role` is the flag that names the output, such as "--json", or a noun phrase. One role may have many files.
[[nodiscard]] bool file_guard_add_output(const char *path, const char *role, Error *error);

// Fails if writing `path` would change an input, or an output that was registered under another path.
[[nodiscard]] bool file_guard_check_write(const char *path, Error *error);

// Fails if `path` is a regular file whose content does not begin like `signature`, so that a mistyped command
// such as "tripod --record model.obj" cannot destroy a file of another kind. An empty file passes.
[[nodiscard]] bool file_guard_check_signature(const char *path, const char *role, const char *signature,
                                              Error *error);

// Whether `path` is any registered file. For code that generates file names.
bool file_guard_contains(const char *path);
