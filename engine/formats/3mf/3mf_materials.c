#include "formats/3mf/3mf_materials.h"

#include "base/array.h"
#include "formats/common/material_conversion.h"
#include "formats/common/model_limits.h"
#include "math/srgb.h"
#include "scene/scene_builder.h"

// Each background needs its own copy of an image.
static constexpr size_t MAX_BACKGROUND_COUNT = 16;

// Has no padding, so it is compared as bytes. The default material's is all zero.
typedef struct MaterialKey {
    const PropertyGroup *texture;
    Color8 color, background;
} MaterialKey;

static guint hash_key(const void *key) {
    uint64_t words[2];
    static_assert(sizeof words == sizeof(MaterialKey));
    memcpy(words, key, sizeof words);
    return (guint)((words[0] + words[1]) * 0x9E3779B97F4A7C15 >> 32);
}

static gboolean are_keys_equal(const void *a, const void *b) {
    return memcmp(a, b, sizeof(MaterialKey)) == 0;
}

void material_cache_deinit(MaterialCache *cache) {
    g_clear_pointer(&cache->material_indices, g_hash_table_unref);
    free(cache->textures);
}

static bool bind_texture(MaterialCache *cache, const MaterialKey *key, TextureBinding *binding) {
    TextureSource source = {package_3mf_find_part(cache->package, key->texture->texture_path),
                            key->background};
    if (!source.part_name) {
        scene_asset_add_warning(cache->context->asset, "the texture '%s' is missing from the package",
                                key->texture->texture_path);
        return true;
    }
    *binding = key->texture->binding;
    binding->used = true;
    for (; binding->texture < cache->texture_count; binding->texture++) {
        const TextureSource *other = &cache->textures[binding->texture];
        if (other->part_name == source.part_name &&
            (cache->background_count >= MAX_BACKGROUND_COUNT ||
             memcmp(&other->background, &source.background, sizeof(Color8)) == 0))
            return true;
    }
    if (cache->texture_count == MAX_TEXTURE_COUNT)
        return FAIL(cache->context->error, "the texture count exceeds the maximum of %u", MAX_TEXTURE_COUNT);
    if (!array_reserve(&cache->textures, &cache->texture_capacity, cache->texture_count + 1, sizeof source,
                       cache->context->error))
        return false;
    cache->textures[cache->texture_count++] = source;
    cache->background_count += source.background.a > 0;
    return true;
}

static bool add_material(MaterialCache *cache, const MaterialKey *key) {
    LoadContext *context = cache->context;
    if (context->asset->material_count == MAX_MATERIAL_COUNT)
        return FAIL(context->error, "the material count exceeds the maximum of %u", MAX_MATERIAL_COUNT);
    Material material = material_get_default();
    if (key->color.a > 0) {
        material.base_color[0] = srgb_decode(key->color.r);
        material.base_color[1] = srgb_decode(key->color.g);
        material.base_color[2] = srgb_decode(key->color.b);
        material_set_opacity(&material, key->color.a / 255.0);
    }
    return (!key->texture || bind_texture(cache, key, &material.textures[TEXTURE_SLOT_BASE_COLOR])) &&
           scene_asset_add_material(context->asset, material, context->error);
}

bool material_cache_get_index(MaterialCache *cache, const SurfaceProperty *property, uint32_t *index) {
    if (!cache->material_indices)
        cache->material_indices = g_hash_table_new_full(hash_key, are_keys_equal, g_free, nullptr);
    MaterialKey key = {};
    if (property) {
        key = (MaterialKey){property->texture,
                            property->is_material ? property->color : (Color8){255, 255, 255, 255},
                            property->texture ? property->background : (Color8){}};
        key.color.a = key.color.a ? key.color.a : 255; // as material_set_opacity treats it
    }
    void *value;
    bool is_cached = g_hash_table_lookup_extended(cache->material_indices, &key, nullptr, &value);
    if (!is_cached && cache->background_count >= MAX_BACKGROUND_COUNT) {
        key.background = (Color8){};
        is_cached = g_hash_table_lookup_extended(cache->material_indices, &key, nullptr, &value);
    }
    *index = is_cached ? GPOINTER_TO_UINT(value) : cache->context->asset->material_count;
    if (!is_cached)
        g_hash_table_insert(cache->material_indices, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(*index));
    return is_cached || add_material(cache, &key);
}

void texture_source_apply_background(const TextureSource *source, Texture *texture) {
    if (source->background.a == 0 || !texture->texels)
        return;
    for (size_t i = 0; i < (size_t)texture->width * texture->height; i++) {
        Color8 *texel = &texture->texels[i];
        if (texel->a < 255)
            *texel =
                texel->a ? color8_mix(source->background, *texel, (float)texel->a / 255) : source->background;
    }
}
