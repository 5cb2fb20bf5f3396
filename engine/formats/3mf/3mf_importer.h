// 3MF: the core specification, the materials and production extensions, and slicers' volume types.
#pragma once

#include "formats/common/load_context.h"

// Adds the model and its textures to the context's asset.
[[nodiscard]] bool import_3mf(LoadContext *context);
