// Positions as keys of a hash table. 0 and -0 compare equal.
#pragma once

#include <cglm/types-struct.h>
#include <stdint.h>
#include <string.h>

static inline bool position_equals(vec3s a, vec3s b) {
    return (a.x == b.x) & (a.y == b.y) & (a.z == b.z);
}

static inline uint64_t position_hash64(vec3s position) {
    uint32_t bits[3];
    memcpy(bits, (float[]){position.x + 0.0f, position.y + 0.0f, position.z + 0.0f}, sizeof bits);
    uint64_t hash = (bits[0] | (uint64_t)bits[1] << 32) * 0x9E3779B97F4A7C15u;
    hash = ((hash ^ hash >> 32) + bits[2]) * 0xD6E8FEB86659FD93u;
    return (hash ^ hash >> 32) * 0x9E3779B97F4A7C15u;
}

static inline uint32_t position_hash(vec3s position) {
    return position_hash64(position) >> 32;
}
