// A scene's materials: a buffer of MaterialRecords, and for each a descriptor set with its record and its
// textures. Not every device can index an array of textures dynamically.
#pragma once

#include "gpu/descriptor.h"
#include "render/resources/texture_table.h"
#include "scene/scene_state.h"

typedef struct MaterialTable {
    GpuBuffer records;
    TextureTable textures;
    VkDescriptorPool pool;
    VkDescriptorSet *sets; // parallel to the scene's materials
    uint64_t version;      // of the scene at the last upload
} MaterialTable;

[[nodiscard]] bool material_table_init(Gpu *gpu, StagingRing *staging, MaterialTable *table,
                                       const SceneState *scene, const DescriptorLayout *layout, Error *error);
void material_table_deinit(Gpu *gpu, MaterialTable *table);

// Uploads the records of the materials that animation has changed. Flush the staging ring afterwards.
[[nodiscard]] bool material_table_update(Gpu *gpu, StagingRing *staging, MaterialTable *table,
                                         const SceneState *scene, Error *error);

// The bits of shared.h that select the shaders for `mesh` with `material`.
uint32_t compute_shader_variant(const Material *material, const Mesh *mesh);
