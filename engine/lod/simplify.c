#include "lod/simplify.h"

#include "base/array.h"
#include "lod/closest_point.h"
#include "math/position_hash.h"

#include <float.h>
#include <glib.h>
#include <meshoptimizer.h>

static constexpr float MAX_REMAINING_FRACTION = 0.85f;
// In edge lengths. It stops a patch that is mostly locked border from collapsing its whole interior.
static constexpr float MAX_COLLAPSE_ERROR = 0.25f;
static constexpr float CREASE_COSINE = 0.9f;   // normals that differ more are not welded
static constexpr float IGNORE_CREASES = -2.0f; // below every cosine
static constexpr int JACOBI_ITERATION_COUNT = 2;

// Relative to a change in the normal, by the effect of each on a pixel's value.
static constexpr float COLOR_WEIGHT = 8.0f;
static constexpr float SILHOUETTE_WEIGHT = 6.0f;
// A simplified patch is acceptable where its mean squared shading error, times its edge length in pixels, is
// below this.
static constexpr float SHADING_TOLERANCE = 0.06f;
// Pixels are point samples, so subpixel shading errors alias into noise. This much keeps a white surface
// above 30 dB PSNR. A noisier patch is used only where NOISY_EDGES_PER_PIXEL of its edges fit in a pixel.
static constexpr float NOISE_TOLERANCE = 0.05f;
static constexpr float NOISY_EDGES_PER_PIXEL = 8.0f;

static constexpr uint32_t WELD_TABLE_SIZE = 1 << 15;
static constexpr uint16_t EMPTY_SLOT = UINT16_MAX;

typedef struct ShadingAttributes {
    Float4 normals[MAX_PATCH_VERTICES], colors[MAX_PATCH_VERTICES];
} ShadingAttributes;

// The arrays of MAX_PATCH_VERTICES elements are indexed by the patch's vertices.
struct Simplifier {
    Float4 positions[MAX_PATCH_VERTICES]; // normalised to the unit cube
    float position_scale;                 // from those to the mesh's units
    float vertex_areas[MAX_PATCH_VERTICES];
    ShadingAttributes original, refitted;
    Float4 scratch_vectors[MAX_PATCH_VERTICES];
    float scratch_scalars[MAX_PATCH_VERTICES];

    uint16_t weld_table[WELD_TABLE_SIZE], weld_remap[MAX_PATCH_VERTICES];
    uint32_t welded_indices[MAX_PATCH_INDICES], simplified_indices[MAX_PATCH_INDICES];
    uint32_t incident_triangles[MAX_PATCH_VERTICES]; // in the simplified patch; NO_INDEX for a removed vertex
    SurfacePoint projections[MAX_PATCH_VERTICES];    // onto the simplified surface
    PatchBvh bvh;
};

Simplifier *simplifier_create(Error *error) {
    return array_create(1, sizeof(Simplifier), error);
}

void simplifier_destroy(Simplifier *simplifier) {
    free(simplifier);
}

// Its length is twice the triangle's area.
static Float4 compute_face_normal(const Float4 *positions, const uint32_t *triangle) {
    return float4_cross(positions[triangle[1]] - positions[triangle[0]],
                        positions[triangle[2]] - positions[triangle[0]]);
}

static float compute_triangle_area(const Float4 *positions, const uint32_t *triangle) {
    Float4 normal = compute_face_normal(positions, triangle);
    return sqrtf(float4_dot(normal, normal)) / 2;
}

// Returns the patch's area, in normalised units.
static float unpack_vertices(Simplifier *simplifier, const PatchBuilder *patch, const Mesh *source) {
    Float4 *positions = simplifier->positions, min = float4_splat(INFINITY), max = -min;
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        PatchVertex vertex = patch->vertices[i];
        vec3s normal = normal_unpack(vertex.normal);
        positions[i] = float4_from_vec3(&source->positions[vertex.source_vertex]);
        simplifier->original.normals[i] = float4_from_vec3(&normal);
        simplifier->original.colors[i] =
            (Float4){vertex.color.r, vertex.color.g, vertex.color.b, vertex.color.a} / 255;
        simplifier->vertex_areas[i] = 0;
        min = float4_min(min, positions[i]);
        max = float4_max(max, positions[i]);
    }
    Float4 extent = max - min;
    simplifier->position_scale = MAX(MAX(extent[0], extent[1]), MAX(extent[2], FLT_MIN));
    for (uint32_t i = 0; i < patch->vertex_count; i++)
        positions[i] = (positions[i] - min) / simplifier->position_scale;

    float total_area = 0;
    for (uint32_t i = 0; i < patch->index_count; i += 3) {
        float area = compute_triangle_area(positions, patch->indices + i);
        for (int k = 0; k < 3; k++)
            simplifier->vertex_areas[patch->indices[i + k]] += area / 3;
        total_area += area;
    }
    return total_area;
}

static void pack_refitted_attributes(const Simplifier *simplifier, PatchBuilder *patch, bool has_colors) {
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        if (simplifier->incident_triangles[i] == NO_INDEX)
            continue;
        Float4 normal = float4_normalize(simplifier->refitted.normals[i], (Float4){0, 0, 1});
        patch->vertices[i].normal = normal_pack(float4_to_vec3(normal));
        if (has_colors) {
            Float4 color =
                float4_min(float4_max(simplifier->refitted.colors[i], (Float4){}), float4_splat(1));
            color = color * 255 + 0.5f;
            patch->vertices[i].color = (Color8){color[0], color[1], color[2], color[3]};
        }
    }
}

// ---- Edge collapse ----

// Floats compare by value, so that 0 equals -0.
static bool are_values_equal(const VertexAttributeInfo *info, const void *a, const void *b) {
    if (info->format != VERTEX_FORMAT_FLOAT2 && info->format != VERTEX_FORMAT_FLOAT3)
        return memcmp(a, b, info->size) == 0;
    bool is_equal = true;
    for (size_t i = 0; i < info->size / sizeof(float); i++)
        is_equal &= ((const float *)a)[i] == ((const float *)b)[i];
    return is_equal;
}

// Compares the attributes that are not refitted, such as the position and the texture coordinates.
static bool have_equal_source_attributes(const Mesh *source, const PatchVertex *a, const PatchVertex *b) {
    for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++) {
        if (patch_vertex_get_refitted(a, attribute))
            continue;
        const VertexAttributeInfo *info = &VERTEX_ATTRIBUTES[attribute];
        const char *values = mesh_get_attribute(source, attribute);
        if (values && !are_values_equal(info, values + (size_t)a->source_vertex * info->size,
                                        values + (size_t)b->source_vertex * info->size))
            return false;
    }
    return true;
}

// Maps each vertex to its first duplicate. A texture seam separates vertices, and so do normals whose dot
// product is at most `crease_cosine`.
static void weld_vertices(Simplifier *simplifier, const PatchBuilder *patch, const Mesh *source,
                          float crease_cosine) {
    const Float4 *normals = simplifier->original.normals;
    uint16_t *table = simplifier->weld_table;
    memset(table, 0xFF, sizeof simplifier->weld_table);
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        uint32_t slot = position_hash(source->positions[patch->vertices[i].source_vertex]) % WELD_TABLE_SIZE;
        for (; table[slot] != EMPTY_SLOT; slot = (slot + 1) % WELD_TABLE_SIZE)
            if (float4_dot(normals[i], normals[table[slot]]) > crease_cosine &&
                have_equal_source_attributes(source, &patch->vertices[i], &patch->vertices[table[slot]]))
                break;
        if (table[slot] == EMPTY_SLOT)
            table[slot] = i;
        simplifier->weld_remap[i] = table[slot];
    }
}

// Fills simplified_indices and returns their count. meshoptimizer treats any two vertices at one position as
// a seam, even unused ones, so it gets a compacted copy of the welded vertices.
static size_t collapse_edges(Simplifier *simplifier, const PatchBuilder *patch, float max_error,
                             float *quadric_error) {
    Float4 *positions = simplifier->scratch_vectors;
    uint16_t to_compact[MAX_PATCH_VERTICES], from_compact[MAX_PATCH_VERTICES];
    uint32_t vertex_count = 0;
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        if (simplifier->weld_remap[i] == i) {
            positions[vertex_count] = simplifier->positions[i];
            from_compact[vertex_count] = i;
            to_compact[i] = vertex_count++;
        }
    }
    for (uint32_t i = 0; i < patch->index_count; i++)
        simplifier->welded_indices[i] = to_compact[simplifier->weld_remap[patch->indices[i]]];
    uint32_t *indices = simplifier->simplified_indices;
    size_t index_count = meshopt_simplify(
        indices, simplifier->welded_indices, patch->index_count, (const float *)positions, vertex_count,
        sizeof(Float4), patch->index_count / 6 * 3, max_error, meshopt_SimplifyLockBorder, quadric_error);
    for (size_t i = 0; i < index_count; i++)
        indices[i] = from_compact[indices[i]];
    return index_count;
}

// ---- Attribute refitting ----

static void project_vertices(Simplifier *simplifier, const PatchBuilder *patch, float edge_length) {
    const Float4 *positions = simplifier->positions, *normals = simplifier->original.normals;
    for (uint32_t i = 0; i < patch->vertex_count; i++)
        simplifier->incident_triangles[i] = NO_INDEX;
    for (uint32_t i = 0; i < patch->index_count; i++)
        simplifier->incident_triangles[patch->indices[i]] = i / 3;
    patch_bvh_build(&simplifier->bvh, patch, positions, normals, edge_length / 4);

    uint32_t hint_triangle = 0;
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        uint32_t vertex = simplifier->weld_remap[i];
        SurfacePoint projection = {.triangle = simplifier->incident_triangles[vertex]};
        if (projection.triangle == NO_INDEX) {
            projection =
                patch_bvh_find_closest_point(&simplifier->bvh, positions[i], normals[i], hint_triangle);
        } else {
            const uint32_t *triangle = patch->indices + 3 * projection.triangle;
            projection.barycentrics[triangle[0] == vertex ? 0 : triangle[1] == vertex ? 1 : 2] = 1;
        }
        simplifier->projections[i] = projection;
        hint_triangle = projection.triangle;
    }
}

static Float4 interpolate_attribute(const Float4 *values, const PatchBuilder *patch,
                                    const SurfacePoint *point) {
    const uint32_t *triangle = patch->indices + 3 * point->triangle;
    return values[triangle[0]] * point->barycentrics[0] + values[triangle[1]] * point->barycentrics[1] +
           values[triangle[2]] * point->barycentrics[2];
}

// A least-squares fit by Jacobi iteration: each remaining vertex moves by the mean residual of the original
// vertices that project near it. That low-pass filters a scan's noise, which decimation alone would alias.
// Returns the squared residual, integrated over the area.
static float refit_attribute(Simplifier *simplifier, const PatchBuilder *patch, const Float4 *original,
                             Float4 *refitted) {
    uint32_t vertex_count = patch->vertex_count;
    Float4 *corrections = simplifier->scratch_vectors;
    float *weight_sums = simplifier->scratch_scalars;
    memcpy(refitted, original, vertex_count * sizeof *refitted);
    for (int iteration = 0;; iteration++) {
        float squared_error = 0;
        memset(corrections, 0, vertex_count * sizeof *corrections);
        memset(weight_sums, 0, vertex_count * sizeof *weight_sums);
        for (uint32_t i = 0; i < vertex_count; i++) {
            const SurfacePoint *projection = &simplifier->projections[i];
            float area = simplifier->vertex_areas[i];
            Float4 residual = original[i] - interpolate_attribute(refitted, patch, projection);
            squared_error += (float4_dot(residual, residual) + residual[3] * residual[3]) * area;
            for (int k = 0; k < 3; k++) {
                uint32_t vertex = patch->indices[3 * projection->triangle + k];
                float weight = projection->barycentrics[k] * area;
                corrections[vertex] += residual * weight;
                weight_sums[vertex] += weight;
            }
        }
        if (iteration == JACOBI_ITERATION_COUNT)
            return squared_error;
        for (uint32_t i = 0; i < vertex_count; i++)
            if (weight_sums[i] > 1e-20f)
                refitted[i] += corrections[i] / weight_sums[i];
    }
}

// ---- Error metric ----

// Raises each projection's distance to the texture's displacement along the surface, if that is greater.
static void include_texture_deviation(Simplifier *simplifier, const PatchBuilder *patch,
                                      const vec2s *source_uvs, float area) {
    Float4 *uvs = simplifier->scratch_vectors;
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        vec2s uv = source_uvs[patch->vertices[i].source_vertex];
        uvs[i] = (Float4){uv.x, uv.y};
    }
    float uv_area = 0;
    for (uint32_t i = 0; i < patch->index_count; i += 3)
        uv_area += compute_triangle_area(uvs, patch->indices + i);
    for (uint32_t i = 0; i < patch->vertex_count && uv_area > 0; i++) {
        SurfacePoint *projection = &simplifier->projections[i];
        Float4 deviation = uvs[i] - interpolate_attribute(uvs, patch, projection);
        projection->distance_squared =
            fmaxf(projection->distance_squared, float4_dot(deviation, deviation) * area / uv_area);
    }
}

// Adds each original vertex's projection distance to its error, and propagates the sum to the vertices around
// its projection. The maxima of two levels seldom coincide, so this is tighter than a sum of maxima. Returns
// the greatest error.
static float propagate_geometric_error(Simplifier *simplifier, PatchBuilder *patch) {
    float *errors = simplifier->scratch_scalars, max_error = 0;
    memset(errors, 0, patch->vertex_count * sizeof *errors);
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        const SurfacePoint *projection = &simplifier->projections[i];
        float vertex_error = patch->vertices[i].geometric_error +
                             sqrtf(projection->distance_squared) * simplifier->position_scale;
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = patch->indices[3 * projection->triangle + k];
            errors[vertex] = MAX(errors[vertex], projection->barycentrics[k] > 0 ? vertex_error : 0);
        }
        max_error = MAX(max_error, vertex_error);
    }
    for (uint32_t i = 0; i < patch->vertex_count; i++)
        patch->vertices[i].geometric_error = errors[i];
    return max_error;
}

// Displacing a surface of high curvature moves a silhouette or a crease, which changes the pixels that it
// crosses completely. Returns that as a squared error, integrated over the area, like refit_attribute.
static float compute_silhouette_error(Simplifier *simplifier, const PatchBuilder *patch, const Mesh *source,
                                      float edge_length) {
    Float4 *normal_sums = simplifier->scratch_vectors; // the last lane is the sum of the lengths
    weld_vertices(simplifier, patch, source, IGNORE_CREASES);
    memset(normal_sums, 0, patch->vertex_count * sizeof *normal_sums);
    for (uint32_t i = 0; i < patch->index_count; i += 3) {
        Float4 normal = compute_face_normal(simplifier->positions, patch->indices + i);
        normal[3] = sqrtf(float4_dot(normal, normal));
        for (int k = 0; k < 3; k++)
            normal_sums[simplifier->weld_remap[patch->indices[i + k]]] += normal;
    }
    float squared_error = 0;
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        const SurfacePoint *projection = &simplifier->projections[i];
        for (int k = 0; k < 3; k++) {
            Float4 sum = normal_sums[simplifier->weld_remap[patch->indices[3 * projection->triangle + k]]];
            float normal_variance = sum[3] > 1e-15f ? 1 - float4_dot(sum, sum) / (sum[3] * sum[3]) : 0;
            squared_error += simplifier->vertex_areas[i] * projection->barycentrics[k] * normal_variance *
                             sqrtf(projection->distance_squared) / edge_length;
        }
    }
    return squared_error;
}

// The sensitivity of shading to the normal, which grows with albedo and with specular sharpness.
static float compute_normal_weight(const Material *material) {
    float roughness = material->textures[TEXTURE_SLOT_METALLIC_ROUGHNESS].used ? 0 : material->roughness;
    const float *color = material->base_color;
    return MAX(MAX(color[0], color[1]), MAX(color[2], 0.3f)) +
           (3 + 20 * material->metallic) * (1 - roughness) * (1 - roughness) * (1 - roughness);
}

bool simplify_patch(Simplifier *simplifier, PatchBuilder *patch, const Mesh *source, const Material *material,
                    float *lod_error) {
    float area = unpack_vertices(simplifier, patch, source), quadric_error = 0;
    float max_collapse_error = MAX_COLLAPSE_ERROR * sqrtf(12 * area / patch->index_count);
    size_t max_index_count = patch->index_count * MAX_REMAINING_FRACTION, index_count = patch->index_count;
    // The first attempt preserves creases. On a faceted surface every edge is one, so the second ignores
    // them.
    for (int attempt = 0; attempt < 2 && index_count > max_index_count; attempt++) {
        weld_vertices(simplifier, patch, source, attempt == 0 ? CREASE_COSINE : IGNORE_CREASES);
        index_count = collapse_edges(simplifier, patch, max_collapse_error, &quadric_error);
    }
    if (index_count > max_index_count || index_count == 0 || !(area > 0))
        return false;
    memcpy(patch->indices, simplifier->simplified_indices, index_count * sizeof *patch->indices);
    patch->index_count = index_count;
    patch_builder_sort_triangles(patch, source);

    float edge_length = sqrtf(6 * area / index_count);
    project_vertices(simplifier, patch, edge_length);
    float shading_error =
        SILHOUETTE_WEIGHT * compute_silhouette_error(simplifier, patch, source, edge_length);
    for (int set = 0; set < UV_SET_COUNT; set++)
        if (source->uvs[set])
            include_texture_deviation(simplifier, patch, source->uvs[set], area);
    float geometric_error =
        fmaxf(propagate_geometric_error(simplifier, patch), quadric_error * simplifier->position_scale);

    shading_error +=
        compute_normal_weight(material) *
        refit_attribute(simplifier, patch, simplifier->original.normals, simplifier->refitted.normals);
    if (source->colors)
        shading_error += COLOR_WEIGHT * refit_attribute(simplifier, patch, simplifier->original.colors,
                                                        simplifier->refitted.colors);
    pack_refitted_attributes(simplifier, patch, source->colors != nullptr);

    patch->shading_noise += shading_error / area;
    float min_edges_per_pixel = fmaxf(shading_error / area / SHADING_TOLERANCE,
                                      patch->shading_noise > NOISE_TOLERANCE ? NOISY_EDGES_PER_PIXEL : 0);
    *lod_error = fmaxf(geometric_error, min_edges_per_pixel * edge_length * simplifier->position_scale);
    return true;
}
