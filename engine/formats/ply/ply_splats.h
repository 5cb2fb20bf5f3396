// 3D Gaussian splats, as coloured points. A plain file gives each colour as spherical harmonics. A packed
// file (PlayCanvas's "compressed PLY") quantises positions and colours to the ranges of each 256 splats.
#pragma once

#include "formats/mesh_builder/mesh_builder.h"

// A record of the `chunk` element: X, Y, Z, red, green and blue.
typedef struct SplatChunk {
    double min[6], max[6];
} SplatChunk;

// Converts the batch's colours from the zeroth-order coefficients.
void ply_splats_convert_harmonics(MeshBuilder *builder);

// The batch's X and red components hold the packed words of the splats from `first_splat` on.
void ply_splats_unpack(MeshBuilder *builder, const SplatChunk *chunks, uint64_t first_splat);
