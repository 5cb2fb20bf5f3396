#include "render/resources/texture_table.h"

#include "base/array.h"

#include <stdlib.h>

static constexpr float MAX_ANISOTROPY = 8;

bool texture_table_init(TextureTable *table, const SceneAsset *asset, Error *error) {
    size_t image_count = 2 * (size_t)asset->texture_count + 1;
    table->asset = asset;
    table->images = array_create_zeroed(image_count, sizeof *table->images, error);
    table->image_count = table->images ? image_count : 0;
    return table->images != nullptr;
}

void texture_table_deinit(Gpu *gpu, TextureTable *table) {
    for (size_t i = 0; i < table->image_count; i++)
        gpu_image_deinit(gpu, &table->images[i]);
    gpu_arena_deinit(gpu, &table->arena);
    for (int nearest = 0; nearest < 2; nearest++)
        for (AddressMode u = 0; u < ADDRESS_MODE_COUNT; u++)
            for (AddressMode v = 0; v < ADDRESS_MODE_COUNT; v++)
                GPU_RELEASE(gpu, SAMPLER, table->samplers[nearest][u][v]);
    free(table->images);
    *table = (TextureTable){};
}

// Uploads `texture` as the given mip level, and then the smaller levels.
static bool upload_mip_chain(Gpu *gpu, StagingRing *staging, GpuArena *arena, GpuImage *image, uint32_t level,
                             const Texture *texture, bool is_srgb, Error *error) {
    GpuImageDesc desc = {
        .name = "texture",
        .size = {texture->width, texture->height},
        .format = is_srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .has_mipmaps = true,
        .arena = arena,
    };
    uint32_t max_dimension = MAX(texture->width, texture->height);
    bool fits = max_dimension <= gpu->capabilities.max_texture_size;
    if (!cancellation_check(gpu->queue.cancel_flag, error) ||
        (fits && level == 0 && !gpu_image_init(gpu, image, &desc, error)) ||
        (fits &&
         !staging_ring_upload_image(gpu, staging, image, level, texture->texels, sizeof(Color8), error)))
        return false;
    if (max_dimension == 1)
        return true;
    Texture next = texture_downsample(texture, is_srgb, error);
    bool ok =
        next.texels && upload_mip_chain(gpu, staging, arena, image, level + fits, &next, is_srgb, error);
    free(next.texels);
    return ok;
}

static bool create_sampler(const Gpu *gpu, const TextureBinding *binding, VkSampler *sampler, Error *error) {
    static const VkSamplerAddressMode ADDRESS_MODES[ADDRESS_MODE_COUNT] = {
        [ADDRESS_MODE_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [ADDRESS_MODE_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [ADDRESS_MODE_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
    };
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = binding->nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR,
        .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU = ADDRESS_MODES[binding->address_modes[0]],
        .addressModeV = ADDRESS_MODES[binding->address_modes[1]],
        .anisotropyEnable = gpu->capabilities.max_anisotropy > 1 && !binding->nearest,
        .maxAnisotropy = MIN(gpu->capabilities.max_anisotropy, MAX_ANISOTROPY),
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    return GPU_CHECK(vkCreateSampler(gpu->device, &info, nullptr, sampler), error);
}

bool texture_table_get_descriptor(Gpu *gpu, StagingRing *staging, TextureTable *table,
                                  const TextureBinding *binding, bool is_srgb,
                                  VkDescriptorImageInfo *descriptor, Error *error) {
    Texture white = {1, 1, &(Color8){255, 255, 255, 255}};
    const Texture *texture = binding->used ? &table->asset->textures[binding->texture] : &white;
    GpuImage *image =
        &table->images[binding->used ? 2 * (size_t)binding->texture + is_srgb : table->image_count - 1];
    VkSampler *sampler =
        &table->samplers[binding->nearest][binding->address_modes[0]][binding->address_modes[1]];
    if ((!image->handle &&
         !upload_mip_chain(gpu, staging, &table->arena, image, 0, texture, is_srgb, error)) ||
        (!*sampler && !create_sampler(gpu, binding, sampler, error)))
        return false;
    *descriptor = (VkDescriptorImageInfo){*sampler, image->view, gpu_image_get_layout(image)};
    return true;
}
