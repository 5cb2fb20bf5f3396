// A cluster LOD hierarchy: a mesh divided into clusters (meshlets) at every level of detail.
//
// Adjacent clusters form a group. Each group is simplified to half its triangles with its border locked, and
// the result is split into the clusters of the next level, which are regrouped. That forms a DAG.
//
// A view refines each group whose projected error exceeds a pixel, and draws a cluster if its own group is
// refined and its `refined_group` is not. Errors and bounds grow monotonically from level to level, so any
// such cut covers the surface exactly once, without cracks.
#pragma once

#include "scene/scene_asset.h"

#include <stdatomic.h>

constexpr uint32_t NO_GROUP = UINT32_MAX;

typedef struct Cluster {
    vec3s center, half_extent; // the AABB
    float radius;              // of the bounding sphere about `center`
    vec3s cone_axis;           // of the normal cone, for back-face culling
    float cone_cutoff;         // the sine of the cone's half-angle; 1 if the cone cannot cull
    uint32_t first_index, index_count;
    uint32_t refined_group; // the finer group whose simplification produced it; NO_GROUP at full detail
} Cluster;

typedef struct ClusterGroup {
    vec3s center; // of a sphere that bounds the group and every finer group that it derives from
    float radius;
    // The simplified clusters may replace the group where this length projects to at most a pixel. It is the
    // geometric error, increased where the shading changed. INFINITY if the group was not simplified.
    float error;
    uint32_t first_cluster, cluster_count;
} ClusterGroup;

typedef struct LodMesh {
    Mesh mesh; // the vertices and indices of all levels
    Cluster *clusters;
    ClusterGroup *groups; // a cluster's refined_group precedes its own group
    uint32_t cluster_count, group_count;
} LodMesh;

// Returns an array parallel to asset->meshes, built on all cores. Points, lines and small meshes have no
// groups. Fails with ERROR_CANCELLED soon after `*cancelled` is set.
[[nodiscard]] LodMesh *lod_meshes_create(const SceneAsset *asset, const atomic_bool *cancelled, Error *error);

// Accepts nullptr.
void lod_meshes_destroy(LodMesh *meshes, uint32_t mesh_count);
