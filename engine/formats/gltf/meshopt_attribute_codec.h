// Version 1 of KHR_meshopt_compression's attribute codec.
#pragma once

#include <stddef.h>
#include <stdint.h>

constexpr uint8_t MESHOPT_ATTRIBUTE_HEADER_V1 = 0xA1;

// `stride` is a multiple of 4, up to 256. Returns false if the stream is invalid.
[[nodiscard]] bool meshopt_decode_attributes_v1(uint8_t *result, size_t count, size_t stride,
                                                const uint8_t *bytes, size_t size);
