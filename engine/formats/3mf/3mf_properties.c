#include "formats/3mf/3mf_properties.h"

#include "base/array.h"
#include "math/srgb.h"

static constexpr size_t MAX_LAYER_COUNT = 16;
static constexpr size_t MAX_CONSTITUENT_COUNT = 1024;
static constexpr Color8 WHITE = {255, 255, 255, 255};

static void destroy_group(void *data) {
    PropertyGroup *group = data;
    free(group->values);
    g_free(group->references);
    g_free(group->texture_path);
    g_free(group);
}

void property_table_init(PropertyTable *table) {
    *table = (PropertyTable){.groups = g_hash_table_new_full(nullptr, nullptr, nullptr, destroy_group)};
}

void property_table_deinit(PropertyTable *table) {
    g_hash_table_unref(table->groups);
}

static const PropertyGroup *find_group(const PropertyTable *table, uint32_t id) {
    return id == NO_INDEX ? nullptr : g_hash_table_lookup(table->groups, GUINT_TO_POINTER(id));
}

// ---- Reading ----

static PropertyGroup *open_group(PropertyTable *table, PropertyGroupType type, XmlAttributes attributes) {
    table->open_group =
        g_memdup2(&(PropertyGroup){.type = type, .source_id = NO_INDEX}, sizeof(PropertyGroup));
    g_hash_table_insert(table->groups, GUINT_TO_POINTER(xml_get_index(attributes, "id")), table->open_group);
    return table->open_group;
}

static bool read_references(PropertyGroup *group, XmlAttributes attributes, const char *name,
                            size_t max_count, Error *error) {
    const char *text = xml_get_attribute(attributes, name, "");
    for (uint32_t value; (value = xml_parse_next_index(&text)) != NO_INDEX;) {
        if (group->reference_count == max_count)
            return FAIL(error, "%s has more than the maximum of %zu items", name, max_count);
        group->references = g_renew(uint32_t, group->references, group->reference_count + 1);
        group->references[group->reference_count++] = value;
    }
    return true;
}

static uint64_t parse_multiply_mask(const char *methods) {
    uint64_t mask = 0;
    for (size_t layer = 1; layer < MAX_LAYER_COUNT; layer++) {
        methods += strspn(methods, " ");
        mask |= (uint64_t)g_str_has_prefix(methods, "multiply") << layer;
        methods += strcspn(methods, " ");
    }
    return mask;
}

static void read_texture(PropertyGroup *texture, XmlAttributes attributes) {
    texture->texture_path = g_strdup(xml_get_attribute(attributes, "path", ""));
    texture->binding = material_get_default().textures[TEXTURE_SLOT_BASE_COLOR];
    texture->binding.nearest = strcmp(xml_get_attribute(attributes, "filter", ""), "nearest") == 0;
    for (int axis = 0; axis < 2; axis++) {
        const char *style = xml_get_attribute(attributes, axis ? "tilestylev" : "tilestyleu", "wrap");
        texture->binding.address_modes[axis] = strcmp(style, "wrap") == 0     ? ADDRESS_MODE_REPEAT
                                               : strcmp(style, "mirror") == 0 ? ADDRESS_MODE_MIRROR
                                                                              : ADDRESS_MODE_CLAMP;
    }
}

// #RRGGBB or #RRGGBBAA. Anything else gives the default material's grey.
static Color8 parse_color(const char *text) {
    text += strspn(text, " #");
    size_t digit_count = strspn(text, "0123456789abcdefABCDEF");
    if (digit_count != 6 && digit_count != 8) {
        uint8_t grey = srgb_encode(material_get_default().base_color[0]);
        return (Color8){grey, grey, grey, 255};
    }
    uint8_t channels[4] = {[3] = 255};
    for (size_t i = 0; i < digit_count / 2; i++)
        channels[i] =
            (uint8_t)(g_ascii_xdigit_value(text[2 * i]) * 16 + g_ascii_xdigit_value(text[2 * i + 1]));
    return (Color8){channels[0], channels[1], channels[2], channels[3]};
}

Color8 color8_mix(Color8 from, Color8 to, float fraction) {
    return (Color8){srgb_encode(srgb_decode(from.r) * (1 - fraction) + srgb_decode(to.r) * fraction),
                    srgb_encode(srgb_decode(from.g) * (1 - fraction) + srgb_decode(to.g) * fraction),
                    srgb_encode(srgb_decode(from.b) * (1 - fraction) + srgb_decode(to.b) * fraction), 255};
}

// Mixes the display colours of the constituents. If all proportions are 0, they are equal.
static Color8 mix_composite(const PropertyTable *table, const PropertyGroup *group, const char *values) {
    const PropertyGroup *bases = find_group(table, group->source_id);
    double sums[2][4] = {}; // RGB and the total weight: as given, and with equal weights
    for (size_t i = 0; bases && bases->type == PROPERTY_GROUP_MATERIALS && i < group->reference_count; i++) {
        double weight;
        weight = xml_parse_next_number(&values, &weight) ? fmin(fmax(weight, 0), 1e9) : 0;
        if (group->references[i] >= bases->count)
            continue;
        Color8 color = ((const Color8 *)bases->values)[group->references[i]];
        const double terms[] = {srgb_decode(color.r), srgb_decode(color.g), srgb_decode(color.b), 1};
        for (int channel = 0; channel < 4; channel++) {
            sums[0][channel] += weight * terms[channel];
            sums[1][channel] += terms[channel];
        }
    }
    const double *sum = sums[sums[0][3] == 0];
    if (sum[3] == 0)
        return parse_color("");
    return (Color8){srgb_encode((float)(sum[0] / sum[3])), srgb_encode((float)(sum[1] / sum[3])),
                    srgb_encode((float)(sum[2] / sum[3])), 255};
}

static float get_coordinate(XmlAttributes attributes, const char *name) {
    const char *text = xml_get_attribute(attributes, name, "");
    double value;
    return xml_parse_next_number(&text, &value) ? (float)value : 0;
}

static bool append_value(PropertyGroup *group, const void *value, size_t size, Error *error) {
    if (!array_reserve(&group->values, &group->capacity, group->count + 1, size, error))
        return false;
    memcpy((char *)group->values + group->count++ * size, value, size);
    return true;
}

static bool read_value(PropertyTable *table, const char *name, XmlAttributes attributes, Error *error) {
    PropertyGroup *group = table->open_group;
    if (group->type == PROPERTY_GROUP_COORDINATES && strcmp(name, "tex2coord") == 0) {
        vec2s uv = {{get_coordinate(attributes, "u"), get_coordinate(attributes, "v")}};
        return append_value(group, &uv, sizeof uv, error);
    }
    if (group->type == PROPERTY_GROUP_LAYERS && group->reference_count > 0 && strcmp(name, "multi") == 0) {
        uint32_t indices[MAX_LAYER_COUNT];
        const char *text = xml_get_attribute(attributes, "pindices", "");
        for (size_t i = 0; i < group->reference_count; i++) {
            uint32_t index = xml_parse_next_index(&text);
            indices[i] = index == NO_INDEX ? 0 : index;
        }
        return append_value(group, indices, group->reference_count * sizeof *indices, error);
    }
    Color8 color;
    if (group->type == PROPERTY_GROUP_COLORS && strcmp(name, "color") == 0)
        color = parse_color(xml_get_attribute(attributes, "color", ""));
    else if (group->type == PROPERTY_GROUP_MATERIALS && strcmp(name, "base") == 0)
        color = parse_color(xml_get_attribute(attributes, "displaycolor", ""));
    else if (group->type == PROPERTY_GROUP_MATERIALS && strcmp(name, "composite") == 0)
        color = mix_composite(table, group, xml_get_attribute(attributes, "values", ""));
    else
        return true;
    return append_value(group, &color, sizeof color, error);
}

bool property_table_read_element(PropertyTable *table, const char *name, XmlAttributes attributes,
                                 Error *error) {
    if (strcmp(name, "basematerials") == 0) {
        open_group(table, PROPERTY_GROUP_MATERIALS, attributes);
    } else if (strcmp(name, "colorgroup") == 0) {
        open_group(table, PROPERTY_GROUP_COLORS, attributes);
    } else if (strcmp(name, "texture2d") == 0) {
        read_texture(open_group(table, PROPERTY_GROUP_TEXTURE, attributes), attributes);
    } else if (strcmp(name, "texture2dgroup") == 0) {
        open_group(table, PROPERTY_GROUP_COORDINATES, attributes)->source_id =
            xml_get_index(attributes, "texid");
    } else if (strcmp(name, "compositematerials") == 0) {
        PropertyGroup *group = open_group(table, PROPERTY_GROUP_MATERIALS, attributes);
        group->source_id = xml_get_index(attributes, "matid");
        return read_references(group, attributes, "matindices", MAX_CONSTITUENT_COUNT, error);
    } else if (strcmp(name, "multiproperties") == 0) {
        PropertyGroup *group = open_group(table, PROPERTY_GROUP_LAYERS, attributes);
        group->multiply_mask = parse_multiply_mask(xml_get_attribute(attributes, "blendmethods", ""));
        return read_references(group, attributes, "pids", MAX_LAYER_COUNT, error);
    } else if (table->open_group) {
        return read_value(table, name, attributes, error);
    }
    return true;
}

// ---- Resolving ----

static bool resolve_layer(const PropertyTable *table, const PropertyGroup *group, uint32_t index,
                          SurfaceProperty *property) {
    // A mesh for each of many materials would be slow to draw, so those become vertex colours.
    constexpr size_t MAX_SEPARATE_MATERIAL_COUNT = 256;
    if (!group || index >= group->count || group->type == PROPERTY_GROUP_LAYERS)
        return false;
    if (group->type != PROPERTY_GROUP_COORDINATES) {
        *property = (SurfaceProperty){.color = ((const Color8 *)group->values)[index],
                                      .is_material = group->type == PROPERTY_GROUP_MATERIALS &&
                                                     group->count <= MAX_SEPARATE_MATERIAL_COUNT};
        return true;
    }
    *property = (SurfaceProperty){.color = WHITE,
                                  .texture = find_group(table, group->source_id),
                                  .uv = ((const vec2s *)group->values)[index]};
    return property->texture && property->texture->type == PROPERTY_GROUP_TEXTURE;
}

static Color8 multiply_colors(Color8 a, Color8 b) {
    return (Color8){srgb_encode(srgb_decode(a.r) * srgb_decode(b.r)),
                    srgb_encode(srgb_decode(a.g) * srgb_decode(b.g)),
                    srgb_encode(srgb_decode(a.b) * srgb_decode(b.b)), 255};
}

// A material has one colour texture, so the top one is kept, and a translucent colour above it only tints it.
static void blend_layer(SurfaceProperty *result, SurfaceProperty layer, bool multiplies) {
    if (multiplies) {
        layer.color = multiply_colors(result->color, layer.color);
    } else if (layer.texture) {
        layer.background = result->texture ? result->background : result->color;
        layer.background.a = result->texture ? result->background.a : 255;
    } else if (layer.color.a < 255) {
        layer.color = color8_mix(result->color, layer.color, (float)layer.color.a / 255);
    } else {
        result->texture = nullptr;
    }
    if (layer.texture)
        *result = layer;
    result->color = layer.color;
    result->is_material = false;
}

bool property_table_resolve(const PropertyTable *table, uint32_t group_id, uint32_t index,
                            SurfaceProperty *property) {
    const PropertyGroup *group = find_group(table, group_id);
    if (!group || group->type != PROPERTY_GROUP_LAYERS || index >= group->count)
        return resolve_layer(table, group, index, property);
    const uint32_t *indices = (const uint32_t *)group->values + index * group->reference_count;
    bool covers_material = false;
    for (size_t i = 0; i < group->reference_count; i++) {
        const PropertyGroup *layer_group = find_group(table, group->references[i]);
        SurfaceProperty layer;
        if (!resolve_layer(table, layer_group, indices[i], &layer))
            return false;
        bool multiplies = group->multiply_mask >> i & 1;
        if (i == 0 || (covers_material && multiplies)) // that layer counts as opaque, and hides the material
            *property = layer;
        else
            blend_layer(property, layer, multiplies);
        covers_material = layer_group->type == PROPERTY_GROUP_MATERIALS;
    }
    return true;
}
