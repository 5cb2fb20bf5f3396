// Text OFF. assimp is not used: it drops faces of more than nine corners, and misses comments and truncation.
#pragma once

#include "formats/common/load_context.h"

// Adds the content of `context->source` to `context->asset`.
[[nodiscard]] bool off_read(LoadContext *context);
