#include "formats/common/image_list.h"

#include "formats/common/model_limits.h"
#include "scene/scene_builder.h"

void image_list_deinit(ImageList *images) {
    g_clear_pointer(&images->paths, g_ptr_array_unref);
    g_clear_pointer(&images->texture_indices, g_hash_table_unref);
}

bool image_list_bind(ImageList *images, TextureBinding *binding, const char *path, const char *alpha_path,
                     Error *error) {
    if (!images->paths) {
        images->paths = g_ptr_array_new_with_free_func(g_free);
        images->texture_indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    }
    if (!alpha_path || strcmp(alpha_path, path) == 0)
        alpha_path = "";
    g_autofree char *key = g_strjoin("\n", path, alpha_path, nullptr);
    const uint32_t *existing_index = g_hash_table_lookup(images->texture_indices, key);
    binding->texture = existing_index ? *existing_index : images->paths->len / 2;
    if (binding->texture >= MAX_TEXTURE_COUNT)
        return FAIL(error, "the texture count exceeds the maximum of %u", MAX_TEXTURE_COUNT);
    if (!existing_index) {
        g_hash_table_insert(images->texture_indices, g_steal_pointer(&key),
                            g_memdup2(&binding->texture, sizeof binding->texture));
        g_ptr_array_add(images->paths, g_strdup(path));
        g_ptr_array_add(images->paths, g_strdup(alpha_path));
    }
    binding->used = true;
    return true;
}

void warn_about_missing_image(SceneAsset *asset, const char *name) {
    scene_asset_add_warning(asset, "the texture '%s' is missing; put it beside the model", name);
}

bool resolve_image_path(LoadContext *context, const char *referrer_path, const char *name, char **path) {
    if (!file_resolver_resolve(&context->resolver, referrer_path, name, path, context->error))
        return false;
    if (!*path)
        warn_about_missing_image(context->asset, name);
    return true;
}

// Older formats use one keyword for height maps and normal maps. Only height maps are greyscale.
static bool is_height_map(const Texture *texture) {
    constexpr size_t SAMPLE_COUNT = 256;
    constexpr int MAX_CHANNEL_DIFFERENCE = 8;
    size_t texel_count = (size_t)texture->width * texture->height;
    for (size_t i = 0; i < texel_count; i += texel_count / SAMPLE_COUNT + 1)
        if (abs(texture->texels[i].b - texture->texels[i].r) > MAX_CHANNEL_DIFFERENCE)
            return false;
    return true;
}

void scene_remove_failed_textures(SceneAsset *asset) {
    uint32_t remap[MAX_TEXTURE_COUNT], kept_count = 0;
    for (uint32_t i = 0; i < asset->texture_count; i++) {
        remap[i] = asset->textures[i].texels ? kept_count : NO_INDEX;
        if (asset->textures[i].texels)
            asset->textures[kept_count++] = asset->textures[i];
    }
    for (uint32_t i = 0; i < asset->material_count; i++) {
        Material *material = &asset->materials[i];
        for (TextureSlot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
            TextureBinding *binding = &material->textures[slot];
            if (!binding->used)
                continue;
            uint32_t index = binding->texture < asset->texture_count ? remap[binding->texture] : NO_INDEX;
            binding->used = index < kept_count &&
                            !(slot == TEXTURE_SLOT_NORMAL && is_height_map(&asset->textures[index]));
            binding->texture = binding->used ? index : 0;
            if (!binding->used && slot == TEXTURE_SLOT_EMISSIVE) // otherwise the whole surface would emit
                memset(material->emissive, 0, sizeof material->emissive);
        }
    }
    asset->texture_count = kept_count;
}
