// A scene's instances in single precision and in draw order. The GPU holds a copy of `records`, so the
// cullers compute with exactly the values that the vertex shader reads.
#pragma once

#include "scene/scene_state.h"

#include "shared.h"

// What only the host needs of a row.
typedef struct InstanceInfo {
    uint32_t instance, mesh, material; // indices into the scene
    float max_scale;                   // an upper bound of the factor by which `linear` stretches a length
    float inverse_factor; // times the transpose of `normal_matrix`, it gives the inverse of `linear`
    bool is_visible, is_mirrored;
} InstanceInfo;

// A zeroed struct is the table of no scene.
typedef struct InstanceTable {
    const SceneState *scene;
    uint64_t version; // of the scene at the last update

    // Positions are relative to `origin` and in multiples of `unit`, which are the scene's initial centre and
    // radius, so that any model's size fits a float.
    tripod_vec3 origin;
    double unit;

    // Rows are sorted by material and mesh, so that consecutive rows can share a draw call, and those that
    // blend come last. They move only when an instance's material changes.
    InstanceRecord *records;
    InstanceInfo *infos;
    uint32_t row_count, first_blended_row;
    uint64_t sort_version; // of the scene when the rows last moved

    uint64_t primitive_count; // the visible triangles and points
} InstanceTable;

// Borrows `scene`. Call instance_table_deinit also after a failure.
[[nodiscard]] bool instance_table_init(InstanceTable *table, const SceneState *scene, Error *error);
void instance_table_deinit(InstanceTable *table);

// Recomputes the rows whose instance has changed.
[[nodiscard]] bool instance_table_update(InstanceTable *table, Error *error);

static inline bool instance_table_has_row_changed(const InstanceTable *table, uint32_t row,
                                                  uint64_t since_version) {
    return table->sort_version > since_version ||
           table->scene->instances[table->infos[row].instance].version > since_version;
}

// Converts a world-space point to the table's space, as the sum of a high and a low float.
void instance_table_split_point(const InstanceTable *table, tripod_vec3 point, Vec4 *high, Vec4 *low);
