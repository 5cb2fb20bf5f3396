#pragma once

#include "formats/common/stream.h"
#include "formats/mesh_builder/mesh_builder.h"

// Adds the facets of a binary STL file to `builder`.
[[nodiscard]] bool stl_read_binary(Stream *stream, MeshBuilder *builder);
