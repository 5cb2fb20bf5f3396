#include "formats/gltf/gltf_properties.h"

#include "scene/components.h"

#include <glib.h>

static constexpr size_t FLOAT_SIZE = sizeof(float);
static constexpr float LIMIT = 1e9f; // keeps products in the shaders finite

#define FIELD(Type, field) offsetof(Type, field), sizeof((Type){}.field) / FLOAT_SIZE
#define MATERIAL_EXTENSION "extensions/KHR_materials_"

const GltfProperty GLTF_MATERIAL_PROPERTIES[] = {
    {"emissiveFactor", FIELD(Material, emissive), 0, 1},
    {"alphaCutoff", FIELD(Material, alpha_cutoff), -LIMIT, LIMIT},
    {"normalTexture/scale", FIELD(Material, normal_scale), -LIMIT, LIMIT},
    {"occlusionTexture/strength", FIELD(Material, occlusion_strength), 0, 1},
    {MATERIAL_EXTENSION "emissive_strength/emissiveStrength", FIELD(Material, emissive_strength), 0, LIMIT},
    {MATERIAL_EXTENSION "ior/ior", FIELD(Material, ior), 0, LIMIT},
    {MATERIAL_EXTENSION "dispersion/dispersion", FIELD(Material, dispersion), 0, LIMIT},
    {MATERIAL_EXTENSION "specular/specularFactor", FIELD(Material, specular), 0, 1},
    {MATERIAL_EXTENSION "specular/specularColorFactor", FIELD(Material, specular_color), 0, LIMIT},
    {MATERIAL_EXTENSION "clearcoat/clearcoatFactor", FIELD(Material, clearcoat), 0, 1},
    {MATERIAL_EXTENSION "clearcoat/clearcoatRoughnessFactor", FIELD(Material, clearcoat_roughness), 0, 1},
    {MATERIAL_EXTENSION "clearcoat/clearcoatNormalTexture/scale", FIELD(Material, clearcoat_normal_scale),
     -LIMIT, LIMIT},
    {MATERIAL_EXTENSION "sheen/sheenColorFactor", FIELD(Material, sheen_color), 0, 1},
    {MATERIAL_EXTENSION "sheen/sheenRoughnessFactor", FIELD(Material, sheen_roughness), 0, 1},
    {MATERIAL_EXTENSION "transmission/transmissionFactor", FIELD(Material, transmission), 0, 1},
    {MATERIAL_EXTENSION "volume/thicknessFactor", FIELD(Material, thickness), 0, LIMIT},
    {MATERIAL_EXTENSION "volume/attenuationColor", FIELD(Material, attenuation_color), 0, 1},
    {MATERIAL_EXTENSION "volume/attenuationDistance", FIELD(Material, attenuation_distance), 0, LIMIT},
    {MATERIAL_EXTENSION "diffuse_transmission/diffuseTransmissionFactor",
     FIELD(Material, diffuse_transmission), 0, 1},
    {MATERIAL_EXTENSION "diffuse_transmission/diffuseTransmissionColorFactor",
     FIELD(Material, diffuse_transmission_color), 0, 1},
    {MATERIAL_EXTENSION "iridescence/iridescenceFactor", FIELD(Material, iridescence), 0, 1},
    {MATERIAL_EXTENSION "iridescence/iridescenceIor", FIELD(Material, iridescence_ior), 0, LIMIT},
    {MATERIAL_EXTENSION "iridescence/iridescenceThicknessMinimum", FIELD(Material, iridescence_min_thickness),
     0, LIMIT},
    {MATERIAL_EXTENSION "iridescence/iridescenceThicknessMaximum", FIELD(Material, iridescence_max_thickness),
     0, LIMIT},
    {MATERIAL_EXTENSION "anisotropy/anisotropyStrength", FIELD(Material, anisotropy), 0, 1},
    {MATERIAL_EXTENSION "anisotropy/anisotropyRotation", FIELD(Material, anisotropy_rotation), -LIMIT, LIMIT},
    {},
};

const GltfProperty GLTF_METALLIC_ROUGHNESS_PROPERTIES[] = {
    {"pbrMetallicRoughness/baseColorFactor", FIELD(Material, base_color), 0, 1},
    {"pbrMetallicRoughness/metallicFactor", FIELD(Material, metallic), 0, 1},
    {"pbrMetallicRoughness/roughnessFactor", FIELD(Material, roughness), 0, 1},
    {},
};

const GltfProperty GLTF_SPECULAR_GLOSSINESS_PROPERTIES[] = {
    {MATERIAL_EXTENSION "pbrSpecularGlossiness/diffuseFactor", FIELD(Material, base_color), 0, 1},
    {MATERIAL_EXTENSION "pbrSpecularGlossiness/specularFactor", FIELD(Material, specular_color), 0, 1},
    {MATERIAL_EXTENSION "pbrSpecularGlossiness/glossinessFactor", FIELD(Material, glossiness), 0, 1},
    {},
};

const GltfProperty GLTF_UV_TRANSFORM_PROPERTIES[] = {
    {"extensions/KHR_texture_transform/offset", FIELD(UvTransform, offset), -LIMIT, LIMIT},
    {"extensions/KHR_texture_transform/rotation", FIELD(UvTransform, rotation), -LIMIT, LIMIT},
    {"extensions/KHR_texture_transform/scale", FIELD(UvTransform, scale), -LIMIT, LIMIT},
    {},
};

const GltfProperty GLTF_CAMERA_PROPERTIES[] = {
    {"perspective/yfov", FIELD(SceneCamera, vertical_fov), 0, LIMIT},
    {"perspective/aspectRatio", FIELD(SceneCamera, aspect_ratio), 0, LIMIT},
    {"perspective/znear", FIELD(SceneCamera, near_plane), 0, LIMIT},
    {"perspective/zfar", FIELD(SceneCamera, far_plane), 0, LIMIT},
    {"orthographic/xmag", FIELD(SceneCamera, half_width), -LIMIT, LIMIT},
    {"orthographic/ymag", FIELD(SceneCamera, half_height), -LIMIT, LIMIT},
    {"orthographic/znear", FIELD(SceneCamera, near_plane), 0, LIMIT},
    {"orthographic/zfar", FIELD(SceneCamera, far_plane), 0, LIMIT},
    {},
};

const GltfProperty GLTF_LIGHT_PROPERTIES[] = {
    {"color", FIELD(SceneLight, color), 0, 1},
    {"intensity", FIELD(SceneLight, intensity), 0, LIMIT},
    {"range", FIELD(SceneLight, range), 0, LIMIT},
    {"spot/innerConeAngle", FIELD(SceneLight, inner_cone_angle), 0, G_PI_2},
    {"spot/outerConeAngle", FIELD(SceneLight, outer_cone_angle), 0, G_PI_2},
    {},
};

void gltf_read_properties(const GltfProperty *table, const JsonValue *element, void *destination) {
    for (const GltfProperty *property = table; property->path; property++) {
        const JsonValue *value = json_find_path(element, property->path);
        float *field = (float *)((char *)destination + property->field_offset);
        for (uint32_t i = 0; value && i < property->component_count; i++) {
            double number =
                json_get_number(property->component_count > 1 ? json_get_element(value, i) : value, field[i]);
            field[i] = (float)CLAMP(number, property->min, property->max);
        }
    }
}

const GltfProperty *gltf_find_property(const GltfProperty *table, const char *path) {
    while (table->path && strcmp(table->path, path) != 0)
        table++;
    return table->path ? table : nullptr;
}

const char *gltf_get_texture_path(const Material *material, TextureSlot slot) {
    static const char *const PATHS[TEXTURE_SLOT_COUNT] = {
        [TEXTURE_SLOT_BASE_COLOR] = "pbrMetallicRoughness/baseColorTexture",
        [TEXTURE_SLOT_METALLIC_ROUGHNESS] = "pbrMetallicRoughness/metallicRoughnessTexture",
        [TEXTURE_SLOT_NORMAL] = "normalTexture",
        [TEXTURE_SLOT_OCCLUSION] = "occlusionTexture",
        [TEXTURE_SLOT_EMISSIVE] = "emissiveTexture",
        [TEXTURE_SLOT_SPECULAR] = MATERIAL_EXTENSION "specular/specularTexture",
        [TEXTURE_SLOT_SPECULAR_COLOR] = MATERIAL_EXTENSION "specular/specularColorTexture",
        [TEXTURE_SLOT_SPECULAR_GLOSSINESS] =
            MATERIAL_EXTENSION "pbrSpecularGlossiness/specularGlossinessTexture",
        [TEXTURE_SLOT_CLEARCOAT] = MATERIAL_EXTENSION "clearcoat/clearcoatTexture",
        [TEXTURE_SLOT_CLEARCOAT_ROUGHNESS] = MATERIAL_EXTENSION "clearcoat/clearcoatRoughnessTexture",
        [TEXTURE_SLOT_CLEARCOAT_NORMAL] = MATERIAL_EXTENSION "clearcoat/clearcoatNormalTexture",
        [TEXTURE_SLOT_SHEEN_COLOR] = MATERIAL_EXTENSION "sheen/sheenColorTexture",
        [TEXTURE_SLOT_SHEEN_ROUGHNESS] = MATERIAL_EXTENSION "sheen/sheenRoughnessTexture",
        [TEXTURE_SLOT_TRANSMISSION] = MATERIAL_EXTENSION "transmission/transmissionTexture",
        [TEXTURE_SLOT_THICKNESS] = MATERIAL_EXTENSION "volume/thicknessTexture",
        [TEXTURE_SLOT_DIFFUSE_TRANSMISSION] =
            MATERIAL_EXTENSION "diffuse_transmission/diffuseTransmissionTexture",
        [TEXTURE_SLOT_DIFFUSE_TRANSMISSION_COLOR] =
            MATERIAL_EXTENSION "diffuse_transmission/diffuseTransmissionColorTexture",
        [TEXTURE_SLOT_IRIDESCENCE] = MATERIAL_EXTENSION "iridescence/iridescenceTexture",
        [TEXTURE_SLOT_IRIDESCENCE_THICKNESS] = MATERIAL_EXTENSION "iridescence/iridescenceThicknessTexture",
        [TEXTURE_SLOT_ANISOTROPY] = MATERIAL_EXTENSION "anisotropy/anisotropyTexture",
    };
    return slot == TEXTURE_SLOT_BASE_COLOR && material->is_specular_glossiness ? MATERIAL_EXTENSION
               "pbrSpecularGlossiness/diffuseTexture"
                                                                               : PATHS[slot];
}
