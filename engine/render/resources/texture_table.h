// An asset's textures as mipmapped images, and their samplers. Each is created when a material first uses it.
#pragma once

#include "gpu/staging_ring.h"
#include "scene/scene_asset.h"

typedef struct TextureTable {
    const SceneAsset *asset;
    GpuArena arena;
    GpuImage *images; // each texture as linear and as sRGB, and then a white one for unused slots
    size_t image_count;
    VkSampler samplers[2][ADDRESS_MODE_COUNT][ADDRESS_MODE_COUNT]; // by `nearest` and the two address modes
} TextureTable;

[[nodiscard]] bool texture_table_init(TextureTable *table, const SceneAsset *asset, Error *error);
void texture_table_deinit(Gpu *gpu, TextureTable *table);

// A texture that exceeds the device's limit starts at the first mip level that fits.
[[nodiscard]] bool texture_table_get_descriptor(Gpu *gpu, StagingRing *staging, TextureTable *table,
                                                const TextureBinding *binding, bool is_srgb,
                                                VkDescriptorImageInfo *descriptor, Error *error);
