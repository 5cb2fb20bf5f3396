#include "image/host_image.h"

#include "base/files.h"

#include <libdeflate.h>
#include <limits.h>
#include <stdlib.h>

// stb's own compressor takes ten times as long as rendering the image.
static unsigned char *compress_fast(unsigned char *bytes, int size, int *compressed_size, int level) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    size_t capacity = libdeflate_zlib_compress_bound(nullptr, size);
    unsigned char *compressed = compressor ? malloc(capacity) : nullptr;
    if (compressed)
        *compressed_size = (int)libdeflate_zlib_compress(compressor, bytes, size, compressed, capacity);
    libdeflate_free_compressor(compressor);
    return compressed;
}

#define STBIW_ZLIB_COMPRESS compress_fast
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

static constexpr int PNG_FILTER_UP = 2;

uint8_t *host_image_encode_png(const HostImage *image, size_t *size, Error *error) {
    if (((uint64_t)image->width * image->channels + 1) * image->height > INT_MAX / 2) {
        error_set(error, "%ux%u is too large for a PNG file: use a smaller --size", image->width,
                  image->height);
        return nullptr;
    }
    stbi_write_png_compression_level = 1;
    stbi_write_force_png_filter = PNG_FILTER_UP;
    int length = 0;
    uint8_t *png =
        stbi_write_png_to_mem(image->pixels, 0, image->width, image->height, image->channels, &length);
    if (!png)
        error_set_code(error, ERROR_OUT_OF_MEMORY, "out of memory while encoding a PNG file");
    *size = length;
    return png;
}

bool host_image_save_png(const HostImage *image, const char *path, Error *error) {
    size_t size;
    uint8_t *png = host_image_encode_png(image, &size, error);
    bool ok = png && file_write(path, png, size, error);
    free(png);
    return ok;
}
