#version 450
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"
#include "shared.h"

layout(constant_id = 0) const uint variant = 0u;
layout(set = VIEW_SET, binding = 0) uniform View { ViewConstants view; };
layout(set = MATERIAL_SET, binding = 0) uniform Material { MaterialRecord material; };
layout(set = MATERIAL_SET, binding = 1) uniform sampler2D textures[MATERIAL_TEXTURE_COUNT];

// Centroid interpolation: a pixel's centre may lie far outside a tiny triangle that covers one sample.
layout(location = 0) centroid in vec4 normal;
layout(location = 1) centroid in vec4 color;
layout(location = 2) in vec4 uvs;
layout(location = 3) in vec3 view_position;

layout(location = 0) out vec4 pixel;

bool has_variant(uint bits) { return (variant & bits) != 0u; }

vec2 get_uv(int slot) {
    vec3 uv = vec3(has_variant(TEXTURE_USES_UV1(slot)) ? uvs.zw : uvs.xy, 1.0);
    return vec2(dot(material.uv_transforms[2 * slot].xyz, uv), dot(material.uv_transforms[2 * slot + 1].xyz, uv));
}

// A macro, since some devices index an array of textures only by constants.
#define SAMPLE(slot) (has_variant(HAS_TEXTURE(slot)) ? texture(textures[slot], get_uv(slot)) : vec4(1.0))

vec3 safe_normalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }

// Derives the tangent frame from the screen-space derivatives of the position and the texture coordinate.
vec3 apply_normal_map(vec3 n) {
    vec2 duv_dx = dFdx(get_uv(NORMAL_TEXTURE)), duv_dy = dFdy(get_uv(NORMAL_TEXTURE));
    vec3 dp_dx = dFdx(view_position), dp_dy = dFdy(view_position);
    float handedness = sign(duv_dx.x * duv_dy.y - duv_dy.x * duv_dx.y);
    vec3 dp_du = (dp_dx * duv_dy.y - dp_dy * duv_dx.y) * handedness;
    vec3 dp_dv = (dp_dy * duv_dx.x - dp_dx * duv_dy.x) * handedness;
    vec3 tangent = safe_normalize(dp_du - n * dot(dp_du, n));
    vec3 bitangent = cross(n, tangent);
    bitangent *= -sign(dot(bitangent, dp_dv)); // green points up the image, and v points down

    vec3 tangent_normal = SAMPLE(NORMAL_TEXTURE).xyz * 2.0 - 1.0;
    return safe_normalize((tangent * tangent_normal.x + bitangent * tangent_normal.y) * material.factors.z +
                          n * tangent_normal.z);
}

vec3 shade_surface(vec3 base_color) {
    bool is_back_facing = has_variant(IS_LINES | IS_POINTS) ? normal.z < 0.0 : !gl_FrontFacing;
    vec4 n = normal * inversesqrt(max(dot(normal.xyz, normal.xyz), 1e-30));
    if (has_variant(HAS_TEXTURE(NORMAL_TEXTURE))) {
        n.xyz = apply_normal_map(n.xyz);
        n.w = dot(n.xyz, view.up.xyz);
    }
    n = is_back_facing ? -n : n;

    vec2 metallic_roughness = material.factors.xy * SAMPLE(METALLIC_ROUGHNESS_TEXTURE).bg;
    float occlusion = has_variant(HAS_TEXTURE(OCCLUSION_TEXTURE))
                          ? mix(1.0, SAMPLE(OCCLUSION_TEXTURE).r, material.factors.w)
                          : 1.0;
    Surface surface = Surface(n.xyz, n.w, base_color, metallic_roughness.x, metallic_roughness.y, occlusion);
    vec3 to_eye = normalize(vec3(gl_FragCoord.xy * view.eye_ray.xy + view.eye_ray.zw, 1.0));
    vec3 radiance = has_variant(IS_GLOSSY) ? shade_glossy(surface, to_eye, view.up.xyz) : shade_matte(surface);
    return has_variant(IS_EMISSIVE) ? radiance + material.emissive.rgb * SAMPLE(EMISSIVE_TEXTURE).rgb : radiance;
}

void main() {
    if (has_variant(IS_EDGES)) {
        pixel = vec4(shade_surface(vec3(0.1, 0.12, 0.16)), 1.0); // lit, so that dense edges still show the shape
        return;
    }
    vec4 base = material.base_color * SAMPLE(BASE_COLOR_TEXTURE);
    if (has_variant(HAS_COLORS | IS_DEPTH_CUED))
        base *= color;
    vec3 radiance = has_variant(HAS_NORMALS) ? shade_surface(base.rgb) : base.rgb;
    float alpha_cutoff = has_variant(IS_MASKED) ? material.emissive.w : MIN_OPAQUE_ALPHA;
    if (has_variant(IS_MASKED | IS_OPAQUE_PREPASS) && base.a < alpha_cutoff)
        discard;
    pixel = has_variant(IS_BLENDED) ? vec4(min(radiance, 1.0) * base.a, base.a) : vec4(radiance, 1.0);
}
