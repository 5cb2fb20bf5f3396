// RGBA8 textures in host memory, and their mipmaps.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct Color8 {
    uint8_t r, g, b, a; // sRGB, with linear alpha
} Color8;

typedef struct Texture {
    uint32_t width, height;
    Color8 *texels; // the top row first; the texture slot that binds them determines whether they are sRGB
} Texture;

// Returns the next mip level, whose texels the caller frees; they are nullptr on failure. With `is_srgb`,
// the box filter averages linear values. It runs on the CPU because a CPU device blits several times slower.
[[nodiscard]] Texture texture_downsample(const Texture *texture, bool is_srgb, Error *error);
