// The device-dependent objects that all views share.
#pragma once

#include "culling/culler.h"
#include "gpu/readback_ring.h"
#include "render/resources/gpu_scene.h"
#include "render/resources/pipelines.h"

// Every device supports this count.
constexpr uint32_t DEFAULT_SAMPLE_COUNT = 4;

// How to render on a device, chosen once from its capabilities.
typedef struct RenderProfile {
    Culler *(*create_culler)();
    bool snaps_vertices;      // the vertex shader rounds as the culler does
    bool defers_index_upload; // the culler usually supplies the indices
    uint32_t subpixel_bits;
    uint32_t interactive_sample_count;
} RenderProfile;

RenderProfile render_profile_select(const GpuCapabilities *capabilities);

typedef struct DeviceResources {
    Gpu gpu;
    RenderProfile profile;
    StagingRing staging;
    ReadbackRing readback;
    Pipelines pipelines;
    GpuScene scene;
} DeviceResources;

// Initialise `gpu` first.
[[nodiscard]] bool device_resources_init(DeviceResources *resources, VkFormat color_format,
                                         const Shaders *shaders, Error *error);

// Also deinitialises `gpu`.
void device_resources_deinit(DeviceResources *resources);

// `state` may be nullptr. On failure the current scene remains.
[[nodiscard]] bool device_resources_set_scene(DeviceResources *resources, const SceneState *state,
                                              Error *error);
