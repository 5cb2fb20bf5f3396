// Adds a material to the asset for each distinct surface of a 3MF file, and lists the images that they use.
#pragma once

#include "formats/3mf/3mf_properties.h"

// The source of one of the asset's textures.
typedef struct TextureSource {
    const char *part_name;
    Color8 background; // as in SurfaceProperty
} TextureSource;

// Initialise `context` and `package`, and zero the rest.
typedef struct MaterialCache {
    LoadContext *context;
    Package3mf *package;
    GHashTable *material_indices;
    TextureSource *textures;
    size_t texture_count, texture_capacity, background_count;
} MaterialCache;

void material_cache_deinit(MaterialCache *cache);

// Sets `*index` to the material for a triangle whose first corner has `property`, which is nullptr for a
// triangle without one. Unless the property is a material, the base colour is white.
[[nodiscard]] bool material_cache_get_index(MaterialCache *cache, const SurfaceProperty *property,
                                            uint32_t *index);

// Composites a decoded texture over the background of its source, if it has one.
void texture_source_apply_background(const TextureSource *source, Texture *texture);
