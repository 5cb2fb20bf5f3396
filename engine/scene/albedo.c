#include "scene/albedo.h"

#include "math/srgb.h"

#include <glib.h>

static constexpr uint32_t MAX_SAMPLED_INSTANCES = 512;
static constexpr uint32_t MAX_SAMPLE_COUNT = 2048;
static constexpr float MAX_DARK_LUMINANCE = 0.07f;
static constexpr float MIN_LIGHT_LUMINANCE = 0.55f;
static constexpr double MIN_DARK_FRACTION = 1.0 / 3;

typedef struct AlbedoHistogram {
    double dark, light, total; // sums of sample weights
} AlbedoHistogram;

static void multiply_color(float color[3], Color8 factor) {
    color[0] *= srgb_decode(factor.r);
    color[1] *= srgb_decode(factor.g);
    color[2] *= srgb_decode(factor.b);
}

// Every address mode is treated as repeat, which is enough for an estimate.
static uint32_t get_texel_coordinate(const float row[3], vec2s uv, uint32_t size) {
    float coordinate = row[0] * uv.x + row[1] * uv.y + row[2];
    return isfinite(coordinate) ? MIN((uint32_t)((coordinate - floorf(coordinate)) * (float)size), size - 1)
                                : 0;
}

// `weights` are barycentric, one for each of `vertices`.
static float sample_luminance(const SceneState *scene, const MeshInstance *instance,
                              const uint32_t vertices[3], const float weights[3]) {
    const Mesh *mesh = scene_state_get_mesh(scene, instance);
    const Material *material = &scene->materials[instance->material];
    float color[3] = {material->base_color[0], material->base_color[1], material->base_color[2]};
    if (mesh->colors)
        multiply_color(color, mesh->colors[vertices[0]]);
    const TextureBinding *binding = &material->textures[TEXTURE_SLOT_BASE_COLOR];
    if (binding->used && mesh->uvs[binding->uv_set]) {
        vec2s uv = {};
        for (int i = 0; i < 3; i++) {
            uv.x += weights[i] * mesh->uvs[binding->uv_set][vertices[i]].x;
            uv.y += weights[i] * mesh->uvs[binding->uv_set][vertices[i]].y;
        }
        const Texture *texture = &scene->asset->textures[binding->texture];
        UvMatrix matrix = uv_transform_to_matrix(binding->transform);
        size_t row = get_texel_coordinate(matrix.rows[1], uv, texture->height);
        multiply_color(
            color,
            texture->texels[row * texture->width + get_texel_coordinate(matrix.rows[0], uv, texture->width)]);
    }
    return 0.2126f * color[0] + 0.7152f * color[1] + 0.0722f * color[2];
}

static double compute_triangle_area(const Mesh *mesh, const Affine3d *transform, const uint32_t vertices[3]) {
    tripod_vec3 first = affine_transform_point(transform, mesh->positions[vertices[0]]);
    return tripod_vec3_length(tripod_vec3_cross(
               tripod_vec3_sub(affine_transform_point(transform, mesh->positions[vertices[1]]), first),
               tripod_vec3_sub(affine_transform_point(transform, mesh->positions[vertices[2]]), first))) /
           2;
}

// A point or a line covers about `point_area`.
static void sample_instance(const SceneState *scene, const MeshInstance *instance, uint32_t sample_count,
                            double point_area, AlbedoHistogram *histogram) {
    const Mesh *mesh = scene_state_get_mesh(scene, instance);
    uint32_t primitive_count = mesh_get_primitive_count(mesh),
             stride = topology_get_vertex_count(mesh->topology);
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        // The R2 low-discrepancy sequence, folded into the triangle.
        float u = (float)fmod(0.5 + 0.7548776662 * sample, 1),
              v = (float)fmod(0.5 + 0.5698402910 * sample, 1);
        const float weights[3] = {fminf(u, v), fabsf(u - v), 1 - fmaxf(u, v)};
        size_t primitive = (uint64_t)sample * primitive_count / sample_count;
        uint32_t vertices[3];
        for (uint32_t i = 0; i < 3; i++)
            vertices[i] =
                mesh->indices ? mesh->indices[primitive * stride + i % stride] : (uint32_t)primitive;

        double area = mesh->topology == TOPOLOGY_TRIANGLES
                          ? compute_triangle_area(mesh, &instance->transform, vertices)
                          : point_area;
        double weight = area * primitive_count / sample_count;
        float luminance = sample_luminance(scene, instance, vertices, weights);
        histogram->total += weight;
        histogram->dark += luminance <= MAX_DARK_LUMINANCE ? weight : 0;
        histogram->light += luminance >= MIN_LIGHT_LUMINANCE ? weight : 0;
    }
}

bool scene_is_mostly_dark(const SceneState *scene) {
    uint32_t instance_stride = scene->visible_instance_count / MAX_SAMPLED_INSTANCES + 1;
    uint32_t sample_count = MAX_SAMPLE_COUNT / CLAMP(scene->visible_instance_count, 1, MAX_SAMPLED_INSTANCES);
    double pixel_size = tripod_vec3_distance(scene->min, scene->max) / 1000;
    AlbedoHistogram histogram = {};
    for (uint32_t i = 0, visible_index = 0; i < scene->instance_count; i++)
        if (scene->instances[i].visible && visible_index++ % instance_stride == 0)
            sample_instance(scene, &scene->instances[i], sample_count, pixel_size * pixel_size, &histogram);
    return histogram.dark > fmax(histogram.light, MIN_DARK_FRACTION * histogram.total);
}
