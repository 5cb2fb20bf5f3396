// The slow path of raster_draw_triangles, for triangles that are large or cross a clip plane.
#pragma once

#include "culling/raster.h"

// Returns whether the batch's triangle with index `triangle` is potentially visible.
bool raster_draw_large_triangle(OcclusionBuffer *buffer, const TriangleBatch *batch, uint32_t triangle);
