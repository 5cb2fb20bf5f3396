// Loads unaligned little-endian values.
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

static inline uint16_t load_uint16_le(const char *bytes) {
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return GUINT16_FROM_LE(value);
}

static inline uint32_t load_uint32_le(const char *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return GUINT32_FROM_LE(value);
}

static inline uint64_t load_uint64_le(const char *bytes) {
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return GUINT64_FROM_LE(value);
}

static inline float load_float_le(const char *bytes) {
    uint32_t bits = load_uint32_le(bytes);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double load_double_le(const char *bytes) {
    uint64_t bits = load_uint64_le(bytes);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
