// The sRGB transfer function.
#pragma once

#include <math.h>
#include <stdint.h>

static inline float srgb_to_linear(double encoded) {
    return (float)(encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4));
}

static inline float linear_to_srgb(float linear) {
    return linear <= 0.0031308f ? linear * 12.92f : 1.055f * powf(fminf(linear, 1), 1 / 2.4f) - 0.055f;
}

static inline float srgb_decode(uint8_t byte) {
    return srgb_to_linear(byte / 255.0);
}

static inline uint8_t srgb_encode(float linear) {
    return (uint8_t)lroundf(255 * fmaxf(linear_to_srgb(linear), 0));
}
