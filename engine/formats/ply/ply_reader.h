// PLY, text and binary.
#pragma once

#include "formats/common/load_context.h"

// Adds the content of `context->source` to `context->asset`.
[[nodiscard]] bool ply_read(LoadContext *context);
