// Converts a MeshBuilder to meshes: triangulates, drops unused vertices and invalid primitives, welds,
// generates missing normals, splits vertices whose corners differ, and partitions by material.
#pragma once

#include "formats/mesh_builder/mesh_builder.h"

// Adds one mesh per topology, distant part and submesh or material to the context's asset, which must
// already have the materials.
// Afterwards the builder can only be deinitialised.
[[nodiscard]] bool assemble_meshes(MeshBuilder *builder);

// For a format without a hierarchy: also attaches the meshes to one root node, named after the file.
[[nodiscard]] bool assemble_single_node_model(MeshBuilder *builder);
