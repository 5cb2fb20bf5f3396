#pragma once

#include "scene/scene_asset.h"

// Checks every index, range and name in the asset's pointer-free arrays, and the meshes' deformer references,
// so that no file or importer process can cause an out-of-bounds access. The message names the field.
[[nodiscard]] bool scene_asset_validate(const SceneAsset *asset, Error *error);
