// A loaded model: the node hierarchy, its resources and its animation. It is immutable once a SceneState
// refers to it, so any thread may read it without locks. scene_builder.h constructs one.
#pragma once

#include "scene/animation.h"
#include "scene/components.h"
#include "scene/deformer.h"
#include "scene/material.h"
#include "scene/mesh.h"

typedef struct SceneNode {
    Affine3d transform;   // relative to the parent
    uint32_t parent;      // less than the node's own index; NO_INDEX for a root
    uint32_t name_offset; // into SceneAsset.names
} SceneNode;

// A mesh that is drawn at a node. A node may have several, and a mesh may be attached to many nodes.
typedef struct MeshAttachment {
    uint32_t node, mesh;
    // NO_INDEX for none. A skinned mesh is placed by its joints alone; the node still controls its
    // visibility.
    uint32_t skin;
    uint32_t first_morph_weight; // in SceneAsset.morph_weights, with one for each target; NO_INDEX for none
} MeshAttachment;

// In material variant `variant`, `mesh` uses `material`.
typedef struct VariantMapping {
    uint32_t variant, mesh, material;
} VariantMapping;

typedef struct SceneAsset {
    Mesh *meshes;
    Material *materials;
    Texture *textures;
    uint32_t mesh_count, material_count, texture_count;

    // Pointer-free arrays, which SCENE_ARRAYS describes.
    SceneNode *nodes;
    MeshAttachment *attachments;
    uint32_t *invisible_nodes; // those that the file hides, with their subtrees
    SceneCamera *cameras;
    SceneLight *lights;
    uint32_t *variants; // the offset of each material variant's name
    VariantMapping *variant_mappings;
    uint32_t node_count, attachment_count, invisible_node_count, camera_count, light_count, variant_count,
        variant_mapping_count;

    Deformer *deformers;
    JointInfluence *influences;
    vec3s *morph_deltas;
    float *morph_weights; // at rest
    Skin *skins;
    SkinJoint *joints;
    uint32_t deformer_count, influence_count, morph_delta_count, morph_weight_count, skin_count, joint_count;

    AnimationClip *clips;
    AnimationChannel *channels;
    NodePose *poses;
    float *keyframe_values; // times and values, all finite
    uint32_t clip_count, channel_count, pose_count, keyframe_value_count;

    char *names; // NUL-terminated, sanitised UTF-8 strings, end to end; offset 0 is ""
    uint32_t names_size;

    char **warnings;     // sanitised text about what was missing or ignored
    char **dependencies; // the paths, besides the model's own, that the load read or failed to find
    uint32_t warning_count, dependency_count;

    double unit_meters; // the length of one unit; 0 if the file does not specify it
    bool z_up;          // as the file specifies; the coordinates are never rotated
    bool is_default_cube;
} SceneAsset;

typedef enum SceneArray : uint32_t {
    SCENE_ARRAY_NAMES,
    SCENE_ARRAY_NODES,
    SCENE_ARRAY_ATTACHMENTS,
    SCENE_ARRAY_INVISIBLE_NODES,
    SCENE_ARRAY_CAMERAS,
    SCENE_ARRAY_LIGHTS,
    SCENE_ARRAY_VARIANTS,
    SCENE_ARRAY_VARIANT_MAPPINGS,
    SCENE_ARRAY_DEFORMERS,
    SCENE_ARRAY_INFLUENCES,
    SCENE_ARRAY_MORPH_DELTAS,
    SCENE_ARRAY_MORPH_WEIGHTS,
    SCENE_ARRAY_SKINS,
    SCENE_ARRAY_JOINTS,
    SCENE_ARRAY_CLIPS,
    SCENE_ARRAY_CHANNELS,
    SCENE_ARRAY_POSES,
    SCENE_ARRAY_KEYFRAME_VALUES,
    SCENE_ARRAY_COUNT
} SceneArray;

// Code that appends, frees or serialises the pointer-free arrays uses this table.
typedef struct SceneArrayInfo {
    const char *name; // of the elements, in the plural
    uint32_t max_count;
    size_t element_size, pointer_offset, count_offset; // the offsets are into SceneAsset
} SceneArrayInfo;

extern const SceneArrayInfo SCENE_ARRAYS[SCENE_ARRAY_COUNT];

void *scene_asset_get_array(const SceneAsset *asset, SceneArray array, uint32_t *count);

// Accepts nullptr.
void scene_asset_destroy(SceneAsset *asset);

// "" for an unnamed node.
static inline const char *scene_asset_get_node_name(const SceneAsset *asset, uint32_t node) {
    return asset->names + asset->nodes[node].name_offset;
}

// Returns the first node from `first_node` on that matches `pattern`, or NO_INDEX. A pattern is a node's
// name, or a path that ends with it, such as "wheel/bolt"; a leading '/' anchors the path at a root. Paths
// skip unnamed nodes. "#N" is the node with index N, unless a node has that name.
uint32_t scene_asset_find_node(const SceneAsset *asset, const char *pattern, uint32_t first_node);
