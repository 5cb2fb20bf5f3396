// assimp expands a model with pivots into a chain of helper nodes, one for each factor of its transform,
// which end at the model's own node.
#pragma once

#include "formats/assimp/assimp_import.h"

bool fbx_is_helper_node(const struct aiNode *node);

// Makes the chains agree with the animation channels, which assimp 5.2 generates separately.
void fbx_repair_pivot_chains(const struct aiScene *scene);

// The part of a model's transform that applies to its geometry but not to its children or its skin's joints.
Affine3d fbx_get_geometric_transform(const struct aiNode *model);
