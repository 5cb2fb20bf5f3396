#include "formats/importer/image_decoder.h"

#include "base/array.h"
#include "base/thread_pool.h"
#include "formats/common/image_list.h"
#include "formats/common/model_limits.h"
#include "formats/importer/protocol_writer.h"
#include "formats/importer/resource_limits.h"
#include "math/srgb.h"
#include "scene/scene_builder.h"

#include <inttypes.h>
#include <stb_image.h>
#include <tinyexr.h>
#include <turbojpeg.h>
#include <webp/decode.h>

static constexpr uint64_t MEMORY_BYTES_PER_TEXEL = 48; // tinyexr holds two copies in floats

typedef struct DecodedImage {
    Texture texture;
    bool has_alpha;
    bool is_finished;
    Error error;
} DecodedImage;

typedef struct DecodeJob {
    LoadContext *context;
    ImageSources sources;
    DecodedImage *images; // parallel to sources.paths
    atomic_uint_least64_t total_texel_count;
    FILE *output;
    GMutex mutex; // guards `output`, the two fields below, and DecodedImage.is_finished
    size_t written_count;
    bool has_write_failed;
} DecodeJob;

static bool reserve_texels(DecodeJob *job, int64_t width, int64_t height, Error *error) {
    if (width < 1 || height < 1 || MAX(width, height) > (int)MAX_TEXTURE_DIMENSION)
        return FAIL(error, "its size is %" PRId64 " x %" PRId64 "; the maximum is %u per side", width, height,
                    MAX_TEXTURE_DIMENSION);
    uint64_t texel_count = (uint64_t)width * (uint64_t)height;
    if (atomic_fetch_add(&job->total_texel_count, texel_count) + texel_count > MAX_TOTAL_TEXEL_COUNT)
        return FAIL(error, "the total texel count exceeds the maximum of %u", MAX_TOTAL_TEXEL_COUNT);
    resource_limits_raise(texel_count * MEMORY_BYTES_PER_TEXEL);
    return true;
}

// Returns nullptr for what libjpeg-turbo cannot convert, such as CMYK.
static Color8 *decode_jpeg(EncodedImage encoded, int width, int height) {
    tjhandle decoder = tjInitDecompress();
    g_autofree Color8 *texels = array_create((size_t)width * (size_t)height, sizeof(Color8), &(Error){});
    bool ok = decoder && texels &&
              tjDecompress2(decoder, encoded.bytes, encoded.size, (uint8_t *)texels, width, 0, height,
                            TJPF_RGBA, TJFLAG_LIMITSCANS) == 0;
    tjDestroy(decoder);
    return ok ? g_steal_pointer(&texels) : nullptr;
}

static bool read_image_header(EncodedImage encoded, int *width, int *height, int *channel_count) {
    // stb_image reports an oversized PNG as an unknown format, so IHDR is read here.
    constexpr size_t PNG_DIMENSIONS_OFFSET = 16;
    uint32_t dimensions[2];
    if (encoded.size < PNG_DIMENSIONS_OFFSET + sizeof dimensions || memcmp(encoded.bytes, "\x89PNG", 4) != 0)
        return stbi_info_from_memory(encoded.bytes, (int)encoded.size, width, height, channel_count);
    memcpy(dimensions, encoded.bytes + PNG_DIMENSIONS_OFFSET, sizeof dimensions);
    *width = (int)MIN(GUINT32_FROM_BE(dimensions[0]), INT_MAX);
    *height = (int)MIN(GUINT32_FROM_BE(dimensions[1]), INT_MAX);
    return true;
}

static bool decode_with_stb(DecodeJob *job, EncodedImage encoded, DecodedImage *image) {
    int width, height, channel_count = 3;
    if (encoded.size > INT_MAX || !read_image_header(encoded, &width, &height, &channel_count))
        return FAIL(&image->error, "it has no valid PNG, JPEG, WebP, EXR, BMP, TGA, GIF, PSD or PNM header");
    if (!reserve_texels(job, width, height, &image->error))
        return false;
    bool is_jpeg = encoded.size > 2 && encoded.bytes[0] == 0xFF && encoded.bytes[1] == 0xD8;
    Color8 *texels = is_jpeg ? decode_jpeg(encoded, width, height) : nullptr;
    if (!texels)
        texels = (Color8 *)stbi_load_from_memory(encoded.bytes, (int)encoded.size, &width, &height,
                                                 &channel_count, 4);
    image->texture = (Texture){(uint32_t)width, (uint32_t)abs(height), texels};
    image->has_alpha = channel_count % 2 == 0;
    return texels || FAIL(&image->error, "it is corrupt or truncated");
}

static bool allocate_texels(DecodeJob *job, int64_t width, int64_t height, DecodedImage *image) {
    if (!reserve_texels(job, width, height, &image->error))
        return false;
    Color8 *texels = array_create((size_t)(width * height), sizeof *texels, &image->error);
    image->texture = (Texture){(uint32_t)width, (uint32_t)height, texels};
    return texels != nullptr;
}

static bool decode_webp(DecodeJob *job, EncodedImage encoded, DecodedImage *image) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(encoded.bytes, encoded.size, &features) != VP8_STATUS_OK)
        return FAIL(&image->error, "its WebP header is corrupt or truncated");
    if (!allocate_texels(job, features.width, features.height, image))
        return false;
    image->has_alpha = features.has_alpha;
    size_t row_size = sizeof(Color8) * image->texture.width;
    return WebPDecodeRGBAInto(encoded.bytes, encoded.size, (uint8_t *)image->texture.texels,
                              row_size * image->texture.height, (int)row_size) ||
           FAIL(&image->error, "it is corrupt, truncated or animated");
}

static bool check_exr_status(int status, const char *message, Error *error) {
    if (status != TINYEXR_SUCCESS)
        error_set(error, "it is not a readable EXR image: %s", message ? message : "its version is invalid");
    FreeEXRErrorMessage(message);
    return status == TINYEXR_SUCCESS;
}

// EXR colours are linear, and those above 1 are clamped. One channel is grey, and opaque.
static bool decode_exr(DecodeJob *job, EncodedImage encoded, DecodedImage *image) {
    EXRVersion version;
    EXRHeader header = {};
    const char *message = nullptr;
    int status = ParseEXRVersionFromMemory(&version, encoded.bytes, encoded.size);
    if (status == TINYEXR_SUCCESS)
        status = ParseEXRHeaderFromMemory(&header, &version, encoded.bytes, encoded.size, &message);
    EXRBox2i window = header.data_window;
    image->has_alpha = header.num_channels > 3;
    FreeEXRHeader(&header);
    if (!check_exr_status(status, g_steal_pointer(&message), &image->error) ||
        !allocate_texels(job, (int64_t)window.max_x - window.min_x + 1,
                         (int64_t)window.max_y - window.min_y + 1, image))
        return false;
    g_autofree float *values = nullptr;
    status = LoadEXRFromMemory(&values, &(int){0}, &(int){0}, encoded.bytes, encoded.size, &message);
    if (!check_exr_status(status, message, &image->error))
        return false;
    for (size_t i = 0; i < (size_t)image->texture.width * image->texture.height; i++) {
        const float *rgba = &values[4 * i];
        float alpha = image->has_alpha ? fminf(fmaxf(rgba[3], 0), 1) : 1;
        image->texture.texels[i] = (Color8){srgb_encode(rgba[0]), srgb_encode(rgba[1]), srgb_encode(rgba[2]),
                                            (uint8_t)lroundf(255 * alpha)};
    }
    return true;
}

static bool has_signature(EncodedImage encoded, size_t offset, const char *signature) {
    size_t length = strlen(signature);
    return encoded.size >= offset + length && memcmp(encoded.bytes + offset, signature, length) == 0;
}

static bool decode_bytes(DecodeJob *job, EncodedImage encoded, DecodedImage *image) {
    if (has_signature(encoded, 0, "\xABKTX"))
        return FAIL(&image->error, "KTX2 images are not supported; export it as PNG, JPEG or WebP");
    bool ok = has_signature(encoded, 0, "RIFF") && has_signature(encoded, 8, "WEBP")
                  ? decode_webp(job, encoded, image)
              : has_signature(encoded, 0, "v/1\x01") ? decode_exr(job, encoded, image)
                                                     : decode_with_stb(job, encoded, image);
    if (!ok)
        g_clear_pointer(&image->texture.texels, free);
    return ok;
}

static bool is_embedded(const char *path) {
    return path[0] == EMBEDDED_IMAGE_PREFIX && !strchr(path, '/');
}

static bool decode_path(DecodeJob *job, const char *path, DecodedImage *image) {
    if (is_embedded(path)) {
        uint64_t index = g_ascii_strtoull(path + 1, nullptr, 10);
        if (index >= job->sources.embedded_image_count || !job->sources.embedded_images[index].bytes)
            return FAIL(&image->error, "the model does not contain it");
        return decode_bytes(job, job->sources.embedded_images[index], image);
    }
    ByteSource source;
    if (!byte_source_open(&source, path, &image->error))
        return false;
    size_t size = source.size <= INT_MAX ? source.size : 0;
    resource_limits_raise(2 * size);
    g_autofree char *bytes = byte_source_copy(&source, 0, size, &image->error);
    byte_source_close(&source);
    return bytes && decode_bytes(job, (EncodedImage){(const uint8_t *)bytes, size}, image);
}

// Uses the mask's alpha channel if that varies, and otherwise its green channel.
static void apply_alpha_mask(Texture *texture, const DecodedImage *mask_image) {
    const Texture *mask = &mask_image->texture;
    bool has_varying_alpha = false;
    for (size_t i = 0; mask_image->has_alpha && !has_varying_alpha && i < (size_t)mask->width * mask->height;
         i++)
        has_varying_alpha = mask->texels[i].a != mask->texels[0].a;
    for (size_t y = 0; y < texture->height; y++) {
        const Color8 *row = mask->texels + y * mask->height / texture->height * mask->width;
        for (size_t x = 0; x < texture->width; x++) {
            Color8 texel = row[x * mask->width / texture->width];
            texture->texels[y * texture->width + x].a = has_varying_alpha ? texel.a : texel.g;
        }
    }
}

// Textures are written in order, so one that finishes early is left to the worker of its predecessor.
static void finish_texture(DecodeJob *job, size_t index, unsigned worker) {
    size_t count = job->sources.texture_count;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->mutex);
    job->images[2 * index].is_finished = true;
    while (job->output && job->written_count < count && job->images[2 * job->written_count].is_finished)
        job->has_write_failed |=
            !protocol_write_texture(job->output, &job->images[2 * job->written_count++].texture);
    double progress = PROGRESS_AFTER_READING + (1 - PROGRESS_AFTER_READING) * (double)index / (double)count;
    if (worker == 0) // decode_images_to_output checks for cancellation
        (void)load_context_report_progress(job->context, progress);
}

static void decode_texture(void *context, size_t index, [[maybe_unused]] size_t end, unsigned worker) {
    DecodeJob *job = context;
    DecodedImage *color = &job->images[2 * index], *mask = color + 1;
    const char *color_path = job->sources.paths[2 * index], *mask_path = job->sources.paths[2 * index + 1];
    if (decode_path(job, color_path, color) && *mask_path && decode_path(job, mask_path, mask))
        apply_alpha_mask(&color->texture, mask);
    g_clear_pointer(&mask->texture.texels, free);
    finish_texture(job, index, worker);
}

bool decode_images(LoadContext *context, ImageSources sources) {
    return decode_images_to_output(context, sources, nullptr);
}

bool decode_images_to_output(LoadContext *context, ImageSources sources, FILE *output) {
    g_autofree DecodedImage *images =
        array_create_zeroed(2 * sources.texture_count, sizeof *images, context->error);
    if (!images)
        return false;
    DecodeJob job = {.context = context, .sources = sources, .images = images, .output = output};
    g_mutex_init(&job.mutex);
    parallel_for(sources.texture_count, 1, decode_texture, &job);
    g_mutex_clear(&job.mutex);
    if (job.has_write_failed)
        return FAIL(context->error, "cannot send a texture to the viewer");
    for (size_t i = 0; i < 2 * sources.texture_count; i++) {
        const char *path = sources.paths[i];
        if (images[i].error.code != ERROR_NONE)
            scene_asset_add_warning(context->asset, "the texture %s%s is skipped: %s",
                                    is_embedded(path) ? "embedded at index " : "", path + is_embedded(path),
                                    images[i].error.message);
        if (i % 2 == 0 && !output &&
            !scene_asset_add_texture(context->asset, images[i].texture, context->error))
            return false;
    }
    return load_context_check_cancellation(context);
}
