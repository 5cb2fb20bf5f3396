// Morph targets and linear blend skinning, on the CPU, so that rays, bounds and culling see what is drawn.
//
// A Deformer's arrays are indexed by the file's own vertices, and Mesh.deformer_vertices maps a mesh's
// vertices to those. So welding and splitting need to carry only that one attribute.
#pragma once

#include "math/float4.h"
#include "scene/mesh.h"

typedef struct JointInfluence {
    uint32_t joint; // an index into the skin's joints
    float weight;   // a vertex's weights sum to 1
} JointInfluence;

typedef struct SkinJoint {
    Affine3d inverse_bind_matrix; // from the mesh's node space, including Mesh.origin, to the joint's space
    uint32_t node;
} SkinJoint;

typedef struct Skin {
    uint32_t first_joint, joint_count; // in SceneAsset.joints; at least 1
} Skin;

typedef struct Deformer {
    uint32_t vertex_count;

    uint32_t influences_per_vertex; // 0 without skinning
    uint32_t first_influence;       // in SceneAsset.influences: `influences_per_vertex` for each vertex
    uint32_t joint_count;           // above every JointInfluence.joint

    uint32_t morph_target_count;
    // In SceneAsset.morph_deltas: `vertex_count` displacements for each target.
    uint32_t first_position_delta;
    uint32_t first_normal_delta; // NO_INDEX if the targets have none

    // 1 if the file has no normals, so that they follow the deformed triangles; otherwise 0.
    uint32_t recomputes_normals;
} Deformer;

typedef struct JointMatrix {
    Float4 columns[4];
} JointMatrix;

typedef struct DeformParams {
    const Deformer *deformer;
    const JointInfluence *influences;  // SceneAsset.influences
    const vec3s *morph_deltas;         // SceneAsset.morph_deltas
    const float *morph_weights;        // one for each target; nullptr applies no target
    const JointMatrix *joint_matrices; // one for each joint; nullptr applies no skinning
} DeformParams;

// Writes the positions, normals, tangents and bounds of `result`, which has the same attributes as `source`.
// Fails if a position is not finite.
[[nodiscard]] bool mesh_deform(const Mesh *source, const DeformParams *params, Mesh *result, Error *error);
