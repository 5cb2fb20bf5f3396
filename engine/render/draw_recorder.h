// Records the DrawCommands of one pass, and binds only the state that differs from the previous draw's.
#pragma once

#include "render/pass_context.h"

// The pipeline state that a pass chooses for a draw. The recorder adds the topology and the sample count.
typedef struct SurfaceState {
    uint32_t variant;
    bool is_wireframe; // applies to triangles
    DepthMode depth_mode;
    BlendMode blend_mode;
} SurfaceState;

// Set the first two members, and zero the rest.
typedef struct DrawRecorder {
    const PassContext *context;
    const char *label;

    const DrawInstance *previous; // nullptr before the first draw
    PipelineKey pipeline;
    const GeometryBlock *block;
    bool is_instance_table_bound;
} DrawRecorder;

[[nodiscard]] bool draw_recorder_draw(DrawRecorder *recorder, const DrawCommand *command, SurfaceState state,
                                      Error *error);
void draw_recorder_end(DrawRecorder *recorder);

// The bits of shared.h for an instance's mesh and material.
static inline uint32_t get_material_variant(const PassContext *context, const DrawInstance *instance) {
    return compute_shader_variant(&context->resources->scene.instances.scene->materials[instance->material],
                                  instance->geometry);
}
