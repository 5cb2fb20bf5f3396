#pragma once

#include "image/host_image.h"

// Saves `image` in the working directory as STEM-001.png, or with the next unused number, where STEM is
// `model_name` without its extension. Returns the file name; free it with g_free.
[[nodiscard]] char *screenshot_save(const HostImage *image, const char *model_name, Error *error);
