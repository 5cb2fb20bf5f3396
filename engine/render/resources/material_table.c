#include "render/resources/material_table.h"

#include "base/array.h"

#include "shared.h"

#include <stdlib.h>

static_assert(BASE_COLOR_TEXTURE == TEXTURE_SLOT_BASE_COLOR &&
              METALLIC_ROUGHNESS_TEXTURE == TEXTURE_SLOT_METALLIC_ROUGHNESS &&
              NORMAL_TEXTURE == TEXTURE_SLOT_NORMAL && OCCLUSION_TEXTURE == TEXTURE_SLOT_OCCLUSION &&
              EMISSIVE_TEXTURE == TEXTURE_SLOT_EMISSIVE &&
              MATERIAL_TEXTURE_COUNT == SHADER_TEXTURE_SLOT_COUNT);

// Below this roughness, even a dielectric visibly reflects the environment.
static constexpr float MIN_MATTE_ROUGHNESS = 0.4f;

// The largest minUniformBufferOffsetAlignment that Vulkan allows.
static constexpr VkDeviceSize MATERIAL_STRIDE = 256;
static_assert(sizeof(MaterialRecord) <= MATERIAL_STRIDE);

uint32_t compute_shader_variant(const Material *material, const Mesh *mesh) {
    bool is_lit = mesh->normals && !material->unlit;
    uint32_t variant = (is_lit ? HAS_NORMALS : 0) | (mesh->colors ? HAS_COLORS : 0) |
                       (mesh->topology == TOPOLOGY_LINES ? IS_LINES : 0) |
                       (mesh->topology == TOPOLOGY_POINTS ? IS_POINTS : 0) |
                       (material->alpha_mode == ALPHA_MASK ? IS_MASKED : 0) |
                       (material->alpha_mode == ALPHA_BLEND ? IS_BLENDED : 0);
    if (variant == IS_POINTS)
        variant |= IS_DEPTH_CUED;
    for (TextureSlot slot = 0; slot < SHADER_TEXTURE_SLOT_COUNT; slot++) {
        const TextureBinding *binding = &material->textures[slot];
        if ((is_lit || slot == TEXTURE_SLOT_BASE_COLOR) && binding->used && binding->uv_set < UV_SET_COUNT &&
            mesh->uvs[binding->uv_set])
            variant |= HAS_TEXTURE(slot) | (binding->uv_set ? TEXTURE_USES_UV1(slot) : 0);
    }
    if (is_lit && (material->metallic > 0 || material->roughness < MIN_MATTE_ROUGHNESS ||
                   variant & HAS_TEXTURE(TEXTURE_SLOT_METALLIC_ROUGHNESS)))
        variant |= IS_GLOSSY;
    if (is_lit && material->emissive[0] + material->emissive[1] + material->emissive[2] > 0)
        variant |= IS_EMISSIVE;
    return variant;
}

static MaterialRecord make_record(const Material *material) {
    const float *base = material->base_color, *emissive = material->emissive;
    float strength = material->emissive_strength;
    MaterialRecord record = {
        .base_color = {base[0], base[1], base[2], base[3]},
        .emissive = {strength * emissive[0], strength * emissive[1], strength * emissive[2],
                     material->alpha_cutoff},
        .factors = {material->metallic, material->roughness, material->normal_scale,
                    material->occlusion_strength},
    };
    for (unsigned i = 0; i < 2 * SHADER_TEXTURE_SLOT_COUNT; i++) {
        UvMatrix matrix = uv_transform_to_matrix(material->textures[i / 2].transform);
        const float *row = matrix.rows[i % 2];
        record.uv_transforms[i] = (Vec4){row[0], row[1], row[2], 0};
    }
    return record;
}

static bool upload_record(Gpu *gpu, StagingRing *staging, MaterialTable *table, const Material *material,
                          uint32_t index, Error *error) {
    MaterialRecord record = make_record(material);
    return staging_ring_upload_buffer(gpu, staging, &table->records, index * MATERIAL_STRIDE, &record,
                                      sizeof record, error);
}

static bool upload_material(Gpu *gpu, StagingRing *staging, MaterialTable *table, const Material *material,
                            uint32_t index, const DescriptorLayout *layout, Error *error) {
    VkDescriptorImageInfo textures[SHADER_TEXTURE_SLOT_COUNT];
    for (TextureSlot slot = 0; slot < SHADER_TEXTURE_SLOT_COUNT; slot++) {
        bool is_srgb = slot == TEXTURE_SLOT_BASE_COLOR || slot == TEXTURE_SLOT_EMISSIVE;
        if (!texture_table_get_descriptor(gpu, staging, &table->textures, &material->textures[slot], is_srgb,
                                          &textures[slot], error))
            return false;
    }
    VkDescriptorBufferInfo row = {table->records.handle, index * MATERIAL_STRIDE, sizeof(MaterialRecord)};
    descriptor_set_write(gpu, layout, table->sets[index],
                         (DescriptorResources[]){{.buffers = &row}, {.images = textures}});
    return upload_record(gpu, staging, table, material, index, error);
}

bool material_table_init(Gpu *gpu, StagingRing *staging, MaterialTable *table, const SceneState *scene,
                         const DescriptorLayout *layout, Error *error) {
    const SceneAsset *asset = scene->asset;
    table->version = scene->version;
    // Animated records must change in queue order, so their buffer is not mapped.
    GpuBufferDesc desc = {.name = "material table",
                          .size = asset->material_count * MATERIAL_STRIDE,
                          .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                          .memory_usage = asset->clip_count > 0 ? MEMORY_DEVICE : MEMORY_STATIC};
    if (!array_resize(&table->sets, asset->material_count, sizeof(VkDescriptorSet), error) ||
        !texture_table_init(&table->textures, asset, error) ||
        !gpu_buffer_init(gpu, &table->records, &desc, error) ||
        !descriptor_sets_create(gpu, layout, asset->material_count, &table->pool, table->sets, error))
        return false;
    for (uint32_t i = 0; i < asset->material_count; i++)
        if (!upload_material(gpu, staging, table, &scene->materials[i], i, layout, error))
            return false;
    return true;
}

bool material_table_update(Gpu *gpu, StagingRing *staging, MaterialTable *table, const SceneState *scene,
                           Error *error) {
    for (uint32_t i = 0; i < scene->asset->material_count; i++)
        if (scene->material_versions[i] > table->version &&
            !upload_record(gpu, staging, table, &scene->materials[i], i, error))
            return false;
    table->version = scene->version;
    return true;
}

void material_table_deinit(Gpu *gpu, MaterialTable *table) {
    GPU_RELEASE(gpu, DESCRIPTOR_POOL, table->pool);
    gpu_buffer_deinit(gpu, &table->records);
    texture_table_deinit(gpu, &table->textures);
    free(table->sets);
    *table = (MaterialTable){};
}
