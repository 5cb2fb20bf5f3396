// MTL, the material library format of OBJ.
#pragma once

#include "formats/common/image_list.h"
#include "formats/common/token.h"

// The materials that an OBJ file uses, and the libraries that it names.
typedef struct MaterialReferences {
    GHashTable *material_indices; // from a name to a uint32_t index into SceneAsset.materials
    GPtrArray *mtllib_arguments;  // the rest of each distinct mtllib line, in order
    GString *inline_library;      // the MTL statements in the OBJ file itself, which take precedence
} MaterialReferences;

// Whether `keyword` starts a statement that may follow `newmtl`.
bool mtl_is_property_keyword(Token keyword);

// Defines the asset's materials and adds their images to `images`. Every map is recorded as a dependency,
// drawn or not. A missing or unreadable library is only a warning.
[[nodiscard]] bool mtl_read_libraries(LoadContext *context, const MaterialReferences *references,
                                      ImageList *images);
