#include "formats/las/las_header.h"

#include "formats/common/little_endian.h"
#include "formats/common/model_limits.h"

#include <inttypes.h>
#include <math.h>

// Byte offsets in the header.
typedef enum LasField : uint32_t {
    LAS_VERSION_MAJOR = 24,
    LAS_VERSION_MINOR = 25,
    LAS_HEADER_SIZE = 94,
    LAS_POINT_OFFSET = 96,
    LAS_VLR_COUNT = 100,
    LAS_POINT_FORMAT = 104,
    LAS_RECORD_SIZE = 105,
    LAS_LEGACY_POINT_COUNT = 107,
    LAS_SCALES = 131,
    LAS_OFFSETS = 155,
    LAS_1_0_HEADER_END = 227,
    LAS_EXTENDED_VLR_OFFSET = 235,
    LAS_EXTENDED_VLR_COUNT = 243,
    LAS_POINT_COUNT = 247,
    LAS_1_4_HEADER_END = 375
} LasField;

// Indexed by the point data record format.
static const struct {
    uint32_t min_record_size, color_offset;
} POINT_FORMATS[] = {{20, 0}, {28, 0},  {26, 20}, {34, 28}, {57, 0}, {63, 28},
                     {30, 0}, {36, 30}, {38, 30}, {59, 0},  {67, 30}};

static bool read_point_format(LasHeader *header, const char *bytes, Error *error) {
    constexpr uint8_t COMPRESSION_BITS = 0xC0;
    unsigned format = (uint8_t)bytes[LAS_POINT_FORMAT];
    if (format & COMPRESSION_BITS)
        return FAIL(
            error,
            "byte %u: the file is LAZ (compressed LAS), which tripod does not read; decompress it with "
            "'laszip -i IN.laz -o OUT.las' or 'pdal translate IN.laz OUT.las'",
            LAS_POINT_FORMAT);
    if (format >= G_N_ELEMENTS(POINT_FORMATS))
        return FAIL(error, "byte %u: the point data record format is %u; the maximum is %zu",
                    LAS_POINT_FORMAT, format, G_N_ELEMENTS(POINT_FORMATS) - 1);
    header->color_offset = POINT_FORMATS[format].color_offset;
    header->record_size = load_uint16_le(bytes + LAS_RECORD_SIZE);
    return header->record_size >= POINT_FORMATS[format].min_record_size ||
           FAIL(error, "byte %u: the point data record length is %u; the minimum for format %u is %u",
                LAS_RECORD_SIZE, header->record_size, format, POINT_FORMATS[format].min_record_size);
}

static bool read_transform(LasHeader *header, const char *bytes, Error *error) {
    for (size_t axis = 0; axis < 3; axis++) {
        size_t scale_field = LAS_SCALES + sizeof(double) * axis,
               offset_field = LAS_OFFSETS + sizeof(double) * axis;
        double scale = header->scales[axis] = load_double_le(bytes + scale_field);
        double offset = header->offsets[axis] = load_double_le(bytes + offset_field);
        if (!isfinite(scale) || scale == 0)
            return FAIL(error, "byte %zu: the %c scale factor is %g; it must be finite and not 0",
                        scale_field, "XYZ"[axis], scale);
        if (!isfinite(offset))
            return FAIL(error, "byte %zu: the %c offset is %g; it must be finite", offset_field, "XYZ"[axis],
                        offset);
    }
    return true;
}

static bool validate_point_range(LasHeader *header, uint64_t file_size, Error *error) {
    if (header->point_offset < header->vlr_offset || header->point_offset > file_size)
        return FAIL(error,
                    "byte %u: the offset to point data is %" PRIu64 ", outside [%" PRIu64 ", %" PRIu64
                    "]; the file is truncated or corrupt",
                    LAS_POINT_OFFSET, header->point_offset, header->vlr_offset, file_size);
    uint64_t data_size = file_size - header->point_offset, max_count = data_size / header->record_size;
    // A program that writes to a pipe cannot seek back to the count.
    if (header->point_count == 0 && header->extended_vlr_count == 0 && data_size % header->record_size == 0)
        header->point_count = max_count;
    if (header->point_count > MAX_VERTEX_COUNT)
        return FAIL(error, "the number of point records is %" PRIu64 "; the maximum is %u",
                    header->point_count, MAX_VERTEX_COUNT);
    if (header->point_count > max_count)
        return FAIL(error,
                    "the header declares %" PRIu64 " points, but the file ends after %" PRIu64
                    ", at byte %" PRIu64 "; it is probably truncated",
                    header->point_count, max_count, file_size);
    return header->point_count > 0 || FAIL(error, "the number of point records is 0");
}

bool las_header_read(LasHeader *header, const ByteSource *source, Error *error) {
    char bytes[LAS_1_4_HEADER_END + 1] = {}; // NUL-terminated, for strcasestr
    if (!byte_source_read(source, 0, bytes, MIN(source->size, LAS_1_4_HEADER_END), error))
        return false;
    if (memcmp(bytes, "LASF", 4) != 0)
        return FAIL(error, "byte 0: the file does not start with 'LASF'; %s",
                    strcasestr(bytes, "~V") ? "it is a well log (Log ASCII Standard), not a point cloud"
                                            : "it is not a LAS point cloud");
    if (source->size < LAS_1_0_HEADER_END)
        return FAIL(error, "the file ends at byte %" PRIu64 ", within the %u-byte header; it is truncated",
                    source->size, LAS_1_0_HEADER_END);
    unsigned major = (uint8_t)bytes[LAS_VERSION_MAJOR], minor = (uint8_t)bytes[LAS_VERSION_MINOR];
    if (major != 1)
        return FAIL(error, "byte %u: the version is %u.%u; the major version must be 1", LAS_VERSION_MAJOR,
                    major, minor);
    *header = (LasHeader){.point_offset = load_uint32_le(bytes + LAS_POINT_OFFSET),
                          .point_count = load_uint32_le(bytes + LAS_LEGACY_POINT_COUNT),
                          .vlr_offset = load_uint16_le(bytes + LAS_HEADER_SIZE),
                          .vlr_count = load_uint32_le(bytes + LAS_VLR_COUNT)};
    if (header->vlr_offset < LAS_1_0_HEADER_END)
        return FAIL(error, "byte %u: the header size is %" PRIu64 "; the minimum is %u", LAS_HEADER_SIZE,
                    header->vlr_offset, LAS_1_0_HEADER_END);
    if (minor >= 4 && header->vlr_offset >= LAS_1_4_HEADER_END) {
        header->extended_vlr_offset = load_uint64_le(bytes + LAS_EXTENDED_VLR_OFFSET);
        header->extended_vlr_count = load_uint32_le(bytes + LAS_EXTENDED_VLR_COUNT);
        if (header->point_count == 0) // a non-zero legacy count takes precedence
            header->point_count = load_uint64_le(bytes + LAS_POINT_COUNT);
    }
    return read_point_format(header, bytes, error) && read_transform(header, bytes, error) &&
           validate_point_range(header, source->size, error);
}
