// The conservative depth buffer of software occlusion culling. Each sample holds a lower bound of the
// device's final depth there. Depth is reversed, as on the device: greater is nearer.
//
// Threads write to it concurrently, without locks. A race can lose an update, which loosens a bound and
// leaves a few more triangles to draw, but never makes a bound wrong.
#pragma once

#include "base/error.h"

#include "shared.h"

#include <cglm/types-struct.h>
#include <stddef.h>
#include <stdint.h>

// The device's rasterisation grid, which the software rasteriser reproduces.
typedef struct SampleGrid {
    uint32_t width, height; // in pixels
    uint32_t sample_count;  // 1 or 4, at Vulkan's standard sample locations
    uint32_t subpixel_bits; // 4 to 8
} SampleGrid;

// A zeroed struct is valid, and empty until it is cleared.
typedef struct OcclusionBuffer {
    SampleGrid grid;
    float *depths;                           // one plane for each sample location
    size_t row_stride, plane_size, capacity; // in floats
} OcclusionBuffer;

// Resizes the buffer to `grid` and sets every sample to the far plane.
[[nodiscard]] bool occlusion_buffer_clear(OcclusionBuffer *buffer, SampleGrid grid, Error *error);
void occlusion_buffer_deinit(OcclusionBuffer *buffer);

// True only if the box fails the depth test at every sample. `to_clip` is the columns of its
// model-view-projection matrix.
bool occlusion_buffer_is_box_occluded(const OcclusionBuffer *buffer, const Vec4 to_clip[4], vec3s center,
                                      vec3s half_extent);
