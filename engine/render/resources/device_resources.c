#include "render/resources/device_resources.h"

#include "culling/frustum_culler.h"
#include "culling/software_culler.h"

#include <malloc.h>

RenderProfile render_profile_select(const GpuCapabilities *capabilities) {
    uint32_t subpixel_bits = MIN(capabilities->subpixel_bits, MAX_CULLER_SUBPIXEL_BITS);
    if (capabilities->is_software_rasterizer)
        return (RenderProfile){.create_culler = software_culler_create,
                               .snaps_vertices = true,
                               .defers_index_upload = true,
                               .subpixel_bits = subpixel_bits,
                               .interactive_sample_count = 1};
    return (RenderProfile){.create_culler = frustum_culler_create,
                           .subpixel_bits = subpixel_bits,
                           .interactive_sample_count = DEFAULT_SAMPLE_COUNT};
}

// A software rasteriser allocates and frees its triangle bins in every frame. By default, glibc may return
// them to the kernel each time, and the page faults then cost up to a third of the frame.
static void retain_freed_memory() {
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

bool device_resources_init(DeviceResources *resources, VkFormat color_format, const Shaders *shaders,
                           Error *error) {
    resources->profile = render_profile_select(&resources->gpu.capabilities);
    if (resources->gpu.capabilities.is_software_rasterizer)
        retain_freed_memory();
    return pipelines_init(&resources->gpu, &resources->pipelines, color_format, error) &&
           pipelines_set_shaders(&resources->gpu, &resources->pipelines, shaders, error);
}

void device_resources_deinit(DeviceResources *resources) {
    Gpu *gpu = &resources->gpu;
    staging_ring_deinit(gpu, &resources->staging);
    readback_ring_deinit(gpu, &resources->readback);
    gpu_scene_deinit(gpu, &resources->scene);
    pipelines_deinit(gpu, &resources->pipelines);
    gpu_deinit(gpu);
    *resources = (DeviceResources){};
}

bool device_resources_set_scene(DeviceResources *resources, const SceneState *state, Error *error) {
    Gpu *gpu = &resources->gpu;
    GpuScene scene = {};
    GpuSceneDesc desc = {.state = state,
                         .material_layout = &resources->pipelines.material_set_layout,
                         .defers_index_upload = resources->profile.defers_index_upload};
    bool ok = !state || gpu_scene_init(gpu, &resources->staging, &scene, &desc, error);
    if (!staging_ring_flush(gpu, &resources->staging, error) || !ok) {
        gpu_scene_deinit(gpu, &scene);
        return false;
    }
    gpu_scene_deinit(gpu, &resources->scene);
    resources->scene = scene;
    return true;
}
