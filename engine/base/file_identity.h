// Determines which file a path refers to, whether or not that file exists yet.
#pragma once

#include <limits.h>
#include <sys/types.h>

typedef struct FileIdentity {
    dev_t device;
    ino_t inode;             // of the file, or of its directory if the file does not exist
    char name[NAME_MAX + 1]; // "" if the file exists
} FileIdentity;

// Returns false for anything but a regular file or an unused name in an existing directory.
[[nodiscard]] bool file_get_identity(const char *path, FileIdentity *identity);
bool file_identity_equals(const FileIdentity *first, const FileIdentity *second);

// Follows the symlinks in the last component of `path`, dangling ones included, and returns the path that
// opening it for writing would create or change. Free it with g_free. Returns nullptr with ELOOP in errno for
// a symlink cycle.
[[nodiscard]] char *file_resolve_symlinks(const char *path);
