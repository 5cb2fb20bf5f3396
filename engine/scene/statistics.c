#include "scene/statistics.h"

#include "base/thread_pool.h"
#include "math/position_hash.h"

#include <glib.h>

uint64_t scene_count_primitives(const SceneState *scene, PrimitiveTopology topology) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const Mesh *mesh = scene_state_get_mesh(scene, &scene->instances[i]);
        if (scene->instances[i].visible && mesh->topology == topology)
            count += mesh_get_primitive_count(mesh);
    }
    return count;
}

typedef struct MeshIntegrals {
    double area;
    double signed_volume; // of the cones from the mesh-space origin to the triangles
    // The signed area, modulo 2^64, of the triangles after each position is hashed to a point in the plane.
    // An edge cancels its reverse, so this is 0 for a closed surface, and otherwise almost never.
    uint64_t boundary_hash;
} MeshIntegrals;

static MeshIntegrals integrate_mesh(const Mesh *mesh) {
    MeshIntegrals sums = {};
    for (const uint32_t *triangle = mesh->indices; triangle < mesh->indices + mesh->index_count;
         triangle += 3) {
        tripod_vec3 normal = mesh_compute_face_normal(mesh, triangle);
        sums.area += tripod_vec3_length(normal);
        sums.signed_volume += tripod_vec3_dot(normal, vec3_to_double(mesh->positions[triangle[0]]));
        uint64_t x[3], y[3];
        for (int i = 0; i < 3; i++) {
            x[i] = position_hash64(mesh->positions[triangle[i]]);
            y[i] = x[i] >> 32 | x[i] << 32;
        }
        sums.boundary_hash += (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    }
    return (MeshIntegrals){sums.area / 2, sums.signed_volume / 6, sums.boundary_hash};
}

typedef struct IntegrationJob {
    const SceneState *scene;
    MeshIntegrals *results;
} IntegrationJob;

static void integrate_meshes(void *context, size_t begin, size_t end, [[maybe_unused]] unsigned worker) {
    const IntegrationJob *job = context;
    for (size_t i = begin; i < end; i++) {
        const Mesh *mesh = scene_state_get_mesh_at(job->scene, i);
        if (mesh->topology == TOPOLOGY_TRIANGLES)
            job->results[i] = integrate_mesh(mesh);
    }
}

static double compute_transformed_area(const Mesh *mesh, const Affine3d *transform) {
    double doubled_area = 0;
    for (size_t corner = 0; corner < mesh->index_count; corner += 3) {
        tripod_vec3 first = vec3_to_double(mesh->positions[mesh->indices[corner]]), edges[2];
        for (int i = 0; i < 2; i++) {
            tripod_vec3 other = vec3_to_double(mesh->positions[mesh->indices[corner + i + 1]]);
            edges[i] = affine_transform_vector(transform, tripod_vec3_sub(other, first));
        }
        doubled_area += tripod_vec3_length(tripod_vec3_cross(edges[0], edges[1]));
    }
    return doubled_area / 2;
}

// The factor on all areas if `transform` is a similarity to within float precision; otherwise 0.
static double compute_uniform_area_scale(const Affine3d *transform) {
    double scale = tripod_vec3_dot(affine_get_row(transform, 0), affine_get_row(transform, 0));
    for (int row = 0; row < 3; row++) {
        for (int other = row; other < 3; other++) {
            double dot = tripod_vec3_dot(affine_get_row(transform, row), affine_get_row(transform, other));
            if (fabs(dot - (row == other ? scale : 0)) > 3e-7 * scale)
                return 0;
        }
    }
    return scale;
}

// Odd, so multiplying by it loses no bits.
static uint64_t hash_transform(const Affine3d *transform) {
    uint64_t hash = 0;
    for (int i = 0; i < 12; i++) {
        uint64_t bits;
        memcpy(&bits, &(double){transform->rows[i / 4][i % 4] + 0.0}, sizeof bits);
        hash = (hash + bits) * 0x9E3779B97F4A7C15u;
        hash ^= hash >> 32;
    }
    return hash | 1;
}

SurfaceMeasures scene_measure_surface(const SceneState *scene) {
    // Only a cache, so a failed allocation changes no result.
    g_autofree MeshIntegrals *integrals = g_try_new(MeshIntegrals, scene_state_get_mesh_count(scene));
    if (integrals)
        parallel_for(scene_state_get_mesh_count(scene), 1, integrate_meshes,
                     &(IntegrationJob){scene, integrals});

    SurfaceMeasures measures = {};
    uint64_t boundary_hash = 0;
    for (const MeshInstance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        const Mesh *mesh = scene_state_get_mesh(scene, instance);
        if (!instance->visible || mesh->topology != TOPOLOGY_TRIANGLES)
            continue;
        MeshIntegrals sums = integrals ? integrals[instance->mesh] : integrate_mesh(mesh);
        double scale = compute_uniform_area_scale(&instance->transform);
        measures.area += scale > 0 ? scale * sums.area : compute_transformed_area(mesh, &instance->transform);
        measures.volume += fabs(affine_compute_determinant(&instance->transform)) * sums.signed_volume;
        boundary_hash += sums.boundary_hash * hash_transform(&instance->transform);
    }
    measures.is_closed = measures.area > 0 && boundary_hash == 0;
    measures.volume = measures.is_closed ? fabs(measures.volume) : 0;
    return measures;
}
