// The property groups of a 3MF model part, which give triangles their colours and textures.
#pragma once

#include "formats/3mf/3mf_xml.h"

typedef enum PropertyGroupType {
    PROPERTY_GROUP_MATERIALS, // <basematerials> or <compositematerials>
    PROPERTY_GROUP_COLORS,
    PROPERTY_GROUP_COORDINATES, // <texture2dgroup>
    PROPERTY_GROUP_LAYERS,      // <multiproperties>
    PROPERTY_GROUP_TEXTURE,     // <texture2d>, which has no values
} PropertyGroupType;

typedef struct PropertyGroup {
    PropertyGroupType type;
    // For each property: a Color8, a vec2s, or `reference_count` uint32_t indices into the layers.
    void *values;
    size_t count, capacity;

    uint32_t source_id;   // of the texture, or of a composite's base materials
    uint32_t *references; // the ids of the layers, or the indices of a composite's base materials
    size_t reference_count;
    uint64_t multiply_mask; // bit N is set if layer N multiplies the layers below it instead of covering them

    char *texture_path;
    TextureBinding binding; // a texture's sampling
} PropertyGroup;

typedef struct PropertyTable {
    GHashTable *groups; // by resource id
    PropertyGroup *open_group;
} PropertyTable;

// A property that is resolved for one corner.
typedef struct SurfaceProperty {
    Color8 color;     // multiplies the texture, if there is one
    bool is_material; // the colour is constant over the triangle, and its alpha is an opacity
    const PropertyGroup *texture;
    vec2s uv;
    Color8 background; // shows through the texture's alpha; unused if its own alpha is 0
} SurfaceProperty;

void property_table_init(PropertyTable *table);
void property_table_deinit(PropertyTable *table);

// Reads a property group or one of its children, and ignores any other element.
[[nodiscard]] bool property_table_read_element(PropertyTable *table, const char *name,
                                               XmlAttributes attributes, Error *error);

// False if a group or an index that the property needs does not exist.
[[nodiscard]] bool property_table_resolve(const PropertyTable *table, uint32_t group_id, uint32_t index,
                                          SurfaceProperty *property);

// Interpolates in linear space, and gives an opaque result.
Color8 color8_mix(Color8 from, Color8 to, float fraction);
