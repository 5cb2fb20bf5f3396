// The AABB of one primitive, for BvhItems.get_bounds. `context` is the Mesh.
#pragma once

#include "math/aabb.h"
#include "math/float4.h"
#include "scene/mesh.h"

static inline Aabb get_triangle_bounds(const void *context, uint32_t triangle) {
    const Mesh *mesh = context;
    const uint32_t *vertices = &mesh->indices[3 * (size_t)triangle];
    Float4 a = float4_from_vec3(&mesh->positions[vertices[0]]);
    Float4 b = float4_from_vec3(&mesh->positions[vertices[1]]);
    Float4 c = float4_from_vec3(&mesh->positions[vertices[2]]);
    return (Aabb){float4_to_vec3(float4_min(float4_min(a, b), c)),
                  float4_to_vec3(float4_max(float4_max(a, b), c))};
}

static inline Aabb get_line_bounds(const void *context, uint32_t line) {
    const Mesh *mesh = context;
    const uint32_t *vertices = &mesh->indices[2 * (size_t)line];
    Float4 a = float4_from_vec3(&mesh->positions[vertices[0]]);
    Float4 b = float4_from_vec3(&mesh->positions[vertices[1]]);
    return (Aabb){float4_to_vec3(float4_min(a, b)), float4_to_vec3(float4_max(a, b))};
}

static inline Aabb get_point_bounds(const void *context, uint32_t point) {
    const Mesh *mesh = context;
    return (Aabb){mesh->positions[point], mesh->positions[point]};
}
