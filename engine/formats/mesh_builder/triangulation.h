// Ear clipping, in the coordinate plane closest to each polygon's own. It handles holes that a doubled edge
// (a bridge) joins to the outline, which is how formats without holes represent them.
#pragma once

#include "formats/mesh_builder/mesh_builder.h"

// Replaces the triangle fan of each polygon that its fan does not cover exactly. A degenerate triangle that
// results from a repeated position gets NO_INDEX as its vertex indices.
[[nodiscard]] bool triangulate_polygons(MeshBuilder *builder);
