#include "input/text_file.h"

#include "base/array.h"
#include "base/file_guard.h"
#include "base/file_identity.h"
#include "base/files.h"
#include "base/text_encoding.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static constexpr size_t MAX_FILE_SIZE = 256 << 20; // a device such as /dev/zero has no end
static constexpr size_t MIN_READ_SIZE = 4096;

static void normalize_whitespace(char *text) {
    char *output = text;
    for (const char *input = text; *input;) {
        bool is_two_bytes = strncmp(input, "\r\n", 2) == 0 || strncmp(input, "\u00A0", 2) == 0;
        *output++ = *input == '\r' ? '\n' : is_two_bytes ? ' ' : *input;
        input += is_two_bytes ? 2 : 1;
    }
    *output = '\0';
}

// The first line ending in `text`.
static const char *detect_line_ending(const char *text) {
    const char *end = text + strcspn(text, "\r\n");
    if (*end != '\r')
        return "\n";
    return end[1] == '\n' ? "\r\n" : "\r";
}

// `line_ending` is optional.
static char *decode_text(const char *bytes, size_t size, const char **line_ending, Error *error) {
    size_t text_size;
    char *text = text_decode_bytes(bytes, size, &text_size, error);
    if (!text)
        return nullptr;
    if (strlen(text) != text_size) {
        error_set(error, "this is not a text file: it contains a NUL byte; save it as UTF-8");
        free(text);
        return nullptr;
    }
    if (line_ending)
        *line_ending = detect_line_ending(text);
    normalize_whitespace(text);
    return text;
}

char *text_file_decode(const char *bytes, size_t size, Error *error) {
    return decode_text(bytes, size, nullptr, error);
}

// The caller frees `*bytes`, even on failure.
static bool read_stream(FILE *file, char **bytes, size_t *size, Error *error) {
    for (size_t capacity = 0; !feof(file);) {
        if (*size > MAX_FILE_SIZE)
            return FAIL(error, "its size exceeds the maximum of %zu MiB", MAX_FILE_SIZE >> 20);
        if (!array_reserve(bytes, &capacity, *size + MIN_READ_SIZE, 1, error))
            return false;
        *size += fread(*bytes + *size, 1, MIN(capacity, MAX_FILE_SIZE + 1) - *size, file);
        if (ferror(file))
            return FAIL(error, "%s", g_strerror(errno));
    }
    return true;
}

static char *read_text(const char *path, const char *role, bool is_optional, const char **line_ending,
                       Error *error) {
    if (!file_guard_add_input(path, role, error))
        return nullptr;
    FILE *file = fopen(path, "rbe");
    if (!file && is_optional && (errno == ENOENT || errno == ENOTDIR))
        return decode_text("", 0, line_ending, error);
    if (!file) {
        error_set(error, "cannot read %s: %s", path, g_strerror(errno));
        return nullptr;
    }
    char *bytes = nullptr;
    size_t size = 0;
    char *text =
        read_stream(file, &bytes, &size, error) ? decode_text(bytes, size, line_ending, error) : nullptr;
    if (!text)
        error_prepend(error, "cannot read %s: ", path);
    fclose(file);
    free(bytes);
    return text;
}

char *text_file_read(const char *path, const char *role, Error *error) {
    return read_text(path, role, false, nullptr, error);
}

char *text_file_read_optional(const char *path, const char *role, Error *error) {
    return read_text(path, role, true, nullptr, error);
}

// Each write replaces the file's inode, so the lock is on its directory. Returns a descriptor, or -1 with
// errno.
static int lock_directory_of(const char *path) {
    g_autofree char *link_directory = g_path_get_dirname(path);
    g_autofree char *target =
        g_mkdir_with_parents(link_directory, 0700) == 0 ? file_resolve_symlinks(path) : nullptr;
    if (!target)
        return -1;
    g_autofree char *directory = g_path_get_dirname(target);
    int descriptor = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0)
        flock(descriptor, LOCK_EX); // on a file system without locks the write is still atomic
    return descriptor;
}

bool text_file_update(const char *path, const char *role, TextTransform *transform, void *context,
                      Error *error) {
    int lock = lock_directory_of(path);
    if (lock < 0)
        return FAIL(error, "cannot write to the directory of %s: %s", path, g_strerror(errno));
    const char *line_ending;
    char *old_text = read_text(path, role, true, &line_ending, error);
    g_autofree char *new_text = old_text ? transform(context, old_text, error) : nullptr;
    g_auto(GStrv) lines = new_text ? g_strsplit(new_text, "\n", -1) : nullptr;
    g_autofree char *text = lines ? g_strjoinv(line_ending, lines) : nullptr;
    bool is_written = text && file_write_back(path, text, strlen(text), error);
    free(old_text);
    flock(lock, LOCK_UN); // close() alone would leave it held by a child that has not called exec yet
    close(lock);
    return is_written;
}
