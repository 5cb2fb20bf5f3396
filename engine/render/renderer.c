// Every function that uses the device follows one pattern:
//
//     do
//         ok = ensure_device(renderer, error) && operation(..., error);
//     while (!ok && recover(renderer, OPERATION_..., error));
#include "render/renderer.h"

#include "base/array.h"
#include "lod/lod_build_task.h"
#include "render/image_readback.h"
#include "render/render_device.h"
#include "render/render_view.h"
#include "render/resources/shader_compiler.h"

#include <assert.h>
#include <stdlib.h>

// LODs are uploaded over ten or twenty frames, so that none is much slower for it.
static constexpr VkDeviceSize MIN_LOD_BYTES_PER_FRAME = 2 << 20;
static constexpr VkDeviceSize LOD_BYTES_PER_FRAME_PER_TRIANGLE = 2;

// Everything but `device` and the views' resources survives a device rebuild.
struct Renderer {
    RendererDesc desc;

    Shaders shaders;
    const SceneState *scene;
    LodBuildTask *lod_task;
    VkDeviceSize lod_bytes_per_frame;
    bool are_lods_rejected; // they do not fit on the device
    GSList *views;          // of RenderView
    bool needs_redraw;

    RenderDevice device;
};

// ---- Recovery ----

static void release_view_resources(Renderer *renderer) {
    for (const GSList *link = renderer->views; link; link = link->next)
        render_view_release_resources(&renderer->device.resources.gpu, link->data);
}

// Reopens the device if a failure has closed it.
static bool ensure_open(Renderer *renderer, Error *error) {
    if (render_device_is_open(&renderer->device) ||
        render_device_open(&renderer->device, &renderer->desc, &renderer->shaders, error))
        return true;
    if (!is_device_error(error))
        error->code = ERROR_DEVICE_LOST;
    return false;
}

// Also uploads the scene again.
static bool ensure_device(Renderer *renderer, Error *error) {
    DeviceResources *resources = &renderer->device.resources;
    return ensure_open(renderer, error) && (resources->scene.instances.scene == renderer->scene ||
                                            device_resources_set_scene(resources, renderer->scene, error));
}

// Cleans up after any failure, and returns whether to try `operation` again on a rebuilt device.
static bool recover(Renderer *renderer, Operation operation, Error *error) {
    RenderDevice *device = &renderer->device;
    Gpu *gpu = &device->resources.gpu;
    // The tables count pending uploads as done. If the flush fails, its device error replaces `error`.
    bool keeps_device = !is_device_error(error) && staging_ring_flush(gpu, &device->resources.staging, error);
    renderer->needs_redraw |=
        !keeps_device || operation == OPERATION_FRAME || device->frames.open_frame.gpu_frame;
    frame_ring_discard(gpu, &device->frames);
    release_view_resources(renderer);
    return !keeps_device && render_device_handle_failure(device, operation, error);
}

// Ends an OPERATION_SINGLE_CALL.
static bool end_single_call(Renderer *renderer, bool ok) {
    render_device_handle_success(&renderer->device, OPERATION_SINGLE_CALL);
    return ok;
}

// ---- Lifetime ----

Renderer *renderer_create(const RendererDesc *desc, Error *error) {
    Renderer *renderer = g_new0(Renderer, 1);
    renderer->desc = *desc;
    renderer->desc.device = g_strdup(desc->device);
    shaders_init_embedded(&renderer->shaders);
    if (render_device_open(&renderer->device, &renderer->desc, &renderer->shaders, error))
        return renderer;
    renderer_destroy(renderer);
    return nullptr;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer)
        return;
    release_view_resources(renderer);
    g_slist_free_full(renderer->views, free);
    render_device_close(&renderer->device);
    lod_build_task_destroy(renderer->lod_task);
    shaders_deinit(&renderer->shaders);
    g_free((char *)renderer->desc.device);
    g_free(renderer);
}

RenderView *renderer_create_view(Renderer *renderer, Error *error) {
    RenderView *render_view = array_create_zeroed(1, sizeof *render_view, error);
    if (render_view)
        renderer->views = g_slist_prepend(renderer->views, render_view);
    return render_view;
}

void renderer_destroy_view(Renderer *renderer, RenderView *render_view) {
    assert(renderer->device.frames.open_frame.view_count == 0);
    renderer->views = g_slist_remove(renderer->views, render_view);
    render_view_release_resources(&renderer->device.resources.gpu, render_view);
    free(render_view);
}

const DeviceInfo *renderer_get_device_info(const Renderer *renderer) {
    return &renderer->device.info;
}

const char *renderer_get_present_mode(const Renderer *renderer) {
    return renderer->device.present_mode_name;
}

uint32_t renderer_get_sample_count(const Renderer *renderer, const View *view) {
    return get_interactive_sample_count(&renderer->device.capabilities, view);
}

// ---- Resources ----

bool renderer_load_shaders(Renderer *renderer, const char *directory, Error *error) {
    DeviceResources *resources = &renderer->device.resources;
    assert(renderer->device.frames.open_frame.view_count == 0);
    Shaders shaders;
    if (!shaders_init_from_directory(&shaders, directory, error))
        return false;
    bool ok;
    do
        ok = ensure_open(renderer, error) &&
             pipelines_set_shaders(&resources->gpu, &resources->pipelines, &shaders, error);
    while (!ok && recover(renderer, OPERATION_SINGLE_CALL, error));
    shaders_deinit(ok ? &renderer->shaders : &shaders);
    if (ok) {
        renderer->shaders = shaders;
        release_view_resources(renderer);
    }
    return end_single_call(renderer, ok);
}

bool renderer_set_scene(Renderer *renderer, const SceneState *scene, Error *error) {
    assert(renderer->device.frames.open_frame.view_count == 0);
    // A retry is without the current scene, which may be what left no memory for the new one.
    bool ok;
    do
        ok = ensure_open(renderer, error) &&
             device_resources_set_scene(&renderer->device.resources, scene, error);
    while (!ok && recover(renderer, OPERATION_SINGLE_CALL, error));
    if (ok) {
        release_view_resources(renderer);
        g_clear_pointer(&renderer->lod_task, lod_build_task_destroy);
        renderer->scene = scene;
        renderer->are_lods_rejected = false;
        renderer->lod_bytes_per_frame = MIN_LOD_BYTES_PER_FRAME;
        for (uint32_t i = 0; scene && i < scene->asset->mesh_count; i++)
            renderer->lod_bytes_per_frame +=
                scene->asset->meshes[i].index_count / 3 * LOD_BYTES_PER_FRAME_PER_TRIANGLE;
    }
    return end_single_call(renderer, ok);
}

// If the LODs do not fit on the device, the scene is drawn without them.
static bool upload_lods(Renderer *renderer, VkDeviceSize max_size, Error *error) {
    DeviceResources *resources = &renderer->device.resources;
    const LodMesh *lod_meshes = lod_build_task_get_meshes(renderer->lod_task);
    if (!lod_meshes || resources->scene.lod_meshes || renderer->are_lods_rejected)
        return true;
    bool ok;
    do
        ok = ensure_device(renderer, error) &&
             gpu_scene_upload_lods(&resources->gpu, &resources->staging, &resources->scene, lod_meshes,
                                   max_size, error) &&
             staging_ring_flush(&resources->gpu, &resources->staging, error);
    while (!ok && recover(renderer, OPERATION_LOD_UPLOAD, error));
    if (resources->scene.lod_meshes)
        render_device_handle_success(&renderer->device, OPERATION_LOD_UPLOAD);
    if (ok || (error->code != ERROR_OUT_OF_MEMORY && error->code != ERROR_FAILED))
        return ok;
    renderer->are_lods_rejected = true;
    error_prepend(error, "drawing without LODs: ");
    if (renderer->desc.on_notice)
        renderer->desc.on_notice(renderer->desc.context, error->message);
    return true;
}

bool renderer_build_lods(Renderer *renderer, bool wait, Error *error) {
    if (!renderer->scene)
        return true;
    if (!renderer->lod_task)
        renderer->lod_task = lod_build_task_start(renderer->scene->asset, error);
    return renderer->lod_task && (!wait || (lod_build_task_wait(renderer->lod_task, error) &&
                                            upload_lods(renderer, VK_WHOLE_SIZE, error)));
}

bool renderer_is_building_lods(const Renderer *renderer) {
    return renderer->lod_task && !lod_build_task_is_finished(renderer->lod_task);
}

// ---- Frames ----

bool renderer_begin_frame(Renderer *renderer, uint32_t width, uint32_t height, Error *error) {
    RenderDevice *device = &renderer->device;
    assert(!device->frames.open_frame.gpu_frame);
    renderer->needs_redraw = false;
    if (width == 0 || height == 0)
        return true;
    bool ok;
    do
        ok = ensure_device(renderer, error) &&
             frame_ring_begin(&device->resources, &device->frames, (VkExtent2D){width, height}, error);
    while (!ok && recover(renderer, OPERATION_FRAME, error));
    renderer->needs_redraw = !ok || device->frames.swapchain.needs_redraw;
    return ok;
}

bool renderer_draw_view(Renderer *renderer, RenderView *render_view, const View *view, const PixelRect *rect,
                        Error *error) {
    RenderDevice *device = &renderer->device;
    return render_view_draw(&device->resources, render_view, &device->frames.open_frame, view, rect, error) ||
           recover(renderer, OPERATION_FRAME, error);
}

bool renderer_end_frame(Renderer *renderer, const OverlayBatch *overlay, uint64_t tag, Error *error) {
    RenderDevice *device = &renderer->device;
    if (!device->frames.open_frame.gpu_frame)
        return true;
    if (!frame_ring_end(&device->resources, &device->frames, overlay, tag, error))
        return recover(renderer, OPERATION_FRAME, error);
    renderer->needs_redraw |= device->frames.swapchain.needs_redraw;
    return upload_lods(renderer, renderer->lod_bytes_per_frame, error); // last, so that it adds no latency
}

bool renderer_read_frame(Renderer *renderer, HostImage *image, Error *error) {
    RenderDevice *device = &renderer->device;
    assert(!device->frames.open_frame.gpu_frame);
    if (!device->frames.offscreen_image.handle)
        return FAIL(error, "there is no offscreen frame to read: none was drawn, or it was discarded");
    if (read_back_image(&device->resources, &device->frames.offscreen_image, false, image, error))
        return true;
    recover(renderer, OPERATION_FRAME, error); // a rebuilt device does not have the frame
    return false;
}

bool renderer_needs_redraw(const Renderer *renderer) {
    return renderer->needs_redraw;
}

bool renderer_finish(Renderer *renderer, Error *error) {
    RenderDevice *device = &renderer->device;
    assert(device->frames.open_frame.view_count == 0);
    return frame_ring_finish(&device->resources.gpu, &device->frames, error) ||
           recover(renderer, OPERATION_FRAME, error);
}

// ---- Progressive refinement and capture ----

Refinement renderer_refine_view(Renderer *renderer, RenderView *render_view, Error *error) {
    // The frames finish first, so that they do not count toward the slice's duration.
    if (!renderer_finish(renderer, error) || !upload_lods(renderer, renderer->lod_bytes_per_frame, error))
        return REFINE_FAILED;
    if (renderer->needs_redraw)
        return REFINE_READY;
    Refinement refinement = ensure_device(renderer, error)
                                ? render_view_refine(&renderer->device.resources, render_view, error)
                                : REFINE_FAILED;
    if (refinement == REFINE_IDLE)
        render_device_handle_success(&renderer->device, OPERATION_REFINEMENT);
    return refinement == REFINE_FAILED && recover(renderer, OPERATION_REFINEMENT, error) ? REFINE_READY
                                                                                         : refinement;
}

bool renderer_capture(Renderer *renderer, RenderView *render_view, const View *view, HostImage *image,
                      Error *error) {
    assert(renderer->device.frames.open_frame.view_count == 0 && view->width > 0 && view->height > 0);
    bool ok;
    do
        ok = ensure_device(renderer, error) &&
             render_view_capture(&renderer->device.resources, render_view, view, image, error);
    while (!ok && recover(renderer, OPERATION_SINGLE_CALL, error));
    renderer->device.has_completed_work |= ok;
    return end_single_call(renderer, ok);
}
