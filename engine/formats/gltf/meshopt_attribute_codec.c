// Elements are stored in blocks. A block has a plane of deltas for each byte of the element, in groups of 16
// that each choose a bit width. Four planes form a channel, whose mode says how the deltas are applied.
#include "formats/gltf/meshopt_attribute_codec.h"

#include <glib.h>

static constexpr size_t GROUP_SIZE = 16;
static constexpr size_t CHANNEL_SIZE = 4;
static constexpr size_t MAX_BLOCK_ELEMENT_COUNT = 256;
static constexpr size_t MAX_BLOCK_SIZE = 8192;
static constexpr size_t MIN_TAIL_SIZE = 24;

typedef enum PlaneControl { CONTROL_NARROW, CONTROL_WIDE, CONTROL_ZERO, CONTROL_LITERAL } PlaneControl;
typedef enum ChannelMode { MODE_BYTE_DELTA, MODE_SHORT_DELTA, MODE_ROTATED_XOR } ChannelMode;

typedef struct ByteReader {
    const uint8_t *cursor, *end;
} ByteReader;

// Returns nullptr at the end of the data.
static const uint8_t *consume_bytes(ByteReader *reader, size_t size) {
    if (size > (size_t)(reader->end - reader->cursor))
        return nullptr;
    reader->cursor += size;
    return reader->cursor - size;
}

static unsigned get_bit_pair(const uint8_t *bytes, size_t index) {
    return bytes[index / 4] >> index % 4 * 2 & 3;
}

// Below 8 bits, a value with all bits set is an escape, and its byte follows the group.
static bool decode_group(ByteReader *reader, unsigned bit_count, uint8_t *deltas) {
    const uint8_t *packed = consume_bytes(reader, GROUP_SIZE * bit_count / 8);
    if (!packed)
        return false;
    if (bit_count == 0)
        return memset(deltas, 0, GROUP_SIZE);
    if (bit_count == 8)
        return memcpy(deltas, packed, GROUP_SIZE);
    unsigned mask = (1u << bit_count) - 1;
    for (unsigned i = 0, bit = 0; i < GROUP_SIZE; i++, bit += bit_count) {
        deltas[i] = packed[bit / 8] >> (bit_count == 1 ? bit % 8 : 8 - bit_count - bit % 8) & mask;
        if (deltas[i] != mask)
            continue;
        if (reader->cursor == reader->end)
            return false;
        deltas[i] = *reader->cursor++;
    }
    return true;
}

static bool decode_plane(ByteReader *reader, PlaneControl control, size_t count, uint8_t *deltas) {
    static constexpr unsigned BIT_COUNTS[] = {0, 1, 2, 4, 8}; // CONTROL_WIDE starts at the second
    if (control == CONTROL_ZERO)
        return memset(deltas, 0, count);
    size_t group_count = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint8_t *bytes = consume_bytes(reader, control == CONTROL_LITERAL ? count : (group_count + 3) / 4);
    if (!bytes)
        return false;
    if (control == CONTROL_LITERAL)
        return memcpy(deltas, bytes, count);
    for (size_t group = 0; group < group_count; group++)
        if (!decode_group(reader, BIT_COUNTS[control + get_bit_pair(bytes, group)],
                          deltas + group * GROUP_SIZE))
            return false;
    return true;
}

// Adds zigzag-encoded deltas to each lane of `previous`, with wraparound. `low_bits` has bit 0 of each lane.
static uint32_t add_zigzag_deltas(uint32_t previous, uint32_t deltas, uint32_t low_bits, uint32_t lane_mask) {
    uint32_t high_bits = low_bits * (lane_mask / 2 + 1);
    deltas = (deltas >> 1 & ~high_bits) ^ (deltas & low_bits) * lane_mask;
    return ((previous & ~high_bits) + (deltas & ~high_bits)) ^ ((previous ^ deltas) & high_bits);
}

static uint32_t apply_deltas(uint32_t previous, uint32_t deltas, uint8_t mode) {
    if (mode == MODE_BYTE_DELTA)
        return add_zigzag_deltas(previous, deltas, 0x01010101, UINT8_MAX);
    if (mode == MODE_SHORT_DELTA)
        return add_zigzag_deltas(previous, deltas, 0x00010001, UINT16_MAX);
    unsigned rotation = mode >> 4; // the encoder rotated left
    return previous ^ (deltas >> rotation | deltas << (32 - rotation) % 32);
}

static bool decode_block(ByteReader *reader, uint8_t *result, size_t count, size_t stride,
                         const uint8_t *previous_element, const uint8_t *modes) {
    const uint8_t *controls = consume_bytes(reader, stride / CHANNEL_SIZE);
    if (!controls)
        return false;
    for (size_t offset = 0; offset < stride; offset += CHANNEL_SIZE) {
        uint8_t mode = modes[offset / CHANNEL_SIZE], planes[CHANNEL_SIZE][MAX_BLOCK_ELEMENT_COUNT];
        if (mode > MODE_SHORT_DELTA && (mode & 15) != MODE_ROTATED_XOR)
            return false;
        for (size_t i = 0; i < CHANNEL_SIZE; i++)
            if (!decode_plane(reader, get_bit_pair(controls, offset + i), count, planes[i]))
                return false;
        uint32_t value;
        memcpy(&value, previous_element + offset, sizeof value);
        for (size_t i = 0; i < count; i++) {
            value = apply_deltas(
                value, planes[0][i] | planes[1][i] << 8 | planes[2][i] << 16 | (uint32_t)planes[3][i] << 24,
                mode);
            memcpy(result + i * stride + offset, &value, sizeof value);
        }
    }
    return true;
}

bool meshopt_decode_attributes_v1(uint8_t *result, size_t count, size_t stride, const uint8_t *bytes,
                                  size_t size) {
    size_t tail_size = stride + stride / CHANNEL_SIZE; // the baseline element, then the channel modes
    size_t padded_tail_size = MAX(tail_size, MIN_TAIL_SIZE);
    if (size < 1 + padded_tail_size)
        return false;
    const uint8_t *baseline = bytes + size - tail_size;
    ByteReader reader = {bytes + 1, bytes + size - padded_tail_size};
    size_t block_length = MIN(MAX_BLOCK_SIZE / stride / GROUP_SIZE * GROUP_SIZE, MAX_BLOCK_ELEMENT_COUNT);
    for (size_t first = 0; first < count; first += block_length) {
        uint8_t *block = result + first * stride;
        if (!decode_block(&reader, block, MIN(block_length, count - first), stride,
                          first > 0 ? block - stride : baseline, baseline + stride))
            return false;
    }
    return reader.cursor == reader.end;
}
