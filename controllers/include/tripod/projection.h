// View and projection matrices of a pose. They are column-major, as in GLSL and cglm.
#ifndef TRIPOD_PROJECTION_H
#define TRIPOD_PROJECTION_H

#include <tripod/controller.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tripod_clip_space {
    TRIPOD_CLIP_VULKAN, // Y down; depth 1 at the near plane and 0 far away. Clear to 0, compare GREATER
    TRIPOD_CLIP_OPENGL, // Y up; depth -1 at the near plane and 1 far away
} tripod_clip_space;

// The view matrix without translation, for camera-relative rendering. Subtract the eye from positions in
// doubles first, which keeps float precision far from the origin.
void tripod_pose_view(const tripod_pose *pose, float view[16]);

// The view matrix with translation, for scenes near the origin.
void tripod_pose_world_view(const tripod_pose *pose, float view[16]);

// `aspect` is width over height; the planes are depths along the view. A perspective view needs a near plane
// above 0 and has no far plane, so it ignores `far_plane`. An orthographic one may start behind the eye.
void tripod_pose_projection(const tripod_pose *pose, double aspect, double near_plane, double far_plane,
                            tripod_clip_space space, float projection[16]);

#ifdef __cplusplus
}
#endif

#endif
