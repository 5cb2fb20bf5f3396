// What the point formats of laser scanners share.
#pragma once

#include "formats/mesh_builder/mesh_builder.h"

// mesh_builder_init, for a model that is Z up and may have distant parts.
[[nodiscard]] bool scan_builder_init(MeshBuilder *builder, LoadContext *context);

// The vertices' COLUMN_COLOR holds intensities, from encode_float. Converts them to greys, or disables the
// column if they are all equal. Scanners disagree on the range, so it is taken from the values.
void scan_convert_intensities(MeshBuilder *builder);

// Adds the vertices to the asset as a point cloud.
[[nodiscard]] bool scan_assemble(MeshBuilder *builder);
