// A model part of a 3MF package, as the file has it: objects, property groups and build items.
#pragma once

#include "formats/3mf/3mf_properties.h"

// A <component> or a build <item>.
typedef struct ObjectReference {
    Affine3d transform;
    const char *part_name; // as package_3mf_find_part gives it
    uint32_t object_id;
} ObjectReference;

typedef struct ObjectReferenceList {
    ObjectReference *items;
    size_t count, capacity;
} ObjectReferenceList;

// NO_INDEX stands for an absent attribute.
typedef struct TriangleProperties {
    uint32_t group_id, indices[3];
} TriangleProperties;

typedef struct ObjectMesh {
    tripod_vec3 *vertices;
    uint32_t (*triangles)[3];       // all below vertex_count
    TriangleProperties *properties; // of the first `property_count` triangles; the rest have none
    size_t vertex_count, vertex_capacity, triangle_count, triangle_capacity, property_count,
        property_capacity;
} ObjectMesh;

typedef struct ModelObject {
    uint32_t id;
    char *name;
    bool is_other;         // type="other": not for manufacture
    bool is_slicer_volume; // Cura's settings make it a modifier or a support volume
    uint32_t group_id, property_index;
    ObjectMesh mesh;
    ObjectReferenceList components;
} ModelObject;

typedef struct ModelPart {
    double unit_meters;  // 0 for an unknown unit
    GHashTable *objects; // by resource id
    PropertyTable properties;
    ObjectReferenceList build_items;
} ModelPart;

[[nodiscard]] ModelPart *model_part_create(LoadContext *context, Package3mf *package, const char *part_name);
void model_part_destroy(ModelPart *part);

// Frees the arrays and zeroes the mesh.
void object_mesh_deinit(ObjectMesh *mesh);
