// Generates smooth vertex normals with a crease angle.
//
// Most vertices of a scan take the area-weighted mean of their face normals: if none of those deviates from
// it by more than half the crease angle, no two can form a crease. Only the other vertices, the crease
// candidates, need adjacency. Their triangles are merged into fans across smooth edges, and each fan gets a
// vertex of its own.
#include "base/array.h"
#include "base/thread_pool.h"
#include "math/float4.h"
#include "scene/mesh.h"

#include <glib.h>
#include <stdatomic.h>

// 40 degrees: a 45-degree chamfer stays sharp, and a ten-sided cylinder is smooth.
static constexpr float CREASE_COSINE = 0.766f;
static constexpr float HALF_CREASE_COSINE = 0.9397f;

static constexpr size_t CHUNK_SIZE = 1 << 15;
static constexpr size_t MAX_INSERTION_SORT_COUNT = 32;
// The triangles on one edge that are compared pairwise. Four covers a sheet that is modelled on both sides.
static constexpr uint32_t MAX_EDGE_TRIANGLES = 4;

static const Float4 FALLBACK_NORMAL = {0, 1, 0, 0};

typedef struct NormalGenerator {
    Mesh *mesh;
    float scale; // normalises the mesh's size, so that squared areas fit in a float
    vec3s *mean_normals;
    atomic_bool *is_crease_candidate;

    // The corners of candidate c are [corner_offsets[c], corner_offsets[c + 1]) of `corners`.
    uint32_t *corners, *corner_offsets;
    PackedNormal *corner_normals; // parallel to `corners`
    size_t candidate_count, max_valence;
    atomic_bool is_out_of_memory, has_mixed_winding;
} NormalGenerator;

// Its length is proportional to the triangle's area.
static inline Float4 compute_face_normal(const vec3s *positions, const uint32_t *triangle, float scale) {
    Float4 first = float4_from_vec3(&positions[triangle[0]]);
    return float4_cross((float4_from_vec3(&positions[triangle[1]]) - first) * scale,
                        (float4_from_vec3(&positions[triangle[2]]) - first) * scale);
}

// ---- Mean normals ----

// Single-threaded, so that the sums are deterministic and need no per-thread copies.
static void accumulate_face_normals(const Mesh *mesh, float scale, vec3s *restrict sums) {
    for (size_t corner = 0; corner < mesh->index_count; corner += 3) {
        const uint32_t *triangle = &mesh->indices[corner];
        Float4 normal = compute_face_normal(mesh->positions, triangle, scale);
        for (int i = 0; i < 3; i++)
            sums[triangle[i]] = float4_to_vec3(float4_from_vec3(&sums[triangle[i]]) + normal);
    }
}

static void normalize_mean_normals(void *context, size_t begin, size_t end,
                                   [[maybe_unused]] unsigned worker) {
    NormalGenerator *generator = context;
    vec3s *means = generator->mean_normals;
    for (size_t vertex = begin; vertex < end; vertex++) {
        means[vertex] = float4_to_vec3(float4_normalize(float4_from_vec3(&means[vertex]), FALLBACK_NORMAL));
        generator->mesh->normals[vertex] = normal_pack(means[vertex]);
    }
}

static void mark_crease_candidates(void *context, size_t begin, size_t end,
                                   [[maybe_unused]] unsigned worker) {
    const NormalGenerator *generator = context;
    const vec3s *positions = generator->mesh->positions, *means = generator->mean_normals;
    const uint32_t *indices = generator->mesh->indices;
    for (const uint32_t *triangle = indices + 3 * begin; triangle < indices + 3 * end; triangle += 3) {
        Float4 normal = compute_face_normal(positions, triangle, generator->scale);
        Float4 dots = float4_dot_each(normal, float4_from_vec3(&means[triangle[0]]),
                                      float4_from_vec3(&means[triangle[1]]),
                                      float4_from_vec3(&means[triangle[2]]), normal);
        float min_dot = HALF_CREASE_COSINE * sqrtf(dots[3]);
        for (int i = 0; i < 3; i++)
            if (dots[i] < min_dot)
                atomic_store_explicit(&generator->is_crease_candidate[triangle[i]], true,
                                      memory_order_relaxed);
    }
}

// A counting sort of the candidates' corners by vertex. It overwrites mean_normals, as scratch memory.
[[nodiscard]] static bool sort_candidate_corners(NormalGenerator *generator, Error *error) {
    const Mesh *mesh = generator->mesh;
    const atomic_bool *is_candidate = generator->is_crease_candidate;
    uint32_t *candidate_indices = (uint32_t *)generator->mean_normals;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        if (atomic_load_explicit(&is_candidate[vertex], memory_order_relaxed))
            candidate_indices[vertex] = (uint32_t)generator->candidate_count++;
    if (generator->candidate_count == 0)
        return true;

    uint32_t *offsets = array_create_zeroed(generator->candidate_count + 2, sizeof *offsets, error);
    generator->corner_offsets = offsets;
    // Most of its pages are never touched.
    g_autofree uint32_t *unsorted_corners = array_create(mesh->index_count, sizeof *unsorted_corners, error);
    if (!offsets || !unsorted_corners)
        return false;
    size_t corner_count = 0;
    for (uint32_t corner = 0; corner < mesh->index_count; corner++) {
        if (atomic_load_explicit(&is_candidate[mesh->indices[corner]], memory_order_relaxed)) {
            unsorted_corners[corner_count++] = corner;
            offsets[candidate_indices[mesh->indices[corner]] + 2]++;
        }
    }
    for (size_t candidate = 0; candidate < generator->candidate_count; candidate++) {
        generator->max_valence = MAX(generator->max_valence, offsets[candidate + 2]);
        offsets[candidate + 2] += offsets[candidate + 1];
    }
    generator->corners = array_create(corner_count, sizeof *generator->corners, error);
    generator->corner_normals = array_create(corner_count, sizeof *generator->corner_normals, error);
    if (!generator->corners || !generator->corner_normals)
        return false;
    for (size_t i = 0; i < corner_count; i++) {
        uint32_t corner = unsorted_corners[i];
        generator->corners[offsets[candidate_indices[mesh->indices[corner]] + 1]++] = corner;
    }
    return true;
}

// Gives every vertex its mean normal, and lists the corners of the crease candidates.
[[nodiscard]] static bool compute_mean_normals(NormalGenerator *generator, Error *error) {
    Mesh *mesh = generator->mesh;
    generator->mean_normals = array_create_zeroed(mesh->vertex_count, sizeof(vec3s), error);
    generator->is_crease_candidate = array_create_zeroed(mesh->vertex_count, sizeof(atomic_bool), error);
    bool succeeded = generator->mean_normals && generator->is_crease_candidate &&
                     array_resize(&mesh->normals, mesh->vertex_count, sizeof *mesh->normals, error);
    if (succeeded) {
        accumulate_face_normals(mesh, generator->scale, generator->mean_normals);
        parallel_for(mesh->vertex_count, CHUNK_SIZE, normalize_mean_normals, generator);
        parallel_for(mesh->index_count / 3, CHUNK_SIZE, mark_crease_candidates, generator);
        succeeded = sort_candidate_corners(generator, error);
    }
    g_clear_pointer(&generator->mean_normals, free);
    g_clear_pointer(&generator->is_crease_candidate, free);
    return succeeded;
}

// ---- Fans ----

// A triangle at one vertex, as a node of a union-find forest whose trees are the fans.
typedef struct FanTriangle {
    Float4 normal, unit_normal;
    Float4 fan_normal_sum; // at a root
    uint32_t parent;
    float winding_sign; // -1 if its winding opposes its parent's, else 1
} FanTriangle;

// An edge at the vertex. Bits 32 to 63 are its other vertex, bits 1 to 31 are its FanTriangle, and bit 0 is
// set if that triangle's winding runs along it toward the vertex.
typedef uint64_t FanEdge;

static int compare_fan_edges(const void *a, const void *b) {
    return (*(const FanEdge *)a > *(const FanEdge *)b) - (*(const FanEdge *)a < *(const FanEdge *)b);
}

static void sort_fan_edges(FanEdge *edges, size_t count) {
    if (count > MAX_INSERTION_SORT_COUNT) {
        qsort(edges, count, sizeof *edges, compare_fan_edges);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        FanEdge edge = edges[i];
        size_t index = i;
        for (; index > 0 && edges[index - 1] > edge; index--)
            edges[index] = edges[index - 1];
        edges[index] = edge;
    }
}

// Multiplies `*sign` by the triangle's winding relative to the root. It halves the path.
static uint32_t find_fan_root(FanTriangle *triangles, uint32_t index, float *sign) {
    while (triangles[index].parent != index) {
        const FanTriangle *parent = &triangles[triangles[index].parent];
        triangles[index].winding_sign *= parent->winding_sign;
        triangles[index].parent = parent->parent;
        *sign *= triangles[index].winding_sign;
        index = triangles[index].parent;
    }
    return index;
}

// `a` and `b` are the same edge in two triangles.
static void merge_fans_if_smooth(FanTriangle *triangles, FanEdge a, FanEdge b) {
    uint32_t first = (uint32_t)a >> 1, second = (uint32_t)b >> 1;
    float sign =
        (a ^ b) & 1 ? 1 : -1; // consistently wound triangles traverse their edge in opposite directions
    if (sign * float4_dot(triangles[first].unit_normal, triangles[second].unit_normal) < CREASE_COSINE)
        return;
    first = find_fan_root(triangles, first, &sign);
    second = find_fan_root(triangles, second, &sign);
    if (first != second) {
        triangles[second].parent = first;
        triangles[second].winding_sign = sign;
    }
}

// Sets the corner_normals of one candidate. `triangles` and `edges` are scratch memory.
static void compute_fan_normals(NormalGenerator *generator, size_t candidate, FanTriangle *triangles,
                                FanEdge *edges) {
    uint32_t first_corner = generator->corner_offsets[candidate];
    uint32_t valence = generator->corner_offsets[candidate + 1] - first_corner;
    for (uint32_t i = 0; i < valence; i++) {
        uint32_t corner = generator->corners[first_corner + i];
        const uint32_t *vertices = &generator->mesh->indices[corner - corner % 3];
        Float4 normal = compute_face_normal(generator->mesh->positions, vertices, generator->scale);
        triangles[i] = (FanTriangle){.normal = normal,
                                     .unit_normal = float4_normalize(normal, (Float4){}),
                                     .parent = i,
                                     .winding_sign = 1};
        edges[2 * i] = (FanEdge)vertices[(corner + 1) % 3] << 32 | i << 1;
        edges[2 * i + 1] = (FanEdge)vertices[(corner + 2) % 3] << 32 | i << 1 | 1;
    }
    sort_fan_edges(edges, 2 * valence);
    for (uint32_t i = 1; i < 2 * valence; i++)
        for (uint32_t k = 1; k <= MIN(i, MAX_EDGE_TRIANGLES - 1) && edges[i - k] >> 32 == edges[i] >> 32; k++)
            merge_fans_if_smooth(triangles, edges[i - k], edges[i]);

    for (uint32_t i = 0; i < valence; i++) {
        float sign = 1;
        FanTriangle *root = &triangles[find_fan_root(triangles, i, &sign)];
        root->fan_normal_sum += triangles[i].normal * sign;
        if (sign < 0)
            atomic_store_explicit(&generator->has_mixed_winding, true, memory_order_relaxed);
    }
    for (uint32_t i = 0; i < valence; i++) {
        float sign = 1;
        const FanTriangle *root = &triangles[find_fan_root(triangles, i, &sign)];
        generator->corner_normals[first_corner + i] =
            normal_pack(float4_to_vec3(float4_normalize(root->fan_normal_sum * sign, FALLBACK_NORMAL)));
    }
}

static void process_candidates(void *context, size_t begin, size_t end, [[maybe_unused]] unsigned worker) {
    NormalGenerator *generator = context;
    Error error;
    g_autofree FanTriangle *triangles = array_create(generator->max_valence, sizeof *triangles, &error);
    g_autofree FanEdge *edges = array_create(2 * generator->max_valence, sizeof *edges, &error);
    if (!triangles || !edges) {
        generator->is_out_of_memory = true;
        return;
    }
    for (size_t candidate = begin; candidate < end; candidate++)
        compute_fan_normals(generator, candidate, triangles, edges);
}

[[nodiscard]] static bool compute_corner_normals(NormalGenerator *generator, Error *error) {
    parallel_for(generator->candidate_count, CHUNK_SIZE / 8, process_candidates, generator);
    return !generator->is_out_of_memory ||
           FAIL_WITH_CODE(error, ERROR_OUT_OF_MEMORY,
                          "out of memory while generating normals for a vertex of %zu triangles",
                          generator->max_valence);
}

[[nodiscard]] static bool split_crease_vertices(NormalGenerator *generator, Error *error) {
    if (generator->candidate_count == 0)
        return true;
    Mesh *mesh = generator->mesh;
    CornerKeys corner_keys = {generator->corners, generator->corner_normals,
                              generator->corner_offsets[generator->candidate_count]};
    g_autofree uint32_t *vertex_keys = mesh_split_vertices(mesh, corner_keys, error);
    if (!vertex_keys)
        return false;
    for (size_t i = 0; i < corner_keys.count; i++)
        mesh->normals[mesh->indices[generator->corners[i]]] = generator->corner_normals[i];
    return true;
}

bool mesh_generate_normals(Mesh *mesh, const CornerAttributes *corner_attributes, Error *error) {
    Float4 half_extent = float4_from_vec3(&mesh->max) / 2 - float4_from_vec3(&mesh->min) / 2;
    NormalGenerator generator = {
        .mesh = mesh,
        .scale = 1024 / fmaxf(fmaxf(half_extent[0], half_extent[1]), fmaxf(half_extent[2], 1e-30f))};
    bool succeeded = compute_mean_normals(&generator, error) && compute_corner_normals(&generator, error);
    bool needs_unified_winding = corner_attributes && generator.has_mixed_winding;
    succeeded = succeeded && (needs_unified_winding || split_crease_vertices(&generator, error));
    free(generator.corners);
    free(generator.corner_offsets);
    free(generator.corner_normals);
    if (succeeded && needs_unified_winding)
        return mesh_unify_winding(mesh, *corner_attributes, error) &&
               mesh_generate_normals(mesh, nullptr, error);
    return succeeded;
}
