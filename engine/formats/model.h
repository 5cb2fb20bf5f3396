// Loads a model file as a scene.
#pragma once

#include "formats/common/byte_source.h"
#include "formats/model_request.h"
#include "scene/scene_state.h"

// Thread-safe. The error message starts with the path. The caller reports the asset's warnings.
[[nodiscard]] SceneState *model_load(const ModelRequest *request, Error *error);

// The same for an open source, of which it takes ownership. `request->path` determines the format and the
// directory of external files, and the importer process reads that path instead of `source`.
[[nodiscard]] SceneState *model_read(const ModelRequest *request, ByteSource source, Error *error);
