#version 450
#extension GL_GOOGLE_include_directive : require
#include "shared.h"

layout(push_constant) uniform Constants { GridConstants grid; };
layout(location = 0) out vec2 quad_position; // -1 to 1 across the quad

void main() {
    quad_position = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    gl_Position =
        grid.clip_basis[0] * quad_position.x + grid.clip_basis[1] * quad_position.y + grid.clip_basis[2];
}
