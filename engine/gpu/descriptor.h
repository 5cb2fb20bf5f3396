#pragma once

#include "gpu/device.h"

constexpr uint32_t MAX_DESCRIPTOR_BINDINGS = 8;

typedef struct DescriptorBinding {
    VkDescriptorType type;
    uint32_t count; // 0 ends the list
    VkShaderStageFlags stages;
} DescriptorBinding;

typedef struct DescriptorLayout {
    VkDescriptorSetLayout handle;
    DescriptorBinding bindings[MAX_DESCRIPTOR_BINDINGS]; // indexed by binding number
} DescriptorLayout;

// Set `bindings` first.
[[nodiscard]] bool descriptor_layout_init(const Gpu *gpu, DescriptorLayout *layout, Error *error);
void descriptor_layout_deinit(Gpu *gpu, DescriptorLayout *layout);

// Creates a pool that holds exactly `sets[0..set_count)`. Release it with GPU_RELEASE, also after a failure.
[[nodiscard]] bool descriptor_sets_create(const Gpu *gpu, const DescriptorLayout *layout, uint32_t set_count,
                                          VkDescriptorPool *pool, VkDescriptorSet *sets, Error *error);

// The resources of one binding: an array of its `count`, of whichever kind its type requires.
typedef struct DescriptorResources {
    const VkDescriptorBufferInfo *buffers;
    const VkDescriptorImageInfo *images;
} DescriptorResources;

// `resources` has an element for each binding. No pending command may use the set.
void descriptor_set_write(const Gpu *gpu, const DescriptorLayout *layout, VkDescriptorSet set,
                          const DescriptorResources *resources);
