// Wavefront OBJ.
#pragma once

#include "formats/common/load_context.h"

// Adds the content of `context->source` to `context->asset`.
[[nodiscard]] bool obj_read(LoadContext *context);
