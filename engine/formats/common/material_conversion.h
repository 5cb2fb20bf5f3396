// Converts Phong-style materials to the metallic-roughness model.
#pragma once

#include "scene/material.h"

// For a surface without a material. With `is_modulated` it is white, so that it does not darken vertex
// colours or a texture.
Material material_get_fallback(bool is_modulated);

float convert_shininess_to_roughness(double phong_exponent);

// An opacity of 0 is treated as opaque, because exporters disagree on the direction of the scale.
void material_set_opacity(Material *material, double opacity);

// Exporters leave a factor black when a texture replaces it, whereas the renderer multiplies the two.
void material_reset_black_texture_factors(Material *material);

// Converts a transform without rotation from texture coordinates whose origin is the bottom left of the
// image.
void texture_binding_flip_v(TextureBinding *binding);
