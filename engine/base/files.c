#include "base/files.h"

#include "base/file_guard.h"
#include "base/file_identity.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_stream(const char *path, const void *bytes, size_t size) {
    FILE *stream = fopen(path, "wbe");
    if (!stream)
        return false;
    bool is_written = fwrite(bytes, 1, size, stream) == size;
    return fclose(stream) == 0 && is_written;
}

bool file_write_back(const char *path, const void *bytes, size_t size, Error *error) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    // An unlinked file, which /dev/stdout may be, has no name to rename over.
    if (exists && (!S_ISREG(status.st_mode) || status.st_nlink == 0))
        return write_stream(path, bytes, size) || FAIL(error, "cannot write %s: %s", path, g_strerror(errno));

    g_autofree char *target = file_resolve_symlinks(path);
    if (!target || (exists && access(target, W_OK) != 0))
        return FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the enum is a set of flags
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    g_autoptr(GError) glib_error = nullptr;
    if (g_file_set_contents_full(target, bytes, (gssize)size, flags,
                                 exists ? (int)(status.st_mode & 0777) : 0666, &glib_error))
        return true;
    // GLib's message names its temporary file. The strerror text follows the last colon.
    const char *reason = strrchr(glib_error->message, ':');
    return FAIL(error, "cannot write %s: %s", path, reason ? reason + 2 : glib_error->message);
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
    return file_guard_check_write(path, error) && file_write_back(path, bytes, size, error);
}

const char *get_executable_directory() {
    static char *directory;
    static GMutex mutex;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (!directory) {
        g_autofree char *executable = g_file_read_link("/proc/self/exe", nullptr);
        directory = g_path_get_dirname(executable ? executable : "/");
    }
    return directory;
}
