// Converts assimp's node hierarchy, with the meshes, materials and textures that it uses, to the context's
// asset.
#pragma once

#include "formats/assimp/assimp_import.h"
#include "formats/assimp/assimp_mesh.h"

typedef struct NodeDescription {
    const char *name;   // "" for a node that assimp has generated
    Affine3d transform; // relative to the parent
    bool is_omitted;    // its children become roots; only for a root without meshes
} NodeDescription;

// The format-specific steps, all optional but the first. A `mesh_index` refers to assimp's scene.
typedef struct AssimpConverter {
    void *user_data;
    // Corrects `description`, which starts with assimp's name and transform. Unless it is omitted, the node
    // becomes the asset's next.
    bool (*describe_node)(void *user_data, const struct aiNode *node, NodeDescription *description);
    // Sets the skin, the morph weights and the deformer, which start as NO_INDEX, of each of that node's
    // meshes.
    bool (*describe_attachment)(void *user_data, const struct aiNode *node, unsigned mesh_index,
                                MeshAttachment *attachment, uint32_t *deformer);
    // Runs before a mesh is converted, which happens once for each deformer that it is attached with.
    bool (*prepare_mesh)(void *user_data, unsigned mesh_index, VertexOverrides *overrides);
    // Corrects the result of assimp_convert_material. `mesh` is the first that uses the material.
    void (*adjust_material)(const struct aiMaterial *source, const struct aiMesh *mesh, Material *material);
} AssimpConverter;

// Describes a root that assimp has generated to hold the file's own roots. It is omitted unless it has an
// effect.
NodeDescription assimp_describe_generated_root(const struct aiNode *root, Affine3d transform);

[[nodiscard]] bool assimp_convert_scene(AssimpImport *import, AssimpConverter converter);
