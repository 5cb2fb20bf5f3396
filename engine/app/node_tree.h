// A scene's nodes in depth-first order, for listing.
#pragma once

#include "scene/scene_state.h"

typedef struct NodeTreeRow {
    uint32_t node, depth;
} NodeTreeRow;

typedef struct NodeTree {
    NodeTreeRow *rows;
    uint32_t row_count;
} NodeTree;

// Lists the visible nodes and their ancestors.
[[nodiscard]] bool node_tree_init(NodeTree *tree, const SceneState *scene, Error *error);
void node_tree_deinit(NodeTree *tree);
