#include "lod/hierarchy.h"

#include "base/array.h"
#include "base/thread_pool.h"
#include "lod/duplicate_triangles.h"
#include "math/float4.h"

#include <glib.h>

static constexpr uint32_t MIN_TRIANGLES_TO_SIMPLIFY = 32;
static constexpr double MAX_LEVEL_SIZE_RATIO = 0.9; // a level that shrinks less than this is the last
static constexpr double LEVEL_ROTATION_DEGREES = 53;

#define RESERVE_MORE(array, extra_count, error)                                                              \
    array_reserve(&(array).items, &(array).capacity, (array).count + (extra_count), sizeof *(array).items,   \
                  error)

typedef struct HierarchyBuilder {
    HierarchyDesc desc;
    Hierarchy *hierarchy;
    DYNAMIC_ARRAY(PatchCluster) ungrouped; // the current level, followed by the next one as it is produced

    // The source triangles at first, and later the current level's clusters. Each `partition_size`
    // consecutive points form a partition, which becomes one patch.
    PartitionPoint *points;
    size_t point_count, partition_size;
} HierarchyBuilder;

typedef struct Partition {
    PartitionPoint *points;
    size_t count;
} Partition;

static size_t divide_rounding_up(size_t dividend, size_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

static size_t get_partition_count(const HierarchyBuilder *builder) {
    return divide_rounding_up(builder->point_count, builder->partition_size);
}

static Partition get_partition(const HierarchyBuilder *builder, size_t index) {
    size_t first = index * builder->partition_size;
    return (Partition){builder->points + first, MIN(builder->partition_size, builder->point_count - first)};
}

bool check_build_status(const LodWorker *workers, unsigned worker_count, const atomic_bool *cancelled,
                        Error *error) {
    for (unsigned i = 0; i < worker_count; i++) {
        if (workers[i].error.code != ERROR_NONE) {
            *error = workers[i].error;
            return false;
        }
    }
    return !*cancelled || FAIL_WITH_CODE(error, ERROR_CANCELLED, "the LOD build was cancelled");
}

[[nodiscard]] static bool check_status(const HierarchyBuilder *builder, Error *error) {
    return check_build_status(builder->desc.workers, builder->desc.worker_count, builder->desc.cancelled,
                              error);
}

// Appends one patch for each partition. `task` fills them, from patches.items[patches.count] on.
[[nodiscard]] static bool append_patches(HierarchyBuilder *builder, ParallelTask *task, Error *error) {
    Hierarchy *hierarchy = builder->hierarchy;
    size_t count = get_partition_count(builder);
    if (!RESERVE_MORE(hierarchy->patches, count, error))
        return false;
    memset(hierarchy->patches.items + hierarchy->patches.count, 0, count * sizeof(Patch));
    parallel_for(count, builder->desc.worker_count > 1 ? 1 : count, task, builder);
    hierarchy->patches.count += count;
    return check_status(builder, error);
}

static Patch *get_new_patch(const HierarchyBuilder *builder, size_t partition_index) {
    return &builder->hierarchy->patches.items[builder->hierarchy->patches.count + partition_index];
}

// Appends the patch's clusters to `ungrouped`.
[[nodiscard]] static bool split_into_clusters(HierarchyBuilder *builder, uint32_t patch_index,
                                              uint32_t refined_group, Error *error) {
    const Patch *patch = &builder->hierarchy->patches.items[patch_index];
    if (!check_status(builder, error) || !RESERVE_MORE(builder->ungrouped, MAX_PATCH_CLUSTERS, error))
        return false;
    for (uint32_t first_index = 0; first_index < patch->index_count; first_index += MAX_CLUSTER_INDICES) {
        Cluster cluster = compute_cluster_bounds(patch, builder->desc.source, first_index,
                                                 builder->desc.material->double_sided);
        cluster.refined_group = refined_group;
        builder->ungrouped.items[builder->ungrouped.count++] = (PatchCluster){cluster, patch_index};
    }
    return true;
}

// ---- The full-detail level ----

static void gather_source_triangles(const Mesh *source, Partition triangles, LodWorker *worker) {
    patch_builder_clear(&worker->patch_builder, &worker->vertex_remap);
    for (size_t i = 0; i < triangles.count; i++) {
        for (int k = 0; k < 3; k++) {
            uint32_t index = source->indices[3 * (size_t)triangles.points[i].index + k];
            PatchVertex vertex = {.source_vertex = index,
                                  .normal = source->normals[index],
                                  .color = source->colors ? source->colors[index] : (Color8){}};
            patch_builder_add_corner(&worker->patch_builder, &worker->vertex_remap, index, vertex);
        }
    }
}

static void build_source_patches(void *context, size_t begin, size_t end, unsigned worker_index) {
    const HierarchyBuilder *builder = context;
    const HierarchyDesc *desc = &builder->desc;
    LodWorker *worker = &desc->workers[worker_index];
    for (size_t i = begin; i < end && !*desc->cancelled; i++) {
        Partition triangles = get_partition(builder, i);
        if (desc->material->alpha_mode == ALPHA_OPAQUE)
            triangles.count = remove_duplicate_triangles(triangles.points, triangles.count, desc->source,
                                                         desc->material->double_sided);
        gather_source_triangles(desc->source, triangles, worker);
        patch_builder_sort_triangles(&worker->patch_builder, desc->source);
        if (!patch_init(get_new_patch(builder, i), &worker->patch_builder, &worker->error))
            return;
    }
}

[[nodiscard]] static bool build_full_detail_level(HierarchyBuilder *builder, Error *error) {
    const Mesh *source = builder->desc.source;
    builder->point_count = mesh_get_primitive_count(source);
    builder->partition_size = MAX_PATCH_TRIANGLES;
    if (!array_resize(&builder->points, builder->point_count, sizeof *builder->points, error))
        return false;
    for (size_t i = 0; i < builder->point_count; i++) {
        if (i % MAX_PATCH_TRIANGLES == 0 && !check_status(builder, error))
            return false;
        const uint32_t *triangle = source->indices + 3 * i;
        Float4 scaled_centroid = float4_from_vec3(&source->positions[triangle[0]]) +
                                 float4_from_vec3(&source->positions[triangle[1]]) +
                                 float4_from_vec3(&source->positions[triangle[2]]);
        builder->points[i] = (PartitionPoint){float4_to_vec3(scaled_centroid), i};
    }
    partition_points(builder->points, builder->point_count, builder->partition_size, builder->desc.cancelled);
    if (!append_patches(builder, build_source_patches, error))
        return false;
    for (uint32_t i = 0; i < builder->hierarchy->patches.count; i++)
        if (!split_into_clusters(builder, i, NO_GROUP, error))
            return false;
    return true;
}

// ---- The simplified levels ----

// Each level is partitioned in a rotated frame, so that the borders locked in one level are interior in the
// next.
static void partition_clusters(HierarchyBuilder *builder, int level) {
    tripod_quat rotation =
        tripod_quat_about(tripod_vec3_normalize((tripod_vec3){1, 2, 3}), LEVEL_ROTATION_DEGREES * level);
    builder->point_count = builder->ungrouped.count;
    for (uint32_t i = 0; i < builder->point_count; i++) {
        tripod_vec3 center =
            tripod_quat_rotate(rotation, vec3_to_double(builder->ungrouped.items[i].cluster.center));
        builder->points[i] = (PartitionPoint){{{center.x, center.y, center.z}}, i};
    }
    size_t group_count = MAX(divide_rounding_up(builder->point_count, MAX_PATCH_CLUSTERS), 1);
    builder->partition_size = MAX(divide_rounding_up(builder->point_count, group_count), 1);
    partition_points(builder->points, builder->point_count, builder->partition_size, builder->desc.cancelled);
}

static void gather_clusters(const HierarchyBuilder *builder, Partition clusters, LodWorker *worker) {
    PatchBuilder *merged = &worker->patch_builder;
    patch_builder_clear(merged, &worker->vertex_remap);
    for (size_t i = 0; i < clusters.count; i++) {
        const PatchCluster *member = &builder->ungrouped.items[clusters.points[i].index];
        const Patch *patch = &builder->hierarchy->patches.items[member->patch];
        const uint16_t *indices = patch->indices + member->cluster.first_index;
        for (uint32_t k = 0; k < member->cluster.index_count; k++)
            patch_builder_add_corner(merged, &worker->vertex_remap,
                                     (uint64_t)member->patch << 16 | indices[k], patch->vertices[indices[k]]);
        merged->shading_noise += patch->shading_noise * member->cluster.index_count;
    }
    merged->shading_noise /= merged->index_count;
}

// The patch of a partition that cannot be simplified stays empty.
static void build_simplified_patches(void *context, size_t begin, size_t end, unsigned worker_index) {
    const HierarchyBuilder *builder = context;
    const HierarchyDesc *desc = &builder->desc;
    LodWorker *worker = &desc->workers[worker_index];
    PatchBuilder *merged = &worker->patch_builder;
    for (size_t i = begin; i < end && !*desc->cancelled; i++) {
        Patch *patch = get_new_patch(builder, i);
        gather_clusters(builder, get_partition(builder, i), worker);
        bool is_simplified =
            merged->index_count >= 3 * MIN_TRIANGLES_TO_SIMPLIFY &&
            simplify_patch(worker->simplifier, merged, desc->source, desc->material, &patch->lod_error);
        if (is_simplified && !patch_init(patch, merged, &worker->error))
            return;
    }
}

[[nodiscard]] static bool append_group(HierarchyBuilder *builder, Partition clusters, float lod_error,
                                       Error *error) {
    Hierarchy *hierarchy = builder->hierarchy;
    if (!RESERVE_MORE(hierarchy->groups, 1, error) ||
        !RESERVE_MORE(hierarchy->clusters, clusters.count, error))
        return false;
    size_t first_cluster = hierarchy->clusters.count;
    for (size_t i = 0; i < clusters.count; i++)
        hierarchy->clusters.items[hierarchy->clusters.count++] =
            builder->ungrouped.items[clusters.points[i].index];
    ClusterGroup group = compute_group_bounds(hierarchy->clusters.items + first_cluster, clusters.count,
                                              hierarchy->groups.items, lod_error);
    group.first_cluster = first_cluster;
    hierarchy->groups.items[hierarchy->groups.count++] = group;
    return true;
}

// A simplified partition becomes a group, and its patch's clusters join the next level. Otherwise its own
// clusters do, to be retried with other neighbours.
[[nodiscard]] static bool commit_partition(HierarchyBuilder *builder, Partition clusters,
                                           uint32_t patch_index, Error *error) {
    const Patch *patch = &builder->hierarchy->patches.items[patch_index];
    if (patch->index_count > 0)
        return append_group(builder, clusters, patch->lod_error, error) &&
               split_into_clusters(builder, patch_index, builder->hierarchy->groups.count - 1, error);
    if (!RESERVE_MORE(builder->ungrouped, clusters.count, error))
        return false;
    for (size_t i = 0; i < clusters.count; i++)
        builder->ungrouped.items[builder->ungrouped.count++] =
            builder->ungrouped.items[clusters.points[i].index];
    return true;
}

// Replaces the current level in `ungrouped` with the next.
[[nodiscard]] static bool simplify_level(HierarchyBuilder *builder, int level, Error *error) {
    partition_clusters(builder, level);
    size_t first_patch = builder->hierarchy->patches.count;
    if (!append_patches(builder, build_simplified_patches, error))
        return false;
    for (size_t i = 0; i < get_partition_count(builder); i++)
        if (!commit_partition(builder, get_partition(builder, i), first_patch + i, error))
            return false;
    builder->ungrouped.count -= builder->point_count;
    memmove(builder->ungrouped.items, builder->ungrouped.items + builder->point_count,
            builder->ungrouped.count * sizeof(PatchCluster));
    return true;
}

static size_t count_ungrouped_indices(const HierarchyBuilder *builder) {
    size_t index_count = 0;
    for (size_t i = 0; i < builder->ungrouped.count; i++)
        index_count += builder->ungrouped.items[i].cluster.index_count;
    return index_count;
}

[[nodiscard]] static bool build_simplified_levels(HierarchyBuilder *builder, Error *error) {
    int level = 0;
    size_t previous_index_count;
    do {
        previous_index_count = count_ungrouped_indices(builder);
        if (!simplify_level(builder, level++, error))
            return false;
    } while (count_ungrouped_indices(builder) < previous_index_count * MAX_LEVEL_SIZE_RATIO);

    // The remaining clusters are the roots of the DAG. Their infinite error makes every view refine them.
    partition_clusters(builder, level);
    for (size_t i = 0; i < get_partition_count(builder); i++)
        if (!append_group(builder, get_partition(builder, i), INFINITY, error))
            return false;
    return true;
}

bool hierarchy_init(Hierarchy *hierarchy, const HierarchyDesc *desc, Error *error) {
    *hierarchy = (Hierarchy){};
    HierarchyBuilder builder = {.desc = *desc, .hierarchy = hierarchy};
    bool succeeded = build_full_detail_level(&builder, error) && build_simplified_levels(&builder, error);
    free(builder.ungrouped.items);
    free(builder.points);
    return succeeded;
}

void hierarchy_deinit(Hierarchy *hierarchy) {
    for (size_t i = 0; i < hierarchy->patches.count; i++)
        patch_deinit(&hierarchy->patches.items[i]);
    free(hierarchy->patches.items);
    free(hierarchy->groups.items);
    free(hierarchy->clusters.items);
}
