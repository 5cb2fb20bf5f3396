// The renderer does not draw refraction, so transmission is approximated by alpha blending.
#pragma once

#include "scene/scene_asset.h"

// If so, approximate_transmission needs the decoded textures in the asset.
bool has_transmission_textures(const SceneAsset *asset);

// Makes each opaque, transmissive material blended. A transmission texture becomes the alpha channel of a
// copy of the base colour texture.
[[nodiscard]] bool approximate_transmission(SceneAsset *asset, Error *error);
