#pragma once

#include "image/host_image.h"
#include "render/resources/device_resources.h"

// Reads an output image through the readback ring, a band of rows at a time. The result has straight alpha
// with `has_alpha`, and otherwise three channels. On failure there is nothing to free.
[[nodiscard]] bool read_back_image(DeviceResources *resources, GpuImage *source, bool has_alpha,
                                   HostImage *image, Error *error);
