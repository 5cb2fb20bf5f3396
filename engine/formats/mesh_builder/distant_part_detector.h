// Floats relative to one origin cannot resolve a small part that is far from that origin. While vertices are
// converted, this keeps the exact positions of such parts; distant_parts.h later gives each its own origin.
//
// Files list a part's vertices together, so a part starts at a long step between consecutive vertices that
// short steps follow. That vertex becomes an anchor, and the vertices near an anchor are its candidates.
#pragma once

#include "base/error.h"
#include "math/affine.h"

#include <stddef.h>
#include <stdint.h>

// Values of DistantPartDetector.min_ratio. A mesh needs about 12 bits for each edge to keep its normals and
// its area, whereas points only need to stay distinct.
constexpr double DISTANT_MESH_RATIO = 1 << 12;
constexpr double DISTANT_POINTS_RATIO = 1 << 20;

constexpr uint32_t MAX_ANCHOR_COUNT = 1024;

typedef struct Anchor {
    tripod_vec3 position;
    double radius;     // in the L1 norm
    bool is_connected; // to geometry outside the radius, so it is not a separate part
} Anchor;

typedef struct AnchoredVertex {
    tripod_vec3 position;
    uint32_t vertex, anchor;
} AnchoredVertex;

// Zero-initialise it.
typedef struct DistantPartDetector {
    double min_ratio; // of a part's distance to the spacing of its vertices; 0 disables the detection
    Anchor *anchors;
    size_t anchor_count, anchor_capacity;
    AnchoredVertex *vertices; // in ascending order
    size_t vertex_count, vertex_capacity;
    tripod_vec3 previous_position;
    double previous_step;
} DistantPartDetector;

// The vertices [first_vertex, first_vertex + count), by axis.
typedef struct PositionBatch {
    const double *x, *y, *z;
    size_t first_vertex, count;
    tripod_vec3 origin;
} PositionBatch;

void distant_part_detector_deinit(DistantPartDetector *detector);

// Batches must be consecutive and not empty.
[[nodiscard]] bool distant_part_detector_scan(DistantPartDetector *detector, const PositionBatch *batch,
                                              Error *error);
