// An 8-bit image in host memory, as read back from the renderer.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct HostImage {
    uint32_t width, height;
    uint32_t channels; // 3, or 4 with straight alpha
    uint8_t *pixels;   // sRGB, the top row first; the owner frees it with free()
} HostImage;

// Returns the bytes of a PNG file, which the caller frees with free().
[[nodiscard]] uint8_t *host_image_encode_png(const HostImage *image, size_t *size, Error *error);
[[nodiscard]] bool host_image_save_png(const HostImage *image, const char *path, Error *error);
