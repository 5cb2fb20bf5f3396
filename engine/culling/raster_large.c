// A scanline rasteriser in 2D homogeneous coordinates (Olano and Greer, 1997), which needs no clipping. The
// device clips and snaps these triangles in its own way, so a triangle is dilated for the depth test and
// eroded for the depth write.
#include "culling/raster_large.h"

#include "culling/sample_plane.h"

#include <glib.h>
#include <tripod/vector.h>

// How far clipping and snapping may move an edge.
static constexpr double EDGE_MARGIN_PIXELS = 0.07;

// The function a * x + b * y + c of a position in pixels.
typedef struct PlaneEquation {
    double a, b, c;
} PlaneEquation;

typedef struct TriangleSetup {
    PlaneEquation edges[3]; // edge functions, normalised to the signed distance in pixels; positive inside
    PlaneEquation depth;
    double top, bottom; // the range of rows
} TriangleSetup;

// The columns [left, right] of one row, and the depth along them.
typedef struct Span {
    int32_t left, right;
    float left_depth, depth_step;
} Span;

typedef enum Conservativeness { OUTER_CONSERVATIVE = -1, INNER_CONSERVATIVE = 1 } Conservativeness;

// Narrows [*min_x, *max_x] to where `edge` is at least `min_distance` at `y`.
static void clip_span_to_edge(PlaneEquation edge, double y, double min_distance, double *min_x,
                              double *max_x) {
    double remainder = min_distance - edge.b * y - edge.c;
    if (edge.a > 0)
        *min_x = MAX(*min_x, remainder / edge.a);
    else if (edge.a < 0)
        *max_x = MIN(*max_x, remainder / edge.a);
    else if (remainder > 0)
        *max_x = -1;
}

// An outer-conservative span is wider and nearer than the device's; an inner one is narrower and farther.
// Returns false if the row is outside the triangle.
static inline bool compute_span(const TriangleSetup *triangle, const SamplePlane *plane, uint32_t width,
                                int32_t row, Conservativeness sign, Span *span) {
    double subpixel_size = 1.0 / (1 << plane->subpixel_bits), margin = EDGE_MARGIN_PIXELS + subpixel_size;
    double offset_x = plane->sample_offset[0] * subpixel_size,
           y = row + plane->sample_offset[1] * subpixel_size;
    double min_x = offset_x, max_x = width - 1 + offset_x;
    for (int k = 0; k < 3; k++)
        clip_span_to_edge(triangle->edges[k], y, sign * margin, &min_x, &max_x);
    if (!(min_x <= max_x))
        return false;
    span->left = (int32_t)ceil(min_x - offset_x);
    span->right = (int32_t)(max_x - offset_x);

    PlaneEquation depth = triangle->depth;
    double depth_scale = 1 - sign * DEPTH_EPSILON, slope_bias = (fabs(depth.a) + fabs(depth.b)) * margin;
    span->left_depth =
        (depth.a * (span->left + offset_x) + depth.b * y + depth.c) * depth_scale - sign * slope_bias;
    span->depth_step = depth.a * depth_scale;
    return true;
}

BENIGN_DATA_RACE VECTORIZED static bool depth_test_span(const float *depths, Span span) {
    int32_t is_visible = 0;
    for (int32_t x = span.left; x <= span.right; x++)
        is_visible |= span.left_depth + span.depth_step * (float)(x - span.left) >= depths[x];
    return is_visible;
}

BENIGN_DATA_RACE VECTORIZED static void write_span_depths(float *depths, Span span) {
    for (int32_t x = span.left; x <= span.right; x++) {
        float depth = span.left_depth + span.depth_step * (float)(x - span.left);
        depths[x] = ((depth > depths[x]) & (depth < MAX_OCCLUDER_DEPTH)) ? depth : depths[x];
    }
}

// Returns whether any sample passed the depth test. Rows before the first that passes need no write.
static bool rasterize_rows(const TriangleSetup *triangle, SamplePlane plane, uint32_t width, bool opaque) {
    bool is_visible = false;
    for (int32_t row = triangle->top; row <= triangle->bottom; row++) {
        float *depths = plane.depths + row * plane.row_stride;
        Span span;
        if (!is_visible && compute_span(triangle, &plane, width, row, OUTER_CONSERVATIVE, &span))
            is_visible = depth_test_span(depths, span);
        if (is_visible && opaque && compute_span(triangle, &plane, width, row, INNER_CONSERVATIVE, &span))
            write_span_depths(depths, span);
    }
    return is_visible;
}

bool raster_draw_large_triangle(OcclusionBuffer *buffer, const TriangleBatch *batch, uint32_t triangle) {
    const SampleGrid *grid = &buffer->grid;
    tripod_vec3 corners[3]; // (x * w, y * w, w), with x and y in pixels
    double clip_z[3];
    TriangleSetup setup = {.top = INFINITY, .bottom = -INFINITY};
    for (int k = 0; k < 3; k++) {
        vec3s position = batch->positions[batch->indices[3 * triangle + k]];
        double x = TRANSFORM_TO_CLIP(batch->to_clip, x, position.x, position.y, position.z);
        double y = TRANSFORM_TO_CLIP(batch->to_clip, y, position.x, position.y, position.z);
        double w = TRANSFORM_TO_CLIP(batch->to_clip, w, position.x, position.y, position.z);
        clip_z[k] = TRANSFORM_TO_CLIP(batch->to_clip, z, position.x, position.y, position.z);
        corners[k] = (tripod_vec3){(x + w) * grid->width / 2, (y + w) * grid->height / 2, w};
        setup.top = MIN(setup.top, w > 0 ? corners[k].y / w - 1 : 0);
        setup.bottom = MAX(setup.bottom, w > 0 ? corners[k].y / w + 1 : grid->height);
    }
    setup.top = CLAMP(setup.top, 0, grid->height);
    setup.bottom = MIN(setup.bottom, grid->height - 1);

    // The edge functions are the rows of the inverse of the corner matrix.
    double determinant = tripod_vec3_dot(corners[0], tripod_vec3_cross(corners[1], corners[2]));
    for (int k = 0; k < 3; k++) {
        tripod_vec3 edge =
            tripod_vec3_scale(tripod_vec3_cross(corners[(k + 1) % 3], corners[(k + 2) % 3]), 1 / determinant);
        double gradient = sqrt(edge.x * edge.x + edge.y * edge.y);
        // Snapping can flip a sliver and makes its depths unreliable, so it is visible but does not occlude.
        if (!(gradient * fabs(corners[k].z) < 1 / (4 * EDGE_MARGIN_PIXELS)) || gradient == 0)
            return true;
        setup.edges[k] = (PlaneEquation){edge.x / gradient, edge.y / gradient, edge.z / gradient};
        setup.depth.a += edge.x * clip_z[k];
        setup.depth.b += edge.y * clip_z[k];
        setup.depth.c += edge.z * clip_z[k];
    }
    if (determinant * batch->culled_winding > 0)
        return false;
    bool is_visible = false;
    for (uint32_t i = 0; i < grid->sample_count; i++)
        is_visible |=
            rasterize_rows(&setup, occlusion_buffer_get_plane(buffer, i), grid->width, batch->opaque);
    return is_visible;
}
