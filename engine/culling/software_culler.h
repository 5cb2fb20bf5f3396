// The Culler for a software rasteriser, whose time goes to triangle setup. A large model has far more
// triangles than the image has samples, and most cover no sample or are occluded.
//
// After frustum culling, it rasterises the ranges front to back into a conservative depth buffer on all
// cores, and compacts the primitives that may win a sample into an index buffer.
#pragma once

#include "culling/culler.h"

[[nodiscard]] Culler *software_culler_create();
