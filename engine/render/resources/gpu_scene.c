#include "render/resources/gpu_scene.h"

static const Mesh *get_scene_mesh(const void *state, uint32_t index) {
    return scene_state_get_mesh_at(state, index);
}

static const Mesh *get_lod_mesh(const void *lod_meshes, uint32_t index) {
    const LodMesh *lod_mesh = (const LodMesh *)lod_meshes + index;
    return lod_mesh->group_count > 0 ? &lod_mesh->mesh : nullptr;
}

bool gpu_scene_init(Gpu *gpu, StagingRing *staging, GpuScene *scene, const GpuSceneDesc *desc, Error *error) {
    scene->version = desc->state->version;
    scene->defers_index_upload = desc->defers_index_upload;
    return instance_table_init(&scene->instances, desc->state, error) &&
           instance_buffer_init(gpu, &scene->instance_buffer, &scene->instances, error) &&
           geometry_pool_init(gpu, &scene->geometry, scene_state_get_mesh_count(desc->state), get_scene_mesh,
                              desc->state, error) &&
           material_table_init(gpu, staging, &scene->materials, desc->state, desc->material_layout, error) &&
           geometry_pool_upload(gpu, staging, &scene->geometry, !scene->defers_index_upload, VK_WHOLE_SIZE,
                                error) &&
           instance_buffer_update(gpu, staging, &scene->instance_buffer, &scene->instances, &(uint32_t){0},
                                  error);
}

void gpu_scene_deinit(Gpu *gpu, GpuScene *scene) {
    geometry_pool_deinit(gpu, &scene->lod_geometry);
    geometry_pool_deinit(gpu, &scene->geometry);
    material_table_deinit(gpu, &scene->materials);
    instance_buffer_deinit(gpu, &scene->instance_buffer);
    instance_table_deinit(&scene->instances);
    *scene = (GpuScene){};
}

bool gpu_scene_update(Gpu *gpu, StagingRing *staging, GpuScene *scene, uint32_t *instance_count,
                      Error *error) {
    const SceneState *state = scene->instances.scene;
    if (!state || scene->version == state->version)
        return true;
    for (uint32_t i = 0; i < state->deformed_mesh_count; i++)
        if (state->deformed_meshes[i].version > scene->version &&
            !pooled_mesh_upload_deformation(gpu, staging,
                                            &scene->geometry.meshes[state->asset->mesh_count + i], error))
            return false;
    if (!material_table_update(gpu, staging, &scene->materials, state, error) ||
        !instance_table_update(&scene->instances, error) ||
        !instance_buffer_update(gpu, staging, &scene->instance_buffer, &scene->instances, instance_count,
                                error))
        return false;
    scene->version = state->version;
    return true;
}

bool gpu_scene_upload_lods(Gpu *gpu, StagingRing *staging, GpuScene *scene, const LodMesh *lod_meshes,
                           VkDeviceSize max_size, Error *error) {
    GeometryPool *pool = &scene->lod_geometry;
    if (!pool->meshes && !geometry_pool_init(gpu, pool, scene->instances.scene->asset->mesh_count,
                                             get_lod_mesh, lod_meshes, error)) {
        geometry_pool_deinit(gpu, pool);
        return false;
    }
    if (!geometry_pool_upload(gpu, staging, pool, !scene->defers_index_upload, max_size, error))
        return false;
    if (geometry_pool_is_uploaded(pool))
        scene->lod_meshes = lod_meshes;
    return true;
}
