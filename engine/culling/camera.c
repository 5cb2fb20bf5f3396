#include "culling/camera.h"

#include <tripod/framing.h>
#include <tripod/helpers.h>
#include <tripod/projection.h>

// Lines lie on surfaces, and are moved this far toward the eye so that they pass the depth test.
static constexpr float LINE_DEPTH_BIAS_PIXELS = 2.5f;
// Keeps a distant orthographic view's lines inside the depth range.
static constexpr float MAX_ORTHO_DEPTH_BIAS = 0.2f;

static const InstanceTable EMPTY_TABLE = {.unit = 1};

static Vec4 make_vec4(tripod_vec3 v, double w) {
    return (Vec4){v.x, v.y, v.z, w};
}

static tripod_vec3 rotate_to_view(const tripod_pose *pose, tripod_vec3 v) {
    return (tripod_vec3){tripod_vec3_dot(tripod_pose_right(pose), v),
                         tripod_vec3_dot(tripod_pose_up(pose), v),
                         -tripod_vec3_dot(tripod_pose_forward(pose), v)};
}

// `m` is column-major.
static Vec4 multiply_matrix(const float m[16], tripod_vec3 v, double w) {
    double result[4];
    for (int row = 0; row < 4; row++)
        result[row] = m[row] * v.x + m[4 + row] * v.y + m[8 + row] * v.z + m[12 + row] * w;
    return (Vec4){result[0], result[1], result[2], result[3]};
}

static ViewConstants make_constants(const Camera *camera, const View *view, const InstanceTable *instances,
                                    const float projection[16], uint32_t subpixel_bits) {
    float pixel_size = 1 / camera->pixels_per_unit, bias = LINE_DEPTH_BIAS_PIXELS * pixel_size;
    ViewConstants constants = {
        .view_projection[3] = multiply_matrix(projection, (tripod_vec3){}, 1),
        .up = make_vec4(rotate_to_view(&view->pose, (tripod_vec3){0, !view->z_up, view->z_up}), 0),
        .raster = {view->width << (subpixel_bits - 1), view->height << (subpixel_bits - 1), 1, 0},
    };
    for (int i = 0; i < 3; i++) {
        tripod_vec3 axis = rotate_to_view(&view->pose, (tripod_vec3){i == 0, i == 1, i == 2});
        constants.view_rotation[i] = make_vec4(axis, 0);
        constants.view_projection[i] = multiply_matrix(projection, axis, 0);
    }
    instance_table_split_point(instances, view->pose.eye, &constants.eye_high, &constants.eye_low);
    if (camera->is_orthographic) {
        constants.raster.w =
            fminf(multiply_matrix(projection, (tripod_vec3){0, 0, bias}, 0).z, MAX_ORTHO_DEPTH_BIAS);
    } else {
        constants.raster.z = 1 + bias;
        constants.eye_ray =
            (Vec4){-pixel_size, pixel_size, pixel_size * view->width / 2, -pixel_size * view->height / 2};
    }
    return constants;
}

Camera camera_make(const View *view, const InstanceTable *instances, uint32_t subpixel_bits) {
    const SceneState *scene = instances->scene;
    tripod_scene bounds = scene ? (tripod_scene){.min = scene->min, .max = scene->max} : (tripod_scene){};
    if (!scene)
        instances = &EMPTY_TABLE;
    Camera camera = {.pose = view->pose,
                     .unit = instances->unit,
                     .is_orthographic = view->pose.projection == TRIPOD_ORTHOGRAPHIC};
    tripod_pose scaled_pose = view->pose;
    scaled_pose.distance /= camera.unit;

    // Reversed float depth loses no precision to a very close near plane. An orthographic view includes the
    // whole scene, even behind the eye.
    double radius = tripod_scene_radius(&bounds) / camera.unit;
    double center_depth =
        tripod_pose_depth(&view->pose, tripod_vec3_mix(bounds.min, bounds.max, 0.5)) / camera.unit;
    double near_plane =
        camera.is_orthographic ? center_depth - 2 * radius : 1e-4 * fmin(scaled_pose.distance, radius);
    double aspect = (double)view->width / view->height;
    float projection[16];
    tripod_pose_projection(&scaled_pose, aspect, near_plane, center_depth + 2 * radius, TRIPOD_CLIP_VULKAN,
                           projection);
    camera.near_plane = near_plane;

    // The frustum has a margin of one pixel, for rounding and for wide lines.
    double half_height = tripod_pose_half_height(&scaled_pose, 1);
    camera.pixels_per_unit = view->height / (2 * half_height);
    float *half_extent = camera.is_orthographic ? camera.ortho_half_extent : camera.tan_half_fov;
    half_extent[0] = half_height * aspect + 1 / camera.pixels_per_unit;
    half_extent[1] = half_height + 1 / camera.pixels_per_unit;
    camera.constants = make_constants(&camera, view, instances, projection, subpixel_bits);
    return camera;
}

// ---- Single-precision arithmetic, in the order of surface.vert ----

static Float4 load_vec4(Vec4 v) {
    return (Float4){v.x, v.y, v.z, v.w};
}

static Vec4 store_vec4(Float4 v) {
    return (Vec4){v[0], v[1], v[2], v[3]};
}

static Float4 transform_vector(const Vec4 columns[3], Float4 v) {
    return (load_vec4(columns[0]) * v[0] + load_vec4(columns[1]) * v[1]) + load_vec4(columns[2]) * v[2];
}

static Float4 get_eye_relative_translation(const Camera *camera, const InstanceRecord *record) {
    Float4 high = {record->linear[0].w, record->linear[1].w, record->linear[2].w, 0};
    Float4 low = {record->normal_matrix[0].w, record->normal_matrix[1].w, record->normal_matrix[2].w, 0};
    return (high - load_vec4(camera->constants.eye_high)) + (low - load_vec4(camera->constants.eye_low));
}

Vec4 camera_project(const Camera *camera, tripod_vec3 vector, double w) {
    const Vec4 *view_projection = camera->constants.view_projection;
    tripod_vec3 relative =
        tripod_vec3_scale(tripod_vec3_along(vector, camera->pose.eye, -w), 1 / camera->unit);
    return store_vec4(transform_vector(view_projection, load_vec4(make_vec4(relative, 0))) +
                      load_vec4(view_projection[3]) * (float)w);
}

void camera_compute_clip_matrix(const Camera *camera, const InstanceRecord *record, Vec4 to_clip[4]) {
    const Vec4 *view_projection = camera->constants.view_projection;
    for (int i = 0; i < 3; i++)
        to_clip[i] = store_vec4(transform_vector(view_projection, load_vec4(record->linear[i])));
    to_clip[3] = store_vec4(transform_vector(view_projection, get_eye_relative_translation(camera, record)) +
                            load_vec4(view_projection[3]));
}

ViewSpaceInstance camera_transform_instance(const Camera *camera, const InstanceTable *instances,
                                            uint32_t row) {
    const InstanceRecord *record = &instances->records[row];
    const InstanceInfo *info = &instances->infos[row];
    const Vec4 *rotation = camera->constants.view_rotation;
    Float4 translation = get_eye_relative_translation(camera, record);
    Float4 to_eye =
        camera->is_orthographic ? (Float4){rotation[0].z, rotation[1].z, rotation[2].z, 0} : -translation;
    ViewSpaceInstance instance = {
        .model_view[3] = transform_vector(rotation, translation),
        .max_scale = info->max_scale,
        .object_space_eye = {0, 0, 0, !camera->is_orthographic},
    };
    for (int i = 0; i < 3; i++) {
        instance.model_view[i] = transform_vector(rotation, load_vec4(record->linear[i]));
        instance.object_space_eye[i] =
            float4_dot(load_vec4(record->normal_matrix[i]), to_eye) * info->inverse_factor;
    }
    return instance;
}
