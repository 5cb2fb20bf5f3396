// The descriptor layouts and shader modules, and every graphics pipeline, each created on first use.
#pragma once

#include "gpu/descriptor.h"
#include "gpu/pipeline.h"
#include "render/resources/shaders.h"
#include "scene/mesh.h"

constexpr VkShaderStageFlags GRAPHICS_STAGES = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

// A surface's vertex bindings are the VERTEX_ATTRIBUTES, and then the instance table.
constexpr uint32_t INSTANCE_BINDING = SHADER_ATTRIBUTE_COUNT;

// It has no padding, and is compared bytewise.
typedef struct PipelineKey {
    Program program;
    uint32_t variant; // the bits of shared.h
    RasterState raster;
} PipelineKey;

typedef struct ShaderModules {
    VkShaderModule handles[PROGRAM_COUNT][SHADER_STAGE_COUNT];
} ShaderModules;

typedef struct Pipelines {
    VkFormat color_format;
    DescriptorLayout view_set_layout, material_set_layout, atlas_set_layout;
    VkPipelineLayout scene_layout, overlay_layout; // with push constants for GRAPHICS_STAGES
    ShaderModules modules;
    GSList *entries; // of PipelineCacheEntry
} Pipelines;

[[nodiscard]] bool pipelines_init(Gpu *gpu, Pipelines *pipelines, VkFormat color_format, Error *error);
void pipelines_deinit(Gpu *gpu, Pipelines *pipelines);

// Releases every pipeline. On failure nothing changes.
[[nodiscard]] bool pipelines_set_shaders(Gpu *gpu, Pipelines *pipelines, const Shaders *shaders,
                                         Error *error);

[[nodiscard]] bool pipelines_bind(const Gpu *gpu, Pipelines *pipelines, VkCommandBuffer commands,
                                  const PipelineKey *key, Error *error);

static inline bool pipeline_key_equals(const PipelineKey *a, const PipelineKey *b) {
    return memcmp(a, b, sizeof *a) == 0;
}
