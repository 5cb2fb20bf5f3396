#pragma once

#include "base/error.h"
#include "render/resources/shaders.h"

// Compiles a copy of the shaders/ directory, and registers its files as inputs with the file guard. Fails if
// the copy's SHADER_INTERFACE_VERSION is not this build's. On failure `shaders` is left empty.
[[nodiscard]] bool shaders_init_from_directory(Shaders *shaders, const char *directory, Error *error);
