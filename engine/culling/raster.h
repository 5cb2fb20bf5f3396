// The software rasteriser: depth-tests primitives against an OcclusionBuffer, adds the opaque ones to it as
// occluders, and returns those that are potentially visible. It is conservative: a primitive that the device
// would draw at any sample is never rejected.
#pragma once

#include "culling/occlusion_buffer.h"

constexpr uint32_t MAX_BATCH_TRIANGLES = 256;

// On the screen. The value is the sign of a triangle's area in framebuffer coordinates.
typedef enum Winding : int32_t { WINDING_COUNTER_CLOCKWISE = -1, WINDING_NONE, WINDING_CLOCKWISE } Winding;

typedef struct TriangleBatch {
    const vec3s *positions;
    const uint32_t *indices;
    uint32_t triangle_count; // up to MAX_BATCH_TRIANGLES
    const Vec4 *to_clip;     // the four columns of the model-view-projection matrix
    Winding culled_winding;
    bool opaque; // only an opaque batch writes depth
} TriangleBatch;

// A primitive that passed the depth test. A triangle that passed at a single sample records it, so that it
// can be retested cheaply after more occluders are drawn.
typedef struct VisibilityCandidate {
    uint32_t primitive;    // in its batch
    uint32_t sample_index; // into OcclusionBuffer.depths
    float max_depth;       // at that sample; INFINITY if it may be visible at several
} VisibilityCandidate;

// Writes the candidates in the batch's order and returns their count. `candidates` must have room for
// `triangle_count` elements.
uint32_t raster_draw_triangles(OcclusionBuffer *buffer, const TriangleBatch *batch,
                               VisibilityCandidate *candidates);

// Repeats the depth test of a candidate from raster_draw_triangles.
static inline bool raster_retest_candidate(const OcclusionBuffer *buffer,
                                           const VisibilityCandidate *candidate) {
    return candidate->max_depth >= buffer->depths[candidate->sample_index];
}

typedef struct PointBatch {
    const vec3s *positions;
    const Vec4 *to_clip;
    float point_size; // in whole pixels
    bool opaque;
} PointBatch;

// Draws the points `candidates[0..candidate_count).primitive`, compacts the array to those that pass, and
// returns their count. To retest them, draw them again.
uint32_t raster_draw_points(OcclusionBuffer *buffer, const PointBatch *batch, VisibilityCandidate *candidates,
                            uint32_t candidate_count);
