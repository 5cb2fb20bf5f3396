#include "culling/occlusion_buffer.h"

#include "base/array.h"
#include "culling/sample_plane.h"

#include <stdlib.h>

// Vulkan's standard sample locations, in sixteenths of a pixel.
static constexpr int32_t SAMPLE_LOCATIONS_1X[1][2] = {{8, 8}};
static constexpr int32_t SAMPLE_LOCATIONS_4X[MAX_SAMPLE_PLANES][2] = {{6, 2}, {14, 6}, {2, 10}, {10, 14}};

static constexpr float BOX_MARGIN_PIXELS = 0.02f; // for rounding in the projection of a box

bool occlusion_buffer_clear(OcclusionBuffer *buffer, SampleGrid grid, Error *error) {
    buffer->grid = grid;
    buffer->row_stride = (grid.width + 7) & ~(size_t)3; // padded, since rows are read four samples at a time
    buffer->plane_size = buffer->row_stride * grid.height;
    size_t depth_count = buffer->plane_size * grid.sample_count;
    if (depth_count > UINT32_MAX)
        return FAIL(error, "%ux%u is too large at %u samples: use a smaller --size", grid.width, grid.height,
                    grid.sample_count);
    if (!array_reserve(&buffer->depths, &buffer->capacity, depth_count, sizeof(float), error))
        return false;
    memset(buffer->depths, 0, depth_count * sizeof(float));
    return true;
}

void occlusion_buffer_deinit(OcclusionBuffer *buffer) {
    free(buffer->depths);
    *buffer = (OcclusionBuffer){};
}

SamplePlane occlusion_buffer_get_plane(const OcclusionBuffer *buffer, uint32_t plane_index) {
    const int32_t *location =
        buffer->grid.sample_count == 1 ? SAMPLE_LOCATIONS_1X[0] : SAMPLE_LOCATIONS_4X[plane_index];
    int32_t bits = buffer->grid.subpixel_bits;
    return (SamplePlane){.depths = buffer->depths + plane_index * buffer->plane_size,
                         .first_sample = plane_index * buffer->plane_size,
                         .row_stride = buffer->row_stride,
                         .sample_offset = {location[0] << (bits - 4), location[1] << (bits - 4)},
                         .subpixel_bits = bits};
}

// `min` and `max` are the box's bounds in normalised device coordinates.
BENIGN_DATA_RACE static bool is_occluded_in_plane(const SamplePlane *plane, Float4 min, Float4 max,
                                                  const SampleGrid *grid) {
    float subpixel_size = 1.0f / (1 << plane->subpixel_bits), margin = BOX_MARGIN_PIXELS + subpixel_size;
    float offset_x = plane->sample_offset[0] * subpixel_size,
          offset_y = plane->sample_offset[1] * subpixel_size;
    float half_width = grid->width / 2.0f, half_height = grid->height / 2.0f;
    // Adding 1 makes each value positive, so that the conversion rounds down.
    int32_t left = (int32_t)((min[0] + 1) * half_width - offset_x - margin + 1);
    int32_t top = (int32_t)((min[1] + 1) * half_height - offset_y - margin + 1);
    int32_t right = (int32_t)((max[0] + 1) * half_width - offset_x + margin + 1) - 1;
    int32_t bottom = (int32_t)((max[1] + 1) * half_height - offset_y + margin + 1) - 1;
    Float4 max_depth =
        float4_splat(max[2] + (max[2] - min[2]) * DEPTH_RANGE_EPSILON + max[2] * DEPTH_EPSILON);
    for (int32_t row = top; row <= bottom; row++) {
        const float *depths = plane->depths + row * plane->row_stride;
        Int4 visible_mask = {};
        for (int32_t column = left; column <= right; column += 4)
            visible_mask |= (max_depth >= float4_load_unaligned(depths + column)) &
                            ((Int4){0, 1, 2, 3} + column <= right);
        if (int4_sum_lanes(visible_mask))
            return false;
    }
    return true;
}

bool occlusion_buffer_is_box_occluded(const OcclusionBuffer *buffer, const Vec4 to_clip[4], vec3s center,
                                      vec3s half_extent) {
    Float4 half_axes[3], clip_center = float4_from_vec4(to_clip[3]);
    for (int i = 0; i < 3; i++) {
        clip_center += float4_from_vec4(to_clip[i]) * center.raw[i];
        half_axes[i] = float4_from_vec4(to_clip[i]) * half_extent.raw[i];
    }
    Float4 min = float4_splat(INFINITY), max = -min;
    bool crosses_near_plane = false;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        Float4 corner = clip_center + (i & 1 ? half_axes[0] : -half_axes[0]) +
                        (i & 2 ? half_axes[1] : -half_axes[1]) + (i & 4 ? half_axes[2] : -half_axes[2]);
        crosses_near_plane |= !(corner[2] < corner[3]);
        min = float4_min(min, corner / corner[3]);
        max = float4_max(max, corner / corner[3]);
    }
    if (crosses_near_plane)
        return false;
    min = float4_min(float4_max(min, float4_splat(-1)), float4_splat(1));
    max = float4_min(float4_max(max, float4_splat(-1)), float4_splat(1));
    for (uint32_t i = 0; i < buffer->grid.sample_count; i++) {
        SamplePlane plane = occlusion_buffer_get_plane(buffer, i);
        if (!is_occluded_in_plane(&plane, min, max, &buffer->grid))
            return false;
    }
    return true;
}
