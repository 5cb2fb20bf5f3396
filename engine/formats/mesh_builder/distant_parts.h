// Moves each part that distant_part_detector.h found into a builder with its own origin.
#pragma once

#include "formats/mesh_builder/mesh_builder.h"

typedef struct DistantParts {
    MeshBuilder *builders; // one for each anchor; `context` is nullptr if it is not a separate part
    size_t count;
} DistantParts;

// `builder` has been flushed and not yet triangulated. The moved primitives get NO_INDEX as their first
// vertex index. Deinitialise `parts` even after a failure.
[[nodiscard]] bool distant_parts_extract(DistantParts *parts, MeshBuilder *builder);

// Accepts a zeroed value.
void distant_parts_deinit(DistantParts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DistantParts, distant_parts_deinit)
