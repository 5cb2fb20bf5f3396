#pragma once

#include "formats/common/stream.h"
#include "formats/mesh_builder/mesh_builder.h"

// Adds the facets of a text STL file to `builder`.
[[nodiscard]] bool stl_read_text(Stream *stream, MeshBuilder *builder);
