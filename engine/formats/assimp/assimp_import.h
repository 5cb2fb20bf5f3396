// One run of assimp. It sees only the model, so it opens nothing that FileResolver has not recorded.
#pragma once

#include "formats/common/image_list.h"
#include "formats/common/token.h"

#include <assimp/scene.h>

typedef struct AssimpImport {
    LoadContext *context;
    const struct aiScene *scene; // lives until the process exits
    ImageList images;
    GHashTable *embedded_image_paths; // from a base name to a path for `images`; created on first use
} AssimpImport;

// Initialises `import` by parsing the concatenation of `pieces` or, if that is nullptr, the context's source.
[[nodiscard]] bool assimp_import_run(AssimpImport *import, LoadContext *context, const char *extension,
                                     const Token *pieces, size_t piece_count);

// Adds `images` to the asset as textures.
[[nodiscard]] bool assimp_import_decode_images(const AssimpImport *import);

static inline Affine3d affine_from_assimp(const struct aiMatrix4x4 *matrix) {
    return (Affine3d){.rows = {{matrix->a1, matrix->a2, matrix->a3, matrix->a4},
                               {matrix->b1, matrix->b2, matrix->b3, matrix->b4},
                               {matrix->c1, matrix->c2, matrix->c3, matrix->c4}}};
}
