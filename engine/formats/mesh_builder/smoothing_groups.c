#include "formats/mesh_builder/smoothing_groups.h"

#include "base/array.h"
#include "math/float4.h"

#include <glib.h>

// A file that duplicates a vertex may intend a hard edge there, so a welded vertex is smoothed only if it is
// nearly flat: within 20 degrees.
static constexpr float MIN_WELDED_COSINE = 0.9397f;

// The length of the sum of a fan's face normals, over the sum of their lengths. A tetrahedron has 1/3; below
// this, mixed winding or back-to-back faces have cancelled the sum.
static constexpr float MIN_COHERENCE = 0.3f;

// A fan is the corners of one vertex that have the same group.
typedef struct Smoother {
    const Mesh *mesh;
    const SmoothingParams *params;
    const uint32_t *corner_fans;
    size_t fan_count;
    float scale;               // normalises the mesh's size, so that squared areas fit in a float
    Float4 *mean_normals;      // while they are summed, the fourth lane is the total area
    PackedNormal *fan_normals; // NO_INDEX where the mean is not usable
} Smoother;

static inline uint32_t get_group(const SmoothingParams *params, size_t corner) {
    return params->corner_groups && params->corner_groups[corner] != NO_INDEX ? params->corner_groups[corner]
                                                                              : params->default_group;
}

// Its length is proportional to the triangle's area.
static inline Float4 compute_face_normal(const Smoother *smoother, size_t first_corner) {
    const vec3s *positions = smoother->mesh->positions;
    const uint32_t *triangle = &smoother->mesh->indices[first_corner];
    Float4 first = float4_from_vec3(&positions[triangle[0]]);
    return float4_cross((float4_from_vec3(&positions[triangle[1]]) - first) * smoother->scale,
                        (float4_from_vec3(&positions[triangle[2]]) - first) * smoother->scale);
}

static void compute_mean_normals(const Smoother *smoother) {
    Float4 *means = smoother->mean_normals;
    for (size_t first = 0; first < smoother->mesh->index_count; first += 3) {
        Float4 normal = compute_face_normal(smoother, first);
        normal[3] = sqrtf(float4_dot(normal, normal));
        for (size_t corner = first; corner < first + 3; corner++)
            means[smoother->corner_fans[corner]] += normal;
    }
    for (size_t fan = 0; fan < smoother->fan_count; fan++) {
        float area = means[fan][3];
        means[fan][3] = 0;
        float length = sqrtf(float4_dot(means[fan], means[fan]));
        bool is_usable = length > fmaxf(MIN_COHERENCE * area, 1e-15f);
        means[fan] = is_usable ? means[fan] / length : (Float4){};
        smoother->fan_normals[fan] = is_usable ? normal_pack(float4_to_vec3(means[fan])) : NO_INDEX;
    }
}

// A mean that is behind one of its faces would shade that face black. Returns whether every mean is usable.
static bool reject_opposed_normals(const Smoother *smoother) {
    const bool *is_welded = smoother->params->is_welded;
    bool are_all_usable = true;
    for (size_t first = 0; first < smoother->mesh->index_count; first += 3) {
        Float4 normal = compute_face_normal(smoother, first);
        for (size_t corner = first; corner < first + 3; corner++) {
            uint32_t fan = smoother->corner_fans[corner];
            float min_dot = is_welded && is_welded[smoother->mesh->indices[corner]]
                                ? MIN_WELDED_COSINE * sqrtf(float4_dot(normal, normal))
                                : 0;
            if (float4_dot(normal, smoother->mean_normals[fan]) < min_dot)
                smoother->fan_normals[fan] = NO_INDEX;
            are_all_usable &= smoother->fan_normals[fan] != NO_INDEX;
        }
    }
    return are_all_usable;
}

static void fill_corner_normals(const Smoother *smoother, uint32_t *normals) {
    const Mesh *mesh = smoother->mesh;
    for (size_t first = 0; first < mesh->index_count; first += 3) {
        uint32_t group = get_group(smoother->params, first);
        if (group == SMOOTHING_GROUP_AUTOMATIC)
            continue;
        bool is_flat = group == SMOOTHING_GROUP_FLAT;
        uint32_t flat_normal = is_flat ? compute_flat_normal(mesh, &mesh->indices[first]) : NO_INDEX;
        for (size_t corner = first; corner < first + 3; corner++)
            if (normals[corner] == NO_INDEX)
                normals[corner] =
                    is_flat ? flat_normal : smoother->fan_normals[smoother->corner_fans[corner]];
    }
}

// Splits the vertices of `fans`, a mesh that has only indices, by group.
static bool split_fans(Mesh *fans, const Mesh *mesh, const uint32_t *corner_groups, Error *error) {
    *fans = (Mesh){.vertex_count = mesh->vertex_count,
                   .indices = array_duplicate(mesh->indices, mesh->index_count, sizeof(uint32_t), error)};
    if (!fans->indices)
        return false;
    g_autofree uint32_t *fan_groups =
        mesh_split_vertices(fans, (CornerKeys){.keys = corner_groups, .count = mesh->index_count}, error);
    return fan_groups != nullptr;
}

static bool store_normals(Mesh *mesh, ColumnTable *corners, Smoother *smoother, Error *error) {
    const SmoothingParams *params = smoother->params;
    compute_mean_normals(smoother);
    if (reject_opposed_normals(smoother) && !params->corner_groups && !corners->columns[COLUMN_NORMAL] &&
        params->default_group != SMOOTHING_GROUP_FLAT) {
        mesh->normals = g_steal_pointer(&smoother->fan_normals);
        return true;
    }
    if (!column_table_enable(corners, COLUMN_NORMAL, error))
        return false;
    fill_corner_normals(smoother, corners->columns[COLUMN_NORMAL]);
    return true;
}

bool apply_smoothing_groups(Mesh *mesh, ColumnTable *corners, const SmoothingParams *params, Error *error) {
    if (!params->corner_groups && params->default_group == SMOOTHING_GROUP_AUTOMATIC)
        return true;
    Mesh fans = {.vertex_count = mesh->vertex_count};
    bool ok = mesh_compute_bounds(mesh, error) &&
              (!params->corner_groups || split_fans(&fans, mesh, params->corner_groups, error));
    Float4 half_extent = float4_from_vec3(&mesh->max) / 2 - float4_from_vec3(&mesh->min) / 2;
    Smoother smoother = {.mesh = mesh,
                         .params = params,
                         .corner_fans = fans.indices ? fans.indices : mesh->indices,
                         .fan_count = fans.vertex_count,
                         .scale = 1024 /
                                  fmaxf(fmaxf(half_extent[0], half_extent[1]), fmaxf(half_extent[2], 1e-30f)),
                         .mean_normals = array_create_zeroed(fans.vertex_count, sizeof(Float4), error),
                         .fan_normals = array_create(fans.vertex_count, sizeof(PackedNormal), error)};
    ok =
        ok && smoother.mean_normals && smoother.fan_normals && store_normals(mesh, corners, &smoother, error);
    free(smoother.mean_normals);
    free(smoother.fan_normals);
    mesh_deinit(&fans);
    return ok;
}
