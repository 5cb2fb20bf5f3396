#include "node_tree.h"

#include "base/array.h"

#include <stdlib.h>

typedef struct SubtreeLayout {
    uint32_t row_count; // of the subtree; 0 if it is omitted
    uint32_t depth;
    uint32_t next_row; // where the node's next child goes
} SubtreeLayout;

// Parents precede their children, so a reverse pass sums the subtree sizes.
static uint32_t count_rows(const SceneState *scene, SubtreeLayout *layouts) {
    uint32_t total = 0;
    for (uint32_t node = scene->asset->node_count; node-- > 0;) {
        const NodeState *state = &scene->nodes[node];
        if (layouts[node].row_count == 0 && (!state->visible || state->meshes_hidden))
            continue;
        uint32_t parent = scene->asset->nodes[node].parent;
        *(parent == NO_INDEX ? &total : &layouts[parent].row_count) += ++layouts[node].row_count;
    }
    return total;
}

static void fill_rows(const SceneAsset *asset, SubtreeLayout *layouts, NodeTreeRow *rows) {
    uint32_t next_root_row = 0;
    for (uint32_t node = 0; node < asset->node_count; node++) {
        SubtreeLayout *layout = &layouts[node];
        if (layout->row_count == 0)
            continue;
        uint32_t parent = asset->nodes[node].parent;
        uint32_t *row = parent == NO_INDEX ? &next_root_row : &layouts[parent].next_row;
        layout->depth = parent == NO_INDEX ? 0 : layouts[parent].depth + 1;
        layout->next_row = *row + 1;
        rows[*row] = (NodeTreeRow){node, layout->depth};
        *row += layout->row_count;
    }
}

bool node_tree_init(NodeTree *tree, const SceneState *scene, Error *error) {
    SubtreeLayout *layouts = array_create_zeroed(scene->asset->node_count, sizeof *layouts, error);
    if (!layouts)
        return false;
    tree->row_count = count_rows(scene, layouts);
    tree->rows = array_create(tree->row_count, sizeof *tree->rows, error);
    if (tree->rows)
        fill_rows(scene->asset, layouts, tree->rows);
    free(layouts);
    return tree->rows;
}

void node_tree_deinit(NodeTree *tree) {
    free(tree->rows);
}
