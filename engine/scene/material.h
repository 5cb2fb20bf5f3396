// Materials follow glTF's metallic-roughness model and its KHR_materials extensions, which define each value
// and texture channel. The readers convert other formats to it.
#pragma once

#include <math.h>
#include <stdint.h>

typedef enum TextureSlot : uint32_t {
    TEXTURE_SLOT_BASE_COLOR,
    TEXTURE_SLOT_METALLIC_ROUGHNESS,
    TEXTURE_SLOT_NORMAL,
    TEXTURE_SLOT_OCCLUSION,
    TEXTURE_SLOT_EMISSIVE,
    TEXTURE_SLOT_SPECULAR,
    TEXTURE_SLOT_SPECULAR_COLOR,
    TEXTURE_SLOT_SPECULAR_GLOSSINESS,
    TEXTURE_SLOT_CLEARCOAT,
    TEXTURE_SLOT_CLEARCOAT_ROUGHNESS,
    TEXTURE_SLOT_CLEARCOAT_NORMAL,
    TEXTURE_SLOT_SHEEN_COLOR,
    TEXTURE_SLOT_SHEEN_ROUGHNESS,
    TEXTURE_SLOT_TRANSMISSION,
    TEXTURE_SLOT_THICKNESS,
    TEXTURE_SLOT_DIFFUSE_TRANSMISSION,
    TEXTURE_SLOT_DIFFUSE_TRANSMISSION_COLOR,
    TEXTURE_SLOT_IRIDESCENCE,
    TEXTURE_SLOT_IRIDESCENCE_THICKNESS,
    TEXTURE_SLOT_ANISOTROPY,
    TEXTURE_SLOT_COUNT
} TextureSlot;

// The slots before this one are those that the shaders sample.
constexpr uint32_t SHADER_TEXTURE_SLOT_COUNT = TEXTURE_SLOT_SPECULAR;

typedef enum AddressMode : uint32_t {
    ADDRESS_MODE_REPEAT,
    ADDRESS_MODE_CLAMP,
    ADDRESS_MODE_MIRROR,
    ADDRESS_MODE_COUNT
} AddressMode;

// Scales, then rotates, then offsets the texture coordinates. Animation may write every field.
typedef struct UvTransform {
    float offset[2];
    float rotation; // in radians, counter-clockwise with V down
    float scale[2];
} UvTransform;

// The rows of an affine transform of the texture coordinates.
typedef struct UvMatrix {
    float rows[2][3];
} UvMatrix;

static inline UvMatrix uv_transform_to_matrix(UvTransform transform) {
    float cosine = cosf(transform.rotation), sine = sinf(transform.rotation);
    return (UvMatrix){{{cosine * transform.scale[0], sine * transform.scale[1], transform.offset[0]},
                       {-sine * transform.scale[0], cosine * transform.scale[1], transform.offset[1]}}};
}

typedef struct TextureBinding {
    bool used;
    bool nearest; // the magnification filter; otherwise linear
    uint32_t texture;
    uint32_t uv_set; // a mesh without this set is drawn without the texture
    AddressMode address_modes[2];
    UvTransform transform;
} TextureBinding;

typedef enum AlphaMode : uint32_t { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } AlphaMode;

// Colours are linear. Every field before `alpha_mode` is a float, which animation may write.
typedef struct Material {
    float base_color[4];
    float emissive[3], emissive_strength;
    float metallic, roughness;
    float normal_scale, occlusion_strength;
    float alpha_cutoff;

    float ior, dispersion;
    float specular, specular_color[3];
    float glossiness;
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen_color[3], sheen_roughness;
    float transmission, thickness;
    float attenuation_color[3], attenuation_distance; // a distance of 0 is infinite
    float diffuse_transmission, diffuse_transmission_color[3];
    float iridescence, iridescence_ior;
    float iridescence_min_thickness, iridescence_max_thickness; // in nanometres
    float anisotropy, anisotropy_rotation;                      // the rotation is in radians

    AlphaMode alpha_mode;
    bool double_sided; // true unless the format specifies back-face culling
    bool unlit;
    // `base_color` is the diffuse colour and `specular_color` is F0. `metallic` and `roughness` only
    // approximate the material.
    bool is_specular_glossiness;
    TextureBinding textures[TEXTURE_SLOT_COUNT];
} Material;

// Light grey, opaque, dielectric and double-sided. Its bindings are unused and have identity transforms.
static inline Material material_get_default() {
    Material material = {
        .base_color = {0.6f, 0.6f, 0.6f, 1},
        .emissive_strength = 1,
        .roughness = 0.5f,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5f,
        .ior = 1.5f,
        .specular = 1,
        .specular_color = {1, 1, 1},
        .glossiness = 1,
        .clearcoat_normal_scale = 1,
        .attenuation_color = {1, 1, 1},
        .diffuse_transmission_color = {1, 1, 1},
        .iridescence_ior = 1.3f,
        .iridescence_min_thickness = 100,
        .iridescence_max_thickness = 400,
        .double_sided = true,
    };
    for (TextureSlot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        material.textures[slot] = (TextureBinding){.transform.scale = {1, 1}};
    return material;
}
