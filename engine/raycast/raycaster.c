// The top level of the BVH holds the instances and belongs to the main thread. The bottom level, one BVH for
// each mesh, depends only on the immutable asset and is built in the background. Deformed meshes are the
// exception: the main thread builds and refits theirs.
#include "raycast/raycaster.h"

#include "base/array.h"
#include "base/thread_pool.h"
#include "raycast/cone_intersection.h"
#include "raycast/point_spacing.h"
#include "raycast/primitive_bounds.h"
#include "raycast/slab_ray.h"
#include "raycast/triangle_intersection.h"

#include <assert.h>
#include <float.h>

// A point is cheap to test, and larger leaves keep a point cloud's BVH under 5 bytes a point.
static constexpr uint32_t POINT_LEAF_SIZE = 32;

typedef struct MeshCache {
    Bvh *_Atomic bvh;             // nullptr until it is built
    _Atomic double point_spacing; // negative until a ray needs it
} MeshCache;

struct Raycaster {
    const SceneState *scene;
    uint64_t scene_version;
    tripod_vec3 bounds_origin; // SceneState.min, which keeps float bounds precise at map coordinates
    Aabb *instance_bounds;     // relative to bounds_origin
    Bvh *instance_bvh;
    bool is_topology_hittable[TOPOLOGY_COUNT]; // false if no such instance is visible
    bool has_started_build;
    Task *build_task;

    // The build task uses only these.
    const SceneAsset *asset;
    MeshCache *mesh_caches;
    atomic_bool cancelled, has_all_mesh_bvhs;
};

// ---- Instance bounds ----

// Rounded outward to floats.
static Aabb compute_instance_aabb(const Raycaster *raycaster, const MeshInstance *instance) {
    const Mesh *mesh = scene_state_get_mesh(raycaster->scene, instance);
    const double origin[] = {raycaster->bounds_origin.x, raycaster->bounds_origin.y,
                             raycaster->bounds_origin.z};
    Aabb box;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = instance->transform.rows[axis];
        double min = row[3] - origin[axis], max = min;
        for (int i = 0; i < 3; i++) {
            double a = row[i] * mesh->min.raw[i], b = row[i] * mesh->max.raw[i];
            min += MIN(a, b);
            max += MAX(a, b);
        }
        box.min.raw[axis] = nextafterf((float)CLAMP(min, -FLT_MAX, FLT_MAX), -FLT_MAX);
        box.max.raw[axis] = nextafterf((float)CLAMP(max, -FLT_MAX, FLT_MAX), FLT_MAX);
    }
    return box;
}

// A hidden instance keeps its bounds and its leaf, and is skipped when a ray reaches it.
void raycaster_update(Raycaster *raycaster) {
    const SceneState *scene = raycaster->scene;
    if (raycaster->scene_version == scene->version)
        return;
    bool has_origin_moved = tripod_vec3_length(tripod_vec3_sub(scene->min, raycaster->bounds_origin)) != 0;
    raycaster->bounds_origin = scene->min;
    bool *is_hittable = raycaster->is_topology_hittable;
    memset(is_hittable, 0, sizeof raycaster->is_topology_hittable);
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const MeshInstance *instance = &scene->instances[i];
        is_hittable[scene_state_get_mesh(scene, instance)->topology] |= instance->visible;
        if (has_origin_moved || instance->version > raycaster->scene_version)
            raycaster->instance_bounds[i] = compute_instance_aabb(raycaster, instance);
    }
    // Lines beside triangles are edges or annotations. Hits on them would widen silhouettes and obstruct
    // collision rays.
    is_hittable[TOPOLOGY_LINES] &= !is_hittable[TOPOLOGY_TRIANGLES];
    for (uint32_t i = 0; i < scene->deformed_mesh_count; i++) {
        MeshCache *cache = &raycaster->mesh_caches[scene->asset->mesh_count + i];
        cache->point_spacing = -1;
        if (cache->bvh && scene->deformed_meshes[i].version > raycaster->scene_version)
            bvh_refit(cache->bvh);
    }
    if (raycaster->instance_bvh)
        bvh_refit(raycaster->instance_bvh);
    raycaster->scene_version = scene->version;
}

// ---- Lifetime ----

Raycaster *raycaster_create(const SceneState *scene, Error *error) {
    const SceneAsset *asset = scene->asset;
    g_autofree Raycaster *raycaster = array_create(1, sizeof *raycaster, error);
    g_autofree Aabb *instance_bounds = array_create(scene->instance_count, sizeof *instance_bounds, error);
    g_autofree MeshCache *mesh_caches =
        array_create(scene_state_get_mesh_count(scene), sizeof *mesh_caches, error);
    if (!raycaster || !instance_bounds || !mesh_caches)
        return nullptr;
    *raycaster = (Raycaster){.scene = scene,
                             .instance_bounds = g_steal_pointer(&instance_bounds),
                             .asset = asset,
                             .mesh_caches = g_steal_pointer(&mesh_caches)};
    for (uint32_t i = 0; i < scene_state_get_mesh_count(scene); i++)
        raycaster->mesh_caches[i] = (MeshCache){.point_spacing = -1};
    raycaster_update(raycaster);
    return g_steal_pointer(&raycaster);
}

void raycaster_destroy(Raycaster *raycaster) {
    if (!raycaster)
        return;
    raycaster->cancelled = true;
    task_join(raycaster->build_task);
    for (uint32_t i = 0; i < scene_state_get_mesh_count(raycaster->scene); i++)
        bvh_destroy(raycaster->mesh_caches[i].bvh);
    bvh_destroy(raycaster->instance_bvh);
    free(raycaster->mesh_caches);
    free(raycaster->instance_bounds);
    free(raycaster);
}

// ---- Building the BVHs ----
// A failed build is not reported: casts fall back to brute force, with the same results.

static BvhItems get_primitive_items(const Mesh *mesh) {
    uint32_t count = mesh_get_primitive_count(mesh);
    switch (mesh->topology) {
    case TOPOLOGY_POINTS: return (BvhItems){count, POINT_LEAF_SIZE, get_point_bounds, mesh};
    case TOPOLOGY_LINES: return (BvhItems){count, BVH_WIDTH, get_line_bounds, mesh};
    default: return (BvhItems){count, BVH_WIDTH, get_triangle_bounds, mesh};
    }
}

static void build_mesh_bvhs(void *context) {
    Raycaster *raycaster = context;
    Error error;
    for (uint32_t i = 0; i < raycaster->asset->mesh_count; i++) {
        Bvh *bvh =
            bvh_create(get_primitive_items(&raycaster->asset->meshes[i]), &raycaster->cancelled, &error);
        if (!bvh)
            return;
        raycaster->mesh_caches[i].bvh = bvh;
    }
    raycaster->has_all_mesh_bvhs = true;
}

static Aabb get_instance_bounds(const void *instance_bounds, uint32_t instance) {
    return ((const Aabb *)instance_bounds)[instance];
}

void raycaster_start_bvh_build(Raycaster *raycaster) {
    if (raycaster->has_started_build)
        return;
    raycaster->has_started_build = true;
    Error error;
    raycaster->build_task = task_start(build_mesh_bvhs, raycaster, TASK_PRIORITY_BACKGROUND, &error);
    const SceneState *scene = raycaster->scene;
    for (uint32_t i = scene->asset->mesh_count; i < scene_state_get_mesh_count(scene); i++)
        raycaster->mesh_caches[i].bvh =
            bvh_create(get_primitive_items(scene_state_get_mesh_at(scene, i)), &raycaster->cancelled, &error);
    BvhItems instances = {scene->instance_count, BVH_WIDTH, get_instance_bounds, raycaster->instance_bounds};
    raycaster->instance_bvh = bvh_create(instances, &raycaster->cancelled, &error);
}

bool raycaster_wait_for_bvh(Raycaster *raycaster) {
    raycaster_start_bvh_build(raycaster);
    g_clear_pointer(&raycaster->build_task, task_join);
    return raycaster->instance_bvh && raycaster->has_all_mesh_bvhs;
}

// ---- Casting ----

// One traversal of the instance BVH: with `slab_ray` for triangles, or with `cone` for points and lines.
typedef struct SceneQuery {
    const Raycaster *raycaster;
    const Ray *ray;
    const SlabRay *slab_ray;
    const RayCone *cone;
} SceneQuery;

static void intersect_instance_boxes(const void *context, const Aabb *boxes, size_t box_count,
                                     double *restrict t_mins) {
    const SceneQuery *query = context;
    for (size_t i = 0; i < box_count; i++)
        t_mins[i] = query->cone
                        ? ray_cone_intersect_box(query->cone, &boxes[i], query->raycaster->bounds_origin)
                        : slab_ray_intersect_box(query->slab_ray, &boxes[i]);
}

// Concurrent casts may each compute it, with the same result.
static double get_point_spacing(MeshCache *cache, const Mesh *mesh) {
    if (cache->point_spacing < 0)
        cache->point_spacing = estimate_point_spacing(mesh);
    return cache->point_spacing;
}

static void intersect_instance(const SceneQuery *query, uint32_t index, double t_min, RayHit *closest) {
    const SceneState *scene = query->raycaster->scene;
    const MeshInstance *instance = &scene->instances[index];
    const Mesh *mesh = scene_state_get_mesh(scene, instance);
    if (!instance->visible || !query->raycaster->is_topology_hittable[mesh->topology])
        return;
    MeshCache *cache = &query->raycaster->mesh_caches[instance->mesh];
    InstanceTarget target = {index, &instance->transform, mesh, cache->bvh, t_min};
    if (mesh->topology == TOPOLOGY_TRIANGLES && !query->cone)
        intersect_triangle_instance(&target, scene->materials[instance->material].double_sided, query->ray,
                                    closest);
    else if (mesh->topology == TOPOLOGY_LINES && query->cone)
        intersect_line_instance(&target, query->cone, closest);
    else if (mesh->topology == TOPOLOGY_POINTS && query->cone)
        intersect_point_instance(&target, query->cone, get_point_spacing(cache, mesh), closest);
}

static void intersect_instances(const void *context, ItemRange range, RayHit *closest) {
    const SceneQuery *query = context;
    for (size_t i = range.begin; i < range.end; i++) {
        uint32_t instance = item_range_get(range, i);
        double t_min;
        intersect_instance_boxes(query, &query->raycaster->instance_bounds[instance], 1, &t_min);
        if (t_min <= closest->distance)
            intersect_instance(query, instance, t_min, closest);
    }
}

// The result's `instance` is NO_INDEX if nothing is within `max_distance`.
static RayHit run_scene_query(const SceneQuery *query, double max_distance) {
    const Raycaster *raycaster = query->raycaster;
    RayHit closest = {.distance = max_distance, .instance = NO_INDEX};
    find_closest_hit(&(HitQuery){raycaster->instance_bvh, raycaster->scene->instance_count, query,
                                 intersect_instance_boxes, intersect_instances},
                     &closest);
    return closest;
}

static RayHit cast_at_triangles(const Raycaster *raycaster, const Ray *ray) {
    const SceneState *scene = raycaster->scene;
    SlabRay slab_ray = slab_ray_make(tripod_vec3_sub(ray->origin, raycaster->bounds_origin), ray->direction,
                                     tripod_vec3_length(scene->min) + tripod_vec3_length(scene->max));
    RayHit hit = run_scene_query(&(SceneQuery){raycaster, ray, .slab_ray = &slab_ray},
                                 fmin(ray->max_distance, DBL_MAX));
    if (hit.instance != NO_INDEX) {
        const MeshInstance *instance = &scene->instances[hit.instance];
        hit.normal = compute_triangle_hit_normal(scene_state_get_mesh(scene, instance), &instance->transform,
                                                 hit.primitive, ray->direction);
    }
    return hit;
}

// Returns the closest point or line in front of `triangle_hit`, else `triangle_hit`. A point on the
// triangle's plane is ignored, since the triangle has the exact distance and a true normal.
static RayHit cast_at_points_and_lines(const Raycaster *raycaster, const Ray *ray, RayHit triangle_hit) {
    RayCone cone = ray_cone_make(ray);
    RayHit hit = run_scene_query(&(SceneQuery){raycaster, ray, .cone = &cone}, triangle_hit.distance);
    if (hit.instance == NO_INDEX)
        return triangle_hit;
    if (triangle_hit.instance != NO_INDEX) {
        double plane_distance =
            (hit.distance - triangle_hit.distance) * tripod_vec3_dot(triangle_hit.normal, ray->direction);
        if (plane_distance <= ray_cone_get_radius(&cone, triangle_hit.distance))
            return triangle_hit;
    }
    hit.normal = tripod_vec3_normalize(tripod_vec3_scale(ray->direction, -1));
    return hit;
}

bool raycaster_cast(const Raycaster *raycaster, Ray ray, RayHit *hit) {
    assert(raycaster->scene_version == raycaster->scene->version && "call raycaster_update first");
    if (!ray_is_valid(ray.origin, ray.direction) || !(ray.max_distance >= 0))
        return false;
    RayHit closest = cast_at_triangles(raycaster, &ray);
    const bool *is_hittable = raycaster->is_topology_hittable;
    bool has_tolerance = ray.tolerance.radius > 0 || ray.tolerance.slope > 0;
    if (has_tolerance && (is_hittable[TOPOLOGY_POINTS] || is_hittable[TOPOLOGY_LINES]))
        closest = cast_at_points_and_lines(raycaster, &ray, closest);
    if (closest.instance == NO_INDEX)
        return false;
    *hit = closest;
    return true;
}
