// Everything that the GPU holds of one scene.
#pragma once

#include "lod/lod_mesh.h"
#include "render/resources/geometry_pool.h"
#include "render/resources/instance_buffer.h"
#include "render/resources/material_table.h"

// A zeroed struct is the empty scene.
typedef struct GpuScene {
    InstanceTable instances;
    InstanceBuffer instance_buffer;
    MaterialTable materials;
    GeometryPool geometry, lod_geometry; // parallel to the scene's meshes, and to the asset's
    const LodMesh *lod_meshes;           // nullptr until all of `lod_geometry` is uploaded
    uint64_t version;                    // of the scene at the last upload
    bool defers_index_upload;
} GpuScene;

typedef struct GpuSceneDesc {
    const SceneState *state; // borrowed
    const DescriptorLayout *material_layout;
    bool defers_index_upload; // until a draw needs them
} GpuSceneDesc;

// Flush the staging ring afterwards, also after a failure. The same holds for gpu_scene_upload_lods.
[[nodiscard]] bool gpu_scene_init(Gpu *gpu, StagingRing *staging, GpuScene *scene, const GpuSceneDesc *desc,
                                  Error *error);
void gpu_scene_deinit(Gpu *gpu, GpuScene *scene);

// Follows the changes of the SceneState, and adds the number of uploaded instances to `*instance_count`.
[[nodiscard]] bool gpu_scene_update(Gpu *gpu, StagingRing *staging, GpuScene *scene, uint32_t *instance_count,
                                    Error *error);

// Uploads at most `max_size` more bytes of the borrowed `lod_meshes`, so that they can arrive over several
// frames.
[[nodiscard]] bool gpu_scene_upload_lods(Gpu *gpu, StagingRing *staging, GpuScene *scene,
                                         const LodMesh *lod_meshes, VkDeviceSize max_size, Error *error);
