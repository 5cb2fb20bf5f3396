// Converts each material when a primitive first uses it.
#pragma once

#include "formats/gltf/gltf_images.h"

#define GLTF_VARIANTS_PATH "extensions/KHR_materials_variants/variants"

typedef struct GltfMaterial {
    bool is_converted;
    uint32_t index;                       // in the asset
    uint32_t texcoord_sets[UV_SET_COUNT]; // the N of the TEXCOORD_N that each UV set must hold, or NO_INDEX
} GltfMaterial;

typedef struct GltfMaterials {
    GltfDocument *document;
    GltfImages *images;
    uint32_t count;
    GltfMaterial *materials; // the file's, then the defaults without and with vertex colours
} GltfMaterials;

// Also adds the names of the material variants. Release `materials` with free(), even after a failure.
[[nodiscard]] bool gltf_materials_init(GltfMaterials *materials, GltfImages *images);

// The material that `index` refers to, or else a default. Returns nullptr on failure.
[[nodiscard]] const GltfMaterial *gltf_materials_get(GltfMaterials *materials, const JsonValue *index,
                                                     bool has_vertex_colors);
