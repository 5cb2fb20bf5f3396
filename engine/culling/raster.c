// Small triangles are rasterised with fixed-point edge functions on the device's own subpixel grid, so their
// coverage is exact. Each stage is a loop over a structure of arrays, which the compiler vectorises.
#include "culling/raster.h"

#include "culling/raster_large.h"
#include "culling/sample_plane.h"

#include <glib.h>

// In width and in height. It keeps the edge functions within 32 bits.
static constexpr int32_t MAX_SMALL_TRIANGLE_PIXELS = 16;
static constexpr int32_t ALL_CLIP_PLANES = 0b11111; // an outcode: the four sides and the near plane

typedef enum TriangleClass : int32_t { TRIANGLE_CULLED, TRIANGLE_SMALL, TRIANGLE_LARGE } TriangleClass;

typedef struct ScreenTriangles {
    int32_t x[3][MAX_BATCH_TRIANGLES], y[3][MAX_BATCH_TRIANGLES]; // in subpixels
    float max_depth[MAX_BATCH_TRIANGLES], min_depth[MAX_BATCH_TRIANGLES];
    TriangleClass classes[MAX_BATCH_TRIANGLES];
} ScreenTriangles;

// The inclusive range of the pixels whose sample in one plane is inside each triangle's bounding box.
typedef struct PixelBounds {
    int32_t left[MAX_BATCH_TRIANGLES], top[MAX_BATCH_TRIANGLES];
    int32_t right[MAX_BATCH_TRIANGLES], bottom[MAX_BATCH_TRIANGLES];
    int32_t has_samples[MAX_BATCH_TRIANGLES]; // 1 for a small triangle whose range is not empty, else 0
} PixelBounds;

// The samples at which each triangle passed the depth test.
typedef struct SampleCoverage {
    uint32_t sample_count[MAX_BATCH_TRIANGLES];
    uint32_t sample_index[MAX_BATCH_TRIANGLES]; // valid where sample_count is 1
} SampleCoverage;

static inline int32_t min3(int32_t a, int32_t b, int32_t c) {
    return MIN(MIN(a, b), c);
}

static inline int32_t max3(int32_t a, int32_t b, int32_t c) {
    return MAX(MAX(a, b), c);
}

// Transforms and snaps the vertices, and classifies each triangle by its outcodes and its size.
VECTORIZED static void project_triangles(const TriangleBatch *batch, const SampleGrid *grid,
                                         ScreenTriangles *restrict triangles) {
    float positions[3][3][MAX_BATCH_TRIANGLES];
    uint32_t count = batch->triangle_count;
    for (uint32_t i = 0; i < count; i++)
        for (int corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++)
                positions[corner][axis][i] = batch->positions[batch->indices[3 * i + corner]].raw[axis];

    const Vec4 to_clip[4] = {batch->to_clip[0], batch->to_clip[1], batch->to_clip[2], batch->to_clip[3]};
    int32_t half_width = grid->width << (grid->subpixel_bits - 1);
    int32_t half_height = grid->height << (grid->subpixel_bits - 1);
    int32_t max_small_size = MAX_SMALL_TRIANGLE_PIXELS << grid->subpixel_bits;
    for (uint32_t i = 0; i < count; i++) {
        int32_t x[3], y[3], outcode_union = 0, outcode_intersection = ~0;
        float depth[3];
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            float px = positions[k][0][i], py = positions[k][1][i], pz = positions[k][2][i];
            float clip_x = TRANSFORM_TO_CLIP(to_clip, x, px, py, pz);
            float clip_y = TRANSFORM_TO_CLIP(to_clip, y, px, py, pz);
            float clip_z = TRANSFORM_TO_CLIP(to_clip, z, px, py, pz);
            float w = TRANSFORM_TO_CLIP(to_clip, w, px, py, pz), inverse_w = 1 / w;
            int32_t outcode = ALL_CLIP_PLANES ^ ((clip_x < w) | (-clip_x < w) << 1 | (clip_y < w) << 2 |
                                                 (-clip_y < w) << 3 | (clip_z < w) << 4);
            outcode_union |= outcode;
            outcode_intersection &= outcode;
            x[k] = round_to_even(outcode ? 0 : clip_x * inverse_w * (float)half_width) + half_width;
            y[k] = round_to_even(outcode ? 0 : clip_y * inverse_w * (float)half_height) + half_height;
            triangles->x[k][i] = x[k];
            triangles->y[k][i] = y[k];
            depth[k] = clip_z * inverse_w;
        }
        float max_depth = MAX(MAX(depth[0], depth[1]), depth[2]);
        float min_depth = MIN(MIN(depth[0], depth[1]), depth[2]);
        float depth_bias = (max_depth - min_depth) * DEPTH_RANGE_EPSILON + max_depth * DEPTH_EPSILON;
        triangles->max_depth[i] = max_depth + depth_bias;
        triangles->min_depth[i] = min_depth - depth_bias;
        int32_t size = MAX(max3(x[0], x[1], x[2]) - min3(x[0], x[1], x[2]),
                           max3(y[0], y[1], y[2]) - min3(y[0], y[1], y[2]));
        triangles->classes[i] = outcode_intersection                        ? TRIANGLE_CULLED
                                : (outcode_union | (size > max_small_size)) ? TRIANGLE_LARGE
                                                                            : TRIANGLE_SMALL;
    }
}

// Culls back-facing and zero-area small triangles. Winds the rest clockwise, so that their edge functions are
// positive inside.
VECTORIZED static void cull_back_faces(ScreenTriangles *restrict triangles, uint32_t count,
                                       Winding culled_winding) {
    for (uint32_t i = 0; i < count; i++) {
        int32_t x0 = triangles->x[0][i], x1 = triangles->x[1][i], x2 = triangles->x[2][i];
        int32_t y0 = triangles->y[0][i], y1 = triangles->y[1][i], y2 = triangles->y[2][i];
        // Unsigned, since a large triangle's area may overflow. That result is not used.
        int32_t area =
            (int32_t)((uint32_t)(x1 - x0) * (uint32_t)(y2 - y0) - (uint32_t)(x2 - x0) * (uint32_t)(y1 - y0));
        Winding winding = (area > 0) - (area < 0);
        TriangleClass triangle_class = triangles->classes[i];
        int32_t is_culled =
            (triangle_class == TRIANGLE_SMALL) & ((winding == WINDING_NONE) | (winding == culled_winding));
        triangles->classes[i] = is_culled ? TRIANGLE_CULLED : triangle_class;
        triangles->x[1][i] = area < 0 ? x2 : x1;
        triangles->y[1][i] = area < 0 ? y2 : y1;
        triangles->x[2][i] = area < 0 ? x1 : x2;
        triangles->y[2][i] = area < 0 ? y1 : y2;
    }
}

VECTORIZED static void compute_pixel_bounds(const ScreenTriangles *triangles, uint32_t count,
                                            const SamplePlane *plane, PixelBounds *restrict bounds) {
    int32_t bits = plane->subpixel_bits, round_up = (1 << bits) - 1;
    int32_t offset_x = plane->sample_offset[0], offset_y = plane->sample_offset[1];
    const int32_t (*x)[MAX_BATCH_TRIANGLES] = triangles->x, (*y)[MAX_BATCH_TRIANGLES] = triangles->y;
    for (uint32_t i = 0; i < count; i++) {
        bounds->left[i] = (min3(x[0][i], x[1][i], x[2][i]) - offset_x + round_up) >> bits;
        bounds->top[i] = (min3(y[0][i], y[1][i], y[2][i]) - offset_y + round_up) >> bits;
        bounds->right[i] = (max3(x[0][i], x[1][i], x[2][i]) - offset_x) >> bits;
        bounds->bottom[i] = (max3(y[0][i], y[1][i], y[2][i]) - offset_y) >> bits;
        bounds->has_samples[i] = (triangles->classes[i] == TRIANGLE_SMALL) &
                                 (bounds->left[i] <= bounds->right[i]) &
                                 (bounds->top[i] <= bounds->bottom[i]);
    }
}

// Evaluates the edge functions incrementally, four columns at a time. The device's fill rule is not modelled:
// a sample exactly on an edge is depth-tested, but its depth is not written.
BENIGN_DATA_RACE VECTORIZED static void
rasterize_small_triangles(const ScreenTriangles *triangles, const PixelBounds *bounds,
                          const uint32_t *active_triangles, uint32_t active_count, const SamplePlane *plane,
                          bool opaque, SampleCoverage *restrict coverage) {
    const Int4 lane_offsets = {0, 1, 2, 3};
    const int32_t pixel_size = 1 << plane->subpixel_bits, row_stride = plane->row_stride;
    for (const uint32_t *active = active_triangles; active < active_triangles + active_count; active++) {
        uint32_t i = *active;
        int32_t left = bounds->left[i], top = bounds->top[i];
        int32_t x = left * pixel_size + plane->sample_offset[0],
                y = top * pixel_size + plane->sample_offset[1];
        Int4 edge_values[3]; // in the top row
        int32_t column_steps[3], row_steps[3];
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            int32_t dx = triangles->x[(k + 1) % 3][i] - triangles->x[k][i];
            int32_t dy = triangles->y[(k + 1) % 3][i] - triangles->y[k][i];
            column_steps[k] = -dy * pixel_size;
            row_steps[k] = dx * pixel_size;
            edge_values[k] = dx * (y - triangles->y[k][i]) - dy * (x - triangles->x[k][i]) +
                             lane_offsets * column_steps[k];
        }
        Float4 max_depth = float4_splat(triangles->max_depth[i]);
        Float4 min_depth = float4_splat(opaque ? triangles->min_depth[i] : 0);
        Int4 visible_counts = {}, visible_samples = {};
        for (int32_t column = left; column <= bounds->right[i]; column += 4) {
            Int4 e0 = edge_values[0], e1 = edge_values[1], e2 = edge_values[2];
            for (int32_t sample = top * row_stride + column;
                 sample <= bounds->bottom[i] * row_stride + column; sample += row_stride) {
                Float4 stored = float4_load_unaligned(plane->depths + sample);
                Int4 visible_mask = ((e0 | e1 | e2) >= 0) & (max_depth >= stored);
                Int4 write_mask = (e0 > 0) & (e1 > 0) & (e2 > 0) & (min_depth > stored);
                float4_store_unaligned(plane->depths + sample, float4_select(write_mask, min_depth, stored));
                visible_counts -= visible_mask;
                visible_samples |= visible_mask & (lane_offsets + sample);
                e0 += row_steps[0];
                e1 += row_steps[1];
                e2 += row_steps[2];
            }
            for (int k = 0; k < 3; k++)
                edge_values[k] += 4 * column_steps[k];
        }
        int32_t visible_count = int4_sum_lanes(visible_counts);
        int32_t visible_sample =
            visible_samples[0] | visible_samples[1] | visible_samples[2] | visible_samples[3];
        coverage->sample_count[i] += visible_count;
        coverage->sample_index[i] |= visible_count ? plane->first_sample + visible_sample : 0;
    }
}

uint32_t raster_draw_triangles(OcclusionBuffer *buffer, const TriangleBatch *batch,
                               VisibilityCandidate *candidates) {
    ScreenTriangles triangles;
    SampleCoverage coverage;
    uint32_t count = batch->triangle_count;
    project_triangles(batch, &buffer->grid, &triangles);
    cull_back_faces(&triangles, count, batch->culled_winding);
    memset(coverage.sample_count, 0, count * sizeof(uint32_t));
    memset(coverage.sample_index, 0, count * sizeof(uint32_t));
    for (uint32_t plane_index = 0; plane_index < buffer->grid.sample_count; plane_index++) {
        SamplePlane plane = occlusion_buffer_get_plane(buffer, plane_index);
        PixelBounds bounds;
        compute_pixel_bounds(&triangles, count, &plane, &bounds);
        uint32_t active_triangles[MAX_BATCH_TRIANGLES], active_count = 0;
        for (uint32_t i = 0; i < count; i++) { // branchless stream compaction
            active_triangles[active_count] = i;
            active_count += bounds.has_samples[i];
        }
        rasterize_small_triangles(&triangles, &bounds, active_triangles, active_count, &plane, batch->opaque,
                                  &coverage);
    }

    uint32_t candidate_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        // A visible large triangle counts as covering several samples.
        uint32_t sample_count = triangles.classes[i] == TRIANGLE_LARGE
                                    ? 2 * raster_draw_large_triangle(buffer, batch, i)
                                    : coverage.sample_count[i];
        candidates[candidate_count] =
            (VisibilityCandidate){.primitive = i,
                                  .sample_index = sample_count == 1 ? coverage.sample_index[i] : 0,
                                  .max_depth = sample_count == 1 ? triangles.max_depth[i] : INFINITY};
        candidate_count += sample_count > 0;
    }
    return candidate_count;
}
