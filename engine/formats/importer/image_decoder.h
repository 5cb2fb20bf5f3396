// Decodes images in parallel: JPEG with libjpeg-turbo, since scans have very large ones, WebP with libwebp,
// EXR with tinyexr, and the other formats with stb_image.
#pragma once

#include "formats/common/load_context.h"

#include <stdio.h>

typedef struct EncodedImage {
    const uint8_t *bytes; // nullptr if the model does not contain the image as a file
    size_t size;
} EncodedImage;

typedef struct ImageSources {
    char *const *paths; // two per texture, as in ImageList
    size_t texture_count;
    const EncodedImage *embedded_images;
    size_t embedded_image_count;
} ImageSources;

// Adds the textures to the context's asset. One that cannot be decoded gets a warning and has no texels.
[[nodiscard]] bool decode_images(LoadContext *context, ImageSources sources);

// The same, but unless `output` is nullptr each texture is written to it as a record instead, as soon as it
// is decoded. The next image then reuses its memory.
[[nodiscard]] bool decode_images_to_output(LoadContext *context, ImageSources sources, FILE *output);
