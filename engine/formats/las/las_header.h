// The public header block of ASPRS LAS, and the layout of its point records.
#pragma once

#include "formats/common/byte_source.h"

// Every point format starts with three int32 coordinates and a uint16 intensity.
constexpr size_t LAS_INTENSITY_OFFSET = 12;

typedef struct LasHeader {
    uint64_t point_offset, point_count; // the records lie within the file
    uint32_t record_size;
    uint32_t color_offset; // of three uint16 channels in a record; 0 if the format has none
    double scales[3], offsets[3];
    uint64_t vlr_offset, extended_vlr_offset; // of the variable-length records; not validated
    uint32_t vlr_count, extended_vlr_count;
} LasHeader;

[[nodiscard]] bool las_header_read(LasHeader *header, const ByteSource *source, Error *error);
