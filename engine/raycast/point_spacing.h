#pragma once

#include "scene/mesh.h"

// The typical distance between adjacent vertices, in the mesh's units, assuming that they sample a surface.
// It ignores outliers, is deterministic, and takes constant time. 0 if there are too few to form a surface.
double estimate_point_spacing(const Mesh *mesh);
