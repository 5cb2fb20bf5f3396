// A patch is the unit of work of the LOD build: up to 32 adjacent clusters, with vertices of their own.
#pragma once

#include "scene/mesh.h"

constexpr uint32_t MAX_CLUSTER_TRIANGLES = 128;
constexpr uint32_t MAX_CLUSTER_INDICES = 3 * MAX_CLUSTER_TRIANGLES;
constexpr uint32_t MAX_PATCH_CLUSTERS = 32;
constexpr uint32_t MAX_PATCH_TRIANGLES = MAX_PATCH_CLUSTERS * MAX_CLUSTER_TRIANGLES;
constexpr uint32_t MAX_PATCH_INDICES = 3 * MAX_PATCH_TRIANGLES;
constexpr uint32_t MAX_PATCH_VERTICES = MAX_PATCH_INDICES;
constexpr uint32_t PATCH_LEAF_TRIANGLES = 8;

// Simplification keeps a subset of the vertices and refits their normals and colours. Every other attribute
// is read from the source mesh.
typedef struct PatchVertex {
    uint32_t source_vertex;
    PackedNormal normal;
    Color8 color;
    float geometric_error; // the greatest displacement of the surface or its texture around the vertex
} PatchVertex;

// The vertex's own value of `attribute`, or nullptr for an attribute that is not refitted.
static inline const void *patch_vertex_get_refitted(const PatchVertex *vertex, VertexAttribute attribute) {
    switch (attribute) {
    case VERTEX_ATTRIBUTE_NORMAL: return &vertex->normal;
    case VERTEX_ATTRIBUTE_COLOR: return &vertex->color;
    default: return nullptr;
    }
}

// A patch at its maximum capacity, while it is assembled and simplified.
typedef struct PatchBuilder {
    PatchVertex vertices[MAX_PATCH_VERTICES];
    uint32_t indices[MAX_PATCH_INDICES];
    uint32_t vertex_count, index_count;
    float shading_noise; // the mean squared change in shading, accumulated over the levels so far
} PatchBuilder;

typedef struct Patch {
    PatchVertex *vertices;
    uint16_t *indices;
    uint32_t vertex_count, index_count;
    float shading_noise;   // as in PatchBuilder
    float lod_error;       // as ClusterGroup.error
    uint32_t first_vertex; // in LodMesh.mesh, once that is assembled
} Patch;

constexpr int VERTEX_REMAP_BITS = 15;

// An open-addressing hash table from the caller's keys to a PatchBuilder's vertices.
typedef struct VertexRemap {
    uint64_t keys[1 << VERTEX_REMAP_BITS]; // the key plus one; 0 marks an empty slot
    uint16_t vertices[1 << VERTEX_REMAP_BITS];
} VertexRemap;

void patch_builder_clear(PatchBuilder *builder, VertexRemap *remap);

// Appends an index. Corners with the same `key` share one vertex.
void patch_builder_add_corner(PatchBuilder *builder, VertexRemap *remap, uint64_t key, PatchVertex vertex);

// Orders the triangles so that each leaf and each cluster of consecutive ones is spatially compact.
void patch_builder_sort_triangles(PatchBuilder *builder, const Mesh *source);

// Copies the triangles and the vertices that they use into a zeroed `patch`. Call patch_deinit even on
// failure.
[[nodiscard]] bool patch_init(Patch *patch, const PatchBuilder *builder, Error *error);
void patch_deinit(Patch *patch);
