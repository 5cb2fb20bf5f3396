#include "gpu/pipeline.h"

#include "gpu/debug.h"

#include <assert.h>

static const VkDynamicState DYNAMIC_STATES[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                                VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
                                                VK_DYNAMIC_STATE_LINE_WIDTH};

static const VkPipelineDynamicStateCreateInfo DYNAMIC_STATE = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = G_N_ELEMENTS(DYNAMIC_STATES),
    .pDynamicStates = DYNAMIC_STATES,
};

static const VkPipelineViewportStateCreateInfo VIEWPORT_STATE = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};

void vertex_layout_add_binding(VertexLayout *layout, uint32_t stride, VkVertexInputRate rate) {
    assert(layout->binding_count < MAX_VERTEX_BINDINGS);
    uint32_t binding = layout->binding_count++;
    layout->bindings[binding] = (VkVertexInputBindingDescription){binding, stride, rate};
}

void vertex_layout_add_attribute(VertexLayout *layout, VkFormat format, uint32_t offset) {
    assert(layout->binding_count > 0 && layout->attribute_count < MAX_VERTEX_ATTRIBUTES);
    uint32_t location = layout->attribute_count++;
    layout->attributes[location] =
        (VkVertexInputAttributeDescription){location, layout->binding_count - 1, format, offset};
}

bool gpu_create_shader_module(const Gpu *gpu, const void *spirv, size_t size, VkShaderModule *module,
                              Error *error) {
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = spirv};
    return GPU_CHECK(vkCreateShaderModule(gpu->device, &info, nullptr, module), error);
}

bool gpu_create_pipeline_layout(const Gpu *gpu, const VkDescriptorSetLayout *set_layouts, uint32_t set_count,
                                VkShaderStageFlags push_constant_stages, VkPipelineLayout *layout,
                                Error *error) {
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = set_count,
        .pSetLayouts = set_layouts,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){push_constant_stages, 0, PUSH_CONSTANT_SIZE},
    };
    return GPU_CHECK(vkCreatePipelineLayout(gpu->device, &info, nullptr, layout), error);
}

static VkSpecializationInfo make_specialization(const uint32_t *variant) {
    static const VkSpecializationMapEntry ENTRY = {.constantID = 0, .size = sizeof *variant};
    return (VkSpecializationInfo){
        .mapEntryCount = 1, .pMapEntries = &ENTRY, .dataSize = sizeof *variant, .pData = variant};
}

static VkPipelineShaderStageCreateInfo make_stage(VkShaderStageFlagBits stage, VkShaderModule module,
                                                  const VkSpecializationInfo *specialization) {
    return (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = stage,
                                             .module = module,
                                             .pName = "main",
                                             .pSpecializationInfo = specialization};
}

static VkPipelineColorBlendAttachmentState make_blend_attachment(BlendMode mode) {
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = mode == BLEND_PREMULTIPLIED_ALPHA,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                          VK_COLOR_COMPONENT_A_BIT,
    };
}

bool gpu_create_graphics_pipeline(const Gpu *gpu, const GraphicsPipelineDesc *desc, VkPipeline *pipeline,
                                  Error *error) {
    const RasterState *raster = &desc->raster;
    bool has_depth = raster->depth_mode != DEPTH_NO_ATTACHMENT;
    VkSpecializationInfo specialization = make_specialization(&desc->variant);
    VkPipelineShaderStageCreateInfo stages[] = {
        make_stage(VK_SHADER_STAGE_VERTEX_BIT, desc->vertex_shader, &specialization),
        make_stage(VK_SHADER_STAGE_FRAGMENT_BIT, desc->fragment_shader, &specialization)};
    VkPipelineVertexInputStateCreateInfo vertex_input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = desc->vertex_layout->binding_count,
        .pVertexBindingDescriptions = desc->vertex_layout->bindings,
        .vertexAttributeDescriptionCount = desc->vertex_layout->attribute_count,
        .pVertexAttributeDescriptions = desc->vertex_layout->attributes,
    };
    VkPipelineInputAssemblyStateCreateInfo input_assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = raster->topology};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .polygonMode = raster->polygon_mode};
    VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = raster->sample_count};
    VkPipelineDepthStencilStateCreateInfo depth_stencil = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = has_depth,
        .depthWriteEnable = raster->depth_mode == DEPTH_TEST_AND_WRITE,
        .depthCompareOp = VK_COMPARE_OP_GREATER,
    };
    VkPipelineColorBlendAttachmentState attachment = make_blend_attachment(raster->blend_mode);
    VkPipelineColorBlendStateCreateInfo color_blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment,
    };
    VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &desc->color_format,
        .depthAttachmentFormat = has_depth ? gpu->capabilities.depth_format : VK_FORMAT_UNDEFINED,
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = G_N_ELEMENTS(stages),
        .pStages = stages,
        .pVertexInputState = &vertex_input,
        .pInputAssemblyState = &input_assembly,
        .pViewportState = &VIEWPORT_STATE,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth_stencil,
        .pColorBlendState = &color_blend,
        .pDynamicState = &DYNAMIC_STATE,
        .layout = desc->layout,
    };
    if (!GPU_CHECK(
            vkCreateGraphicsPipelines(gpu->device, gpu->pipeline_cache.handle, 1, &info, nullptr, pipeline),
            error))
        return false;
    GPU_SET_NAME(gpu, PIPELINE, *pipeline, desc->name);
    return true;
}

bool gpu_create_compute_pipeline(const Gpu *gpu, const ComputePipelineDesc *desc, VkPipeline *pipeline,
                                 Error *error) {
    VkSpecializationInfo specialization = make_specialization(&desc->variant);
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = make_stage(VK_SHADER_STAGE_COMPUTE_BIT, desc->shader, &specialization),
        .layout = desc->layout,
    };
    if (!GPU_CHECK(
            vkCreateComputePipelines(gpu->device, gpu->pipeline_cache.handle, 1, &info, nullptr, pipeline),
            error))
        return false;
    GPU_SET_NAME(gpu, PIPELINE, *pipeline, desc->name);
    return true;
}
