// Accumulates geometry as files store it: polygons, double coordinates, and attributes per vertex or per
// corner. Every reader fills a MeshBuilder, and mesh_assembly.h converts it to meshes.
#pragma once

#include "formats/common/load_context.h"
#include "formats/mesh_builder/column_table.h"
#include "formats/mesh_builder/distant_part_detector.h"
#include "formats/mesh_builder/part_table.h"

constexpr size_t VERTEX_BATCH_CAPACITY = 8000;
constexpr int MAX_COMPONENT_COUNT = 4;

// The number of scalars that a reader supplies for an attribute.
static inline int attribute_get_component_count(VertexAttribute attribute) {
    VertexFormat format = VERTEX_ATTRIBUTES[attribute].format;
    if (format == VERTEX_FORMAT_COLOR8 || attribute == VERTEX_ATTRIBUTE_TANGENT)
        return 4;
    return format == VERTEX_FORMAT_UINT32 ? 1 : format == VERTEX_FORMAT_FLOAT2 ? 2 : 3;
}

// One attribute of a batch of vertices, by component. NaN is a missing value. Colours are sRGB, in
// [0, MeshBuilder.max_color_value]. The origin of texture coordinates is the bottom left of the image. A
// tangent's fourth component is its handedness, as in glTF. A deformer vertex is an index.
typedef double AttributeBatch[MAX_COMPONENT_COUNT][VERTEX_BATCH_CAPACITY];

// One vertex of a face. Only the words of enabled columns are read.
typedef struct Corner {
    uint32_t words[CORNER_COLUMN_COUNT];
} Corner;

// A face with more than three corners. Its rows hold a triangle fan until the positions are known.
typedef struct Polygon {
    uint32_t first_row, corner_count;
} Polygon;

static inline size_t polygon_get_row_count(Polygon polygon) {
    return 3 * ((size_t)polygon.corner_count - 2);
}

// The row of the fan that holds a corner.
static inline size_t polygon_get_corner_row(Polygon polygon, uint32_t corner) {
    return polygon.first_row + (corner < 2 ? corner : 3 * ((size_t)corner - 2) + 2);
}

typedef struct VertexTable {
    vec3s *positions; // relative to MeshBuilder.origin; parallel to the rows of `attributes`
    ColumnTable attributes;
} VertexTable;

typedef struct MeshBuilder {
    LoadContext *context;
    VertexTable vertices;
    ColumnTable corners[TOPOLOGY_COUNT]; // the reader checks COLUMN_VERTEX against the vertex count
    Polygon *polygons;
    size_t polygon_count, polygon_capacity;
    Corner *face; // the corners of the face being read
    size_t face_capacity;

    // Vertices that are not yet converted, indexed by VertexAttribute. Only enabled attributes are read.
    AttributeBatch *batch;
    size_t batch_size;

    tripod_vec3 origin;
    double min_origin_ratio; // of the model's distance from zero to its extent, above which it gets an origin
    bool has_origin, has_non_finite_positions;
    DistantPartDetector distant_part_detector; // a reader of doubles sets its min_ratio
    int part_depth;                            // the number of times that it was split off as a distant part
    double max_color_value;                    // increases from 1 to 255 to 65535 as larger values occur
    bool has_alpha;                            // otherwise the fourth colour component is not read

    // Optional, and borrowed. With it, COLUMN_MATERIAL holds submesh indices, whose default is 0, and the
    // meshes are attached to the submeshes' nodes.
    PartTable *parts;
    bool culls_back_to_back_faces;    // requires `parts`
    uint32_t default_smoothing_group; // for corners without COLUMN_SMOOTHING_GROUP
    uint32_t default_material;        // for corners without COLUMN_MATERIAL
    uint32_t deformer;                // Mesh.deformer, if VERTEX_ATTRIBUTE_DEFORMER_VERTEX is enabled
    bool uses_flat_normals;           // missing normals are face normals instead of smooth ones
    bool is_welded;                   // no two vertices have the same position
} MeshBuilder;

[[nodiscard]] bool mesh_builder_init(MeshBuilder *builder, LoadContext *context);

// Accepts a zeroed builder.
void mesh_builder_deinit(MeshBuilder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MeshBuilder, mesh_builder_deinit)

void vertex_table_deinit(VertexTable *vertices);

// `count` is the total, including existing elements. These fail beyond the limits of model_limits.h.
[[nodiscard]] bool mesh_builder_reserve_vertices(MeshBuilder *builder, uint64_t count);
[[nodiscard]] bool mesh_builder_reserve_primitives(MeshBuilder *builder, PrimitiveTopology topology,
                                                   uint64_t count);

// ---- Vertices ----

[[nodiscard]] bool mesh_builder_enable_vertex_attribute(MeshBuilder *builder, VertexAttribute attribute);

// Converts the batch and appends it to `vertices`.
[[nodiscard]] bool mesh_builder_flush_batch(MeshBuilder *builder);

// Sets the first `count` components of an attribute of the next vertex.
static inline void mesh_builder_set_attribute(MeshBuilder *builder, VertexAttribute attribute,
                                              const double *components, int count) {
    for (int i = 0; i < count; i++)
        builder->batch[attribute][i][builder->batch_size] = components[i];
}

// Appends the vertex that mesh_builder_set_attribute has described.
[[nodiscard]] static inline bool mesh_builder_commit_vertex(MeshBuilder *builder) {
    return ++builder->batch_size < VERTEX_BATCH_CAPACITY || mesh_builder_flush_batch(builder);
}

// ---- Primitives ----

// Enables a column below CORNER_COLUMN_COUNT for every topology.
[[nodiscard]] bool mesh_builder_enable_corner_column(MeshBuilder *builder, Column column);

// Returns the COLUMN_COLOR word of an opaque face colour.
uint32_t mesh_builder_encode_color(MeshBuilder *builder, const double rgb[3]);

bool mesh_builder_has_colors(const MeshBuilder *builder);

[[nodiscard]] bool mesh_builder_add_primitive(MeshBuilder *builder, PrimitiveTopology topology,
                                              const Corner *corners);

// The slow path of mesh_builder_reserve_face.
[[nodiscard]] bool mesh_builder_grow_face(MeshBuilder *builder, size_t corner_count);

// Ensures that `face` can hold `corner_count` corners, and preserves its content.
[[nodiscard]] static inline bool mesh_builder_reserve_face(MeshBuilder *builder, size_t corner_count) {
    return corner_count <= builder->face_capacity || mesh_builder_grow_face(builder, corner_count);
}

// Adds `face[0..corner_count)` as a point, a line or a polygon.
[[nodiscard]] bool mesh_builder_add_face(MeshBuilder *builder, size_t corner_count);

// Declares that the next rows of triangles are the fan of a face with more than three corners.
[[nodiscard]] bool mesh_builder_add_polygon(MeshBuilder *builder, size_t corner_count);

// Returns the polygon or the triangle that starts at `row`. Visit the faces in order, with `*next_polygon`
// initially 0.
static inline Polygon mesh_builder_get_face(const MeshBuilder *builder, size_t row, size_t *next_polygon) {
    if (*next_polygon < builder->polygon_count && builder->polygons[*next_polygon].first_row == row)
        return builder->polygons[(*next_polygon)++];
    return (Polygon){(uint32_t)row, 3};
}

// Sets `*index` to the COLUMN_MATERIAL word for a submesh of `parts`, and enables that column if necessary.
[[nodiscard]] bool mesh_builder_select_submesh(MeshBuilder *builder, Submesh submesh, uint32_t *index);

// Adds a point for each vertex if there are no primitives.
[[nodiscard]] bool mesh_builder_fall_back_to_points(MeshBuilder *builder);
