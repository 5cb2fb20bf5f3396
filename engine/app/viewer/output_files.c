#include "viewer/output_files.h"

#include "cli.h"
#include "pose_table.h"

#include <glib.h>

static constexpr gint64 STREAM_LOCK_TIMEOUT_MICROSECONDS = 50'000;

bool output_files_init(OutputFiles *files, const char *record_path, const char *poses_path, Error *error) {
    *files = (OutputFiles){.poses_path = poses_path,
                           .stream_mutex = PTHREAD_MUTEX_INITIALIZER,
                           .save_mutex = PTHREAD_MUTEX_INITIALIZER};
    if (!pose_table_reserve(poses_path, error))
        return false;
    files->recorder = record_path ? recorder_open(record_path, error) : nullptr;
    return !record_path || files->recorder;
}

bool output_files_open_poses(OutputFiles *files, Error *error) {
    if (!files->poses_path)
        return true;
    files->poses = pose_table_open(files->poses_path, error);
    if (files->poses)
        fputs(POSE_TABLE_HEADER, files->poses);
    return files->poses;
}

static void report_write_error(OutputFiles *files, const Error *error) {
    cli_print_message("%s", error->message);
    files->has_write_error = true;
}

// The caller holds stream_mutex.
static bool close_streams(OutputFiles *files) {
    Error error;
    if (!recorder_close(g_steal_pointer(&files->recorder), &error))
        report_write_error(files, &error);
    if (files->poses && !pose_table_close(g_steal_pointer(&files->poses), files->poses_path, &error))
        report_write_error(files, &error);
    return !files->has_write_error;
}

bool output_files_close(OutputFiles *files) {
    pthread_mutex_lock(&files->stream_mutex);
    bool is_complete = close_streams(files);
    pthread_mutex_unlock(&files->stream_mutex);
    return is_complete;
}

bool output_files_close_for_exit(OutputFiles *files) {
    pthread_mutex_lock(&files->save_mutex);
    gint64 microseconds = g_get_real_time() + STREAM_LOCK_TIMEOUT_MICROSECONDS;
    struct timespec deadline = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC * 1000};
    return pthread_mutex_timedlock(&files->stream_mutex, &deadline) != 0 || close_streams(files);
}
