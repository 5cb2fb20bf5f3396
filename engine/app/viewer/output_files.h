// The window's recording and pose table, and the locks that let the main thread exit without damaging a file
// while the viewer thread is still running.
#pragma once

#include "input/recorder.h"

#include <pthread.h>
#include <stdio.h>

typedef struct OutputFiles {
    Recorder *recorder; // nullptr without --record
    FILE *poses;        // nullptr without --poses, and before the first model has loaded
    const char *poses_path;
    bool has_write_error;

    // The viewer thread holds it while it may append to `recorder` or `poses`. That includes calls into
    // plugins, which can block for ever.
    pthread_mutex_t stream_mutex;
    // The viewer thread holds it while it saves any other file.
    pthread_mutex_t save_mutex;
} OutputFiles;

// Validates both paths, which may be nullptr, and changes no existing file. Register the inputs with
// file_guard.h first.
[[nodiscard]] bool output_files_init(OutputFiles *files, const char *record_path, const char *poses_path,
                                     Error *error);

// Truncates the pose table and writes its header. Call it once the first model's dependencies are known.
[[nodiscard]] bool output_files_open_poses(OutputFiles *files, Error *error);

// Closes both files, and prints any write error. Returns false if there has been one. It may be repeated.
[[nodiscard]] bool output_files_close(OutputFiles *files);

// The same for the main thread, which must then exit: it keeps both mutexes. It waits for a save in progress.
// If the viewer thread does not release `stream_mutex` at once, the two files are left as of their last
// frame.
[[nodiscard]] bool output_files_close_for_exit(OutputFiles *files);
