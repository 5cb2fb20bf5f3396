// The parts of KHR_meshopt_compression that meshoptimizer does not decode.
#include "check.h"
#include "formats/gltf/meshopt_decoder.h"

#include <glib.h>

static constexpr size_t MAX_BLOCK_LENGTH = 256;

static void append_byte(GByteArray *stream, unsigned value) {
    g_byte_array_append(stream, &(uint8_t){(uint8_t)value}, 1);
}

static void encode_group(GByteArray *stream, const uint8_t *deltas, unsigned bit_count) {
    unsigned escape = (1u << bit_count) - 1, first = stream->len;
    for (unsigned i = 0; i < 2 * bit_count; i++)
        append_byte(stream, 0);
    for (unsigned i = 0; bit_count > 0 && i < 16; i++) {
        unsigned per_byte = 8 / bit_count, position = bit_count == 1 ? i % 8 : per_byte - 1 - i % per_byte;
        stream->data[first + i / per_byte] |= MIN(deltas[i], escape) << position * bit_count;
        if (bit_count < 8 && deltas[i] >= escape)
            append_byte(stream, deltas[i]);
    }
}

// Chooses a random valid encoding, and returns its control mode.
static unsigned encode_plane(GByteArray *stream, const uint8_t *deltas, size_t count, GRand *random) {
    static constexpr uint8_t ZEROS[MAX_BLOCK_LENGTH] = {};
    static constexpr unsigned BIT_COUNTS[2][4] = {{0, 1, 2, 4}, {1, 2, 4, 8}};
    unsigned control = g_rand_int_range(random, 0, 4), header = stream->len;
    if (control == 2 && memcmp(deltas, ZEROS, count) == 0)
        return 2;
    if (control >= 2) {
        g_byte_array_append(stream, deltas, count);
        return 3;
    }
    g_byte_array_append(stream, ZEROS, (count + 63) / 64);
    for (size_t group = 0; group * 16 < count; group++) {
        unsigned mode =
            g_rand_int_range(random, control == 0 && memcmp(deltas + group * 16, ZEROS, 16) != 0, 4);
        stream->data[header + group / 4] |= mode << group % 4 * 2;
        encode_group(stream, deltas + group * 16, BIT_COUNTS[control][mode]);
    }
    return control;
}

static uint32_t encode_delta(uint32_t value, uint32_t previous, unsigned mode) {
    if (mode > 1)
        return (value ^ previous) << (mode >> 4) | (value ^ previous) >> (32 - (mode >> 4)) % 32;
    uint32_t result = 0, bit_count = 8 << mode, mask = (1u << bit_count) - 1;
    for (uint32_t shift = 0; shift < 32; shift += bit_count) {
        uint32_t delta = ((value >> shift) - (previous >> shift)) & mask;
        result |= ((delta > mask / 2 ? ~(delta << 1) : delta << 1) & mask) << shift;
    }
    return result;
}

// The first of the `count + 1` elements is the baseline.
static GByteArray *encode_attributes(const uint32_t *words, size_t count, size_t channel_count,
                                     GRand *random) {
    uint8_t modes[MESHOPT_MAX_STRIDE / 4] = {};
    for (size_t i = 0; i < channel_count; i++)
        modes[i] = g_rand_boolean(random) ? g_rand_int_range(random, 0, 2)
                                          : 2 | g_rand_int_range(random, 0, 16) << 4;
    GByteArray *stream = g_byte_array_new();
    append_byte(stream, 0xA1);
    size_t block_length = MIN(8192 / (4 * channel_count) & ~15u, MAX_BLOCK_LENGTH);
    for (size_t first = 0; first < count; first += block_length) {
        size_t length = MIN(block_length, count - first), controls = stream->len;
        for (size_t i = 0; i < channel_count; i++)
            append_byte(stream, 0);
        for (size_t byte = 0; byte < 4 * channel_count; byte++) {
            uint8_t deltas[MAX_BLOCK_LENGTH] = {};
            for (size_t i = 0; i < length; i++) {
                const uint32_t *previous = &words[(first + i) * channel_count + byte / 4];
                deltas[i] = encode_delta(previous[channel_count], *previous, modes[byte / 4]) >> byte % 4 * 8;
            }
            unsigned control = encode_plane(stream, deltas, length, random);
            stream->data[controls + byte / 4] |= control << byte % 4 * 2;
        }
    }
    for (size_t size = 5 * channel_count; size < 24; size++)
        append_byte(stream, 0);
    return g_byte_array_append(g_byte_array_append(stream, (const uint8_t *)words, 4 * channel_count), modes,
                               channel_count);
}

TEST(random_attributes_round_trip_and_wrong_sizes_are_rejected) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 200; trial++) {
        size_t count = g_rand_int_range(random, 1, 700), channel_count = 1 + trial % 64;
        static uint32_t words[700 * 64];
        for (size_t i = 0; i < (count + 1) * channel_count; i++)
            words[i] = g_rand_int(random) >> trial % 32;
        g_autoptr(GByteArray) bytes = encode_attributes(words, count, channel_count, random);
        MeshoptStream stream = {bytes->data, bytes->len, count, 4 * channel_count, "ATTRIBUTES", ""};
        static uint8_t result[sizeof words];
        Error error;
        require(meshopt_stream_decode(&stream, result, &error));
        assert_memory_equal(result, words + channel_count, count * stream.stride);
        for (; stream.size > 0; stream.size = MIN(stream.size - 1, stream.size * 3 / 4))
            assert_int_equal(meshopt_stream_decode(&stream, result, &error), stream.size == bytes->len);
    }
}

TEST(color_filter_converts_ycocg) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const struct {
        union {
            uint8_t bytes[2][4];
            uint16_t shorts[2][4];
            uint32_t words[4];
        } input, expected;
        size_t stride;
    } cases[] = {
        {{.bytes[1] = {100, 20, 256 - 30, 0xFF}}, {.bytes[0] = {150, 70, 110, 255}}, 4},
        {{.bytes[1] = {8, 7, 0, 8 | 2}}, {.bytes[0] = {255, 136, 17, 68}}, 4}, // 4 bits
        {{.shorts[1] = {1000, 65536 - 200, 30, 0x8001}}, {.shorts[0] = {770, 1030, 1170, 3}}, 8},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GByteArray) bytes = encode_attributes(cases[i].input.words, 1, cases[i].stride / 4, random);
        MeshoptStream stream = {bytes->data, bytes->len, 1, cases[i].stride, "ATTRIBUTES", "COLOR"};
        g_autofree uint8_t *result = g_malloc(stream.stride);
        require(meshopt_stream_decode(&stream, result, &(Error){}));
        assert_memory_equal(result, &cases[i].expected, stream.stride);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_attributes_round_trip_and_wrong_sizes_are_rejected),
        cmocka_unit_test(color_filter_converts_ycocg),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
