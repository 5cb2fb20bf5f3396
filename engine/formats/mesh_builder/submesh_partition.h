// The last stage of mesh assembly: splits a finished mesh by material or submesh, and adds the results.
#pragma once

#include "formats/mesh_builder/mesh_builder.h"

// `keys` is the COLUMN_MATERIAL word of each index, or nullptr; it is modified. The caller deinitialises
// `mesh` afterwards.
[[nodiscard]] bool add_submeshes(const MeshBuilder *builder, Mesh *mesh, uint32_t *keys);
