#include "render/passes/grid_pass.h"

#include "gpu/debug.h"

#include <tripod/helpers.h>

// Places the grid on the floor of the scene's bounds, under the pivot. The cell size is a power of ten of the
// model's unit, chosen by the distance.
static GridConstants make_constants(const Camera *camera, const View *view, const SceneState *scene) {
    tripod_vec3 up = {0, !view->z_up, view->z_up}, u_axis = {1, 0, 0}, v_axis = {0, view->z_up, !view->z_up};
    tripod_vec3 target = tripod_pose_target(&view->pose);
    double height = tripod_vec3_dot(tripod_vec3_sub(target, scene->min), up);
    tripod_vec3 center = tripod_vec3_along(target, up, -height);

    double half_width = 1.5 * (view->pose.distance + fabs(height));
    double decades = log10(half_width / 150), cell_size = pow(10, floor(decades));
    bool has_light_background = (view->background >> 8 & 0xFF) > 150;
    GridConstants constants = {
        .clip_basis = {camera_project(camera, tripod_vec3_scale(u_axis, half_width), 0),
                       camera_project(camera, tripod_vec3_scale(v_axis, half_width), 0),
                       camera_project(camera, center, 1)},
        // The pattern repeats every hundred cells, so only the remainder must fit a float.
        .cells = {fmod(tripod_vec3_dot(center, u_axis) / cell_size, 100),
                  fmod(tripod_vec3_dot(center, v_axis) / cell_size, 100), half_width / cell_size,
                  1 - (decades - floor(decades))},
        .color = has_light_background ? (Vec4){0, 0, 0, 0.6f} : (Vec4){0.4f, 0.4f, 0.4f, 0.4f},
    };
    if (camera->is_orthographic) { // a constant depth, since the grid exceeds the scene's depth range
        constants.clip_basis[0].z = constants.clip_basis[1].z = 0;
        constants.clip_basis[2].z = 0.5f;
    }
    return constants;
}

bool grid_pass_record(const PassContext *context, Error *error) {
    DeviceResources *resources = context->resources;
    const SceneState *scene = resources->scene.instances.scene;
    if (!scene)
        return true;
    GridConstants constants = make_constants(context->camera, context->view, scene);
    PipelineKey key = {.program = PROGRAM_GRID,
                       .raster = {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                                  .sample_count = context->view->samples,
                                  .depth_mode = DEPTH_TEST,
                                  .blend_mode = BLEND_PREMULTIPLIED_ALPHA}};
    if (!pipelines_bind(&resources->gpu, &resources->pipelines, context->commands, &key, error))
        return false;
    gpu_begin_label(&resources->gpu, context->commands, "grid");
    vkCmdPushConstants(context->commands, resources->pipelines.scene_layout, GRAPHICS_STAGES, 0,
                       sizeof constants, &constants);
    vkCmdDraw(context->commands, 4, 1, 0, 0);
    gpu_end_label(&resources->gpu, context->commands);
    return true;
}
