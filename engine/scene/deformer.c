#include "scene/deformer.h"

#include "base/array.h"
#include "base/thread_pool.h"

#include <glib.h>

static constexpr size_t VERTICES_PER_CHUNK = 8192;

typedef struct DeformJob {
    const Mesh *source;
    const DeformParams *params;
    Mesh *result;
    const uint32_t *active_targets; // those whose weight is not 0
    uint32_t active_target_count;
} DeformJob;

static Float4 sum_morph_deltas(const DeformJob *job, uint32_t first_delta, size_t vertex) {
    const DeformParams *params = job->params;
    Float4 sum = {};
    for (uint32_t i = 0; first_delta != NO_INDEX && i < job->active_target_count; i++) {
        size_t target = job->active_targets[i];
        sum += params->morph_weights[target] *
               float4_from_vec3(
                   &params->morph_deltas[first_delta + target * params->deformer->vertex_count + vertex]);
    }
    return sum;
}

static JointMatrix blend_joint_matrices(const DeformParams *params, size_t vertex) {
    uint32_t count = params->deformer->influences_per_vertex;
    const JointInfluence *influences =
        params->influences + params->deformer->first_influence + vertex * count;
    JointMatrix blend = {};
    for (uint32_t i = 0; i < count; i++)
        for (int column = 0; column < 4; column++)
            blend.columns[column] +=
                influences[i].weight * params->joint_matrices[influences[i].joint].columns[column];
    return blend;
}

static Float4 transform_vector(const JointMatrix *matrix, Float4 vector) {
    return matrix->columns[0] * vector[0] + matrix->columns[1] * vector[1] + matrix->columns[2] * vector[2];
}

// By the cofactor matrix, which keeps a normal on its triangle's front under any scale.
static Float4 transform_normal(const JointMatrix *matrix, Float4 normal) {
    const Float4 *columns = matrix->columns;
    return float4_cross(columns[1], columns[2]) * normal[0] +
           float4_cross(columns[2], columns[0]) * normal[1] +
           float4_cross(columns[0], columns[1]) * normal[2];
}

static Float4 unpack_direction(PackedNormal packed) {
    vec3s direction = normal_unpack(packed);
    return float4_from_vec3(&direction);
}

// Returns `fallback` if `direction` is degenerate, and keeps its handedness bit.
static PackedNormal pack_direction(Float4 direction, PackedNormal fallback) {
    float length = sqrtf(float4_dot(direction, direction));
    return length > 1e-18f && length < INFINITY
               ? normal_pack(float4_to_vec3(direction / length)) | (fallback & TANGENT_IS_MIRRORED)
               : fallback;
}

static void deform_vertices(void *context, size_t begin, size_t end, [[maybe_unused]] unsigned worker) {
    const DeformJob *job = context;
    const Mesh *source = job->source;
    const Deformer *deformer = job->params->deformer;
    bool is_skinned = job->params->joint_matrices && deformer->influences_per_vertex > 0;
    for (size_t i = begin; i < end; i++) {
        size_t vertex = source->deformer_vertices[i];
        JointMatrix matrix =
            is_skinned ? blend_joint_matrices(job->params, vertex) : (JointMatrix){{{1}, {0, 1}, {0, 0, 1}}};
        Float4 position = float4_from_vec3(&source->positions[i]) +
                          sum_morph_deltas(job, deformer->first_position_delta, vertex);
        job->result->positions[i] = float4_to_vec3(transform_vector(&matrix, position) + matrix.columns[3]);
        if (source->normals) {
            Float4 normal = unpack_direction(source->normals[i]) +
                            sum_morph_deltas(job, deformer->first_normal_delta, vertex);
            job->result->normals[i] = pack_direction(transform_normal(&matrix, normal), source->normals[i]);
        }
        if (source->tangents)
            job->result->tangents[i] = pack_direction(
                transform_vector(&matrix, unpack_direction(source->tangents[i])), source->tangents[i]);
    }
}

// The area-weighted mean over each vertex's triangles. Vertices are already split along creases.
static bool recompute_normals(Mesh *mesh, Error *error) {
    g_autofree Float4 *sums = array_create_zeroed(mesh->vertex_count, sizeof *sums, error);
    if (!sums)
        return false;
    Float4 extent = float4_from_vec3(&mesh->max) - float4_from_vec3(&mesh->min);
    float scale = 1 / fmaxf(fmaxf(extent[0], extent[1]), fmaxf(extent[2], 1e-30f)); // avoids underflow
    for (const uint32_t *triangle = mesh->indices; triangle < mesh->indices + mesh->index_count;
         triangle += 3) {
        Float4 first = float4_from_vec3(&mesh->positions[triangle[0]]);
        Float4 normal = float4_cross((float4_from_vec3(&mesh->positions[triangle[1]]) - first) * scale,
                                     (float4_from_vec3(&mesh->positions[triangle[2]]) - first) * scale);
        for (int corner = 0; corner < 3; corner++)
            sums[triangle[corner]] += normal;
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mesh->normals[i] = pack_direction(sums[i], mesh->normals[i]);
    return true;
}

bool mesh_deform(const Mesh *source, const DeformParams *params, Mesh *result, Error *error) {
    uint32_t target_count = params->morph_weights ? params->deformer->morph_target_count : 0;
    g_autofree uint32_t *active_targets = array_create(target_count, sizeof *active_targets, error);
    if (!active_targets)
        return false;
    DeformJob job = {source, params, result, active_targets, 0};
    for (uint32_t target = 0; target < target_count; target++)
        if (params->morph_weights[target] != 0)
            active_targets[job.active_target_count++] = target;
    parallel_for(source->vertex_count, VERTICES_PER_CHUNK, deform_vertices, &job);
    bool needs_normals = params->deformer->recomputes_normals && source->topology == TOPOLOGY_TRIANGLES;
    return mesh_compute_bounds(result, error) && (!needs_normals || recompute_normals(result, error));
}
