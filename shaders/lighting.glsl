// Analytic studio lighting in view space: a key light and a fill light that are fixed to the camera, and a
// hemisphere light that is fixed to the world's up axis.

const vec3 KEY_DIRECTION = normalize(vec3(-0.5, 0.6, 0.62));
const vec3 FILL_DIRECTION = normalize(vec3(0.8, -0.1, 0.55));
const vec3 KEY_COLOR = vec3(0.78, 0.755, 0.71);
const vec3 FILL_COLOR = vec3(0.16, 0.175, 0.21);
const vec3 SKY_COLOR = vec3(0.24, 0.25, 0.275);
const vec3 GROUND_COLOR = vec3(0.075, 0.07, 0.065);
const float DIELECTRIC_F0 = 0.04;

struct Surface {
    vec3 normal;
    float normal_dot_up;
    vec3 base_color;
    float metallic, roughness, occlusion;
};

// The key light's GGX distribution times Kelemen's visibility term, without the Fresnel term.
float evaluate_ggx_specular(Surface surface, vec3 to_eye) {
    vec3 half_vector = KEY_DIRECTION + to_eye; // not normalised
    float length_squared = dot(half_vector, half_vector); // also 4 (l.h)^2
    float n_dot_h = dot(surface.normal, half_vector);
    float alpha = max(surface.roughness * surface.roughness, 0.02); // the minimum models the light's size
    float denominator = n_dot_h * n_dot_h * (alpha * alpha - 1.0) + length_squared;
    return alpha * alpha * length_squared / (denominator * denominator);
}

float evaluate_area_light(vec3 direction, vec3 light_direction, float size, float blur) {
    float radius = size + blur;
    return size / radius *
           smoothstep(1.0 - 1.5 * radius - 0.5 * size, 1.0 - 0.6 * size, dot(direction, light_direction));
}

// The environment's radiance in a direction, prefiltered for a roughness.
vec3 sample_environment(vec3 direction, vec3 up, float roughness) {
    float blur = roughness * roughness;
    float elevation = dot(direction, up);
    vec3 sky = mix(vec3(0.62, 0.62, 0.63), vec3(0.36, 0.40, 0.47), max(elevation, 0.0));
    vec3 ground = mix(vec3(0.17, 0.16, 0.15), vec3(0.30, 0.29, 0.27), max(-elevation, 0.0));
    return mix(ground, sky, smoothstep(-0.03 - blur, 0.03 + blur, elevation)) +
           3.0 * KEY_COLOR * evaluate_area_light(direction, KEY_DIRECTION, 0.07, blur) +
           7.0 * FILL_COLOR * evaluate_area_light(direction, FILL_DIRECTION, 0.05, blur);
}

// The identity up to a knee. Above it, the peak is compressed and the colour is desaturated.
vec3 tonemap_neutral(vec3 color) {
    const float knee = 0.8;
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float new_peak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(new_peak), color * (new_peak / peak), 1.0 / (1.0 + 0.2 * (peak - new_peak)));
}

vec3 compute_key_irradiance(Surface surface) {
    return KEY_COLOR * max(dot(surface.normal, KEY_DIRECTION), 0.0);
}

vec3 evaluate_diffuse(Surface surface) {
    vec3 ambient = mix(GROUND_COLOR, SKY_COLOR, surface.normal_dot_up * 0.5 + 0.5) +
                   FILL_COLOR * max(dot(surface.normal, FILL_DIRECTION), 0.0);
    return 0.96 * surface.base_color * (compute_key_irradiance(surface) + ambient * surface.occlusion);
}

// The fast path, which most large models take. A rough dielectric reflects almost none of the environment,
// and its wide specular lobe hardly depends on the view direction.
vec3 shade_matte(Surface surface) {
    float specular = DIELECTRIC_F0 * evaluate_ggx_specular(surface, vec3(0, 0, 1));
    return evaluate_diffuse(surface) + compute_key_irradiance(surface) * specular + 0.012 * surface.occlusion;
}

vec3 shade_glossy(Surface surface, vec3 to_eye, vec3 up) {
    vec3 f0 = mix(vec3(DIELECTRIC_F0), surface.base_color, surface.metallic);
    float grazing = 1.0 - clamp(dot(surface.normal, to_eye), 0.0, 1.0);
    float smoothness = 1.0 - surface.roughness;
    vec3 fresnel = mix(f0, max(f0, smoothness * smoothness), grazing * grazing * grazing * grazing * grazing);
    vec3 reflection = sample_environment(reflect(-to_eye, surface.normal), up, surface.roughness);
    return tonemap_neutral((1.0 - surface.metallic) * evaluate_diffuse(surface) +
                           compute_key_irradiance(surface) * f0 * evaluate_ggx_specular(surface, to_eye) +
                           fresnel * reflection * surface.occlusion);
}
