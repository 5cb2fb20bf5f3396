// Finds the image of each texture, and decodes those that materials use.
#pragma once

#include "formats/common/image_list.h"
#include "formats/gltf/gltf_buffers.h"
#include "formats/importer/image_decoder.h"

typedef struct GltfImages {
    GltfBuffers *buffers;
    uint32_t count;
    char **paths;           // for the ImageList; nullptr for a missing file
    EncodedImage *embedded; // read when first bound
    ImageList list;
} GltfImages;

// Records every external image as a dependency. Call gltf_images_deinit even after a failure.
[[nodiscard]] bool gltf_images_init(GltfImages *images, GltfBuffers *buffers);

// Accepts a zeroed struct.
void gltf_images_deinit(GltfImages *images);

// Sets the binding's image and sampler from `texture`. Without a readable image it stays unused.
[[nodiscard]] bool gltf_images_bind(GltfImages *images, const JsonValue *texture, TextureBinding *binding);

// Makes the bound images textures, as decode_images_to_output does.
[[nodiscard]] bool gltf_images_decode(const GltfImages *images, FILE *output);
