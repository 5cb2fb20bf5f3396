// Where the floats of materials, cameras and lights are in the JSON. The same tables read their values and
// resolve the JSON pointers of KHR_animation_pointer.
#pragma once

#include "formats/gltf/json_value.h"
#include "scene/material.h"

typedef struct GltfProperty {
    const char *path; // from the element; nullptr ends a table
    uint32_t field_offset, component_count;
    float min, max;
} GltfProperty;

extern const GltfProperty GLTF_MATERIAL_PROPERTIES[];
extern const GltfProperty GLTF_METALLIC_ROUGHNESS_PROPERTIES[];
extern const GltfProperty GLTF_SPECULAR_GLOSSINESS_PROPERTIES[];
extern const GltfProperty GLTF_UV_TRANSFORM_PROPERTIES[]; // from a textureInfo to a UvTransform
extern const GltfProperty GLTF_CAMERA_PROPERTIES[];
extern const GltfProperty GLTF_LIGHT_PROPERTIES[];

// Clamps each value to its range. The fields of missing properties are unchanged.
void gltf_read_properties(const GltfProperty *table, const JsonValue *element, void *destination);

// Returns nullptr if the table has no such property.
const GltfProperty *gltf_find_property(const GltfProperty *table, const char *path);

// The path from a material to the slot's textureInfo.
const char *gltf_get_texture_path(const Material *material, TextureSlot slot);
