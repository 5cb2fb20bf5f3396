// Converts the build of a 3MF package to the context's asset.
#pragma once

#include "formats/3mf/3mf_materials.h"

// Uses the context and the package of `materials`. The caller then adds the textures that it lists.
[[nodiscard]] bool convert_3mf_scene(MaterialCache *materials);
