#include "base/file_identity.h"

#include <errno.h>
#include <glib.h>
#include <sys/stat.h>

static constexpr unsigned MAX_SYMLINK_DEPTH = 40; // as in the Linux kernel

char *file_resolve_symlinks(const char *path) {
    char *resolved = g_strdup(path);
    for (unsigned depth = 0; depth <= MAX_SYMLINK_DEPTH; depth++) {
        g_autofree char *target = g_file_read_link(resolved, nullptr);
        if (!target)
            return resolved;
        g_autofree char *directory = g_path_get_dirname(resolved);
        g_free(resolved);
        resolved =
            g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(directory, target, nullptr);
    }
    g_free(resolved);
    errno = ELOOP;
    return nullptr;
}

bool file_get_identity(const char *path, FileIdentity *identity) {
    struct stat status;
    if (stat(path, &status) == 0) {
        *identity = (FileIdentity){.device = status.st_dev, .inode = status.st_ino};
        return S_ISREG(status.st_mode);
    }
    g_autofree char *target = errno == ENOENT ? file_resolve_symlinks(path) : nullptr;
    if (!target)
        return false;
    g_autofree char *directory = g_path_get_dirname(target);
    g_autofree char *name = g_path_get_basename(target);
    if (stat(directory, &status) != 0)
        return false;
    *identity = (FileIdentity){.device = status.st_dev, .inode = status.st_ino};
    return g_strlcpy(identity->name, name, sizeof identity->name) < sizeof identity->name;
}

bool file_identity_equals(const FileIdentity *first, const FileIdentity *second) {
    return first->device == second->device && first->inode == second->inode &&
           g_str_equal(first->name, second->name);
}
