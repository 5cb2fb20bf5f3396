// Converts the node hierarchy of the default scene.
#pragma once

#include "formats/gltf/gltf_document.h"
#include "math/trs.h"

#define GLTF_VISIBILITY_PATH "extensions/KHR_node_visibility/visible" // from a node

// Each index is NO_INDEX until it is set.
typedef struct GltfNode {
    uint32_t parent;             // in the file
    uint32_t index;              // in SceneAsset.nodes
    uint32_t pose;               // in SceneAsset.poses
    uint32_t first_morph_weight; // in SceneAsset.morph_weights
    uint32_t morph_weight_count;
    bool is_in_scene;
} GltfNode;

typedef struct GltfNodes {
    GltfDocument *document;
    const JsonValue *array;
    GltfNode *nodes;
    uint32_t count;
    uint32_t *scene_nodes; // the file's indices, depth first
    uint32_t scene_node_count;
} GltfNodes;

// Checks the hierarchy, and adds the nodes of the default scene, or else of the first scene, or else all.
// Call gltf_nodes_deinit even after a failure.
[[nodiscard]] bool gltf_nodes_init(GltfNodes *nodes, GltfDocument *document);

// Accepts a zeroed struct.
void gltf_nodes_deinit(GltfNodes *nodes);

// Adds a node and its ancestors unless the asset has them. A joint may be outside the scene.
[[nodiscard]] bool gltf_nodes_add(GltfNodes *nodes, uint32_t index);

// Sets the `pose` of a node that the asset has.
[[nodiscard]] bool gltf_nodes_add_pose(GltfNodes *nodes, uint32_t index);

// From a translation, a quaternion of any length, and a scale.
Trs gltf_make_trs(const double translation[3], const double rotation[4], const double scale[3]);

// From a column-major 4x4 matrix.
Affine3d gltf_make_affine(const double matrix[16]);
