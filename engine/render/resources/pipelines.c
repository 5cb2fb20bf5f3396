#include "render/resources/pipelines.h"

#include "image/overlay_batch.h"

#include "shared.h"

typedef struct PipelineCacheEntry {
    PipelineKey key;
    VkPipeline pipeline;
} PipelineCacheEntry;

static const VkFormat VERTEX_FORMATS[VERTEX_FORMAT_COUNT] = {
    [VERTEX_FORMAT_FLOAT2] = VK_FORMAT_R32G32_SFLOAT,
    [VERTEX_FORMAT_FLOAT3] = VK_FORMAT_R32G32B32_SFLOAT,
    [VERTEX_FORMAT_PACKED_NORMAL] = VK_FORMAT_A2B10G10R10_UNORM_PACK32,
    [VERTEX_FORMAT_COLOR8] = VK_FORMAT_R8G8B8A8_UNORM,
};

// The variant bits with which surface.vert reads each attribute besides the position.
static const uint32_t ATTRIBUTE_VARIANTS[SHADER_ATTRIBUTE_COUNT] = {
    [VERTEX_ATTRIBUTE_NORMAL] = HAS_NORMALS,
    [VERTEX_ATTRIBUTE_COLOR] = HAS_COLORS,
    [VERTEX_ATTRIBUTE_UV0] = HAS_ANY_TEXTURE,
    [VERTEX_ATTRIBUTE_UV1] = HAS_UV1,
};

bool pipelines_init(Gpu *gpu, Pipelines *pipelines, VkFormat color_format, Error *error) {
    constexpr VkDescriptorType UNIFORMS = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    constexpr VkDescriptorType TEXTURES = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    constexpr VkShaderStageFlags FRAGMENT = VK_SHADER_STAGE_FRAGMENT_BIT;
    *pipelines = (Pipelines){
        .color_format = color_format,
        .view_set_layout.bindings = {{UNIFORMS, 1, GRAPHICS_STAGES}},
        .material_set_layout.bindings = {{UNIFORMS, 1, FRAGMENT},
                                         {TEXTURES, MATERIAL_TEXTURE_COUNT, FRAGMENT}},
        .atlas_set_layout.bindings = {{TEXTURES, 1, FRAGMENT}},
    };
    if (!descriptor_layout_init(gpu, &pipelines->view_set_layout, error) ||
        !descriptor_layout_init(gpu, &pipelines->material_set_layout, error) ||
        !descriptor_layout_init(gpu, &pipelines->atlas_set_layout, error))
        return false;
    VkDescriptorSetLayout scene_sets[] = {[VIEW_SET] = pipelines->view_set_layout.handle,
                                          [MATERIAL_SET] = pipelines->material_set_layout.handle};
    return gpu_create_pipeline_layout(gpu, scene_sets, G_N_ELEMENTS(scene_sets), GRAPHICS_STAGES,
                                      &pipelines->scene_layout, error) &&
           gpu_create_pipeline_layout(gpu, &pipelines->atlas_set_layout.handle, 1, GRAPHICS_STAGES,
                                      &pipelines->overlay_layout, error);
}

static void release_modules(Gpu *gpu, const ShaderModules *modules) {
    for (Program program = 0; program < PROGRAM_COUNT; program++)
        for (ShaderStage stage = 0; stage < SHADER_STAGE_COUNT; stage++)
            GPU_RELEASE(gpu, SHADER_MODULE, modules->handles[program][stage]);
}

static void release_pipelines_and_modules(Gpu *gpu, Pipelines *pipelines) {
    for (const GSList *link = pipelines->entries; link; link = link->next)
        GPU_RELEASE(gpu, PIPELINE, ((const PipelineCacheEntry *)link->data)->pipeline);
    g_clear_slist(&pipelines->entries, g_free);
    release_modules(gpu, &pipelines->modules);
}

void pipelines_deinit(Gpu *gpu, Pipelines *pipelines) {
    release_pipelines_and_modules(gpu, pipelines);
    GPU_RELEASE(gpu, PIPELINE_LAYOUT, pipelines->scene_layout);
    GPU_RELEASE(gpu, PIPELINE_LAYOUT, pipelines->overlay_layout);
    descriptor_layout_deinit(gpu, &pipelines->view_set_layout);
    descriptor_layout_deinit(gpu, &pipelines->material_set_layout);
    descriptor_layout_deinit(gpu, &pipelines->atlas_set_layout);
    *pipelines = (Pipelines){};
}

bool pipelines_set_shaders(Gpu *gpu, Pipelines *pipelines, const Shaders *shaders, Error *error) {
    ShaderModules modules = {};
    for (Program program = 0; program < PROGRAM_COUNT; program++) {
        for (ShaderStage stage = 0; stage < SHADER_STAGE_COUNT; stage++) {
            gsize size;
            const void *spirv = g_bytes_get_data(shaders->spirv[program][stage], &size);
            if (!gpu_create_shader_module(gpu, spirv, size, &modules.handles[program][stage], error)) {
                release_modules(gpu, &modules);
                return false;
            }
        }
    }
    release_pipelines_and_modules(gpu, pipelines);
    pipelines->modules = modules;
    return true;
}

static VertexLayout make_surface_layout(uint32_t variant) {
    VertexLayout layout = {};
    // The shader declares every attribute, so an unused one still needs a binding. Its stride is 0.
    for (VertexAttribute i = 0; i < SHADER_ATTRIBUTE_COUNT; i++) {
        bool is_used = i == VERTEX_ATTRIBUTE_POSITION || variant & ATTRIBUTE_VARIANTS[i];
        vertex_layout_add_binding(&layout, is_used ? VERTEX_ATTRIBUTES[i].size : 0,
                                  VK_VERTEX_INPUT_RATE_VERTEX);
        vertex_layout_add_attribute(&layout, VERTEX_FORMATS[VERTEX_ATTRIBUTES[i].format], 0);
    }
    vertex_layout_add_binding(&layout, sizeof(InstanceRecord), VK_VERTEX_INPUT_RATE_INSTANCE);
    for (uint32_t offset = 0; offset < sizeof(InstanceRecord); offset += sizeof(Vec4))
        vertex_layout_add_attribute(&layout, VK_FORMAT_R32G32B32A32_SFLOAT, offset);
    return layout;
}

static VertexLayout make_overlay_layout() {
    VertexLayout layout = {};
    vertex_layout_add_binding(&layout, sizeof(OverlayShape), VK_VERTEX_INPUT_RATE_INSTANCE);
    vertex_layout_add_attribute(&layout, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(OverlayShape, center));
    vertex_layout_add_attribute(&layout, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(OverlayShape, axis));
    vertex_layout_add_attribute(&layout, VK_FORMAT_R32G32_SFLOAT, offsetof(OverlayShape, texel));
    vertex_layout_add_attribute(&layout, VK_FORMAT_R8G8B8A8_UNORM, offsetof(OverlayShape, color));
    return layout;
}

static bool create_pipeline(const Gpu *gpu, const Pipelines *pipelines, const PipelineKey *key,
                            VkPipeline *pipeline, Error *error) {
    VertexLayout vertex_layout = key->program == PROGRAM_SURFACE   ? make_surface_layout(key->variant)
                                 : key->program == PROGRAM_OVERLAY ? make_overlay_layout()
                                                                   : (VertexLayout){};
    g_autofree char *name = g_strdup_printf("%s variant 0x%x", program_get_name(key->program), key->variant);
    GraphicsPipelineDesc desc = {
        .name = name,
        .layout = key->program == PROGRAM_OVERLAY ? pipelines->overlay_layout : pipelines->scene_layout,
        .vertex_shader = pipelines->modules.handles[key->program][SHADER_STAGE_VERTEX],
        .fragment_shader = pipelines->modules.handles[key->program][SHADER_STAGE_FRAGMENT],
        .variant = key->variant,
        .vertex_layout = &vertex_layout,
        .raster = key->raster,
        .color_format = pipelines->color_format,
    };
    return gpu_create_graphics_pipeline(gpu, &desc, pipeline, error);
}

static VkPipeline find_pipeline(const Pipelines *pipelines, const PipelineKey *key) {
    for (const GSList *link = pipelines->entries; link; link = link->next) {
        const PipelineCacheEntry *entry = link->data;
        if (pipeline_key_equals(&entry->key, key))
            return entry->pipeline;
    }
    return VK_NULL_HANDLE;
}

bool pipelines_bind(const Gpu *gpu, Pipelines *pipelines, VkCommandBuffer commands, const PipelineKey *key,
                    Error *error) {
    PipelineCacheEntry entry = {*key, find_pipeline(pipelines, key)};
    if (!entry.pipeline) {
        if (!create_pipeline(gpu, pipelines, key, &entry.pipeline, error))
            return false;
        pipelines->entries = g_slist_prepend(pipelines->entries, g_memdup2(&entry, sizeof entry));
    }
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, entry.pipeline);
    return true;
}
