#include "formats/3mf/3mf_model.h"

#include "base/array.h"
#include "formats/common/model_limits.h"
#include "scene/scene_builder.h"

typedef struct ModelReader {
    LoadContext *context;
    Error *error;
    const Package3mf *package;
    const char *part_name;
    ModelPart *part;
    ModelObject *object;    // the open one, or nullptr
    bool is_in_volume_flag; // inside a Cura setting that makes the object a slicer volume
} ModelReader;

void object_mesh_deinit(ObjectMesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
    free(mesh->properties);
    *mesh = (ObjectMesh){};
}

static void destroy_object(void *data) {
    ModelObject *object = data;
    object_mesh_deinit(&object->mesh);
    free(object->components.items);
    g_free(object->name);
    g_free(object);
}

void model_part_destroy(ModelPart *part) {
    g_hash_table_unref(part->objects);
    property_table_deinit(&part->properties);
    free(part->build_items.items);
    g_free(part);
}

static bool read_vertex(ObjectMesh *mesh, XmlAttributes attributes, Error *error) {
    double coordinates[3] = {};
    unsigned found_mask = 0;
    for (; *attributes; attributes += 2) {
        unsigned axis = (unsigned)(attributes[0][0] - 'x');
        const char *text = attributes[1];
        if (axis < 3 && !attributes[0][1] && xml_parse_next_number(&text, &coordinates[axis]))
            found_mask |= 1u << axis;
    }
    if (found_mask != 0b111)
        return FAIL(error, "vertex %zu: %c is missing or is not a number", mesh->vertex_count,
                    'x' + __builtin_ctz(~found_mask));
    if (mesh->vertex_count == MAX_VERTEX_COUNT)
        return FAIL(error, "the vertex count exceeds the maximum of %u", MAX_VERTEX_COUNT);
    if (!array_reserve(&mesh->vertices, &mesh->vertex_capacity, mesh->vertex_count + 1, sizeof(tripod_vec3),
                       error))
        return false;
    mesh->vertices[mesh->vertex_count++] = (tripod_vec3){coordinates[0], coordinates[1], coordinates[2]};
    return true;
}

static bool store_properties(ObjectMesh *mesh, TriangleProperties properties, Error *error) {
    if (!array_reserve(&mesh->properties, &mesh->property_capacity, mesh->triangle_count, sizeof properties,
                       error))
        return false;
    memset(mesh->properties + mesh->property_count, 0xFF,
           (mesh->triangle_count - mesh->property_count) * sizeof properties);
    mesh->property_count = mesh->triangle_count;
    mesh->properties[mesh->property_count - 1] = properties;
    return true;
}

static bool read_triangle(ObjectMesh *mesh, XmlAttributes attributes, Error *error) {
    uint32_t vertices[3] = {NO_INDEX, NO_INDEX, NO_INDEX};
    TriangleProperties properties = {NO_INDEX, {NO_INDEX, NO_INDEX, NO_INDEX}};
    for (; *attributes; attributes += 2) {
        const char *name = attributes[0], *text = attributes[1];
        unsigned corner = (unsigned)(name[1] - '1');
        if (corner < 3 && !name[2] && (name[0] == 'v' || name[0] == 'p'))
            (name[0] == 'v' ? vertices : properties.indices)[corner] = xml_parse_next_index(&text);
        else if (strcmp(name, "pid") == 0)
            properties.group_id = xml_parse_next_index(&text);
    }
    for (int corner = 0; corner < 3; corner++) {
        if (vertices[corner] == NO_INDEX)
            return FAIL(error, "triangle %zu: v%d is missing or is not an index", mesh->triangle_count,
                        corner + 1);
        if (vertices[corner] >= mesh->vertex_count)
            return FAIL(error, "triangle %zu: vertex %u is out of range: the mesh has %zu",
                        mesh->triangle_count, vertices[corner], mesh->vertex_count);
    }
    if (mesh->triangle_count == MAX_PRIMITIVE_COUNT)
        return FAIL(error, "the triangle count exceeds the maximum of %u", MAX_PRIMITIVE_COUNT);
    if (!array_reserve(&mesh->triangles, &mesh->triangle_capacity, mesh->triangle_count + 1, sizeof vertices,
                       error))
        return false;
    memcpy(mesh->triangles[mesh->triangle_count++], vertices, sizeof vertices);
    return (properties.group_id == NO_INDEX && properties.indices[0] == NO_INDEX) ||
           store_properties(mesh, properties, error);
}

// The file's matrix multiplies row vectors, so its rows are the columns of an Affine3d.
static bool parse_transform(const char *text, Affine3d *transform) {
    *transform = AFFINE_IDENTITY;
    if (!*text)
        return true;
    for (int i = 0; i < 12; i++)
        if (!xml_parse_next_number(&text, &transform->rows[i % 3][i / 3]))
            return false;
    return affine_is_finite(transform);
}

static bool read_reference(ModelReader *reader, ObjectReferenceList *list, XmlAttributes attributes) {
    const char *path = xml_get_attribute(attributes, "path", "");
    ObjectReference reference = {.part_name =
                                     *path ? package_3mf_find_part(reader->package, path) : reader->part_name,
                                 .object_id = xml_get_index(attributes, "objectid")};
    if (!reference.part_name)
        return FAIL(reader->error, "the part '%.200s' is missing from the package", path);
    if (reference.object_id == NO_INDEX)
        return FAIL(reader->error, "objectid is missing or is not an integer");
    if (!parse_transform(xml_get_attribute(attributes, "transform", ""), &reference.transform))
        return FAIL(reader->error, "transform must be 12 finite numbers");
    if (list->count == MAX_NODE_COUNT)
        return FAIL(reader->error, "the node count exceeds the maximum of %u", MAX_NODE_COUNT);
    if (!array_reserve(&list->items, &list->capacity, list->count + 1, sizeof reference, reader->error))
        return false;
    list->items[list->count++] = reference;
    return true;
}

static bool read_object(ModelReader *reader, XmlAttributes attributes) {
    uint32_t id = xml_get_index(attributes, "id");
    if (id == NO_INDEX)
        return FAIL(reader->error, "an object's id is missing or is not an integer");
    if (g_hash_table_contains(reader->part->objects, GUINT_TO_POINTER(id)))
        return FAIL(reader->error, "two objects have the id %u", id);
    if (g_hash_table_size(reader->part->objects) == MAX_NODE_COUNT)
        return FAIL(reader->error, "the object count exceeds the maximum of %u", MAX_NODE_COUNT);
    ModelObject object = {.id = id,
                          .name = g_strdup(xml_get_attribute(attributes, "name", "")),
                          .is_other = strcmp(xml_get_attribute(attributes, "type", ""), "other") == 0,
                          .group_id = xml_get_index(attributes, "pid"),
                          .property_index = xml_get_index(attributes, "pindex")};
    reader->object = g_memdup2(&object, sizeof object);
    g_hash_table_insert(reader->part->objects, GUINT_TO_POINTER(id), reader->object);
    return true;
}

static double get_unit_meters(const char *name) {
    static const struct {
        const char *name;
        double meters;
    } UNITS[] = {{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                 {"inch", 0.0254}, {"foot", 0.3048},     {"meter", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (g_ascii_strcasecmp(name, UNITS[i].name) == 0)
            return UNITS[i].meters;
    return 0;
}

// Cura writes <metadata name="cura:KEY">, and its early versions <setting key="KEY">.
static bool is_cura_volume_flag(XmlAttributes attributes) {
    static const char *const KEYS[] = {"anti_overhang_mesh", "cutting_mesh", "infill_mesh", "support_mesh",
                                       nullptr};
    const char *name = xml_get_attribute(attributes, "name", xml_get_attribute(attributes, "key", ""));
    return g_strv_contains(KEYS, g_str_has_prefix(name, "cura:") ? name + strlen("cura:") : name);
}

static bool read_object_child(ModelReader *reader, const char *name, XmlAttributes attributes) {
    if (strcmp(name, "triangle") == 0)
        return read_triangle(&reader->object->mesh, attributes, reader->error);
    if (strcmp(name, "vertex") == 0)
        return read_vertex(&reader->object->mesh, attributes, reader->error);
    if (strcmp(name, "component") == 0)
        return read_reference(reader, &reader->object->components, attributes);
    if (strcmp(name, "metadata") == 0 || strcmp(name, "setting") == 0)
        reader->is_in_volume_flag = is_cura_volume_flag(attributes);
    else if (strcmp(name, "beamlattice") == 0 || strcmp(name, "booleanshape") == 0 ||
             strcmp(name, "levelset") == 0)
        scene_asset_add_warning(reader->context->asset, "<%s> geometry is not supported, and is skipped",
                                name);
    return true;
}

static bool start_element(void *user_data, const char *name, XmlAttributes attributes) {
    ModelReader *reader = user_data;
    if (reader->object)
        return read_object_child(reader, name, attributes);
    if (strcmp(name, "object") == 0)
        return read_object(reader, attributes);
    if (strcmp(name, "item") == 0)
        return read_reference(reader, &reader->part->build_items, attributes);
    if (strcmp(name, "model") == 0)
        reader->part->unit_meters = get_unit_meters(xml_get_attribute(attributes, "unit", "millimeter"));
    return property_table_read_element(&reader->part->properties, name, attributes, reader->error);
}

static void end_element(void *user_data, const char *name, const char *text) {
    ModelReader *reader = user_data;
    if (reader->is_in_volume_flag)
        reader->object->is_slicer_volume |= g_ascii_strncasecmp(text, "true", 4) == 0 || *text == '1';
    reader->is_in_volume_flag = false;
    if (*name == 'o' && strcmp(name, "object") == 0)
        reader->object = nullptr;
}

ModelPart *model_part_create(LoadContext *context, Package3mf *package, const char *part_name) {
    ModelPart *part = g_new0(ModelPart, 1);
    part->objects = g_hash_table_new_full(nullptr, nullptr, nullptr, destroy_object);
    property_table_init(&part->properties);
    ModelReader reader = {context, context->error, package, part_name, .part = part};
    if (!xml_parse_part(context, package, part_name, (XmlHandler){&reader, start_element, end_element}))
        g_clear_pointer(&part, model_part_destroy);
    return part;
}
