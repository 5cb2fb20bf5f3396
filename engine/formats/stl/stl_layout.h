// Binary STL is a title, a facet count and fixed-size facets, all little-endian.
#pragma once

#include "formats/common/little_endian.h"

constexpr size_t STL_TITLE_SIZE = 80;
constexpr size_t STL_HEADER_SIZE = 84;
constexpr size_t STL_FACET_SIZE = 50;
constexpr size_t STL_FACET_POSITIONS_OFFSET = 12;
constexpr size_t STL_FACET_COLOR_OFFSET = 48;

// Whether `file_size` is exactly what the facet count in `header[0..STL_HEADER_SIZE)` implies.
static inline bool stl_matches_binary_size(const char *header, uint64_t file_size) {
    return file_size == STL_HEADER_SIZE + (uint64_t)load_uint32_le(header + STL_TITLE_SIZE) * STL_FACET_SIZE;
}
