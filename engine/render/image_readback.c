#include "render/image_readback.h"

#include "base/array.h"
#include "math/srgb.h"

#include <stdlib.h>

static constexpr size_t TEXEL_SIZE = 4;
static constexpr size_t MAX_BAND_SIZE = 1 << 18;

// The texels have premultiplied alpha, and may be in BGRA order.
static void convert_rows(const uint8_t *texel, bool is_bgra, const HostImage *image, uint32_t first_row,
                         uint32_t row_count) {
    uint32_t channel_count = image->channels;
    uint8_t *pixel = image->pixels + (size_t)first_row * image->width * channel_count;
    int red = is_bgra ? 2 : 0;
    for (size_t remaining = (size_t)image->width * row_count; remaining > 0;
         remaining--, texel += TEXEL_SIZE, pixel += channel_count) {
        pixel[0] = texel[red];
        pixel[1] = texel[1];
        pixel[2] = texel[2 - red];
        if (channel_count == 3)
            continue;
        pixel[3] = texel[3];
        for (int i = 0; i < 3 && texel[3] > 0 && texel[3] < 255; i++)
            pixel[i] = srgb_encode(srgb_decode(pixel[i]) * 255 / texel[3]);
    }
}

static bool request_rows(DeviceResources *resources, GpuImage *source, uint32_t first_row, uint32_t row_count,
                         Error *error) {
    ReadbackSlot *slot = readback_ring_begin(&resources->gpu, &resources->readback,
                                             TEXEL_SIZE * source->size.width * row_count, error);
    if (!slot)
        return false;
    if (source->state != IMAGE_TRANSFER_SOURCE)
        gpu_image_transition(slot->frame.commands, source, IMAGE_TRANSFER_SOURCE);
    VkBufferImageCopy copy = gpu_image_get_row_copy(source, 0, first_row, row_count, 0);
    vkCmdCopyImageToBuffer(slot->frame.commands, source->handle, gpu_image_get_layout(source),
                           slot->buffer.handle, 1, &copy);
    return readback_ring_submit(&resources->gpu, &resources->readback, error);
}

static bool read_bands(DeviceResources *resources, GpuImage *source, const HostImage *image, Error *error) {
    bool is_bgra = resources->pipelines.color_format == VK_FORMAT_B8G8R8A8_SRGB;
    uint32_t band_height = MAX_BAND_SIZE / (TEXEL_SIZE * image->width), requested_row = 0;
    for (uint32_t row = 0; row < image->height; row += band_height) {
        for (; requested_row < image->height && !readback_ring_is_full(&resources->readback);
             requested_row += band_height)
            if (!request_rows(resources, source, requested_row,
                              MIN(band_height, image->height - requested_row), error))
                return false;
        const uint8_t *texels = readback_ring_receive(&resources->gpu, &resources->readback, error);
        if (!texels)
            return false;
        convert_rows(texels, is_bgra, image, row, MIN(band_height, image->height - row));
    }
    return true;
}

bool read_back_image(DeviceResources *resources, GpuImage *source, bool has_alpha, HostImage *image,
                     Error *error) {
    *image = (HostImage){
        .width = source->size.width, .height = source->size.height, .channels = has_alpha ? 4 : 3};
    image->pixels = array_create((size_t)image->width * image->height, image->channels, error);
    if (image->pixels && read_bands(resources, source, image, error))
        return true;
    readback_ring_deinit(&resources->gpu, &resources->readback);
    g_clear_pointer(&image->pixels, free);
    return false;
}
