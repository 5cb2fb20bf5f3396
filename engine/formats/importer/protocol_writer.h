// Writes the records of protocol.h. Each function returns false if a write failed. Only meshes and textures
// leave `output` unflushed.
#pragma once

#include "scene/scene_asset.h"

#include <stdio.h>

[[nodiscard]] bool protocol_write_progress(FILE *output, double fraction);

// Writes one of an asset's meshes ahead of the rest, in order, and deinitialises it. protocol_write_asset
// skips such meshes.
[[nodiscard]] bool protocol_write_mesh(FILE *output, Mesh *mesh);

// Writes the next texture, which must not also be in the asset, and frees its texels.
[[nodiscard]] bool protocol_write_texture(FILE *output, Texture *texture);

// Ends with RECORD_END. Frees each texture and mesh once it is written, to lower the peak memory of the two
// processes, so afterwards `asset` can only be destroyed.
[[nodiscard]] bool protocol_write_asset(FILE *output, SceneAsset *asset);

[[nodiscard]] bool protocol_write_error(FILE *output, const Error *error);
