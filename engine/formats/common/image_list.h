// The images that a model's materials refer to, until the importer process decodes them into textures.
#pragma once

#include "formats/common/load_context.h"

// A path that consists of this character and an index denotes an image embedded in the model.
constexpr char EMBEDDED_IMAGE_PREFIX = '*';

// Zero-initialise it.
typedef struct ImageList {
    GPtrArray *paths; // two per texture: the colour image, then the alpha mask or ""; nullptr while empty
    GHashTable *texture_indices;
} ImageList;

void image_list_deinit(ImageList *images);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ImageList, image_list_deinit)

// Makes `binding` use the image, which is listed once however many bindings use it. `alpha_path` may be
// nullptr.
[[nodiscard]] bool image_list_bind(ImageList *images, TextureBinding *binding, const char *path,
                                   const char *alpha_path, Error *error);

void warn_about_missing_image(SceneAsset *asset, const char *name);

// file_resolver_resolve, with a warning if the image is missing.
[[nodiscard]] bool resolve_image_path(LoadContext *context, const char *referrer_path, const char *name,
                                      char **path);

// Removes the textures that failed to decode, which have no texels, and disables the bindings to them.
void scene_remove_failed_textures(SceneAsset *asset);
