// Hands loaded models to the session and the renderer. A failed load leaves the current scene in place.
#pragma once

#include "viewer/viewer.h"

// The `on_scene` of SessionDesc, with the Viewer as `context`.
[[nodiscard]] bool viewer_on_scene(void *context, const SceneState *scene, Error *error);

// The `get_stored_up_axis` of SessionDesc.
UpAxis viewer_get_stored_up_axis(void *context, const char *model_path);

// The caller of these two holds OutputFiles.stream_mutex.

[[nodiscard]] bool viewer_open_default_scene(Viewer *viewer, Error *error);

// Shows a model that has finished loading, and starts any reload. Fails only if there is nothing to show.
[[nodiscard]] bool viewer_update_scene(Viewer *viewer, Error *error);
