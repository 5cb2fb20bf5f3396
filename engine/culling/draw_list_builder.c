#include "culling/draw_list_builder.h"

#include "base/array.h"
#include "culling/raster.h"

#include <cglm/struct/vec3.h>
#include <tripod/helpers.h>

// Without occlusion culling, a mesh is split only so that it can be drawn in slices.
static constexpr uint32_t MAX_RANGE_PRIMITIVES = 16384;
// In a smaller mesh, the draw calls that cluster culling adds cost more than it saves.
static constexpr uint32_t MIN_CLUSTER_CULL_TRIANGLES = 131072;
// A smaller scene is fill-bound. It draws front faces first, so that most back faces fail the depth test.
static constexpr uint64_t MAX_FRONT_FACES_FIRST_PRIMITIVES = 2047;
// A smaller scene shows its true edges even with DETAIL_AUTO.
static constexpr uint64_t MIN_EDGE_LOD_PRIMITIVES = 200000;
static constexpr float MIN_POINT_SIZE = 2;
static constexpr float MAX_POINT_SIZE = 6;

typedef struct BuildContext {
    DrawListBuilder *builder;
    const CullParams *params;
    DrawList *list;
    Detail detail;
} BuildContext;

typedef struct InstanceCullContext {
    ViewSpaceInstance view_space;
    bool culls_clusters, culls_back_faces;
} InstanceCullContext;

void draw_list_builder_deinit(DrawListBuilder *builder) {
    free(builder->blended_rows);
    free(builder->group_needs_refinement);
    *builder = (DrawListBuilder){};
}

// ---- The ranges of the instance that is added next ----

static bool reserve_ranges(DrawList *list, size_t extra_count, Error *error) {
    return array_reserve(&list->ranges, &list->range_capacity, list->range_count + extra_count,
                         sizeof(DrawRange), error);
}

static bool add_mesh_ranges(DrawList *list, const Mesh *mesh, float depth, Error *error) {
    uint32_t total_count = mesh->topology == TOPOLOGY_POINTS ? mesh->vertex_count : mesh->index_count;
    uint32_t range_size = (list->uses_compacted_indices ? MAX_BATCH_TRIANGLES : MAX_RANGE_PRIMITIVES) *
                          topology_get_vertex_count(mesh->topology);
    if (!reserve_ranges(list, total_count / range_size + 1, error))
        return false;
    for (size_t first = 0; first < total_count; first += range_size)
        list->ranges[list->range_count++] = (DrawRange){.instance = list->instance_count,
                                                        .first = first,
                                                        .count = MIN(range_size, total_count - first),
                                                        .depth = depth};
    return true;
}

// Facing is invariant under affine maps, so the cone test runs in object space.
static bool is_cluster_backfacing(const Cluster *cluster, Float4 eye) {
    vec3s from_eye = glms_vec3_sub(glms_vec3_scale(cluster->center, eye[3]), float4_to_vec3(eye));
    float axial_distance = glms_vec3_dot(from_eye, cluster->cone_axis) - cluster->radius * eye[3];
    return axial_distance > cluster->cone_cutoff * glms_vec3_norm(from_eye);
}

static void add_cluster_ranges(const BuildContext *context, const InstanceCullContext *instance,
                               const Cluster *clusters, uint32_t cluster_count) {
    DrawList *list = context->list;
    for (const Cluster *cluster = clusters; cluster < clusters + cluster_count; cluster++) {
        if (cluster->refined_group != NO_GROUP &&
            context->builder->group_needs_refinement[cluster->refined_group])
            continue;
        if (instance->culls_clusters && instance->culls_back_faces &&
            is_cluster_backfacing(cluster, instance->view_space.object_space_eye))
            continue;
        Sphere bounds =
            view_space_instance_transform_sphere(&instance->view_space, cluster->center, cluster->radius);
        if (!instance->culls_clusters || camera_intersects_sphere(context->params->camera, bounds))
            list->ranges[list->range_count++] = (DrawRange){.instance = list->instance_count,
                                                            .first = cluster->first_index,
                                                            .count = cluster->index_count,
                                                            .depth = -bounds.center.z,
                                                            .cluster = cluster};
    }
}

static bool add_lod_ranges(const BuildContext *context, const InstanceCullContext *instance,
                           const LodMesh *lod_mesh, Error *error) {
    DrawListBuilder *builder = context->builder;
    const Camera *camera = context->params->camera;
    if (!reserve_ranges(context->list, lod_mesh->cluster_count, error) ||
        !array_reserve(&builder->group_needs_refinement, &builder->group_capacity, lod_mesh->group_count,
                       sizeof(bool), error))
        return false;
    for (uint32_t i = 0; i < lod_mesh->group_count; i++) {
        const ClusterGroup *group = &lod_mesh->groups[i];
        Sphere bounds =
            view_space_instance_transform_sphere(&instance->view_space, group->center, group->radius);
        float pixel_error =
            group->error * instance->view_space.max_scale * camera_get_max_pixel_scale(camera, bounds);
        builder->group_needs_refinement[i] = context->detail != DETAIL_AUTO || pixel_error > 1;
        if (builder->group_needs_refinement[i] && camera_intersects_sphere(camera, bounds))
            add_cluster_ranges(context, instance, lod_mesh->clusters + group->first_cluster,
                               group->cluster_count);
    }
    return true;
}

// ---- Instances ----

// The size approximates the spacing of points on a surface, so that a cloud looks closed.
static void set_point_parameters(DrawInstance *draw, const Camera *camera,
                                 const ViewSpaceInstance *view_space, Sphere bounds) {
    float pixel_radius = bounds.radius * camera_get_pixel_scale(camera, -bounds.center.z);
    draw->point_size =
        CLAMP(roundf(2 * pixel_radius / sqrtf(draw->geometry->vertex_count)), MIN_POINT_SIZE, MAX_POINT_SIZE);
    const Float4 *m = view_space->model_view;
    float scale = bounds.radius > 0 ? 1 / bounds.radius : 0;
    draw->depth_cue_plane =
        (Vec4){m[0][2] * scale, m[1][2] * scale, m[2][2] * scale, (m[3][2] - bounds.center.z) * scale};
}

static CullMode get_cull_mode(const Material *material, const View *view, DrawPhase phase) {
    if (phase == DRAW_PHASE_BACK_FACES)
        return CULL_MODE_FRONT;
    bool draws_back_faces = material->double_sided || view->shading_mode == SHADING_MODE_WIREFRAME;
    return phase == DRAW_PHASE_FRONT_FACES || !draws_back_faces ? CULL_MODE_BACK : CULL_MODE_NONE;
}

static bool has_phase(const Mesh *mesh, const Material *material, const View *view, DrawPhase phase) {
    if (phase == DRAW_PHASE_OPAQUE_FRAGMENTS)
        return material->base_color[3] >= MIN_OPAQUE_ALPHA;
    return phase != DRAW_PHASE_BACK_FACES ||
           (mesh->topology == TOPOLOGY_TRIANGLES &&
            get_cull_mode(material, view, DRAW_PHASE_ALL_FACES) == CULL_MODE_NONE);
}

static bool add_instance(const BuildContext *context, uint32_t row, DrawPhase phase, Error *error) {
    const CullParams *params = context->params;
    DrawList *list = context->list;
    const InstanceInfo *info = &params->instances->infos[row];
    const SceneState *scene = params->instances->scene;
    const Mesh *mesh = scene_state_get_mesh_at(scene, info->mesh);
    const Material *material = &scene->materials[info->material];
    if (!cancellation_check(params->cancel_flag, error))
        return false;
    if (!info->is_visible || !has_phase(mesh, material, params->view, phase))
        return true;

    DrawInstance draw = {
        .geometry = mesh,
        .mesh = info->mesh,
        .material = info->material,
        .row = row,
        .phase = phase,
        .cull_mode = get_cull_mode(material, params->view, phase),
        .is_mirrored = info->is_mirrored,
        .uses_compacted_indices = list->uses_compacted_indices && mesh->topology != TOPOLOGY_LINES,
    };
    InstanceCullContext instance = {
        .view_space = camera_transform_instance(params->camera, params->instances, row),
        .culls_clusters = list->uses_compacted_indices || mesh->index_count / 3 >= MIN_CLUSTER_CULL_TRIANGLES,
        .culls_back_faces = draw.cull_mode == CULL_MODE_BACK,
    };
    double radius = tripod_vec3_distance(vec3_to_double(mesh->min), vec3_to_double(mesh->max)) / 2;
    Sphere bounds = view_space_instance_transform_sphere(&instance.view_space,
                                                         glms_vec3_center(mesh->min, mesh->max), radius);
    bool is_plain = context->detail == DETAIL_PLAIN;
    if (!is_plain && !camera_intersects_sphere(params->camera, bounds))
        return true;
    if (mesh->topology == TOPOLOGY_POINTS)
        set_point_parameters(&draw, params->camera, &instance.view_space, bounds);

    // LODs exist only for the asset's meshes, and are valid only for each one's default material.
    bool has_lods =
        params->lod_meshes && info->mesh < scene->asset->mesh_count && info->material == mesh->material;
    const LodMesh *lod_mesh = has_lods && !is_plain ? &params->lod_meshes[info->mesh] : nullptr;
    draw.uses_lod =
        lod_mesh && lod_mesh->group_count > 0 && (instance.culls_clusters || context->detail == DETAIL_AUTO);
    if (draw.uses_lod)
        draw.geometry = &lod_mesh->mesh;
    if (!array_reserve(&list->instances, &list->instance_capacity, list->instance_count + 1, sizeof draw,
                       error) ||
        !(draw.uses_lod ? add_lod_ranges(context, &instance, lod_mesh, error)
                        : add_mesh_ranges(list, mesh, -bounds.center.z, error)))
        return false;
    list->instances[list->instance_count++] = draw;
    return true;
}

static bool add_opaque_instances(const BuildContext *context, DrawPhase phase, Error *error) {
    for (uint32_t row = 0; row < context->params->instances->first_blended_row; row++)
        if (!add_instance(context, row, phase, error))
            return false;
    return true;
}

static void sort_blended_back_to_front(const InstanceTable *table, const Camera *camera, SortEntry *entries) {
    tripod_vec3 forward = tripod_pose_forward(&camera->pose);
    for (uint32_t row = table->first_blended_row; row < table->row_count; row++) {
        const MeshInstance *instance = &table->scene->instances[table->infos[row].instance];
        const Mesh *mesh = scene_state_get_mesh(table->scene, instance);
        tripod_vec3 center =
            affine_transform_point(&instance->transform, glms_vec3_center(mesh->min, mesh->max));
        entries[row - table->first_blended_row] = (SortEntry){-tripod_vec3_dot(center, forward), row};
    }
    sort_entries(entries, table->row_count - table->first_blended_row);
}

static bool add_blended_instances(const BuildContext *context, Error *error) {
    DrawListBuilder *builder = context->builder;
    const InstanceTable *table = context->params->instances;
    uint32_t count = table->row_count - table->first_blended_row;
    if (!array_reserve(&builder->blended_rows, &builder->blended_row_capacity, count, sizeof(SortEntry),
                       error))
        return false;
    sort_blended_back_to_front(table, context->params->camera, builder->blended_rows);
    for (uint32_t i = 0; i < count; i++)
        if (!add_instance(context, builder->blended_rows[i].index, DRAW_PHASE_OPAQUE_FRAGMENTS, error))
            return false;
    context->list->first_blended_range = context->list->range_count;
    for (uint32_t i = 0; i < count; i++)
        if (!add_instance(context, builder->blended_rows[i].index, DRAW_PHASE_BACK_FACES, error) ||
            !add_instance(context, builder->blended_rows[i].index, DRAW_PHASE_FRONT_FACES, error))
            return false;
    return true;
}

bool draw_list_builder_build(DrawListBuilder *builder, const CullParams *params, bool for_occlusion_culling,
                             DrawList *list, Error *error) {
    list->instance_count = list->range_count = 0;
    list->uses_compacted_indices = for_occlusion_culling;
    uint64_t primitive_count = params->instances->primitive_count;
    BuildContext context = {builder, params, list, params->view->detail};
    if (context.detail == DETAIL_AUTO && params->view->shading_mode != SHADING_MODE_SHADED &&
        primitive_count < MIN_EDGE_LOD_PRIMITIVES)
        context.detail = DETAIL_FULL;
    bool ok = primitive_count <= MAX_FRONT_FACES_FIRST_PRIMITIVES
                  ? add_opaque_instances(&context, DRAW_PHASE_FRONT_FACES, error) &&
                        add_opaque_instances(&context, DRAW_PHASE_BACK_FACES, error)
                  : add_opaque_instances(&context, DRAW_PHASE_ALL_FACES, error);
    return ok && add_blended_instances(&context, error);
}
