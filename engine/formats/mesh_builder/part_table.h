// The named parts of a file whose geometry shares one vertex array, such as OBJ's groups. The geometry is
// assembled as a whole, so that normals are continuous across parts, and is then split into submeshes.
#pragma once

#include "formats/common/load_context.h"

// The node that is named after the file.
constexpr uint32_t ROOT_NODE = 0;

// The primitives that become one mesh for each topology.
typedef struct Submesh {
    uint32_t node, material;
} Submesh;

typedef struct PartTable {
    LoadContext *context;
    GArray *submeshes;           // of Submesh
    GHashTable *submesh_indices; // from a Submesh to its index
    GHashTable *node_indices;    // from "PARENT/NAME" to the node
} PartTable;

// Adds ROOT_NODE to the context's asset, which has no nodes yet.
[[nodiscard]] bool add_root_node(const LoadContext *context);

// Calls add_root_node. Deinitialise the table even after a failure.
[[nodiscard]] bool part_table_init(PartTable *table, LoadContext *context);

// Accepts a zeroed table.
void part_table_deinit(PartTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PartTable, part_table_deinit)

// Replaces `*node` with its child of that name, which is added on first use. An empty name changes nothing,
// and neither does a new one after MAX_PART_COUNT nodes, which gives a warning.
[[nodiscard]] bool part_table_select_child(PartTable *table, const char *name, uint32_t *node);

// Returns the submesh's index, and adds it on first use.
uint32_t part_table_intern_submesh(PartTable *table, Submesh submesh);

static inline Submesh *part_table_get_submesh(const PartTable *table, uint32_t index) {
    return &g_array_index(table->submeshes, Submesh, index);
}
