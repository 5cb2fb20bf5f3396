#include "formats/gltf/gltf_materials.h"

#include "base/array.h"
#include "formats/common/material_conversion.h"
#include "formats/common/model_limits.h"
#include "formats/gltf/gltf_properties.h"
#include "scene/scene_builder.h"

static void read_factors(const JsonValue *json, Material *material) {
    gltf_read_properties(GLTF_MATERIAL_PROPERTIES, json, material);
    material->is_specular_glossiness =
        gltf_get_extension(json, "KHR_materials_pbrSpecularGlossiness") != nullptr;
    if (material->is_specular_glossiness) {
        gltf_read_properties(GLTF_SPECULAR_GLOSSINESS_PROPERTIES, json, material);
        if (!json_find_path(json, gltf_get_texture_path(material, TEXTURE_SLOT_SPECULAR_GLOSSINESS)))
            material->roughness = 1 - material->glossiness;
    } else {
        material->metallic = material->roughness = 1;
        gltf_read_properties(GLTF_METALLIC_ROUGHNESS_PROPERTIES, json, material);
    }
    const char *alpha_mode = json_get_string(json_get_member(json, "alphaMode"));
    material->alpha_mode = strcmp(alpha_mode, "MASK") == 0    ? ALPHA_MASK
                           : strcmp(alpha_mode, "BLEND") == 0 ? ALPHA_BLEND
                                                              : ALPHA_OPAQUE;
    material->unlit = gltf_get_extension(json, "KHR_materials_unlit") != nullptr;
}

static uint32_t read_texcoord_set(const JsonValue *texture_info) {
    double set = json_get_number(json_find_path(texture_info, "extensions/KHR_texture_transform/texCoord"),
                                 json_get_number(json_get_member(texture_info, "texCoord"), 0));
    return (uint32_t)CLAMP(set, 0, UINT16_MAX);
}

// Returns the UV set that holds TEXCOORD_`texcoord_set`, or NO_INDEX if both hold others. It prefers the set
// of the same parity, so sets 0 and 1 keep their numbers, and material variants agree.
static uint32_t assign_uv_set(GltfMaterial *entry, uint32_t texcoord_set) {
    for (uint32_t i = 0; i < UV_SET_COUNT; i++) {
        uint32_t uv_set = (texcoord_set + i) % UV_SET_COUNT;
        if (entry->texcoord_sets[uv_set] == NO_INDEX || entry->texcoord_sets[uv_set] == texcoord_set) {
            entry->texcoord_sets[uv_set] = texcoord_set;
            return uv_set;
        }
    }
    return NO_INDEX;
}

static bool read_binding(GltfMaterials *materials, GltfMaterial *entry, const JsonValue *texture_info,
                         TextureBinding *binding) {
    GltfDocument *document = materials->document;
    uint32_t texcoord_set = read_texcoord_set(texture_info), uv_set = assign_uv_set(entry, texcoord_set);
    if (uv_set == NO_INDEX) {
        scene_asset_add_warning(
            document->asset,
            "materials[%td]: a texture on TEXCOORD_%u is skipped; the maximum is %d sets for a material",
            entry - materials->materials, texcoord_set, UV_SET_COUNT);
        return true;
    }
    binding->uv_set = uv_set;
    gltf_read_properties(GLTF_UV_TRANSFORM_PROPERTIES, texture_info, &binding->transform);
    return gltf_images_bind(materials->images,
                            gltf_find_element(document, "textures", json_get_member(texture_info, "index")),
                            binding);
}

static bool read_bindings(GltfMaterials *materials, GltfMaterial *entry, const JsonValue *json,
                          Material *material) {
    for (TextureSlot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        const JsonValue *texture_info = json_find_path(json, gltf_get_texture_path(material, slot));
        if (!texture_info || (slot == TEXTURE_SLOT_METALLIC_ROUGHNESS && material->is_specular_glossiness))
            continue;
        if (!read_binding(materials, entry, texture_info, &material->textures[slot]))
            return false;
        if (slot == TEXTURE_SLOT_EMISSIVE && !material->textures[slot].used) // the whole surface would emit
            memset(material->emissive, 0, sizeof material->emissive);
    }
    return true;
}

const GltfMaterial *gltf_materials_get(GltfMaterials *materials, const JsonValue *index,
                                       bool has_vertex_colors) {
    GltfDocument *document = materials->document;
    uint32_t file_index = NO_INDEX;
    if (index && !gltf_convert_index(document, index, "material", "materials", &file_index) &&
        !gltf_convert_error_to_warning(document, "a primitive has the default material"))
        return nullptr;
    GltfMaterial *entry =
        &materials->materials[file_index != NO_INDEX ? file_index : materials->count + has_vertex_colors];
    if (entry->is_converted)
        return entry;
    if (document->asset->material_count == MAX_MATERIAL_COUNT) {
        error_set(document->error, "the material count exceeds the maximum of %u", MAX_MATERIAL_COUNT);
        return nullptr;
    }
    *entry = (GltfMaterial){true, document->asset->material_count, {NO_INDEX, NO_INDEX}};
    // glTF's default material is a rough metal, which is rarely intended. Only its back-face culling is kept.
    const JsonValue *json = json_get_element(gltf_get_value(document, "materials"), file_index);
    Material material = material_get_fallback(json || has_vertex_colors);
    material.double_sided = json_get_boolean(json_get_member(json, "doubleSided"), false);
    if (json)
        read_factors(json, &material);
    return read_bindings(materials, entry, json, &material) &&
                   scene_asset_add_material(document->asset, material, document->error)
               ? entry
               : nullptr;
}

bool gltf_materials_init(GltfMaterials *materials, GltfImages *images) {
    GltfDocument *document = images->buffers->document;
    uint32_t count = json_get_length(gltf_get_value(document, "materials"));
    *materials = (GltfMaterials){document, images, count,
                                 array_create_zeroed(count + 2, sizeof(GltfMaterial), document->error)};
    const JsonValue *variants = gltf_get_value(document, GLTF_VARIANTS_PATH);
    bool ok = materials->materials != nullptr;
    for (uint32_t i = 0, name_offset; ok && i < json_get_length(variants); i++)
        ok = gltf_add_name(document, json_get_element(variants, i), &name_offset) &&
             scene_asset_append(document->asset, SCENE_ARRAY_VARIANTS, &name_offset, 1, document->error);
    return ok;
}
