#include "base/file_guard.h"

#include "base/file_identity.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>

// Identities are computed at each check and never stored: saving a file by renaming gives it a new inode, and
// the file system then reuses the old one for an unrelated file.
typedef struct GuardedFile {
    char *path, *role;
} GuardedFile;

static GMutex mutex;
static GPtrArray *inputs, *outputs; // of GuardedFile
static GHashTable *input_paths;     // a set, so that reloading a model adds nothing

static GMutexLocker *lock_registry() {
    GMutexLocker *locker = g_mutex_locker_new(&mutex);
    if (!inputs) {
        inputs = g_ptr_array_new();
        outputs = g_ptr_array_new();
        input_paths = g_hash_table_new(g_str_hash, g_str_equal);
    }
    return locker;
}

static GuardedFile *append_file(GPtrArray *files, const char *path, const char *role) {
    GuardedFile *file = g_new(GuardedFile, 1);
    *file = (GuardedFile){g_strdup(path), g_strdup(role)};
    g_ptr_array_add(files, file);
    return file;
}

// Returns the first of `files` that is the same file as `path`, or nullptr.
static const GuardedFile *find_same_file(const GPtrArray *files, const char *path) {
    FileIdentity identity, other;
    if (files->len == 0 || !file_get_identity(path, &identity))
        return nullptr;
    for (guint i = 0; i < files->len; i++) {
        const GuardedFile *file = files->pdata[i];
        if (file_get_identity(file->path, &other) && file_identity_equals(&identity, &other))
            return file;
    }
    return nullptr;
}

static bool report_overwritten_input(const char *output_path, const char *output_role, const char *input_path,
                                     const char *input_role, Error *error) {
    return FAIL(error, "%s %s would overwrite %s, which is %s; choose another output path", output_role,
                output_path, input_path, input_role);
}

// `is_registered` is set if the output is `path` itself, with this role or with any for nullptr.
static bool check_output(const char *path, const char *role, bool *is_registered, Error *error) {
    const GuardedFile *output = find_same_file(outputs, path);
    *is_registered = output && g_str_equal(output->path, path) && (!role || g_str_equal(output->role, role));
    if (!role)
        role = *is_registered ? output->role : "writing";
    const GuardedFile *input = find_same_file(inputs, path);
    if (input)
        return report_overwritten_input(path, role, input->path, input->role, error);
    return !output || *is_registered ||
           FAIL(error, "%s %s and %s %s are the same file; choose another path for one of them", output->role,
                output->path, role, path);
}

bool file_guard_add_input(const char *path, const char *role, Error *error) {
    if (!path)
        return true;
    g_autoptr(GMutexLocker) locker = lock_registry();
    // A rejected input is registered too, so that a caller that only logs the error still cannot overwrite
    // it.
    if (!g_hash_table_contains(input_paths, path))
        g_hash_table_add(input_paths, append_file(inputs, path, role)->path);
    const GuardedFile *output = find_same_file(outputs, path);
    return !output || report_overwritten_input(output->path, output->role, path, role, error);
}

bool file_guard_add_output(const char *path, const char *role, Error *error) {
    if (!path)
        return true;
    g_autoptr(GMutexLocker) locker = lock_registry();
    bool is_registered;
    if (!check_output(path, role, &is_registered, error))
        return false;
    if (!is_registered)
        append_file(outputs, path, role);
    return true;
}

bool file_guard_check_write(const char *path, Error *error) {
    g_autoptr(GMutexLocker) locker = lock_registry();
    bool is_registered;
    return check_output(path, nullptr, &is_registered, error);
}

bool file_guard_check_signature(const char *path, const char *role, const char *signature, Error *error) {
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL(error, "%s: cannot read the existing file %s: %s", role, path, g_strerror(errno));
    char prefix[16];
    size_t length = fread(prefix, 1, MIN(sizeof prefix, strlen(signature)), file);
    bool matches = !ferror(file) && memcmp(prefix, signature, length) == 0;
    fclose(file);
    return matches ||
           FAIL(error, "%s would overwrite %s, which it did not write; choose another name", role, path);
}

bool file_guard_contains(const char *path) {
    g_autoptr(GMutexLocker) locker = lock_registry();
    return find_same_file(inputs, path) || find_same_file(outputs, path);
}
