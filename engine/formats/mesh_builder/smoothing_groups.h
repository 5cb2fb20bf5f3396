// Vertex normals from smoothing groups: at each vertex, the faces of one group share a normal.
#pragma once

#include "formats/mesh_builder/column_table.h"

typedef struct SmoothingParams {
    const uint32_t *corner_groups; // may be nullptr
    uint32_t default_group;        // for the corners that have none
    const bool *is_welded;         // for each vertex: it merges several of the file's; may be nullptr
} SmoothingParams;

// Sets either `mesh->normals`, or the missing values of COLUMN_NORMAL in `corners`. Those stay missing for
// SMOOTHING_GROUP_AUTOMATIC, and where the mean normal does not suit all of its faces.
[[nodiscard]] bool apply_smoothing_groups(Mesh *mesh, ColumnTable *corners, const SmoothingParams *params,
                                          Error *error);
