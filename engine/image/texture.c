#include "image/texture.h"

#include "base/array.h"
#include "base/thread_pool.h"
#include "math/srgb.h"

#include <glib.h>

static constexpr int LINEAR_MAX = 8192; // the fixed-point value of 1.0
static constexpr uint32_t TEXELS_PER_CHUNK = 1 << 15;

typedef struct DownsampleJob {
    const Texture *source;
    Texture destination;
    uint16_t to_linear[256];
    uint8_t to_encoded[LINEAR_MAX + 1]; // rounded to nearest
} DownsampleJob;

static void build_transfer_tables(DownsampleJob *job, bool is_srgb) {
    for (int byte = 0; byte < 256; byte++)
        job->to_linear[byte] = lroundf(LINEAR_MAX * (is_srgb ? srgb_decode(byte) : byte / 255.0f));
    for (int linear = 0, byte = 0; linear <= LINEAR_MAX; linear++) {
        byte += byte < 255 && 2 * linear > job->to_linear[byte] + job->to_linear[byte + 1];
        job->to_encoded[linear] = byte;
    }
}

static inline uint8_t average_channel(const DownsampleJob *job, uint8_t a, uint8_t b, uint8_t c, uint8_t d) {
    return job
        ->to_encoded[(job->to_linear[a] + job->to_linear[b] + job->to_linear[c] + job->to_linear[d] + 2) / 4];
}

// The first of the two source rows or columns. An odd `count` skips the middle one, which minimises the
// shift.
static size_t get_source_index(size_t index, uint32_t count) {
    return 2 * index + (count % 2 && 2 * index > count / 2);
}

static void downsample_rows(void *context, size_t begin, size_t end, [[maybe_unused]] unsigned worker) {
    const DownsampleJob *job = context;
    uint32_t width = job->source->width, height = job->source->height,
             destination_width = job->destination.width;
    for (size_t y = begin; y < end; y++) {
        const Color8 *upper = job->source->texels + get_source_index(y, height) * width;
        const Color8 *lower = height > 1 ? upper + width : upper;
        Color8 *restrict row = job->destination.texels + y * destination_width;
        for (size_t x = 0; x < destination_width; x++) {
            size_t left = get_source_index(x, width), right = left + (width > 1);
            Color8 a = upper[left], b = upper[right], c = lower[left], d = lower[right];
            row[x] =
                (Color8){average_channel(job, a.r, b.r, c.r, d.r), average_channel(job, a.g, b.g, c.g, d.g),
                         average_channel(job, a.b, b.b, c.b, d.b), (a.a + b.a + c.a + d.a + 2) / 4};
        }
    }
}

Texture texture_downsample(const Texture *texture, bool is_srgb, Error *error) {
    DownsampleJob job = {.source = texture,
                         .destination = {MAX(texture->width / 2, 1), MAX(texture->height / 2, 1), nullptr}};
    job.destination.texels =
        array_create((size_t)job.destination.width * job.destination.height, sizeof(Color8), error);
    if (job.destination.texels) {
        build_transfer_tables(&job, is_srgb);
        parallel_for(job.destination.height, TEXELS_PER_CHUNK / job.destination.width + 1, downsample_rows,
                     &job);
    }
    return job.destination;
}
