#include "formats/gltf/gltf_primitive.h"

#include "base/array.h"
#include "formats/common/model_limits.h"

static const JsonValue *get_draco_extension(const GltfPrimitive *primitive) {
    return gltf_get_extension(primitive->json, "KHR_draco_mesh_compression");
}

bool gltf_primitive_init(GltfPrimitive *primitive, GltfBuffers *buffers, const JsonValue *json) {
    *primitive = (GltfPrimitive){.buffers = buffers, .json = json};
    const JsonValue *extension = get_draco_extension(primitive);
    if (!extension)
        return true;
    GltfSpan span;
    if (!gltf_open_buffer_view(buffers, extension, &span, &(uint64_t){0}))
        return false;
    g_autofree uint8_t *bytes = gltf_span_copy(buffers, &span);
    primitive->draco =
        bytes ? draco_geometry_create(bytes, span.source.size, buffers->document->error) : nullptr;
    return primitive->draco != nullptr;
}

void gltf_primitive_deinit(GltfPrimitive *primitive) {
    g_clear_pointer(&primitive->draco, draco_geometry_destroy);
}

// The Draco data determines the count and the type, since exporters often leave stale ones in the accessor.
static bool open_draco_attribute(const GltfPrimitive *primitive, const JsonValue *ids, const char *name,
                                 GltfAccessor *accessor) {
    GltfDocument *document = primitive->buffers->document;
    uint32_t count = draco_geometry_get_vertex_count(primitive->draco);
    uint64_t id;
    if (!gltf_read_integer(ids, name, 0, UINT32_MAX, &id, document->error))
        return false;
    g_autofree uint32_t *value_indices = array_create(count, sizeof *value_indices, document->error);
    if (!value_indices)
        return false;
    DracoAttribute attribute;
    if (!draco_geometry_get_attribute(primitive->draco, (uint32_t)id, &attribute, value_indices) ||
        attribute.component_type == GLTF_NO_COMPONENT_TYPE || attribute.component_count < 1 ||
        attribute.component_count > 4)
        return FAIL(document->error, "%s: the Draco data has no valid attribute with id %u", name,
                    (uint32_t)id);
    const JsonValue *json =
        gltf_find_element(document, "accessors", gltf_primitive_find_attribute(primitive, name));
    *accessor = (GltfAccessor){.buffers = primitive->buffers,
                               .count = count,
                               .component_type = attribute.component_type,
                               .component_count = attribute.component_count,
                               .row_count = attribute.component_count,
                               .is_normalized = json_get_boolean(json_get_member(json, "normalized"), false)};
    if (!gltf_accessor_allocate(accessor))
        return false;
    size_t stride = accessor->stride;
    for (size_t i = 0; i < count; i++) {
        if (value_indices[i] >= attribute.value_count)
            return FAIL(document->error, "%s: Draco value %u is out of range: the attribute has %zu", name,
                        value_indices[i], attribute.value_count);
        memcpy(accessor->owned_bytes + i * stride, attribute.values + value_indices[i] * stride, stride);
    }
    return true;
}

bool gltf_primitive_open_attribute(const GltfPrimitive *primitive, const char *name, uint32_t min_count,
                                   uint32_t max_count, GltfAccessor *accessor) {
    const JsonValue *draco_ids = json_get_member(get_draco_extension(primitive), "attributes");
    *accessor = (GltfAccessor){};
    bool ok = json_get_member(draco_ids, name)
                  ? open_draco_attribute(primitive, draco_ids, name, accessor)
                  : gltf_accessor_init(accessor, primitive->buffers,
                                       gltf_primitive_find_attribute(primitive, name), name);
    return ok && gltf_accessor_check_shape(accessor, name, min_count, max_count,
                                           primitive->first_vertex + primitive->vertex_count);
}

bool gltf_primitive_open_indices(const GltfPrimitive *primitive, GltfAccessor *accessor) {
    *accessor = (GltfAccessor){};
    if (!primitive->draco) {
        const JsonValue *index = json_get_member(primitive->json, "indices");
        return !index || gltf_accessor_init(accessor, primitive->buffers, index, "indices");
    }
    size_t triangle_count;
    const uint32_t *indices = draco_geometry_get_indices(primitive->draco, &triangle_count);
    if (triangle_count > MAX_PRIMITIVE_COUNT)
        return FAIL(primitive->buffers->document->error,
                    "the Draco data has %zu triangles; the maximum is %u", triangle_count,
                    MAX_PRIMITIVE_COUNT);
    if (triangle_count > 0)
        *accessor = (GltfAccessor){
            .buffers = primitive->buffers,
            .count = 3 * (uint32_t)triangle_count,
            .component_type = GLTF_UNSIGNED_INT,
            .component_count = 1,
            .row_count = 1,
            .stride = sizeof *indices,
            .span.source = byte_source_from_memory(indices, 3 * triangle_count * sizeof *indices)};
    return true;
}
