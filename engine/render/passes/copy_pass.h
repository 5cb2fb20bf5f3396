// Copies a view's image into its rectangle of the frame.
#pragma once

#include "gpu/image.h"

// `source` must fit into `output` at `offset`.
void copy_pass_record(const Gpu *gpu, VkCommandBuffer commands, GpuImage *source, GpuImage *output,
                      VkOffset2D offset);
