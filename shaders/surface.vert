// The software culler repeats the position arithmetic bit for bit, to know which samples a triangle covers.
// Keep everything that is `precise` in step with culling/camera.h and the software rasteriser.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "color.glsl"
#include "shared.h"

layout(constant_id = 0) const uint variant = 0u;
layout(set = VIEW_SET, binding = 0) uniform View { ViewConstants view; };
layout(push_constant) uniform Points { PointConstants points; };

// VERTEX_ATTRIBUTES, then an InstanceRecord.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 packed_normal;
layout(location = 2) in vec4 srgb_color;
layout(location = 3) in vec2 uv0;
layout(location = 4) in vec2 uv1;
layout(location = 5) in mat3x4 linear;
layout(location = 8) in mat3x4 normal_matrix;

layout(location = 0) out vec4 normal; // in view space. w: its dot product with the up axis
layout(location = 1) out vec4 color;
layout(location = 2) out vec4 uvs;
layout(location = 3) out vec3 view_position;

invariant gl_Position; // every pass over one triangle must produce the same depth

bool has_variant(uint bits) { return (variant & bits) != 0u; }

vec3 get_eye_relative_translation() {
    vec3 high = vec3(linear[0].w, linear[1].w, linear[2].w);
    vec3 low = vec3(normal_matrix[0].w, normal_matrix[1].w, normal_matrix[2].w);
    precise vec3 translation = (high - view.eye_high.xyz) + (low - view.eye_low.xyz);
    return translation;
}

vec4 project_vector(vec3 v) {
    precise vec4 clip =
        (view.view_projection[0] * v.x + view.view_projection[1] * v.y) + view.view_projection[2] * v.z;
    return clip;
}

vec3 rotate_to_view(vec3 v) {
    return view.view_rotation[0].xyz * v.x + view.view_rotation[1].xyz * v.y + view.view_rotation[2].xyz * v.z;
}

// Rounds to the rasteriser's subpixel grid, whose own rounding is not specified.
vec2 snap_to_subpixels(vec4 clip) {
    precise vec2 subpixels = roundEven(clip.xy * (1.0 / clip.w) * view.raster.xy);
    return max(abs(clip.x), abs(clip.y)) < clip.w ? subpixels / view.raster.xy * clip.w : clip.xy;
}

void main() {
    vec3 translation = get_eye_relative_translation();
    precise vec4 origin = project_vector(translation) + view.view_projection[3];
    precise vec4 clip = (project_vector(linear[0].xyz) * position.x + project_vector(linear[1].xyz) * position.y) +
                        (project_vector(linear[2].xyz) * position.z + origin);
    gl_Position = clip;
    if (has_variant(IS_SNAPPED))
        gl_Position.xy = snap_to_subpixels(clip);
    if (has_variant(IS_LINES | IS_EDGES))
        gl_Position.z = clip.z * view.raster.z + clip.w * view.raster.w;
    if (has_variant(IS_POINTS))
        gl_PointSize = points.size.x;

    if (has_variant(HAS_NORMALS)) {
        vec3 n = rotate_to_view(mat3(normal_matrix) * (packed_normal * (1023.0 / 511.0) - 1.0));
        normal = vec4(n, dot(n, view.up.xyz));
    }
    if (has_variant(HAS_COLORS))
        color = vec4(decode_srgb(srgb_color.rgb), srgb_color.a);
    if (has_variant(IS_DEPTH_CUED)) {
        // One distant point can put all the others at the back, so the minimum must contrast with the background.
        float brightness = 0.45 * exp2(2.2 * dot(points.depth_cue_plane, vec4(position, 1.0)));
        color = vec4(vec3(clamp(brightness, 0.25, 1.6)), 1.0);
    }
    if (has_variant(HAS_ANY_TEXTURE))
        uvs = vec4(uv0, has_variant(HAS_UV1) ? uv1 : vec2(0.0));
    if (has_variant(HAS_TEXTURE(NORMAL_TEXTURE)))
        view_position = rotate_to_view(mat3(linear) * position + translation);
}
