// Geometry with one topology and one material. Its arrays come from malloc.
#pragma once

#include "base/error.h"
#include "image/texture.h"
#include "math/affine.h"

#include <stddef.h>
#include <stdint.h>

constexpr uint32_t NO_INDEX = UINT32_MAX;
constexpr int UV_SET_COUNT = 2;

typedef enum PrimitiveTopology : uint32_t {
    TOPOLOGY_TRIANGLES,
    TOPOLOGY_LINES,
    TOPOLOGY_POINTS,
    TOPOLOGY_COUNT
} PrimitiveTopology;

// A unit vector as three 10-bit fields, x lowest, each mapping 0..1022 to -1..1.
typedef uint32_t PackedNormal;

// In a packed tangent: the bitangent is -cross(normal, tangent), as for glTF's w = -1.
constexpr PackedNormal TANGENT_IS_MIRRORED = 1u << 30;

typedef struct Mesh {
    PrimitiveTopology topology;
    uint32_t material;
    uint32_t vertex_count; // above 0
    uint32_t index_count;  // above 0, in whole primitives; 0 for points, which are not indexed
    // Where position (0, 0, 0) lies in its node's space. Float positions relative to a double origin keep a
    // 3 cm part exact at map coordinates.
    tripod_vec3 origin;
    vec3s *positions;            // all finite
    PackedNormal *normals;       // nullptr only for lines and points. On the front face, if double-sided
    Color8 *colors;              // may be nullptr
    vec2s *uvs[UV_SET_COUNT];    // each may be nullptr; (0, 0) is the first texel of an image
    PackedNormal *tangents;      // may be nullptr
    uint32_t *deformer_vertices; // nullptr unless it is skinned or morphed; see deformer.h
    uint32_t deformer;           // in SceneAsset.deformers, if it has deformer_vertices
    uint32_t *indices;           // all below vertex_count; front faces are counter-clockwise
    vec3s min, max;              // the AABB of `positions`
} Mesh;

// ---- The vertex attribute table ----
// Code that copies, welds, simplifies, serialises or uploads vertices loops over it, so that a new attribute
// needs only a field in Mesh and a row in the table.

typedef enum VertexAttribute : uint32_t {
    VERTEX_ATTRIBUTE_POSITION,
    VERTEX_ATTRIBUTE_NORMAL,
    VERTEX_ATTRIBUTE_COLOR,
    VERTEX_ATTRIBUTE_UV0,
    VERTEX_ATTRIBUTE_UV1,
    VERTEX_ATTRIBUTE_TANGENT,
    VERTEX_ATTRIBUTE_DEFORMER_VERTEX,
    VERTEX_ATTRIBUTE_COUNT
} VertexAttribute;

// The attributes before this one are those that the shaders read.
constexpr uint32_t SHADER_ATTRIBUTE_COUNT = VERTEX_ATTRIBUTE_TANGENT;

typedef enum VertexFormat : uint32_t {
    VERTEX_FORMAT_FLOAT2,
    VERTEX_FORMAT_FLOAT3,
    VERTEX_FORMAT_PACKED_NORMAL,
    VERTEX_FORMAT_COLOR8,
    VERTEX_FORMAT_UINT32,
    VERTEX_FORMAT_COUNT
} VertexFormat;

typedef struct VertexAttributeInfo {
    const char *name;
    VertexFormat format;
    uint32_t size;        // in bytes a vertex
    uint32_t mesh_offset; // of the array's pointer in Mesh
} VertexAttributeInfo;

static const VertexAttributeInfo VERTEX_ATTRIBUTES[VERTEX_ATTRIBUTE_COUNT] = {
    {"position", VERTEX_FORMAT_FLOAT3, sizeof(vec3s), offsetof(Mesh, positions)},
    {"normal", VERTEX_FORMAT_PACKED_NORMAL, sizeof(PackedNormal), offsetof(Mesh, normals)},
    {"color", VERTEX_FORMAT_COLOR8, sizeof(Color8), offsetof(Mesh, colors)},
    {"uv0", VERTEX_FORMAT_FLOAT2, sizeof(vec2s), offsetof(Mesh, uvs[0])},
    {"uv1", VERTEX_FORMAT_FLOAT2, sizeof(vec2s), offsetof(Mesh, uvs[1])},
    {"tangent", VERTEX_FORMAT_PACKED_NORMAL, sizeof(PackedNormal), offsetof(Mesh, tangents)},
    {"deformer_vertex", VERTEX_FORMAT_UINT32, sizeof(uint32_t), offsetof(Mesh, deformer_vertices)},
};

// The attribute's array, or nullptr if the mesh lacks it.
void *mesh_get_attribute(const Mesh *mesh, VertexAttribute attribute);
void mesh_set_attribute(Mesh *mesh, VertexAttribute attribute, void *elements);

// ---- Queries ----

// The vertices of one primitive.
static inline uint32_t topology_get_vertex_count(PrimitiveTopology topology) {
    return topology == TOPOLOGY_TRIANGLES ? 3 : topology == TOPOLOGY_LINES ? 2 : 1;
}

// In the plural.
static inline const char *topology_get_name(PrimitiveTopology topology) {
    return topology == TOPOLOGY_TRIANGLES ? "triangles" : topology == TOPOLOGY_LINES ? "lines" : "points";
}

static inline uint32_t mesh_get_primitive_count(const Mesh *mesh) {
    return mesh->topology == TOPOLOGY_POINTS ? mesh->vertex_count
                                             : mesh->index_count / topology_get_vertex_count(mesh->topology);
}

static inline bool position_is_finite(vec3s position) {
    return position.x * 0 + position.y * 0 + position.z * 0 == 0;
}

static inline PackedNormal normal_pack(vec3s unit) {
    return (uint32_t)(unit.x * 511.0f + 511.5f) | (uint32_t)(unit.y * 511.0f + 511.5f) << 10 |
           (uint32_t)(unit.z * 511.0f + 511.5f) << 20;
}

static inline vec3s normal_unpack(PackedNormal packed) {
    return (vec3s){{(float)(packed & 1023) / 511.0f - 1.0f, (float)(packed >> 10 & 1023) / 511.0f - 1.0f,
                    (float)(packed >> 20 & 1023) / 511.0f - 1.0f}};
}

// `triangle` points to three indices. The result's length is twice the triangle's area.
static inline tripod_vec3 mesh_compute_face_normal(const Mesh *mesh, const uint32_t *triangle) {
    tripod_vec3 first = vec3_to_double(mesh->positions[triangle[0]]);
    return tripod_vec3_cross(tripod_vec3_sub(vec3_to_double(mesh->positions[triangle[1]]), first),
                             tripod_vec3_sub(vec3_to_double(mesh->positions[triangle[2]]), first));
}

// ---- Editing a mesh that is not yet part of an asset ----

// Frees the arrays and zeroes the mesh.
void mesh_deinit(Mesh *mesh);

// Sets `min` and `max`. Fails if a position is not finite.
[[nodiscard]] bool mesh_compute_bounds(Mesh *mesh, Error *error);

// Appends the vertices `source_indices[0..count)` of `source` to `destination`, which is `source` itself or
// has no vertices yet.
[[nodiscard]] bool mesh_copy_vertices(Mesh *destination, const Mesh *source, const uint32_t *source_indices,
                                      size_t count, Error *error);

// A key for each of some corners, such as the index of its texture coordinate, colour or normal. A corner is
// an element of the index array.
typedef struct CornerKeys {
    const uint32_t *corners; // offsets into Mesh.indices; nullptr for 0..count
    const uint32_t *keys;
    size_t count;
} CornerKeys;

// Duplicates vertices until all corners of a vertex have the same key. Returns each vertex's key, or NO_INDEX
// for a vertex that none of the corners uses; the caller frees the array.
[[nodiscard]] uint32_t *mesh_split_vertices(Mesh *mesh, CornerKeys corner_keys, Error *error);

// Flips each triangle whose face normal opposes its vertex normals.
void mesh_match_winding_to_normals(Mesh *mesh);

// Arrays with one element for each of the mesh's indices, which are permuted with them. Any may be nullptr.
typedef struct CornerAttributes {
    uint32_t *const *arrays;
    int count;
} CornerAttributes;

// Gives each connected component the winding of the majority of its triangles.
[[nodiscard]] bool mesh_unify_winding(Mesh *mesh, CornerAttributes corner_attributes, Error *error);

// Generates normals for a triangle mesh that has bounds: smooth below the crease angle, with vertices split
// along creases. Each corner's normal is on the front of its own triangle, so mixed winding also splits
// vertices, which hinders simplification. With `corner_attributes`, mesh_unify_winding corrects that first.
[[nodiscard]] bool mesh_generate_normals(Mesh *mesh, const CornerAttributes *corner_attributes, Error *error);
