#version 450
#extension GL_GOOGLE_include_directive : require
#include "shared.h"

layout(push_constant) uniform Constants { GridConstants grid; };
layout(location = 0) in vec2 quad_position;
layout(location = 0) out vec4 pixel;

// Lines one pixel wide at integer coordinates. They fade out before they are dense enough to alias.
float compute_line_coverage(vec2 cell, vec2 cells_per_pixel) {
    vec2 pixel_distance = abs(fract(cell + 0.5) - 0.5) / cells_per_pixel;
    vec2 coverage = clamp(1.0 - pixel_distance, 0.0, 1.0) * clamp(1.5 - 6.0 * cells_per_pixel, 0.0, 1.0);
    return max(coverage.x, coverage.y);
}

void main() {
    vec2 cell = grid.cells.xy + quad_position * grid.cells.z;
    vec2 cell_dx = dFdx(cell), cell_dy = dFdy(cell);
    vec2 per_pixel = max(sqrt(cell_dx * cell_dx + cell_dy * cell_dy), 1e-9);

    // Three decades, cross-faded with the distance so that zooming is continuous.
    float minor_opacity = grid.cells.w;
    float opacity = max(max(0.5 * minor_opacity * compute_line_coverage(cell, per_pixel),
                            (0.5 + 0.5 * minor_opacity) * compute_line_coverage(cell * 0.1, per_pixel * 0.1)),
                        compute_line_coverage(cell * 0.01, per_pixel * 0.01));
    float fade = max(1.0 - length(quad_position), 0.0);
    pixel = grid.color * (opacity * fade * fade);
}
