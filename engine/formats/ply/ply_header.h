// The header of a PLY file: its elements, and the layout of their records.
#pragma once

#include "formats/common/stream.h"
#include "formats/mesh_builder/mesh_builder.h"

typedef enum PlyType : uint32_t {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT32,
    PLY_FLOAT64,
    PLY_TYPE_COUNT
} PlyType;

static inline bool ply_type_is_integer(PlyType type) {
    return type < PLY_FLOAT32;
}

static inline size_t ply_type_get_size(PlyType type) {
    return ply_type_is_integer(type) ? (size_t)1 << type / 2 : type == PLY_FLOAT32 ? 4 : 8;
}

// The meaning of a property. Component C of vertex attribute A is MAX_COMPONENT_COUNT * A + C.
typedef enum PlySemantic : uint32_t {
    PLY_SEMANTIC_X = MAX_COMPONENT_COUNT * VERTEX_ATTRIBUTE_POSITION,
    PLY_SEMANTIC_Y,
    PLY_SEMANTIC_Z,
    PLY_SEMANTIC_NORMAL_X = MAX_COMPONENT_COUNT * VERTEX_ATTRIBUTE_NORMAL,
    PLY_SEMANTIC_NORMAL_Y,
    PLY_SEMANTIC_NORMAL_Z,
    PLY_SEMANTIC_RED = MAX_COMPONENT_COUNT * VERTEX_ATTRIBUTE_COLOR,
    PLY_SEMANTIC_GREEN,
    PLY_SEMANTIC_BLUE,
    PLY_SEMANTIC_U = MAX_COMPONENT_COUNT * VERTEX_ATTRIBUTE_UV0,
    PLY_SEMANTIC_V,
    PLY_SEMANTIC_ATTRIBUTES_END = MAX_COMPONENT_COUNT * VERTEX_ATTRIBUTE_COUNT,
    PLY_SEMANTIC_EDGE_START = PLY_SEMANTIC_ATTRIBUTES_END,
    PLY_SEMANTIC_EDGE_END,
    PLY_SEMANTIC_TEXTURE_INDEX,
    PLY_SEMANTIC_HARMONIC_RED, // the splat properties, which the header maps to vertex attributes
    PLY_SEMANTIC_HARMONIC_GREEN,
    PLY_SEMANTIC_HARMONIC_BLUE,
    PLY_SEMANTIC_PACKED_POSITION,
    PLY_SEMANTIC_PACKED_COLOR,
    PLY_SEMANTIC_CHUNK_MIN, // six each, in the order of SplatChunk
    PLY_SEMANTIC_CHUNK_MAX = PLY_SEMANTIC_CHUNK_MIN + 6,
    PLY_SEMANTIC_INDEX_LIST = PLY_SEMANTIC_CHUNK_MAX + 6,
    PLY_SEMANTIC_UV_LIST,
    PLY_SEMANTIC_IGNORED,
    PLY_SEMANTIC_COUNT
} PlySemantic;

typedef struct PlyProperty {
    PlySemantic semantic;
    PlyType type, count_type;
    bool is_list;
} PlyProperty;

typedef enum PlyElementType : uint32_t {
    PLY_ELEMENT_VERTEX,
    PLY_ELEMENT_FACE,
    PLY_ELEMENT_TRIANGLE_STRIPS,
    PLY_ELEMENT_EDGE,
    PLY_ELEMENT_SPLAT_CHUNK,
    PLY_ELEMENT_IGNORED
} PlyElementType;

typedef struct PlyElement {
    PlyElementType type;
    char name[32];
    uint64_t record_count;
    GArray *properties; // of PlyProperty
    bool has_semantic[PLY_SEMANTIC_COUNT];
    bool has_lists;
    size_t min_record_size; // in a binary file, with empty lists
} PlyElement;

static inline PlyProperty *ply_element_get_property(const PlyElement *element, guint index) {
    return &g_array_index(element->properties, PlyProperty, index);
}

typedef enum SplatEncoding : uint32_t { SPLATS_NONE, SPLATS_PLAIN, SPLATS_PACKED } SplatEncoding;

constexpr uint64_t SPLATS_PER_CHUNK = 256;

typedef struct PlyHeader {
    bool is_text, needs_byte_swap;
    GArray *elements; // of PlyElement
    uint64_t vertex_count;
    SplatEncoding splat_encoding;
    bool has_faces;
    GPtrArray *texture_names;
} PlyHeader;

// Checks that the file is long enough for the declared counts, and leaves `stream` at the first record.
[[nodiscard]] bool ply_header_read(PlyHeader *header, Stream *stream);

// Accepts a zeroed header.
void ply_header_deinit(PlyHeader *header);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlyHeader, ply_header_deinit)
