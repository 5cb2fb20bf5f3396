// A format without two-sided materials gives a sheet two appearances by repeating its faces in reverse
// order. Drawn double-sided, such faces would tie in the depth test, so they get single-sided materials.
#pragma once

#include "formats/mesh_builder/mesh_builder.h"

// Moves the faces to submeshes with single-sided materials. The builder has `parts`, has been flushed, and
// is not yet triangulated.
[[nodiscard]] bool cull_back_to_back_faces(MeshBuilder *builder);
