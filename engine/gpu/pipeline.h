// Graphics and compute pipelines, created through the device's pipeline cache. Release every handle here with
// GPU_RELEASE.
#pragma once

#include "gpu/device.h"

// The minimums that Vulkan guarantees.
constexpr uint32_t MAX_VERTEX_BINDINGS = 16;
constexpr uint32_t MAX_VERTEX_ATTRIBUTES = 16;
constexpr uint32_t PUSH_CONSTANT_SIZE = 128;

typedef struct VertexLayout {
    VkVertexInputBindingDescription bindings[MAX_VERTEX_BINDINGS];
    VkVertexInputAttributeDescription attributes[MAX_VERTEX_ATTRIBUTES];
    uint32_t binding_count, attribute_count;
} VertexLayout;

// Bindings and locations are numbered in the order in which they are added. An attribute belongs to the last
// binding.
void vertex_layout_add_binding(VertexLayout *layout, uint32_t stride, VkVertexInputRate rate);
void vertex_layout_add_attribute(VertexLayout *layout, VkFormat format, uint32_t offset);

// Depth is reversed, so the test passes for greater values.
typedef enum DepthMode : uint32_t {
    DEPTH_NO_ATTACHMENT,
    DEPTH_TEST,
    DEPTH_TEST_AND_WRITE,
} DepthMode;

typedef enum BlendMode : uint32_t { BLEND_NONE, BLEND_PREMULTIPLIED_ALPHA } BlendMode;

// The viewport, scissor, cull mode, front face and line width are dynamic state.
typedef struct RasterState {
    VkPrimitiveTopology topology;
    VkPolygonMode polygon_mode;
    uint32_t sample_count;
    DepthMode depth_mode;
    BlendMode blend_mode;
} RasterState;

typedef struct GraphicsPipelineDesc {
    const char *name;
    VkPipelineLayout layout;
    VkShaderModule vertex_shader, fragment_shader;
    uint32_t variant; // specialisation constant 0 of both shaders
    const VertexLayout *vertex_layout;
    RasterState raster;
    VkFormat color_format;
} GraphicsPipelineDesc;

typedef struct ComputePipelineDesc {
    const char *name;
    VkPipelineLayout layout;
    VkShaderModule shader;
    uint32_t variant; // specialisation constant 0
} ComputePipelineDesc;

// `spirv` must be aligned to 4 bytes.
[[nodiscard]] bool gpu_create_shader_module(const Gpu *gpu, const void *spirv, size_t size,
                                            VkShaderModule *module, Error *error);

// The layout has PUSH_CONSTANT_SIZE bytes of push constants for `push_constant_stages`.
[[nodiscard]] bool gpu_create_pipeline_layout(const Gpu *gpu, const VkDescriptorSetLayout *set_layouts,
                                              uint32_t set_count, VkShaderStageFlags push_constant_stages,
                                              VkPipelineLayout *layout, Error *error);

[[nodiscard]] bool gpu_create_graphics_pipeline(const Gpu *gpu, const GraphicsPipelineDesc *desc,
                                                VkPipeline *pipeline, Error *error);
[[nodiscard]] bool gpu_create_compute_pipeline(const Gpu *gpu, const ComputePipelineDesc *desc,
                                               VkPipeline *pipeline, Error *error);
