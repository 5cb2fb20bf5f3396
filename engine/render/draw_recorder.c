#include "render/draw_recorder.h"

#include "gpu/debug.h"

// Lines are one pixel wide for each multiple of this image height.
static constexpr float IMAGE_HEIGHT_PER_LINE_WIDTH = 400;

static const VkPrimitiveTopology TOPOLOGIES[TOPOLOGY_COUNT] = {
    [TOPOLOGY_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    [TOPOLOGY_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
    [TOPOLOGY_POINTS] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
};

static const VkCullModeFlags CULL_MODES[] = {
    [CULL_MODE_NONE] = VK_CULL_MODE_NONE,
    [CULL_MODE_BACK] = VK_CULL_MODE_BACK_BIT,
    [CULL_MODE_FRONT] = VK_CULL_MODE_FRONT_BIT,
};

static bool bind_pipeline(DrawRecorder *recorder, PrimitiveTopology topology, SurfaceState state,
                          Error *error) {
    const PassContext *context = recorder->context;
    DeviceResources *resources = context->resources;
    bool is_snapped = resources->profile.snaps_vertices && topology != TOPOLOGY_LINES;
    bool is_wireframe = state.is_wireframe && topology == TOPOLOGY_TRIANGLES;
    PipelineKey key = {
        .program = PROGRAM_SURFACE,
        .variant = state.variant | (is_snapped ? IS_SNAPPED : 0),
        .raster = {.topology = TOPOLOGIES[topology],
                   .polygon_mode = is_wireframe ? VK_POLYGON_MODE_LINE : VK_POLYGON_MODE_FILL,
                   .sample_count = context->view->samples,
                   .depth_mode = state.depth_mode,
                   .blend_mode = state.blend_mode},
    };
    if (pipeline_key_equals(&key, &recorder->pipeline))
        return true;
    recorder->pipeline = key;
    float line_width =
        topology == TOPOLOGY_LINES ? roundf(context->view->height / IMAGE_HEIGHT_PER_LINE_WIDTH) : 1;
    vkCmdSetLineWidth(context->commands, CLAMP(line_width, 1, resources->gpu.capabilities.max_line_width));
    return pipelines_bind(&resources->gpu, &resources->pipelines, context->commands, &key, error);
}

static void bind_geometry(DrawRecorder *recorder, const DrawInstance *instance, const GeometryBlock *block) {
    const PassContext *context = recorder->context;
    if (block == recorder->block &&
        instance->uses_compacted_indices == recorder->previous->uses_compacted_indices)
        return;
    recorder->block = block;
    VkBuffer buffers[SHADER_ATTRIBUTE_COUNT];
    VkDeviceSize offsets[SHADER_ATTRIBUTE_COUNT];
    for (VertexAttribute i = 0; i < SHADER_ATTRIBUTE_COUNT; i++) {
        buffers[i] = block->buffer.handle;
        offsets[i] = block->stream_offsets[i];
    }
    vkCmdBindVertexBuffers(context->commands, 0, G_N_ELEMENTS(buffers), buffers, offsets);
    const TransientAllocation *compacted = &context->compacted_indices;
    if (instance->uses_compacted_indices)
        vkCmdBindIndexBuffer(context->commands, compacted->buffer, compacted->offset, VK_INDEX_TYPE_UINT32);
    else
        vkCmdBindIndexBuffer(context->commands, block->buffer.handle, block->stream_offsets[INDEX_STREAM],
                             VK_INDEX_TYPE_UINT32);
}

// A draw call reads consecutive records, so rows that are scattered in the table are gathered into a copy.
static bool bind_instance_records(DrawRecorder *recorder, const DrawCommand *command, Error *error) {
    const PassContext *context = recorder->context;
    DeviceResources *resources = context->resources;
    if (command->has_consecutive_rows && recorder->is_instance_table_bound)
        return true;
    recorder->is_instance_table_bound = command->has_consecutive_rows;
    TransientAllocation source = {.buffer = resources->scene.instance_buffer.buffer.handle};
    if (!command->has_consecutive_rows) {
        if (!gpu_frame_allocate_transient(&resources->gpu, context->frame,
                                          command->instance_count * sizeof(InstanceRecord), &source, error))
            return false;
        InstanceRecord *records = source.data;
        for (uint32_t i = 0; i < command->instance_count; i++)
            records[i] = resources->scene.instances.records[command->instance[i].row];
    }
    vkCmdBindVertexBuffers(context->commands, INSTANCE_BINDING, 1, &source.buffer, &source.offset);
    return true;
}

static void set_instance_state(const DrawRecorder *recorder, const DrawInstance *instance) {
    const DeviceResources *resources = recorder->context->resources;
    const DrawInstance *previous = recorder->previous;
    VkCommandBuffer commands = recorder->context->commands;
    VkPipelineLayout layout = resources->pipelines.scene_layout;
    if (!previous || instance->material != previous->material)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, MATERIAL_SET, 1,
                                &resources->scene.materials.sets[instance->material], 0, nullptr);
    if (!previous || instance->cull_mode != previous->cull_mode)
        vkCmdSetCullMode(commands, CULL_MODES[instance->cull_mode]);
    if (!previous || instance->is_mirrored != previous->is_mirrored)
        vkCmdSetFrontFace(commands,
                          instance->is_mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    // The vertex shader declares the push constants in every variant, so the first draw sets them too.
    if (!previous || (instance != previous && instance->geometry->topology == TOPOLOGY_POINTS)) {
        PointConstants constants = {instance->depth_cue_plane, {.x = instance->point_size}};
        vkCmdPushConstants(commands, layout, GRAPHICS_STAGES, 0, sizeof constants, &constants);
    }
}

bool draw_recorder_draw(DrawRecorder *recorder, const DrawCommand *command, SurfaceState state,
                        Error *error) {
    const PassContext *context = recorder->context;
    DeviceResources *resources = context->resources;
    const DrawInstance *instance = command->instance;
    PrimitiveTopology topology = instance->geometry->topology;
    GeometryPool *pool = instance->uses_lod ? &resources->scene.lod_geometry : &resources->scene.geometry;
    PooledMesh *mesh = &pool->meshes[instance->mesh];
    if (!recorder->previous)
        gpu_begin_label(&resources->gpu, context->commands, recorder->label);
    if (!bind_pipeline(recorder, topology, state, error) ||
        !bind_instance_records(recorder, command, error) ||
        (!instance->uses_compacted_indices &&
         !pooled_mesh_upload_indices(&resources->gpu, &resources->staging, mesh, error)))
        return false;
    bind_geometry(recorder, instance, mesh->block);
    set_instance_state(recorder, instance);
    recorder->previous = instance;

    uint32_t first_instance = command->has_consecutive_rows ? instance->row : 0;
    if (topology == TOPOLOGY_POINTS && !instance->uses_compacted_indices)
        vkCmdDraw(context->commands, command->count, command->instance_count,
                  mesh->first_vertex + command->first, first_instance);
    else
        vkCmdDrawIndexed(context->commands, command->count, command->instance_count,
                         (instance->uses_compacted_indices ? 0 : mesh->first_index) + command->first,
                         (int32_t)mesh->first_vertex, first_instance);
    context->stats->draw_count++;
    if (topology == TOPOLOGY_TRIANGLES)
        context->stats->triangle_count += (uint64_t)command->count / 3 * command->instance_count;
    return true;
}

void draw_recorder_end(DrawRecorder *recorder) {
    if (recorder->previous)
        gpu_end_label(&recorder->context->resources->gpu, recorder->context->commands);
}
