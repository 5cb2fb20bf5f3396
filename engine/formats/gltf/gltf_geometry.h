// Converts a mesh primitive to a Mesh.
#pragma once

#include "formats/gltf/gltf_buffers.h"

typedef struct GltfGeometryParams {
    const JsonValue *primitive;
    uint32_t material;                    // in the asset
    uint32_t texcoord_sets[UV_SET_COUNT]; // the N of the TEXCOORD_N attribute for each of Mesh.uvs
    bool is_skinned, is_morphed;          // by any node
} GltfGeometryParams;

// Adds one mesh to the asset, or none if the primitive is empty.
[[nodiscard]] bool gltf_read_geometry(GltfBuffers *buffers, const GltfGeometryParams *params);
