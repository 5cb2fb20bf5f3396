#include "formats/3mf/3mf_mesh.h"

#include "formats/mesh_builder/mesh_assembly.h"
#include "scene/scene_builder.h"

typedef struct MeshConversion {
    MeshBuilder *builder;
    MaterialCache *materials;
    const PropertyTable *table;
    const ModelObject *object;
    bool has_invalid_property;
} MeshConversion;

// Adds only the range of vertices that the triangles use, since each volume of an object has its own.
static bool add_vertices(MeshBuilder *builder, const ObjectMesh *mesh, size_t first_triangle,
                         size_t end_triangle, uint32_t *first_vertex) {
    uint32_t min = NO_INDEX, max = 0;
    for (size_t i = first_triangle; i < end_triangle; i++) {
        for (int corner = 0; corner < 3; corner++) {
            min = MIN(min, mesh->triangles[i][corner]);
            max = MAX(max, mesh->triangles[i][corner]);
        }
    }
    *first_vertex = min;
    if (!mesh_builder_reserve_vertices(builder, max - min + 1))
        return false;
    for (const tripod_vec3 *vertex = mesh->vertices + min; vertex <= mesh->vertices + max; vertex++) {
        mesh_builder_set_attribute(builder, VERTEX_ATTRIBUTE_POSITION,
                                   (double[]){vertex->x, vertex->y, vertex->z}, 3);
        if (!mesh_builder_commit_vertex(builder))
            return false;
    }
    return true;
}

// Applies the defaults: the object's property, and the first corner's for the other two.
static TriangleProperties get_triangle_properties(const ModelObject *object, size_t triangle) {
    TriangleProperties properties = {NO_INDEX, {NO_INDEX, NO_INDEX, NO_INDEX}};
    if (triangle < object->mesh.property_count)
        properties = object->mesh.properties[triangle];
    if (properties.group_id == NO_INDEX ||
        (properties.indices[0] == NO_INDEX && object->group_id != NO_INDEX))
        properties.group_id = object->group_id;
    if (properties.indices[0] == NO_INDEX)
        properties.indices[0] = object->property_index == NO_INDEX ? 0 : object->property_index;
    for (int corner = 1; corner < 3; corner++)
        if (properties.indices[corner] == NO_INDEX)
            properties.indices[corner] = properties.indices[0];
    return properties;
}

// Sets every word of the corners but the vertex index, and enables the columns that they need.
static bool convert_properties(MeshConversion *conversion, TriangleProperties source, Corner corners[3]) {
    MeshBuilder *builder = conversion->builder;
    SurfaceProperty properties[3];
    bool is_valid = source.group_id != NO_INDEX;
    for (int i = 0; is_valid && i < 3; i++)
        is_valid =
            property_table_resolve(conversion->table, source.group_id, source.indices[i], &properties[i]);
    conversion->has_invalid_property |= !is_valid && source.group_id != NO_INDEX;

    uint32_t material;
    if (!material_cache_get_index(conversion->materials, is_valid ? properties : nullptr, &material))
        return false;
    memset(corners, 0xFF, sizeof(Corner[3])); // a missing colour is white
    bool has_colors = false, has_texture = is_valid && properties[0].texture;
    for (int i = 0; i < 3; i++) {
        uint32_t *words = corners[i].words;
        words[COLUMN_MATERIAL] = material;
        if (!is_valid || properties[0].is_material)
            continue;
        properties[i].color.a = 255;
        memcpy(&words[COLUMN_COLOR], &properties[i].color, sizeof(Color8));
        has_colors |= !has_texture || words[COLUMN_COLOR] != NO_INDEX;
        words[COLUMN_U] = encode_float(properties[i].uv.x);
        words[COLUMN_V] = encode_float(properties[i].uv.y);
    }
    if (builder->corners[TOPOLOGY_TRIANGLES].row_count == 0)
        builder->default_material = material;
    return (material == builder->default_material ||
            mesh_builder_enable_corner_column(builder, COLUMN_MATERIAL)) &&
           (!has_colors || mesh_builder_enable_corner_column(builder, COLUMN_COLOR)) &&
           (!has_texture || (mesh_builder_enable_corner_column(builder, COLUMN_U) &&
                             mesh_builder_enable_corner_column(builder, COLUMN_V)));
}

bool convert_3mf_triangles(MaterialCache *materials, const ModelPart *part, const ModelObject *object,
                           size_t first_triangle, size_t end_triangle) {
    if (first_triangle >= end_triangle)
        return true;
    g_auto(MeshBuilder) builder = {};
    uint32_t first_vertex;
    if (!mesh_builder_init(&builder, materials->context))
        return false;
    builder.distant_part_detector.min_ratio = DISTANT_MESH_RATIO;
    if (!add_vertices(&builder, &object->mesh, first_triangle, end_triangle, &first_vertex) ||
        !mesh_builder_reserve_primitives(&builder, TOPOLOGY_TRIANGLES, end_triangle - first_triangle))
        return false;
    MeshConversion conversion = {&builder, materials, &part->properties, object, false};
    TriangleProperties previous = {};
    Corner corners[3];
    for (size_t i = first_triangle; i < end_triangle; i++) {
        TriangleProperties properties = get_triangle_properties(object, i);
        if ((i == first_triangle || memcmp(&properties, &previous, sizeof previous) != 0) &&
            !convert_properties(&conversion, properties, corners))
            return false;
        previous = properties;
        for (int corner = 0; corner < 3; corner++)
            corners[corner].words[COLUMN_VERTEX] = object->mesh.triangles[i][corner] - first_vertex;
        if (!mesh_builder_add_primitive(&builder, TOPOLOGY_TRIANGLES, corners))
            return false;
    }
    if (conversion.has_invalid_property)
        scene_asset_add_warning(materials->context->asset,
                                "object %u uses a property that does not exist; those triangles are grey",
                                object->id);
    return assemble_meshes(&builder);
}
