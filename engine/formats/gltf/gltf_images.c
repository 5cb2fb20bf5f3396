#include "formats/gltf/gltf_images.h"

#include "base/array.h"
#include "scene/scene_builder.h"

static constexpr int GLTF_NEAREST = 9728;
static constexpr int GLTF_CLAMP_TO_EDGE = 33071;
static constexpr int GLTF_MIRRORED_REPEAT = 33648;

static const JsonValue *get_image(const GltfImages *images, uint32_t index) {
    return json_get_element(gltf_get_value(images->buffers->document, "images"), index);
}

static const char *get_uri(const GltfImages *images, uint32_t index) {
    return json_get_string(json_get_member(get_image(images, index), "uri"));
}

static bool is_external_uri(const char *uri) {
    return *uri && !is_data_uri(uri);
}

bool gltf_images_init(GltfImages *images, GltfBuffers *buffers) {
    LoadContext *context = buffers->document->context;
    uint32_t count = json_get_length(gltf_get_value(buffers->document, "images"));
    *images = (GltfImages){.buffers = buffers,
                           .paths = array_create_zeroed(count, sizeof(char *), context->error),
                           .embedded = array_create_zeroed(count, sizeof(EncodedImage), context->error)};
    if (!images->paths || !images->embedded)
        return false;
    images->count = count;
    for (uint32_t i = 0; i < count; i++) {
        const char *uri = get_uri(images, i);
        if (!is_external_uri(uri))
            images->paths[i] = g_strdup_printf("%c%u", EMBEDDED_IMAGE_PREFIX, i);
        else if (!file_resolver_resolve(&context->resolver, context->request->path, uri, &images->paths[i],
                                        context->error))
            return false;
    }
    return true;
}

void gltf_images_deinit(GltfImages *images) {
    for (uint32_t i = 0; i < images->count; i++) {
        g_free(images->paths[i]);
        free((void *)images->embedded[i].bytes);
    }
    free(images->paths);
    free(images->embedded);
    image_list_deinit(&images->list);
}

static bool read_embedded_image(GltfImages *images, uint32_t index) {
    Error *error = images->buffers->document->error;
    EncodedImage *image = &images->embedded[index];
    const char *uri = get_uri(images, index);
    GltfSpan span;
    if (image->bytes || is_external_uri(uri))
        return true;
    if (*uri)
        image->bytes = decode_data_uri(uri, &image->size, error);
    else if (gltf_open_buffer_view(images->buffers, get_image(images, index), &span, &(uint64_t){0}))
        *image = (EncodedImage){gltf_span_copy(images->buffers, &span), span.source.size};
    return image->bytes || FAIL_IN(error, "images[%u]: ", index);
}

// Prefers a WebP image that exists to the fallback. Returns NO_INDEX if there is neither.
static uint32_t select_image(const GltfImages *images, const JsonValue *texture) {
    GltfDocument *document = images->buffers->document;
    const JsonValue *array = gltf_get_value(document, "images");
    uint32_t webp = gltf_find_index(json_find_path(texture, "extensions/EXT_texture_webp/source"), array);
    uint32_t fallback = gltf_find_index(json_get_member(texture, "source"), array);
    uint32_t index = webp != NO_INDEX && (images->paths[webp] || fallback == NO_INDEX) ? webp : fallback;
    if (gltf_get_extension(texture, "KHR_texture_basisu"))
        scene_asset_add_warning(
            document->asset, "KTX2 textures (KHR_texture_basisu) are not supported, so %s are used",
            index != NO_INDEX ? "their fallback images" : "the materials' colour factors");
    else if (index == NO_INDEX)
        scene_asset_add_warning(document->asset,
                                "a texture is skipped: it has no image in a supported format");
    return index;
}

static void read_sampler(const JsonValue *sampler, TextureBinding *binding) {
    binding->nearest = json_get_number(json_get_member(sampler, "magFilter"), 0) == GLTF_NEAREST;
    for (int axis = 0; axis < 2; axis++) {
        double wrap = json_get_number(json_get_member(sampler, axis ? "wrapT" : "wrapS"), 0);
        binding->address_modes[axis] = wrap == GLTF_CLAMP_TO_EDGE     ? ADDRESS_MODE_CLAMP
                                       : wrap == GLTF_MIRRORED_REPEAT ? ADDRESS_MODE_MIRROR
                                                                      : ADDRESS_MODE_REPEAT;
    }
}

bool gltf_images_bind(GltfImages *images, const JsonValue *texture, TextureBinding *binding) {
    GltfDocument *document = images->buffers->document;
    uint32_t index = select_image(images, texture);
    if (index == NO_INDEX)
        return true;
    if (!images->paths[index]) {
        warn_about_missing_image(document->asset, get_uri(images, index));
        return true;
    }
    if (!read_embedded_image(images, index))
        return gltf_convert_error_to_warning(document, "a texture is skipped");
    read_sampler(gltf_find_element(document, "samplers", json_get_member(texture, "sampler")), binding);
    return image_list_bind(&images->list, binding, images->paths[index], nullptr, document->error);
}

bool gltf_images_decode(const GltfImages *images, FILE *output) {
    const GPtrArray *paths = images->list.paths;
    return !paths || decode_images_to_output(images->buffers->document->context,
                                             (ImageSources){(char *const *)paths->pdata, paths->len / 2,
                                                            images->embedded, images->count},
                                             output);
}
