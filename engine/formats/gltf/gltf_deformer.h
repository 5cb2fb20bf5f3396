// Converts a primitive's joint influences and morph targets to a Deformer.
#pragma once

#include "formats/gltf/gltf_primitive.h"

// Adds a Deformer for the primitive's vertex range, and sets `*deformer_index`, which is NO_INDEX if there is
// nothing to deform. The flags select the data that a node can use.
[[nodiscard]] bool gltf_read_deformer(const GltfPrimitive *primitive, bool reads_influences,
                                      bool reads_morph_targets, uint32_t *deformer_index);
