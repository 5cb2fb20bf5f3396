// Simplifies a patch. meshoptimizer collapses edges by position alone; then the normals and colours are
// refitted to the original surface, and the geometric and shading errors are measured.
#pragma once

#include "lod/patch.h"
#include "scene/material.h"

// The scratch memory of one thread.
typedef struct Simplifier Simplifier;

[[nodiscard]] Simplifier *simplifier_create(Error *error);

// Accepts nullptr.
void simplifier_destroy(Simplifier *simplifier);

// Reduces `patch` toward half its triangles with its border locked, and sets `*lod_error`, as in
// ClusterGroup.error. Returns false and changes neither if more than 85% of the triangles would remain, or if
// the patch has no area.
[[nodiscard]] bool simplify_patch(Simplifier *simplifier, PatchBuilder *patch, const Mesh *source,
                                  const Material *material, float *lod_error);
