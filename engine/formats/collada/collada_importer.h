// Collada. assimp reads the primitives, materials and hierarchy from an edited copy of the text; what it
// cannot give correctly is read from the document.
#pragma once

#include "formats/common/load_context.h"

// Adds the model and its textures to the context's asset.
[[nodiscard]] bool import_collada(LoadContext *context);
