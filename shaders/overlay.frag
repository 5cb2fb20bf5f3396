#version 450

layout(binding = 0) uniform sampler2D atlas;

layout(location = 0) in vec2 local_position;
layout(location = 1) flat in vec4 shape;
layout(location = 2) flat in vec2 first_texel;
layout(location = 3) flat in vec4 color;

layout(location = 0) out vec4 pixel;

float compute_box_coverage() {
    vec2 corner_offset = abs(local_position) - shape.xy + shape.z;
    float signed_distance =
        length(max(corner_offset, 0.0)) + min(max(corner_offset.x, corner_offset.y), 0.0) - shape.z;
    float coverage = clamp(0.5 - signed_distance, 0.0, 1.0);
    return shape.w > 0.0 ? coverage * clamp(0.5 + signed_distance + shape.w, 0.0, 1.0) : coverage;
}

// Fonts are designed for blending in sRGB. Linear blending would make light text bold and dark text thin, so
// this curve compensates.
float compute_glyph_coverage() {
    float coverage = texelFetch(atlas, ivec2(first_texel + shape.xy + local_position), 0).r;
    return coverage + coverage * (1.0 - coverage) * mix(0.5, -0.5, sqrt(color.g));
}

void main() {
    float alpha = color.a * (first_texel.x < 0.0 ? compute_box_coverage() : compute_glyph_coverage());
    pixel = vec4(color.rgb * alpha, alpha);
}
