// STL, text and binary. The file's normals are ignored: they are always flat, and often zero or wrong.
#pragma once

#include "formats/common/load_context.h"

// Adds the content of `context->source` to `context->asset`.
[[nodiscard]] bool stl_read(LoadContext *context);
