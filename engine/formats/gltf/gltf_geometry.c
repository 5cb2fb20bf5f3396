#include "formats/gltf/gltf_geometry.h"

#include "formats/gltf/gltf_deformer.h"
#include "formats/mesh_builder/mesh_assembly.h"
#include "math/srgb.h"

typedef enum PrimitiveMode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
} PrimitiveMode;

typedef struct GeometryReader {
    GltfDocument *document;
    GltfPrimitive primitive;
    GltfAccessor attributes[VERTEX_ATTRIBUTE_COUNT];
    GltfAccessor indices;
    MeshBuilder builder;
} GeometryReader;

static size_t count_primitives(PrimitiveMode mode, size_t index_count) {
    switch (mode) {
    case MODE_POINTS: return index_count;
    case MODE_LINES: return index_count / 2;
    case MODE_LINE_LOOP: return index_count >= 2 ? index_count : 0;
    case MODE_LINE_STRIP: return MAX(index_count, 1) - 1;
    case MODE_TRIANGLES: return index_count / 3;
    default: return MAX(index_count, 2) - 2;
    }
}

// Converts a loop, strip or fan to a list, in place and from the end.
static void expand_indices(PrimitiveMode mode, uint32_t *indices, size_t index_count) {
    size_t count = count_primitives(mode, index_count);
    for (size_t i = count; (mode == MODE_LINE_LOOP || mode == MODE_LINE_STRIP) && i-- > 0;)
        memcpy(indices + 2 * i, (uint32_t[]){indices[i], indices[(i + 1) % index_count]},
               sizeof(uint32_t[2]));
    for (size_t i = count; mode == MODE_TRIANGLE_STRIP && i-- > 0;)
        memcpy(indices + 3 * i, (uint32_t[]){indices[i + i % 2], indices[i + 1 - i % 2], indices[i + 2]},
               sizeof(uint32_t[3]));
    for (size_t i = count; mode == MODE_TRIANGLE_FAN && i-- > 0;)
        memcpy(indices + 3 * i, (uint32_t[]){indices[0], indices[i + 1], indices[i + 2]},
               sizeof(uint32_t[3]));
}

// Checks the indices, and makes them relative to the range of vertices that they use.
static bool select_vertex_range(GeometryReader *reader, uint32_t *indices, size_t count) {
    uint32_t min = UINT32_MAX, max = 0, vertex_count = reader->attributes[VERTEX_ATTRIBUTE_POSITION].count;
    for (size_t i = 0; i < count; i++) {
        min = MIN(min, indices[i]);
        max = MAX(max, indices[i]);
    }
    if (max >= vertex_count)
        return FAIL(reader->document->error, "vertex %u is out of range: POSITION has %u", max, vertex_count);
    for (size_t i = 0; min > 0 && i < count; i++)
        indices[i] -= min;
    reader->primitive.first_vertex = min;
    reader->primitive.vertex_count = max - min + 1;
    return true;
}

static bool read_mode(const GeometryReader *reader, PrimitiveMode *mode) {
    const JsonValue *json = reader->primitive.json;
    uint64_t value = MODE_TRIANGLES;
    if (json_get_member(json, "mode") &&
        !gltf_read_integer(json, "mode", 0, MODE_TRIANGLE_FAN, &value, reader->document->error))
        return false;
    *mode = (PrimitiveMode)value;
    if (reader->primitive.draco) // it decodes to a triangle list or to points
        *mode = reader->indices.count > 0 && *mode != MODE_POINTS ? MODE_TRIANGLES : MODE_POINTS;
    return true;
}

// Leaves the vertex range empty if there is no complete point, line or triangle.
static bool read_indices(GeometryReader *reader) {
    PrimitiveMode mode;
    if (!gltf_primitive_open_indices(&reader->primitive, &reader->indices) || !read_mode(reader, &mode))
        return false;
    PrimitiveTopology topology = mode >= MODE_TRIANGLES ? TOPOLOGY_TRIANGLES
                                 : mode >= MODE_LINES   ? TOPOLOGY_LINES
                                                        : TOPOLOGY_POINTS;
    bool is_indexed = reader->indices.component_count > 0;
    size_t source_count =
        is_indexed ? reader->indices.count : reader->attributes[VERTEX_ATTRIBUTE_POSITION].count;
    size_t primitive_count = count_primitives(mode, source_count);
    size_t count = primitive_count * topology_get_vertex_count(topology);
    if (count == 0)
        return true;
    if (!gltf_add_decoded_size(reader->document, count * sizeof(uint32_t)) ||
        !mesh_builder_reserve_primitives(&reader->builder, topology, primitive_count))
        return false;
    ColumnTable *corners = &reader->builder.corners[topology];
    uint32_t *indices = corners->columns[COLUMN_VERTEX];
    source_count = MIN(source_count, count);
    if (is_indexed && !gltf_accessor_read_indices(&reader->indices, source_count, indices))
        return false;
    for (uint32_t i = 0; !is_indexed && i < source_count; i++)
        indices[i] = i;
    expand_indices(mode, indices, source_count);
    corners->row_count = count;
    return select_vertex_range(reader, indices, count);
}

// The geometry is correct without these attributes, so an invalid one gives only a warning.
static bool open_shading_attribute(GeometryReader *reader, VertexAttribute attribute, const char *name) {
    GltfAccessor *accessor = &reader->attributes[attribute];
    uint32_t max_count = (uint32_t)attribute_get_component_count(attribute);
    if (!gltf_primitive_find_attribute(&reader->primitive, name))
        return true;
    if (gltf_primitive_open_attribute(&reader->primitive, name, MIN(max_count, 3), max_count, accessor))
        return mesh_builder_enable_vertex_attribute(&reader->builder, attribute);
    gltf_accessor_deinit(accessor);
    return gltf_convert_error_to_warning(reader->document, "a vertex attribute is skipped");
}

static bool open_shading_attributes(GeometryReader *reader, const GltfGeometryParams *params) {
    GltfAccessor *attributes = reader->attributes;
    bool ok = open_shading_attribute(reader, VERTEX_ATTRIBUTE_NORMAL, "NORMAL") &&
              open_shading_attribute(reader, VERTEX_ATTRIBUTE_COLOR, "COLOR_0") &&
              // glTF ignores tangents without normals.
              (attributes[VERTEX_ATTRIBUTE_NORMAL].count == 0 ||
               open_shading_attribute(reader, VERTEX_ATTRIBUTE_TANGENT, "TANGENT"));
    attributes[VERTEX_ATTRIBUTE_COLOR].is_normalized = true; // some exporters omit the flag
    reader->builder.has_alpha = attributes[VERTEX_ATTRIBUTE_COLOR].component_count == 4;
    for (int set = 0; ok && set < UV_SET_COUNT; set++) {
        char name[24];
        g_snprintf(name, sizeof name, "TEXCOORD_%u", params->texcoord_sets[set]);
        ok = open_shading_attribute(reader, VERTEX_ATTRIBUTE_UV0 + set, name);
    }
    return ok;
}

// Converts to the conventions of AttributeBatch.
static void convert_batch(AttributeBatch batch, VertexAttribute attribute, const GltfAccessor *accessor,
                          size_t count) {
    for (int channel = 0; attribute == VERTEX_ATTRIBUTE_COLOR && channel < 3; channel++)
        for (size_t i = 0; i < count; i++)
            batch[channel][i] = linear_to_srgb((float)batch[channel][i]);
    for (size_t i = 0; VERTEX_ATTRIBUTES[attribute].format == VERTEX_FORMAT_FLOAT2 && i < count; i++)
        batch[1][i] = 1 - batch[1][i];
    for (size_t i = 0; attribute == VERTEX_ATTRIBUTE_TANGENT && accessor->component_count == 3 && i < count;
         i++)
        batch[3][i] = 1;
}

static bool read_vertices(GeometryReader *reader) {
    MeshBuilder *builder = &reader->builder;
    size_t vertex_count = reader->primitive.vertex_count;
    for (size_t first = 0; first < vertex_count; first += VERTEX_BATCH_CAPACITY) {
        size_t count = builder->batch_size = MIN(VERTEX_BATCH_CAPACITY, vertex_count - first);
        for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++) {
            const GltfAccessor *accessor = &reader->attributes[attribute];
            if (accessor->count == 0)
                continue;
            GltfDestination destination = {(double *)builder->batch[attribute], 1, VERTEX_BATCH_CAPACITY};
            if (!gltf_accessor_read(accessor, reader->primitive.first_vertex + first, count, destination))
                return false;
            convert_batch(builder->batch[attribute], attribute, accessor, count);
        }
        for (size_t i = 0; builder->deformer != NO_INDEX && i < count; i++)
            builder->batch[VERTEX_ATTRIBUTE_DEFORMER_VERTEX][0][i] = (double)(first + i);
        if (!mesh_builder_flush_batch(builder))
            return false;
    }
    return true;
}

static bool read_geometry(GeometryReader *reader, const GltfGeometryParams *params) {
    MeshBuilder *builder = &reader->builder;
    const GltfPrimitive *primitive = &reader->primitive;
    if (!gltf_primitive_find_attribute(primitive, "POSITION")) // glTF specifies that it is skipped
        return true;
    if (!mesh_builder_init(builder, reader->document->context) ||
        !gltf_primitive_open_attribute(primitive, "POSITION", 3, 3,
                                       &reader->attributes[VERTEX_ATTRIBUTE_POSITION]) ||
        !read_indices(reader))
        return false;
    builder->default_material = params->material;
    builder->uses_flat_normals = true;
    return primitive->vertex_count == 0 ||
           (gltf_add_decoded_size(reader->document, primitive->vertex_count * sizeof(vec3s)) &&
            mesh_builder_reserve_vertices(builder, primitive->vertex_count) &&
            open_shading_attributes(reader, params) &&
            gltf_read_deformer(primitive, params->is_skinned, params->is_morphed, &builder->deformer) &&
            (builder->deformer == NO_INDEX ||
             mesh_builder_enable_vertex_attribute(builder, VERTEX_ATTRIBUTE_DEFORMER_VERTEX)) &&
            read_vertices(reader) && assemble_meshes(builder));
}

bool gltf_read_geometry(GltfBuffers *buffers, const GltfGeometryParams *params) {
    GeometryReader reader = {.document = buffers->document};
    bool ok =
        gltf_primitive_init(&reader.primitive, buffers, params->primitive) && read_geometry(&reader, params);
    mesh_builder_deinit(&reader.builder);
    for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++)
        gltf_accessor_deinit(&reader.attributes[attribute]);
    gltf_accessor_deinit(&reader.indices);
    gltf_primitive_deinit(&reader.primitive);
    return ok;
}
