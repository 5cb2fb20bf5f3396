// Loads models for a command. A slow load shows its progress on a terminal, warnings are printed, and every
// file that was read is registered with base/file_guard.h.
#pragma once

#include "formats/model.h"
#include "session/session.h"

// Sets `request.importer_directory`. The request's own progress callback is still called.
[[nodiscard]] SceneState *load_model(ModelRequest request, Error *error);

// The model at `path`, or the default scene for nullptr.
[[nodiscard]] SceneState *load_scene(const char *path, Error *error);

// session_create with load_scene. Notices and logs go to standard error unless `desc` has its own callbacks.
[[nodiscard]] Session *create_command_session(const SessionOptions *options, SessionDesc desc, Error *error);
