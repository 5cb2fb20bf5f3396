#include "formats/common/material_conversion.h"

#include <math.h>

Material material_get_fallback(bool is_modulated) {
    Material material = material_get_default();
    for (int i = 0; is_modulated && i < 3; i++)
        material.base_color[i] = 1;
    return material;
}

float convert_shininess_to_roughness(double phong_exponent) {
    constexpr double MIN_ROUGHNESS = 0.1;
    return (float)fmax(pow(2 / (fmax(phong_exponent, 0) + 2), 0.25), MIN_ROUGHNESS);
}

void material_set_opacity(Material *material, double opacity) {
    if (opacity > 0 && opacity < 1) {
        material->base_color[3] = (float)opacity;
        material->alpha_mode = ALPHA_BLEND;
    }
}

static void replace_black_with_white(float color[3]) {
    if (color[0] + color[1] + color[2] == 0)
        color[0] = color[1] = color[2] = 1;
}

void material_reset_black_texture_factors(Material *material) {
    if (material->textures[TEXTURE_SLOT_BASE_COLOR].used)
        replace_black_with_white(material->base_color);
    if (material->textures[TEXTURE_SLOT_EMISSIVE].used)
        replace_black_with_white(material->emissive);
}

void texture_binding_flip_v(TextureBinding *binding) {
    binding->transform.offset[1] = 1 - binding->transform.scale[1] - binding->transform.offset[1];
}
