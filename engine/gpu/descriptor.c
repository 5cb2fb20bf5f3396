#include "gpu/descriptor.h"

static uint32_t get_binding_count(const DescriptorLayout *layout) {
    uint32_t count = 0;
    while (count < MAX_DESCRIPTOR_BINDINGS && layout->bindings[count].count > 0)
        count++;
    return count;
}

bool descriptor_layout_init(const Gpu *gpu, DescriptorLayout *layout, Error *error) {
    VkDescriptorSetLayoutBinding bindings[MAX_DESCRIPTOR_BINDINGS];
    VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = get_binding_count(layout),
                                            .pBindings = bindings};
    for (uint32_t i = 0; i < info.bindingCount; i++) {
        const DescriptorBinding *binding = &layout->bindings[i];
        bindings[i] =
            (VkDescriptorSetLayoutBinding){i, binding->type, binding->count, binding->stages, nullptr};
    }
    return GPU_CHECK(vkCreateDescriptorSetLayout(gpu->device, &info, nullptr, &layout->handle), error);
}

void descriptor_layout_deinit(Gpu *gpu, DescriptorLayout *layout) {
    GPU_RELEASE(gpu, DESCRIPTOR_SET_LAYOUT, layout->handle);
    *layout = (DescriptorLayout){};
}

bool descriptor_sets_create(const Gpu *gpu, const DescriptorLayout *layout, uint32_t set_count,
                            VkDescriptorPool *pool, VkDescriptorSet *sets, Error *error) {
    VkDescriptorPoolSize sizes[MAX_DESCRIPTOR_BINDINGS];
    VkDescriptorPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .maxSets = set_count,
                                            .poolSizeCount = get_binding_count(layout),
                                            .pPoolSizes = sizes};
    for (uint32_t i = 0; i < pool_info.poolSizeCount; i++)
        sizes[i] = (VkDescriptorPoolSize){layout->bindings[i].type, layout->bindings[i].count * set_count};
    if (!GPU_CHECK(vkCreateDescriptorPool(gpu->device, &pool_info, nullptr, pool), error))
        return false;
    VkDescriptorSetAllocateInfo set_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = *pool,
                                            .descriptorSetCount = 1,
                                            .pSetLayouts = &layout->handle};
    for (uint32_t i = 0; i < set_count; i++)
        if (!GPU_CHECK(vkAllocateDescriptorSets(gpu->device, &set_info, &sets[i]), error))
            return false;
    return true;
}

void descriptor_set_write(const Gpu *gpu, const DescriptorLayout *layout, VkDescriptorSet set,
                          const DescriptorResources *resources) {
    VkWriteDescriptorSet writes[MAX_DESCRIPTOR_BINDINGS];
    uint32_t binding_count = get_binding_count(layout);
    for (uint32_t i = 0; i < binding_count; i++)
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = set,
                                           .dstBinding = i,
                                           .descriptorCount = layout->bindings[i].count,
                                           .descriptorType = layout->bindings[i].type,
                                           .pImageInfo = resources[i].images,
                                           .pBufferInfo = resources[i].buffers};
    vkUpdateDescriptorSets(gpu->device, binding_count, writes, 0, nullptr);
}
