// The interface between the renderer and a culling algorithm. For each image, the renderer calls
// culler_begin, and then culls and draws the ranges of `draw_list` in order, in one or more spans.
//
// Every implementation is conservative: with DETAIL_FULL its image equals that of DETAIL_PLAIN, except for
// depth ties.
#pragma once

#include "base/cancellation.h"
#include "culling/camera.h"
#include "culling/draw_list.h"

// The finest grid that an implementation can reproduce.
constexpr uint32_t MAX_CULLER_SUBPIXEL_BITS = 8;

// What these point to must stay unchanged until the image's last range is drawn.
typedef struct CullParams {
    const View *view; // with an explicit sample count
    const Camera *camera;
    const InstanceTable *instances;
    const LodMesh *lod_meshes; // parallel to the scene's meshes; may be nullptr
    uint32_t subpixel_bits;    // as passed to camera_make
    bool has_standard_sample_locations;
    const atomic_bool *cancel_flag;
} CullParams;

typedef struct Culler Culler;

typedef struct CullerInterface {
    bool (*begin)(Culler *culler, const CullParams *params, Error *error);
    // These two are called only while draw_list.uses_compacted_indices is set.
    bool (*cull_ranges)(Culler *culler, RangeSpan span, Error *error);
    void (*write_indices)(Culler *culler, RangeSpan span, uint32_t *indices);
    void (*destroy)(Culler *culler);
} CullerInterface;

// The first member of each implementation's struct.
struct Culler {
    const CullerInterface *interface;
    DrawList draw_list;
};

// Rebuilds `draw_list`.
[[nodiscard]] static inline bool culler_begin(Culler *culler, const CullParams *params, Error *error) {
    return culler->interface->begin(culler, params, error);
}

// Reduces the `count` of each range in `span` to its potentially visible primitives. The spans that were
// culled earlier in the image also occlude.
[[nodiscard]] static inline bool culler_cull_ranges(Culler *culler, RangeSpan span, Error *error) {
    return !culler->draw_list.uses_compacted_indices || culler->interface->cull_ranges(culler, span, error);
}

// Writes the draw_list_count_compacted_indices of `span`, which must be above 0, and makes each range's
// `first` an offset into `indices`. `span` must lie within the one that was culled last.
static inline void culler_write_indices(Culler *culler, RangeSpan span, uint32_t *indices) {
    culler->interface->write_indices(culler, span, indices);
}

// Accepts nullptr.
static inline void culler_destroy(Culler *culler) {
    if (culler)
        culler->interface->destroy(culler);
}
