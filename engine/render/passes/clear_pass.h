// Fills a frame with opaque black, for the pixels that no view covers.
#pragma once

#include "gpu/image.h"

void clear_pass_record(const Gpu *gpu, VkCommandBuffer commands, GpuImage *output);
