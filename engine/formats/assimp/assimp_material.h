#pragma once

#include "formats/assimp/assimp_import.h"

#include <assimp/material.h>

// Converts the Phong-style material of FBX, Collada or 3DS. `material` starts as the fallback.
[[nodiscard]] bool assimp_convert_material(AssimpImport *import, const struct aiMaterial *source,
                                           Material *material);

// Records the external images of every material as dependencies, whether or not they are drawn.
[[nodiscard]] bool assimp_record_images(AssimpImport *import);
