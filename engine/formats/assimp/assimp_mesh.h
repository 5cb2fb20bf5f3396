#pragma once

#include "formats/mesh_builder/mesh_builder.h"

#include <assimp/mesh.h>

// Arrays that are parallel to an aiMesh's vertices, and come from malloc. Each may be nullptr.
typedef struct VertexOverrides {
    tripod_vec3 *positions;
    uint32_t *deformer_vertices;
} VertexOverrides;

// Adds the vertices and faces of `source` to an empty builder.
[[nodiscard]] bool assimp_read_mesh(MeshBuilder *builder, const struct aiMesh *source,
                                    VertexOverrides overrides);
