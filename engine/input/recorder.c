#include "input/recorder.h"

#include "base/file_guard.h"
#include "base/file_identity.h"
#include "input/script.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static constexpr char RECORDING_HEADER[] = "# Recorded by tripod. Play it with replay, or with --script.\n";

struct Recorder {
    char *path;
    char *created_path; // set if recorder_open created the file; symlinks are resolved
    char *backup_path;
    int descriptor;
    off_t written_size; // always at the end of a line
    double time;        // of the last event
    GString *buffer;
    Error error; // the first failure
};

static bool check_path(const char *path, Error *error) {
    return file_guard_add_output(path, "--record", error) &&
           file_guard_check_signature(path, "--record", RECORDING_HEADER, error);
}

static int open_for_writing(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
}

static void buffer_event(Recorder *recorder, const Event *event) {
    g_autofree char *line = script_format_event(event);
    g_string_append(recorder->buffer, line);
    recorder->time = event->time;
}

Recorder *recorder_open(const char *path, Error *error) {
    if (!check_path(path, error))
        return nullptr;
    bool existed = access(path, F_OK) == 0;
    int descriptor = open_for_writing(path);
    if (descriptor < 0) {
        error_set(error, "cannot record to %s: %s", path, g_strerror(errno));
        return nullptr;
    }
    Recorder *recorder = g_new(Recorder, 1);
    *recorder = (Recorder){.path = g_strdup(path),
                           .created_path = existed ? nullptr : file_resolve_symlinks(path),
                           .descriptor = descriptor,
                           .buffer = g_string_new(RECORDING_HEADER)};
    buffer_event(recorder, &(Event){.kind = EVENT_FORMAT, .value = SCRIPT_FORMAT_VERSION});
    return recorder;
}

// Creates the first unused PATH.N, so that no other process can choose it. Returns nullptr with errno.
static char *reserve_backup_path(const char *path) {
    for (unsigned number = 1;; number++) {
        g_autofree char *backup_path = g_strdup_printf("%s.%u", path, number);
        if (file_guard_contains(backup_path))
            continue;
        int descriptor = open(backup_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (descriptor >= 0) {
            close(descriptor);
            return g_steal_pointer(&backup_path);
        }
        if (errno != EEXIST)
            return nullptr;
    }
}

// A symlink stays in place: its target is renamed and created again.
static bool back_up_earlier_recording(Recorder *recorder, Error *error) {
    struct stat status;
    if (stat(recorder->path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    g_autofree char *target = file_resolve_symlinks(recorder->path);
    g_autofree char *backup_path = target ? reserve_backup_path(target) : nullptr;
    if (!backup_path || rename(target, backup_path) != 0) {
        error_set(error, "cannot back up the earlier recording %s: %s", recorder->path, g_strerror(errno));
        if (backup_path)
            unlink(backup_path);
        return false;
    }
    recorder->backup_path = g_steal_pointer(&backup_path);
    close(recorder->descriptor);
    recorder->descriptor = open_for_writing(target);
    return recorder->descriptor >= 0 ||
           FAIL(error, "cannot record to %s: %s", recorder->path, g_strerror(errno));
}

static bool report_write_error(const Recorder *recorder, Error *error) {
    return FAIL(error, "the recording %s is incomplete: %s", recorder->path, g_strerror(errno));
}

static bool flush_buffer(Recorder *recorder, Error *error) {
    // The command has read more files since recorder_open, and another process may have written this one.
    if (recorder->written_size == 0 &&
        !(check_path(recorder->path, error) && back_up_earlier_recording(recorder, error)))
        return false;
    const GString *buffer = recorder->buffer;
    for (size_t offset = 0; offset < buffer->len;) {
        ssize_t size = write(recorder->descriptor, buffer->str + offset, buffer->len - offset);
        if (size < 0 && errno != EINTR) {
            report_write_error(recorder, error);
            if (offset > 0 && ftruncate(recorder->descriptor, recorder->written_size) != 0)
                g_strlcat(error->message, "; its last line may be partial", sizeof error->message);
            return false;
        }
        offset += (size_t)MAX(size, 0);
    }
    recorder->written_size += (off_t)buffer->len;
    g_string_truncate(recorder->buffer, 0);
    return true;
}

bool recorder_write(Recorder *recorder, const Event *event, Error *error) {
    if (recorder->error.code != ERROR_NONE)
        return true;
    buffer_event(recorder, event);
    if ((event->kind != EVENT_FRAME && event->kind != EVENT_END) || flush_buffer(recorder, &recorder->error))
        return true;
    *error = recorder->error;
    return false;
}

char *recorder_take_backup_path(Recorder *recorder) {
    return g_steal_pointer(&recorder->backup_path);
}

bool recorder_close(Recorder *recorder, Error *error) {
    if (!recorder)
        return true;
    struct stat status;
    if (recorder->written_size > 0)
        (void)recorder_write(recorder, &(Event){.time = recorder->time, .kind = EVENT_END}, error);
    else if (recorder->created_path && stat(recorder->created_path, &status) == 0 && status.st_size == 0)
        unlink(recorder->created_path);
    if (recorder->descriptor >= 0 && close(recorder->descriptor) != 0 && recorder->error.code == ERROR_NONE)
        report_write_error(recorder, &recorder->error);
    bool is_complete = recorder->error.code == ERROR_NONE;
    if (!is_complete)
        *error = recorder->error;
    g_string_free(recorder->buffer, TRUE);
    g_free(recorder->backup_path);
    g_free(recorder->created_path);
    g_free(recorder->path);
    g_free(recorder);
    return is_complete;
}
