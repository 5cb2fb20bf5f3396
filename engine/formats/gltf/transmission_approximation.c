#include "formats/gltf/transmission_approximation.h"

#include "base/array.h"
#include "formats/common/model_limits.h"
#include "formats/importer/resource_limits.h"
#include "scene/scene_builder.h"

#include <glib.h>

static constexpr float MAX_TRANSPARENCY = 0.75f; // so that clear glass stays visible

// The inputs of a combined texture.
typedef struct CombinedTexture {
    uint32_t base_color; // NO_INDEX for white
    uint32_t transmission;
    float factor;
} CombinedTexture;

typedef struct Approximation {
    SceneAsset *asset;
    uint32_t first_combined_texture;
    GArray *combined_textures; // parallel to the asset's textures from `first_combined_texture`
    uint64_t texel_count;
    Error *error;
} Approximation;

static uint32_t get_texture_index(const SceneAsset *asset, const TextureBinding *binding) {
    return binding->used && binding->texture < asset->texture_count &&
                   asset->textures[binding->texture].texels
               ? binding->texture
               : NO_INDEX;
}

static bool has_same_mapping(const TextureBinding *a, const TextureBinding *b) {
    bool is_same = a->uv_set == b->uv_set && a->transform.rotation == b->transform.rotation;
    for (int i = 0; i < 2; i++)
        is_same = is_same && a->transform.offset[i] == b->transform.offset[i] &&
                  a->transform.scale[i] == b->transform.scale[i];
    return is_same;
}

// The texel nearest to (x, y) of `grid`.
static Color8 get_scaled_texel(const Texture *texture, const Texture *grid, size_t x, size_t y) {
    return texture
        ->texels[y * texture->height / grid->height * texture->width + x * texture->width / grid->width];
}

// Leaves `*index` unchanged if the texture would exceed the limits.
static bool get_combined_texture(Approximation *approximation, CombinedTexture key, uint32_t *index) {
    SceneAsset *asset = approximation->asset;
    for (uint32_t i = 0; i < approximation->combined_textures->len; i++) {
        CombinedTexture other = g_array_index(approximation->combined_textures, CombinedTexture, i);
        if (other.base_color == key.base_color && other.transmission == key.transmission &&
            other.factor == key.factor) {
            *index = approximation->first_combined_texture + i;
            return true;
        }
    }
    Texture base = key.base_color != NO_INDEX ? asset->textures[key.base_color]
                                              : (Texture){1, 1, &(Color8){255, 255, 255, 255}};
    Texture transmission = asset->textures[key.transmission];
    Texture result = {MAX(base.width, transmission.width), MAX(base.height, transmission.height), nullptr};
    size_t texel_count = (size_t)result.width * result.height;
    if (asset->texture_count == MAX_TEXTURE_COUNT ||
        approximation->texel_count + texel_count > MAX_TOTAL_TEXEL_COUNT)
        return true;
    approximation->texel_count += texel_count;
    resource_limits_raise(texel_count * sizeof(Color8));
    result.texels = array_create(texel_count, sizeof(Color8), approximation->error);
    for (size_t y = 0; result.texels && y < result.height; y++) {
        for (size_t x = 0; x < result.width; x++) {
            Color8 *texel = &result.texels[y * result.width + x];
            *texel = get_scaled_texel(&base, &result, x, y);
            texel->a = 255 - (uint8_t)(MAX_TRANSPARENCY * key.factor *
                                       get_scaled_texel(&transmission, &result, x, y).r);
        }
    }
    *index = asset->texture_count;
    g_array_append_val(approximation->combined_textures, key);
    return result.texels && scene_asset_add_texture(asset, result, approximation->error);
}

static float estimate_mean_red(const Texture *texture) {
    constexpr Texture GRID = {32, 32, nullptr};
    float sum = 0;
    for (size_t y = 0; y < GRID.height; y++)
        for (size_t x = 0; x < GRID.width; x++)
            sum += get_scaled_texel(texture, &GRID, x, y).r;
    return sum / (255 * GRID.width * GRID.height);
}

static bool approximate_material(Approximation *approximation, Material *material) {
    const SceneAsset *asset = approximation->asset;
    TextureBinding *base = &material->textures[TEXTURE_SLOT_BASE_COLOR];
    const TextureBinding *transmission = &material->textures[TEXTURE_SLOT_TRANSMISSION];
    CombinedTexture key = {get_texture_index(asset, base), get_texture_index(asset, transmission),
                           material->transmission};
    uint32_t combined = NO_INDEX;
    if (key.transmission != NO_INDEX &&
        (key.base_color == NO_INDEX || has_same_mapping(base, transmission)) &&
        !get_combined_texture(approximation, key, &combined))
        return false;
    material->alpha_mode = ALPHA_BLEND;
    if (combined == NO_INDEX) {
        float mean = key.transmission != NO_INDEX ? estimate_mean_red(&asset->textures[key.transmission]) : 1;
        material->base_color[3] = 1 - MAX_TRANSPARENCY * key.factor * mean;
        return true;
    }
    if (key.base_color == NO_INDEX)
        *base = *transmission;
    base->texture = combined;
    material->base_color[3] = 1;
    return true;
}

// The viewer removes textures that have no texels.
static void free_unbound_textures(SceneAsset *asset) {
    bool is_bound[MAX_TEXTURE_COUNT] = {};
    for (uint32_t i = 0; i < asset->material_count; i++)
        for (TextureSlot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            is_bound[asset->materials[i].textures[slot].texture] |= asset->materials[i].textures[slot].used;
    for (uint32_t i = 0; i < asset->texture_count; i++)
        if (!is_bound[i])
            g_clear_pointer(&asset->textures[i].texels, free);
}

bool has_transmission_textures(const SceneAsset *asset) {
    for (uint32_t i = 0; i < asset->material_count; i++)
        if (asset->materials[i].textures[TEXTURE_SLOT_TRANSMISSION].used)
            return true;
    return false;
}

bool approximate_transmission(SceneAsset *asset, Error *error) {
    g_autoptr(GArray) combined_textures = g_array_new(FALSE, FALSE, sizeof(CombinedTexture));
    Approximation approximation = {asset, asset->texture_count, combined_textures, 0, error};
    for (uint32_t i = 0; i < asset->texture_count; i++)
        approximation.texel_count += (uint64_t)asset->textures[i].width * asset->textures[i].height;
    for (uint32_t i = 0; i < asset->material_count; i++) {
        Material *material = &asset->materials[i];
        if (material->transmission > 0 && material->alpha_mode == ALPHA_OPAQUE &&
            !approximate_material(&approximation, material))
            return false;
    }
    free_unbound_textures(asset);
    return true;
}
