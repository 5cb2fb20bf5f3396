// Relates assimp's scene to the asset. assimp refers to a node only by its name.
#pragma once

#include "formats/assimp/assimp_import.h"

typedef struct FbxScene {
    AssimpImport assimp;
    GHashTable *node_indices; // from assimp's name to the index in the asset plus one
} FbxScene;

// NO_INDEX if there is no such node.
static inline uint32_t fbx_scene_find_node(const FbxScene *scene, const char *name) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(scene->node_indices, name)) - 1;
}
