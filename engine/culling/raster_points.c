// A point is a square sprite of constant depth, centred on the position that the vertex shader snaps.
#include "culling/raster.h"

#include "culling/sample_plane.h"

typedef struct PointSprite {
    int32_t left, top, right, bottom; // in subpixels
    float max_depth, min_depth;
} PointSprite;

// Returns whether any sample passed the depth test. As with triangles, a sample exactly on the border is
// tested but not written.
BENIGN_DATA_RACE static bool rasterize_sprite(const SamplePlane *plane, const PointSprite *sprite) {
    int32_t bits = plane->subpixel_bits, round_up = (1 << bits) - 1;
    int32_t left = sprite->left - plane->sample_offset[0], right = sprite->right - plane->sample_offset[0];
    int32_t top = sprite->top - plane->sample_offset[1], bottom = sprite->bottom - plane->sample_offset[1];
    Float4 max_depth = float4_splat(sprite->max_depth), min_depth = float4_splat(sprite->min_depth);
    Int4 visible_mask = {};
    for (int32_t column = (left + round_up) >> bits; column <= right >> bits; column += 4) {
        Int4 x = ((Int4){0, 1, 2, 3} + column) << bits;
        Int4 coverage_mask = x <= right, interior_mask = (x > left) & (x < right);
        for (int32_t row = (top + round_up) >> bits; row <= bottom >> bits; row++) {
            float *depths = plane->depths + row * plane->row_stride + column;
            Float4 stored = float4_load_unaligned(depths);
            visible_mask |= coverage_mask & (max_depth >= stored);
            Int4 write_mask =
                interior_mask & (min_depth > stored) & -(row << bits > top && row << bits < bottom);
            // Most points write nothing, and a store would invalidate the cache line on other cores.
            if (int4_sum_lanes(write_mask))
                float4_store_unaligned(depths, float4_select(write_mask, min_depth, stored));
        }
    }
    return int4_sum_lanes(visible_mask);
}

uint32_t raster_draw_points(OcclusionBuffer *buffer, const PointBatch *batch, VisibilityCandidate *candidates,
                            uint32_t candidate_count) {
    const SampleGrid *grid = &buffer->grid;
    const Vec4 *to_clip = batch->to_clip;
    int32_t half_width = grid->width << (grid->subpixel_bits - 1);
    int32_t half_height = grid->height << (grid->subpixel_bits - 1);
    int32_t half_size = (int32_t)batch->point_size << (grid->subpixel_bits - 1);
    SamplePlane planes[MAX_SAMPLE_PLANES];
    for (uint32_t i = 0; i < grid->sample_count; i++)
        planes[i] = occlusion_buffer_get_plane(buffer, i);

    uint32_t visible_count = 0;
    for (uint32_t i = 0; i < candidate_count; i++) {
        vec3s position = batch->positions[candidates[i].primitive];
        Float4 clip =
            (float4_from_vec4(to_clip[0]) * position.x + float4_from_vec4(to_clip[1]) * position.y) +
            (float4_from_vec4(to_clip[2]) * position.z + float4_from_vec4(to_clip[3]));
        Float4 screen = clip * (1 / clip[3]) * (Float4){half_width, half_height, 1, 1};
        // Devices differ in how they clip a sprite that crosses the viewport's edge, so it counts as visible.
        bool is_visible = clip[3] > 0 && fabsf(screen[0]) < half_width + 2 * half_size &&
                          fabsf(screen[1]) < half_height + 2 * half_size;
        if (is_visible && screen[2] < MAX_OCCLUDER_DEPTH && fabsf(screen[0]) < half_width - half_size - 1 &&
            fabsf(screen[1]) < half_height - half_size - 1) {
            int32_t x = round_to_even(screen[0]) + half_width, y = round_to_even(screen[1]) + half_height;
            PointSprite sprite = {.left = x - half_size,
                                  .top = y - half_size,
                                  .right = x + half_size,
                                  .bottom = y + half_size,
                                  .max_depth = screen[2] * (1 + DEPTH_EPSILON),
                                  .min_depth = batch->opaque ? screen[2] * (1 - DEPTH_EPSILON) : 0};
            is_visible = false;
            for (uint32_t k = 0; k < grid->sample_count; k++)
                is_visible |= rasterize_sprite(&planes[k], &sprite);
        }
        candidates[visible_count] = candidates[i];
        visible_count += is_visible;
    }
    return visible_count;
}
