#include <tripod/helpers.h>
#include <tripod/projection.h>

#include <string.h>

static void set_column(float matrix[16], int column, tripod_vec3 xyz, float w) {
    const float values[4] = {(float)xyz.x, (float)xyz.y, (float)xyz.z, w};
    memcpy(&matrix[4 * column], values, sizeof values);
}

void tripod_pose_view(const tripod_pose *pose, float view[16]) {
    tripod_quat world_to_camera = tripod_quat_inverse(pose->orientation);
    set_column(view, 0, tripod_quat_rotate(world_to_camera, (tripod_vec3){1, 0, 0}), 0);
    set_column(view, 1, tripod_quat_rotate(world_to_camera, (tripod_vec3){0, 1, 0}), 0);
    set_column(view, 2, tripod_quat_rotate(world_to_camera, (tripod_vec3){0, 0, 1}), 0);
    set_column(view, 3, (tripod_vec3){0, 0, 0}, 1);
}

void tripod_pose_world_view(const tripod_pose *pose, float view[16]) {
    tripod_pose_view(pose, view);
    set_column(view, 3, tripod_pose_local(pose, (tripod_vec3){0, 0, 0}), 1);
}

void tripod_pose_projection(const tripod_pose *pose, double aspect, double near_plane, double far_plane,
                            tripod_clip_space space, float projection[16]) {
    bool is_vulkan = space == TRIPOD_CLIP_VULKAN;
    double y_scale = 1 / tripod_pose_half_height(pose, 1);
    set_column(projection, 0, (tripod_vec3){y_scale / aspect, 0, 0}, 0);
    set_column(projection, 1, (tripod_vec3){0, is_vulkan ? -y_scale : y_scale, 0}, 0);

    // Clip depth is `near_depth` on the near plane and `far_depth` on the far plane.
    double near_depth = is_vulkan ? 1 : -1, far_depth = is_vulkan ? 0 : 1;
    if (pose->projection == TRIPOD_PERSPECTIVE) {
        set_column(projection, 2, (tripod_vec3){0, 0, 0 - far_depth}, -1);
        set_column(projection, 3, (tripod_vec3){0, 0, (near_depth - far_depth) * near_plane}, 0);
    } else {
        double depth_scale = (near_depth - far_depth) / (far_plane - near_plane);
        set_column(projection, 2, (tripod_vec3){0, 0, depth_scale}, 0);
        set_column(projection, 3, (tripod_vec3){0, 0, far_depth + depth_scale * far_plane}, 1);
    }
}
