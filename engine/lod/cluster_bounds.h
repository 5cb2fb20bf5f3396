// The bounding volumes that clusters and groups are culled and selected by.
#pragma once

#include "lod/lod_mesh.h"
#include "lod/patch.h"

// A cluster whose `first_index` still refers to the indices of its patch.
typedef struct PatchCluster {
    Cluster cluster;
    uint32_t patch;
} PatchCluster;

// The cluster of up to MAX_CLUSTER_INDICES of the patch's indices from `first_index` on. Only a single-sided
// cluster gets a normal cone. `refined_group` is left to the caller.
Cluster compute_cluster_bounds(const Patch *patch, const Mesh *source, uint32_t first_index,
                               bool double_sided);

// The group of up to MAX_PATCH_CLUSTERS clusters. Its sphere and its error strictly exceed those of every
// refined_group of theirs in `groups`, so a view that refines one of those also refines it. `first_cluster`
// is left to the caller.
ClusterGroup compute_group_bounds(const PatchCluster *clusters, uint32_t cluster_count,
                                  const ClusterGroup *groups, float lod_error);
