// A file's cameras and lights, in glTF's model. Both point along their node's -Z axis, with +Y up. In each
// struct the floats come last, and animation may write them.
#pragma once

#include <stdint.h>

typedef enum CameraProjection : uint32_t {
    CAMERA_PERSPECTIVE,
    CAMERA_ORTHOGRAPHIC,
    CAMERA_PROJECTION_COUNT
} CameraProjection;

typedef struct SceneCamera {
    uint32_t node, name_offset;
    CameraProjection projection;
    float vertical_fov;            // in radians
    float aspect_ratio;            // width over height; 0 if unspecified
    float half_width, half_height; // of an orthographic view
    float near_plane, far_plane;   // a far plane of 0 is infinite
} SceneCamera;

typedef enum LightType : uint32_t { LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT, LIGHT_TYPE_COUNT } LightType;

typedef struct SceneLight {
    uint32_t node, name_offset;
    LightType type;
    float color[3];                           // linear
    float intensity;                          // in lux if directional, otherwise in candela
    float range;                              // 0 is unlimited
    float inner_cone_angle, outer_cone_angle; // in radians from the axis
} SceneLight;
