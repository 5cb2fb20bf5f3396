// FBX, through assimp.
#pragma once

#include "formats/common/load_context.h"

// Adds the model and its textures to the context's asset.
[[nodiscard]] bool import_fbx(LoadContext *context);
