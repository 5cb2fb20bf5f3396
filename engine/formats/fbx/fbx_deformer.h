#pragma once

#include "formats/assimp/assimp_import.h"

// Adds a deformer for the bones and blend shapes of `mesh`, which has at least one of either. A vertex
// without weights follows an extra, last joint. Returns the deformer vertex of each of the mesh's vertices;
// release it with free().
[[nodiscard]] uint32_t *fbx_add_deformer(LoadContext *context, const struct aiMesh *mesh);
