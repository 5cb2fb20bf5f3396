// What one view draws, in order: the result of culling and LOD selection.
#pragma once

#include "lod/lod_mesh.h"

#include "shared.h"

// The part of an instance that one DrawInstance draws. A blended instance draws its opaque fragments with the
// opaque instances, so that they occlude; later, back to front, its back faces and then its front faces.
typedef enum DrawPhase : uint8_t {
    DRAW_PHASE_ALL_FACES,
    DRAW_PHASE_OPAQUE_FRAGMENTS,
    DRAW_PHASE_BACK_FACES,
    DRAW_PHASE_FRONT_FACES
} DrawPhase;

typedef enum CullMode : uint8_t { CULL_MODE_NONE, CULL_MODE_BACK, CULL_MODE_FRONT } CullMode;

typedef struct DrawInstance {
    const Mesh *geometry;    // the scene's mesh, or with `uses_lod` its LodMesh's
    uint32_t mesh, material; // indices into the scene
    uint32_t row;            // of the instance table
    DrawPhase phase;
    CullMode cull_mode;
    bool is_mirrored, uses_lod;
    bool uses_compacted_indices; // its ranges address the culler's indices, once those are written
    float point_size;            // for points
    Vec4 depth_cue_plane;        // for points
} DrawInstance;

// Consecutive indices of an instance, or consecutive vertices if it is points.
typedef struct DrawRange {
    uint32_t instance; // index into DrawList.instances
    uint32_t first, count;
    float depth;            // approximate, in view space
    const Cluster *cluster; // nullptr without LODs
} DrawRange;

// The ranges [begin, end) of a DrawList.
typedef struct RangeSpan {
    size_t begin, end;
} RangeSpan;

// A zeroed struct is empty.
typedef struct DrawList {
    DrawInstance *instances;
    DrawRange *ranges;
    size_t instance_count, instance_capacity, range_count, range_capacity;
    size_t first_blended_range;
    bool uses_compacted_indices; // for its triangles and points
} DrawList;

// One draw call: the same range for consecutive elements of DrawList.instances.
typedef struct DrawCommand {
    const DrawInstance *instance; // the first
    uint32_t instance_count, first, count;
    bool has_consecutive_rows; // false if culling or depth sorting has separated them in the instance table
} DrawCommand;

void draw_list_deinit(DrawList *list);

// Merges as many leading ranges of `span` as one draw call can cover, and removes them from it. Skips empty
// ranges, and returns false when none is left.
bool draw_list_pop_command(const DrawList *list, RangeSpan *span, DrawCommand *command);

// The longest prefix of `span` that reaches `max_primitive_count` only with its last range, if at all.
RangeSpan draw_list_limit_span(const DrawList *list, RangeSpan span, uint64_t max_primitive_count);

size_t draw_list_count_compacted_indices(const DrawList *list, RangeSpan span);
