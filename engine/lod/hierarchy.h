// Builds the cluster DAG of one mesh, level by level. Its geometry stays in patches until lod_mesh.c
// concatenates them.
#pragma once

#include "lod/cluster_bounds.h"
#include "lod/simplify.h"

// The scratch memory and the status of one thread.
typedef struct LodWorker {
    PatchBuilder patch_builder;
    VertexRemap vertex_remap;
    Simplifier *simplifier;
    Error error; // its code is ERROR_NONE until something fails
} LodWorker;

#define DYNAMIC_ARRAY(Type)                                                                                  \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

typedef struct Hierarchy {
    DYNAMIC_ARRAY(Patch) patches;
    DYNAMIC_ARRAY(ClusterGroup) groups;
    DYNAMIC_ARRAY(PatchCluster) clusters; // ordered by group
} Hierarchy;

typedef struct HierarchyDesc {
    const Mesh *source;
    const Material *material;
    LodWorker *workers;
    unsigned worker_count; // 1, or parallel_get_worker_count()
    const atomic_bool *cancelled;
} HierarchyDesc;

// Call hierarchy_deinit even on failure.
[[nodiscard]] bool hierarchy_init(Hierarchy *hierarchy, const HierarchyDesc *desc, Error *error);
void hierarchy_deinit(Hierarchy *hierarchy);

// Fails with the first error of any of the workers, else with ERROR_CANCELLED if `*cancelled` is set.
[[nodiscard]] bool check_build_status(const LodWorker *workers, unsigned worker_count,
                                      const atomic_bool *cancelled, Error *error);
