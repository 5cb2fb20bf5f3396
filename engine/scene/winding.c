// Corrects the winding order of triangles, from their vertex normals or from their neighbours.
#include "base/array.h"
#include "base/thread_pool.h"
#include "scene/mesh.h"

#include <glib.h>

static constexpr size_t CHUNK_SIZE = 1 << 15;

// `corner_values` has an element for each index of the mesh.
static void flip_triangle(uint32_t *corner_values, size_t triangle) {
    uint32_t second = corner_values[3 * triangle + 1];
    corner_values[3 * triangle + 1] = corner_values[3 * triangle + 2];
    corner_values[3 * triangle + 2] = second;
}

static void flip_opposed_triangles(void *context, size_t begin, size_t end,
                                   [[maybe_unused]] unsigned worker) {
    const Mesh *mesh = context;
    for (size_t triangle = begin; triangle < end; triangle++) {
        const uint32_t *vertices = &mesh->indices[3 * triangle];
        tripod_vec3 normal_sum = {};
        for (int i = 0; i < 3; i++)
            normal_sum =
                tripod_vec3_add(normal_sum, vec3_to_double(normal_unpack(mesh->normals[vertices[i]])));
        if (tripod_vec3_dot(normal_sum, mesh_compute_face_normal(mesh, vertices)) < 0)
            flip_triangle(mesh->indices, triangle);
    }
}

void mesh_match_winding_to_normals(Mesh *mesh) {
    parallel_for(mesh->index_count / 3, CHUNK_SIZE, flip_opposed_triangles, mesh);
}

// A triangle's index, shifted left by one, with a parity bit in bit 0.
typedef uint32_t OrientedTriangle;

// Stored under its lower vertex. The high half is its higher vertex. The low half is an OrientedTriangle
// whose parity is set if the half-edge runs from the lower vertex to the higher.
typedef uint64_t HalfEdge;

static int compare_half_edges(const void *a, const void *b) {
    return (*(const HalfEdge *)a > *(const HalfEdge *)b) - (*(const HalfEdge *)a < *(const HalfEdge *)b);
}

static uint32_t get_next_corner(uint32_t corner) {
    return corner - corner % 3 + (corner + 1) % 3;
}

// A counting sort. Afterwards the half-edges of vertex v are [offsets[v], offsets[v + 1]).
static void sort_half_edges_by_vertex(const Mesh *mesh, uint32_t *offsets, HalfEdge *half_edges) {
    const uint32_t *indices = mesh->indices;
    for (uint32_t corner = 0; corner < mesh->index_count; corner++)
        offsets[MIN(indices[corner], indices[get_next_corner(corner)])]++;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        offsets[vertex + 1] += offsets[vertex];
    for (uint32_t corner = 0; corner < mesh->index_count; corner++) {
        uint32_t start = indices[corner], end = indices[get_next_corner(corner)];
        half_edges[--offsets[MIN(start, end)]] =
            (HalfEdge)MAX(start, end) << 32 | corner / 3 << 1 | (start < end);
    }
}

// Connected components are a union-find forest with parity, which is set where a triangle's winding opposes
// its parent's. Returns the root, with the parities along the path XORed into that of `node`. It halves the
// path.
static OrientedTriangle find_root(OrientedTriangle *parents, OrientedTriangle node) {
    while (parents[node >> 1] >> 1 != node >> 1) {
        OrientedTriangle *parent = &parents[node >> 1];
        *parent = parents[*parent >> 1] ^ (*parent & 1);
        node = *parent ^ (node & 1);
    }
    return node;
}

// Only a manifold edge constrains the winding: its two half-edges must run in opposite directions.
static void merge_across_edges(OrientedTriangle *parents, HalfEdge *half_edges, size_t count) {
    qsort(half_edges, count, sizeof *half_edges, compare_half_edges);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && half_edges[end] >> 32 == half_edges[begin] >> 32)
            end++;
        if (end - begin != 2)
            continue;
        OrientedTriangle a = find_root(parents, (OrientedTriangle)half_edges[begin]);
        OrientedTriangle b = find_root(parents, (OrientedTriangle)half_edges[begin + 1] ^ 1);
        if (a >> 1 != b >> 1)
            parents[MAX(a, b) >> 1] = MIN(a, b) ^ (MAX(a, b) & 1);
    }
}

bool mesh_unify_winding(Mesh *mesh, CornerAttributes corner_attributes, Error *error) {
    uint32_t triangle_count = mesh->index_count / 3;
    g_autofree uint32_t *offsets =
        array_create_zeroed((size_t)mesh->vertex_count + 1, sizeof *offsets, error);
    g_autofree HalfEdge *half_edges = array_create(mesh->index_count, sizeof *half_edges, error);
    g_autofree OrientedTriangle *parents = array_create(triangle_count, sizeof *parents, error);
    // At each root: positive if the majority of its component is wound against it.
    g_autofree int32_t *votes = array_create_zeroed(triangle_count, sizeof *votes, error);
    if (!offsets || !half_edges || !parents || !votes)
        return false;
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++)
        parents[triangle] = triangle << 1;
    sort_half_edges_by_vertex(mesh, offsets, half_edges);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        merge_across_edges(parents, half_edges + offsets[vertex], offsets[vertex + 1] - offsets[vertex]);

    for (uint32_t triangle = 0; triangle < triangle_count; triangle++) {
        OrientedTriangle root = parents[triangle] = find_root(parents, triangle << 1);
        votes[root >> 1] += root & 1 ? 1 : -1;
    }
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++) {
        if ((parents[triangle] & 1) == (votes[parents[triangle] >> 1] > 0))
            continue;
        flip_triangle(mesh->indices, triangle);
        for (int i = 0; i < corner_attributes.count; i++)
            if (corner_attributes.arrays[i])
                flip_triangle(corner_attributes.arrays[i], triangle);
    }
    return true;
}
