// A test mesh like a scan: a subdivided cube, projected onto a sphere and displaced by smooth noise.
#pragma once

#include "scene_fixtures.h"

// 12 * subdivisions^2 triangles, with a radius near 1. `has_holes` removes the centre of each cube face. Free
// it with mesh_deinit.
static inline Mesh create_sphere_mesh(uint32_t subdivisions, bool has_holes) {
    uint32_t row_length = subdivisions + 1, face_vertex_count = row_length * row_length;
    Mesh mesh = {.vertex_count = 6 * face_vertex_count,
                 .positions = calloc((size_t)6 * face_vertex_count, sizeof(vec3s)),
                 .indices = calloc((size_t)36 * subdivisions * subdivisions, sizeof(uint32_t))};
    require(mesh.positions && mesh.indices);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        uint32_t face = i / face_vertex_count, u = i % row_length, v = i / row_length % row_length;
        double sign = face < 3 ? 1 : -1, on_cube[3];
        on_cube[face % 3] = sign;
        // Adding 0 turns -0 into 0, so that the vertices of adjacent faces are bit-identical.
        on_cube[(face + 1) % 3] = sign * (2.0 * u - subdivisions) / subdivisions + 0.0;
        on_cube[(face + 2) % 3] = (2.0 * v - subdivisions) / subdivisions;
        tripod_vec3 unit = tripod_vec3_normalize((tripod_vec3){on_cube[0], on_cube[1], on_cube[2]});
        double radius = 1 + 0.12 * sin(5 * unit.x) * cos(4 * unit.y + unit.z) +
                        0.004 * sin(41 * unit.y) * sin(37 * unit.z + 29 * unit.x);
        mesh.positions[i] = (vec3s){{unit.x * radius, unit.y * radius, unit.z * radius}};
        bool is_in_hole = has_holes && u * 5 / subdivisions == 2 && v * 5 / subdivisions == 2;
        if (u == subdivisions || v == subdivisions || is_in_hole)
            continue;
        const uint32_t quad[] = {i, i + 1, i + row_length + 1, i, i + row_length + 1, i + row_length};
        memcpy(mesh.indices + mesh.index_count, quad, sizeof quad);
        mesh.index_count += 6;
    }
    return mesh;
}

// The last three parameters are those of create_mesh_scene.
static inline SceneState *create_sphere_scene(uint32_t subdivisions, bool has_holes, bool double_sided,
                                              const Affine3d *transforms, size_t transform_count) {
    Mesh mesh = create_sphere_mesh(subdivisions, has_holes);
    SceneState *scene = create_mesh_scene(mesh, double_sided, transforms, transform_count);
    mesh_deinit(&mesh);
    return scene;
}
