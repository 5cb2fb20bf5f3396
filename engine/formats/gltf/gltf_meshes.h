// Converts each mesh when a node first uses it. Each of its primitives becomes a Mesh.
#pragma once

#include "formats/gltf/gltf_materials.h"

typedef struct GltfMesh {
    bool is_skinned, has_node_weights; // by any node; set these before the conversion
    bool is_converted;
    uint32_t first_mesh, mesh_count; // in the asset
    uint32_t morph_target_count;     // the maximum over its primitives
} GltfMesh;

typedef struct GltfMeshes {
    GltfBuffers *buffers;
    GltfMaterials *materials;
    FILE *output; // receives each mesh, which is then zeroed in the asset; may be nullptr
    GltfMesh *meshes;
    uint32_t converted_count;
    GArray *deformers; // the deformer index or NO_INDEX for each of the asset's meshes
} GltfMeshes;

// Call gltf_meshes_deinit even after a failure.
[[nodiscard]] bool gltf_meshes_init(GltfMeshes *meshes, GltfMaterials *materials, FILE *output);

// Accepts a zeroed struct.
void gltf_meshes_deinit(GltfMeshes *meshes);

// Does nothing if the mesh is already converted.
[[nodiscard]] bool gltf_meshes_convert(GltfMeshes *meshes, uint32_t index);
