#version 450
#extension GL_GOOGLE_include_directive : require
#include "color.glsl"

layout(push_constant) uniform Constants { vec2 viewport; };

// Instance-rate attributes: an OverlayShape.
layout(location = 0) in vec4 center_and_half_size;
layout(location = 1) in vec4 axis_radius_outline;
layout(location = 2) in vec2 texel;
layout(location = 3) in vec4 srgb_color;

layout(location = 0) out vec2 local_position; // in pixels from the centre, along the shape's axes
layout(location = 1) flat out vec4 shape; // half size, radius, outline
layout(location = 2) flat out vec2 first_texel;
layout(location = 3) flat out vec4 color;

void main() {
    vec2 half_size = center_and_half_size.zw, axis = axis_radius_outline.xy;
    float margin = texel.x < 0.0 ? 1.0 : 0.0; // for the anti-aliased edge; a glyph includes its own
    local_position = (vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0) * (half_size + margin);
    vec2 position =
        center_and_half_size.xy + axis * local_position.x + vec2(-axis.y, axis.x) * local_position.y;
    gl_Position = vec4(position / viewport * 2.0 - 1.0, 0.0, 1.0);

    shape = vec4(half_size, min(axis_radius_outline.z, min(half_size.x, half_size.y)), axis_radius_outline.w);
    first_texel = texel;
    color = vec4(decode_srgb(srgb_color.rgb), srgb_color.a);
}
