// The Culler for a GPU, which rejects occluded triangles faster than the CPU could: frustum culling, cone
// culling and LOD selection only.
#pragma once

#include "culling/culler.h"

[[nodiscard]] Culler *frustum_culler_create();
