#include "scene/bounds.h"

#include "base/thread_pool.h"

#include <glib.h>

static constexpr size_t VERTICES_PER_CHUNK = 1 << 16;
static constexpr size_t VERTICES_PER_BLOCK = 64;

typedef struct ExtremePoint {
    double support; // dot(direction, point)
    tripod_vec3 point;
} ExtremePoint;

// A direction in one instance's mesh space: dot(world direction, world point) = dot(direction, position) +
// offset.
typedef struct InstanceQuery {
    const Mesh *mesh;
    const Affine3d *transform;
    tripod_vec3 direction;
    double offset;
} InstanceQuery;

static InstanceQuery make_instance_query(const InstanceGeometry *geometry, uint32_t index,
                                         tripod_vec3 direction) {
    const MeshInstance *instance = &geometry->scene->instances[index];
    const Affine3d *transform = &instance->transform;
    tripod_vec3 local = tripod_vec3_add(tripod_vec3_scale(affine_get_row(transform, 0), direction.x),
                                        tripod_vec3_scale(affine_get_row(transform, 1), direction.y));
    local = tripod_vec3_add(local, tripod_vec3_scale(affine_get_row(transform, 2), direction.z));
    return (InstanceQuery){scene_state_get_mesh(geometry->scene, instance), transform, local,
                           tripod_vec3_dot(direction, affine_get_translation(transform))};
}

// The corner of a mesh-space box that is extreme in the query's direction.
static vec3s get_extreme_corner(const InstanceQuery *query, const vec3s *min, const vec3s *max) {
    return (vec3s){{query->direction.x > 0 ? max->x : min->x, query->direction.y > 0 ? max->y : min->y,
                    query->direction.z > 0 ? max->z : min->z}};
}

static double compute_box_support(const InstanceQuery *query, const vec3s *min, const vec3s *max) {
    return tripod_vec3_dot(query->direction, vec3_to_double(get_extreme_corner(query, min, max))) +
           query->offset;
}

static double compute_upper_bound(const InstanceQuery *query) {
    return compute_box_support(query, &query->mesh->min, &query->mesh->max);
}

// For a mesh with many instances: the AABB of each VERTICES_PER_BLOCK consecutive vertices. Returns nullptr
// without memory, which only makes the search slower.
static Aabb *compute_block_bounds(const Mesh *mesh) {
    Aabb *blocks = g_try_new(Aabb, mesh->vertex_count / VERTICES_PER_BLOCK + 1);
    for (size_t first = 0; blocks && first < mesh->vertex_count; first += VERTICES_PER_BLOCK) {
        Float4 min = float4_splat(INFINITY), max = -min;
        for (size_t i = first; i < MIN(first + VERTICES_PER_BLOCK, mesh->vertex_count); i++) {
            min = float4_min(min, float4_from_vec3(&mesh->positions[i]));
            max = float4_max(max, float4_from_vec3(&mesh->positions[i]));
        }
        blocks[first / VERTICES_PER_BLOCK] = (Aabb){float4_to_vec3(min), float4_to_vec3(max)};
    }
    return blocks;
}

typedef struct VertexSearch {
    const InstanceQuery *query;
    const Aabb3d *region;
    const Aabb *blocks; // may be nullptr
    double min_support; // blocks that cannot exceed it are skipped
    struct {
        double support; // without the query's offset
        size_t vertex;
    } results[PARALLEL_MAX_WORKERS];
} VertexSearch;

static void search_vertices(VertexSearch *search, size_t begin, size_t end, unsigned worker) {
    const InstanceQuery query = *search->query;
    const vec3s *positions = query.mesh->positions;
    auto result = search->results[worker];
    for (size_t i = begin; i < end; i++) {
        double support = tripod_vec3_dot(query.direction, vec3_to_double(positions[i]));
        if (support > result.support &&
            (!search->region ||
             aabb3d_contains_point(search->region, affine_transform_point(query.transform, positions[i])))) {
            result.support = support;
            result.vertex = i;
        }
    }
    search->results[worker] = result;
}

static void search_blocks(void *context, size_t begin, size_t end, unsigned worker) {
    VertexSearch *search = context;
    for (size_t first = begin; first < end; first += VERTICES_PER_BLOCK) {
        const Aabb *block = search->blocks ? &search->blocks[first / VERTICES_PER_BLOCK] : nullptr;
        if (!block || compute_box_support(search->query, &block->min, &block->max) > search->min_support)
            search_vertices(search, first, MIN(first + VERTICES_PER_BLOCK, end), worker);
    }
}

// The result is exact if its support exceeds `min_support`.
static ExtremePoint find_extreme_vertex(const InstanceQuery *query, const Aabb3d *region, const Aabb *blocks,
                                        double min_support) {
    tripod_vec3 direction = query->direction;
    bool is_axis_aligned = (direction.x != 0) + (direction.y != 0) + (direction.z != 0) <= 1;
    if (is_axis_aligned && !region)
        return (ExtremePoint){
            compute_upper_bound(query),
            affine_transform_point(query->transform,
                                   get_extreme_corner(query, &query->mesh->min, &query->mesh->max))};

    VertexSearch search = {.query = query, .region = region, .blocks = blocks, .min_support = min_support};
    unsigned worker_count = parallel_get_worker_count();
    for (unsigned i = 0; i < worker_count; i++)
        search.results[i].support = -INFINITY;
    parallel_for(query->mesh->vertex_count, VERTICES_PER_CHUNK, search_blocks, &search);
    // Ties go to the lowest index, so the result does not depend on the scheduling.
    auto best = search.results[0];
    for (unsigned i = 1; i < worker_count; i++)
        if (search.results[i].support > best.support ||
            (search.results[i].support == best.support && search.results[i].vertex < best.vertex))
            best = search.results[i];
    return (ExtremePoint){best.support + query->offset,
                          affine_transform_point(query->transform, query->mesh->positions[best.vertex])};
}

// An instance's vertices are visited only if its upper bound exceeds the current maximum. Starting with the
// greatest upper bound excludes most of the others.
tripod_vec3 instance_geometry_find_extreme_point(const InstanceGeometry *geometry, tripod_vec3 direction) {
    uint32_t first_candidate = 0;
    double greatest_bound = -INFINITY;
    for (uint32_t i = 0; i < geometry->scene->instance_count; i++) {
        if (!geometry->scene->instances[i].visible)
            continue;
        InstanceQuery query = make_instance_query(geometry, i, direction);
        double upper_bound = compute_upper_bound(&query);
        if (!isfinite(upper_bound))
            return (tripod_vec3){NAN, NAN, NAN};
        if (upper_bound > greatest_bound) {
            greatest_bound = upper_bound;
            first_candidate = i;
        }
    }
    InstanceQuery query = make_instance_query(geometry, first_candidate, direction);
    ExtremePoint best = find_extreme_vertex(&query, geometry->region, nullptr, -INFINITY);
    // From each mesh that has been searched to its block bounds, which are computed on the second search.
    g_autoptr(GHashTable) searched_meshes = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    for (uint32_t i = 0; i < geometry->scene->instance_count; i++) {
        if (!geometry->scene->instances[i].visible || i == first_candidate)
            continue;
        query = make_instance_query(geometry, i, direction);
        if (compute_upper_bound(&query) <= best.support)
            continue;
        void *blocks = nullptr;
        bool was_searched = g_hash_table_lookup_extended(searched_meshes, query.mesh, nullptr, &blocks);
        if (!blocks) {
            blocks = was_searched ? compute_block_bounds(query.mesh) : nullptr;
            g_hash_table_insert(searched_meshes, (void *)query.mesh, blocks);
        }
        ExtremePoint candidate = find_extreme_vertex(&query, geometry->region, blocks, best.support);
        best = candidate.support > best.support ? candidate : best;
    }
    return best.point;
}

// Adding zero converts -0 to 0.
static tripod_vec3 compute_corner(const InstanceGeometry *geometry, double sign) {
    return (tripod_vec3){instance_geometry_find_extreme_point(geometry, (tripod_vec3){sign, 0, 0}).x + 0.0,
                         instance_geometry_find_extreme_point(geometry, (tripod_vec3){0, sign, 0}).y + 0.0,
                         instance_geometry_find_extreme_point(geometry, (tripod_vec3){0, 0, sign}).z + 0.0};
}

Aabb3d instance_geometry_compute_bounds(const InstanceGeometry *geometry) {
    return (Aabb3d){compute_corner(geometry, -1), compute_corner(geometry, 1)};
}
