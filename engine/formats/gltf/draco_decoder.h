// The C interface to libdraco.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct DracoGeometry DracoGeometry;

// It stays valid until its geometry is destroyed.
typedef struct DracoAttribute {
    const uint8_t *values; // tightly packed
    size_t value_count;
    uint32_t component_type; // as in glTF; 0 if glTF has no such type
    uint32_t component_count;
} DracoAttribute;

// Decodes a mesh or a point cloud.
[[nodiscard]] DracoGeometry *draco_geometry_create(const void *bytes, size_t size, Error *error);

// Accepts nullptr.
void draco_geometry_destroy(DracoGeometry *geometry);

uint32_t draco_geometry_get_vertex_count(const DracoGeometry *geometry);

// Returns three indices for each triangle, and sets `*triangle_count`, which is 0 for a point cloud.
const uint32_t *draco_geometry_get_indices(const DracoGeometry *geometry, size_t *triangle_count);

// Sets `*attribute`, and writes the index of each vertex's value to `value_indices`. Returns false if there
// is no attribute with that `id`.
[[nodiscard]] bool draco_geometry_get_attribute(const DracoGeometry *geometry, uint32_t id,
                                                DracoAttribute *attribute, uint32_t *value_indices);
