// Writes events to a script as they occur, so that an interrupted run is kept up to its last frame.
#pragma once

#include "base/error.h"
#include "input/event.h"

typedef struct Recorder Recorder;

// Registers `path` as the output of --record, and fails if it holds anything but an earlier recording. That
// recording is untouched until the first frame, which renames it to PATH.1 or the next unused number.
[[nodiscard]] Recorder *recorder_open(const char *path, Error *error);

// The file grows by whole lines at each EVENT_FRAME. Only the first failure is reported; later events are
// dropped.
[[nodiscard]] bool recorder_write(Recorder *recorder, const Event *event, Error *error);

// Returns the earlier recording's new path once, and otherwise nullptr. Free it with g_free.
char *recorder_take_backup_path(Recorder *recorder);

// Ends the script. Fails if any part of it was not written. Accepts nullptr.
[[nodiscard]] bool recorder_close(Recorder *recorder, Error *error);
