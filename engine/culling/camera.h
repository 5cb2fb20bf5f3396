// A View in the single-precision space of an InstanceTable: its frustum, and the constants for the shaders.
#pragma once

#include "culling/instance_table.h"
#include "culling/view.h"
#include "math/float4.h"

#include <glib.h>

typedef struct Camera {
    tripod_pose pose;
    double unit; // the instance table's; all lengths below are multiples of it
    bool is_orthographic;
    float near_plane;
    // At depth d, the frustum extends tan_half_fov * d + ortho_half_extent to each side, in x and in y.
    float tan_half_fov[2], ortho_half_extent[2];
    float pixels_per_unit; // at depth 1, or at any depth if orthographic
    ViewConstants constants;
} Camera;

// `subpixel_bits` is the precision of the grid to which the vertex shader snaps positions.
Camera camera_make(const View *view, const InstanceTable *instances, uint32_t subpixel_bits);

// Transforms a world-space point (w = 1) or vector (w = 0) to clip space.
Vec4 camera_project(const Camera *camera, tripod_vec3 vector, double w);

// Computes the columns of an instance's model-view-projection matrix, bit for bit as surface.vert does.
void camera_compute_clip_matrix(const Camera *camera, const InstanceRecord *record, Vec4 to_clip[4]);

typedef struct ViewSpaceInstance {
    Float4 model_view[4]; // columns
    float max_scale;
    Float4 object_space_eye; // with w = 1; if orthographic, the direction toward the eye, with w = 0
} ViewSpaceInstance;

ViewSpaceInstance camera_transform_instance(const Camera *camera, const InstanceTable *instances,
                                            uint32_t row);

typedef struct Sphere {
    vec3s center;
    float radius;
} Sphere;

// From object space to view space.
static inline Sphere view_space_instance_transform_sphere(const ViewSpaceInstance *instance, vec3s center,
                                                          float radius) {
    const Float4 *m = instance->model_view;
    return (Sphere){float4_to_vec3((m[0] * center.x + m[1] * center.y) + (m[2] * center.z + m[3])),
                    radius * instance->max_scale};
}

// A conservative frustum test of a sphere in view space.
static inline bool camera_intersects_sphere(const Camera *camera, Sphere sphere) {
    float max_depth = sphere.radius - sphere.center.z;
    return max_depth >= camera->near_plane &&
           fabsf(sphere.center.x) - sphere.radius <=
               camera->tan_half_fov[0] * max_depth + camera->ortho_half_extent[0] &&
           fabsf(sphere.center.y) - sphere.radius <=
               camera->tan_half_fov[1] * max_depth + camera->ortho_half_extent[1];
}

// The pixels that a unit length parallel to the image plane spans at `depth`.
static inline float camera_get_pixel_scale(const Camera *camera, float depth) {
    return camera->pixels_per_unit / (camera->is_orthographic ? 1 : MAX(depth, camera->near_plane));
}

// An upper bound of the pixels that a unit length spans, in any direction, within the visible part of a
// view-space sphere. It is monotonic: an enclosing sphere never gives less, which keeps LOD cuts crack-free.
static inline float camera_get_max_pixel_scale(const Camera *camera, Sphere sphere) {
    float depth = MAX(-sphere.center.z - sphere.radius, camera->near_plane);
    float x = MIN((fabsf(sphere.center.x) + sphere.radius) / depth, camera->tan_half_fov[0]);
    float y = MIN((fabsf(sphere.center.y) + sphere.radius) / depth, camera->tan_half_fov[1]);
    return camera_get_pixel_scale(camera, depth) * (camera->is_orthographic ? 1 : sqrtf(1 + x * x + y * y));
}
