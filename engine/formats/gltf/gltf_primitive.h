// The indices and vertex attributes of a mesh primitive, whether they are in accessors or in Draco data.
#pragma once

#include "formats/gltf/draco_decoder.h"
#include "formats/gltf/gltf_accessor.h"

typedef struct GltfPrimitive {
    GltfBuffers *buffers;
    const JsonValue *json;
    DracoGeometry *draco; // nullptr unless it is compressed
    // The range of the attributes that the mesh uses. Primitives may share one large set of accessors.
    uint32_t first_vertex, vertex_count;
} GltfPrimitive;

// Leaves the vertex range empty. Call gltf_primitive_deinit even after a failure.
[[nodiscard]] bool gltf_primitive_init(GltfPrimitive *primitive, GltfBuffers *buffers, const JsonValue *json);
void gltf_primitive_deinit(GltfPrimitive *primitive);

static inline const JsonValue *gltf_primitive_find_attribute(const GltfPrimitive *primitive,
                                                             const char *name) {
    return json_get_member(json_get_member(primitive->json, "attributes"), name);
}

// Opens an attribute that covers the vertex range and has `min_count` to `max_count` components. Call
// gltf_accessor_deinit even after a failure.
[[nodiscard]] bool gltf_primitive_open_attribute(const GltfPrimitive *primitive, const char *name,
                                                 uint32_t min_count, uint32_t max_count,
                                                 GltfAccessor *accessor);

// Zeroes `accessor` if the primitive is not indexed.
[[nodiscard]] bool gltf_primitive_open_indices(const GltfPrimitive *primitive, GltfAccessor *accessor);
