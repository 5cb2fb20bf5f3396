#pragma once

#include "lod/partition.h"
#include "scene/mesh.h"

// Of opaque triangles with the same three positions, only the first drawn passes the depth test. Clustering
// reorders triangles, so this keeps only that one. `triangles` has at most MAX_PATCH_TRIANGLES elements, and
// is compacted in place. Returns the new count.
size_t remove_duplicate_triangles(PartitionPoint *triangles, size_t count, const Mesh *mesh,
                                  bool ignore_winding);
