#include "render/render_device.h"

// A scene that hangs the GPU must not reset it indefinitely.
static constexpr uint32_t MAX_CONSECUTIVE_REBUILDS = 3;

void render_device_close(RenderDevice *device) {
    Gpu *gpu = &device->resources.gpu;
    gpu_queue_wait_idle_unchecked(&gpu->queue);
    frame_ring_deinit(gpu, &device->frames);
    device_resources_deinit(&device->resources);
}

// Moves on from the current candidate, and returns false if it is the last. Call it before closing.
static bool select_next_candidate(RenderDevice *device, const Error *reason) {
    const Gpu *gpu = &device->resources.gpu;
    if (device->candidate_index + 1 >= gpu->candidate_count)
        return false;
    size_t length = strlen(device->rejections);
    g_snprintf(device->rejections + length, sizeof device->rejections - length, "cannot use %s: %s; ",
               gpu->info.name, reason->message);
    device->candidate_index++;
    device->has_completed_work = false;
    memset(device->failure_counts, 0, sizeof device->failure_counts);
    return true;
}

static bool init_candidate(RenderDevice *device, const RendererDesc *desc, const Shaders *shaders,
                           Error *error) {
    Gpu *gpu = &device->resources.gpu;
    GpuDesc gpu_desc = {.selector = desc->device,
                        .candidate_index = device->candidate_index,
                        .surface = desc->surface,
                        .cancel_flag = desc->cancel_flag};
    return gpu_init(gpu, &gpu_desc, error) && frame_ring_init(gpu, &device->frames, desc, error) &&
           device_resources_init(&device->resources,
                                 desc->surface ? device->frames.swapchain.format.format
                                               : VK_FORMAT_R8G8B8A8_SRGB,
                                 shaders, error);
}

bool render_device_open(RenderDevice *device, const RendererDesc *desc, const Shaders *shaders,
                        Error *error) {
    const Gpu *gpu = &device->resources.gpu;
    while (!init_candidate(device, desc, shaders, error)) {
        bool has_next = select_next_candidate(device, error);
        if (!has_next && gpu->physical_device)
            error_prepend(error, "%scannot use %s: ", device->rejections, gpu->info.name);
        render_device_close(device);
        if (!has_next)
            return false;
    }
    // A missing present mode is the user's choice, and no reason to measure or show another device.
    Swapchain *swapchain = &device->frames.swapchain;
    if (desc->surface && !swapchain_set_present_mode(gpu, swapchain, desc->present_mode, error)) {
        render_device_close(device);
        return false;
    }
    device->info = gpu->info;
    device->capabilities = gpu->capabilities;
    device->present_mode_name = desc->surface ? swapchain_get_present_mode_name(swapchain) : nullptr;
    if (*device->rejections && desc->on_notice) {
        g_autofree char *notice = g_strdup_printf("%susing %s instead", device->rejections, gpu->info.name);
        desc->on_notice(desc->context, notice);
    }
    *device->rejections = '\0';
    return true;
}

void render_device_handle_success(RenderDevice *device, Operation operation) {
    device->failure_counts[operation] = 0;
}

bool render_device_handle_failure(RenderDevice *device, Operation operation, const Error *error) {
    if (device->frames.completed_count > 0) {
        device->has_completed_work = true;
        render_device_handle_success(device, OPERATION_FRAME);
    }
    bool should_retry = ++device->failure_counts[operation] <= MAX_CONSECUTIVE_REBUILDS;
    if (!should_retry) {
        device->failure_counts[operation] = 0;
        // LODs are optional, so their failure does not reject a device.
        should_retry = !device->has_completed_work && operation != OPERATION_LOD_UPLOAD &&
                       select_next_candidate(device, error);
    }
    render_device_close(device);
    return should_retry;
}
