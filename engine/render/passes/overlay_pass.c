#include "render/passes/overlay_pass.h"

#include "gpu/debug.h"
#include "render/render_target.h"

void overlay_pass_deinit(Gpu *gpu, OverlayPass *pass) {
    GPU_RELEASE(gpu, DESCRIPTOR_POOL, pass->pool);
    GPU_RELEASE(gpu, SAMPLER, pass->sampler);
    gpu_image_deinit(gpu, &pass->atlas);
    *pass = (OverlayPass){};
}

static bool recreate_atlas(DeviceResources *resources, OverlayPass *pass, VkExtent2D size, Error *error) {
    Gpu *gpu = &resources->gpu;
    const DescriptorLayout *layout = &resources->pipelines.atlas_set_layout;
    overlay_pass_deinit(gpu, pass);
    VkSamplerCreateInfo sampler_info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    GpuImageDesc desc = {.name = "glyph atlas",
                         .size = size,
                         .format = VK_FORMAT_R8_UNORM,
                         .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (!GPU_CHECK(vkCreateSampler(gpu->device, &sampler_info, nullptr, &pass->sampler), error) ||
        !gpu_image_init(gpu, &pass->atlas, &desc, error) ||
        !descriptor_sets_create(gpu, layout, 1, &pass->pool, &pass->set, error))
        return false;
    VkDescriptorImageInfo image = {pass->sampler, pass->atlas.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    descriptor_set_write(gpu, layout, pass->set, &(DescriptorResources){.images = &image});
    return true;
}

static bool update_atlas(DeviceResources *resources, OverlayPass *pass, const OverlayBatch *batch,
                         Error *error) {
    VkExtent2D size = {batch->atlas_width, batch->atlas_height};
    if (pass->atlas_version == batch->atlas_version)
        return true;
    if (!extent_equals(pass->atlas.size, size) && !recreate_atlas(resources, pass, size, error))
        return false;
    pass->atlas_version = batch->atlas_version;
    return staging_ring_upload_image(&resources->gpu, &resources->staging, &pass->atlas, 0, batch->atlas, 1,
                                     error);
}

bool overlay_pass_record(DeviceResources *resources, OverlayPass *pass, GpuFrame *frame, GpuImage *output,
                         const OverlayBatch *batch, Error *error) {
    Gpu *gpu = &resources->gpu;
    VkCommandBuffer commands = frame->commands;
    PipelineKey key = {.program = PROGRAM_OVERLAY,
                       .raster = {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                                  .sample_count = 1,
                                  .depth_mode = DEPTH_NO_ATTACHMENT,
                                  .blend_mode = BLEND_PREMULTIPLIED_ALPHA}};
    size_t shapes_size = batch->shape_count * sizeof *batch->shapes;
    TransientAllocation shapes;
    if (!update_atlas(resources, pass, batch, error) ||
        !gpu_frame_allocate_transient(gpu, frame, shapes_size, &shapes, error))
        return false;
    memcpy(shapes.data, batch->shapes, shapes_size);

    VkPipelineLayout layout = resources->pipelines.overlay_layout;
    float viewport_size[] = {output->size.width, output->size.height};
    gpu_begin_label(gpu, commands, "overlay");
    begin_rendering_over(commands, output);
    if (!pipelines_bind(gpu, &resources->pipelines, commands, &key, error))
        return false;
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &pass->set, 0, nullptr);
    vkCmdPushConstants(commands, layout, GRAPHICS_STAGES, 0, sizeof viewport_size, viewport_size);
    vkCmdBindVertexBuffers(commands, 0, 1, &shapes.buffer, &shapes.offset);
    vkCmdDraw(commands, 4, batch->shape_count, 0, 0);
    vkCmdEndRendering(commands);
    gpu_end_label(gpu, commands);
    return true;
}
