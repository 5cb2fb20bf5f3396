#include "formats/las/las_units.h"

#include "formats/common/little_endian.h"
#include "scene/scene_builder.h"

#include <math.h>

static constexpr uint32_t MAX_RECORD_COUNT = 1000;
static constexpr uint64_t MAX_PAYLOAD_SIZE = 1 << 16;

static void warn_about_degrees(SceneAsset *asset) {
    scene_asset_add_warning(asset, "X and Y are longitude and latitude, so the shape is distorted; reproject "
                                   "the file to a projected coordinate system");
}

// After a header of the same size, each key is four uint16: an ID, a location, a count and a value.
static void read_geotiff_keys(SceneAsset *asset, const char *bytes, size_t size) {
    constexpr size_t KEY_SIZE = 8;
    constexpr uint16_t MODEL_TYPE_KEY = 1024;
    constexpr uint16_t LINEAR_UNITS_KEY = 3076;
    constexpr uint16_t MODEL_TYPE_GEOGRAPHIC = 2;
    constexpr uint16_t FIRST_UNIT_CODE = 9001;
    static constexpr double UNIT_METERS[] = {1, 0.3048, 1200.0 / 3937}; // metre, foot, US survey foot
    for (size_t offset = KEY_SIZE; offset + KEY_SIZE <= size; offset += KEY_SIZE) {
        unsigned id = load_uint16_le(bytes + offset), value = load_uint16_le(bytes + offset + 6);
        if (id == LINEAR_UNITS_KEY && value - FIRST_UNIT_CODE < G_N_ELEMENTS(UNIT_METERS))
            asset->unit_meters = UNIT_METERS[value - FIRST_UNIT_CODE];
        if (id == MODEL_TYPE_KEY && value == MODEL_TYPE_GEOGRAPHIC)
            warn_about_degrees(asset);
    }
}

// The unit of the horizontal axes is the last UNIT["name", metres] before the vertical system.
static void read_well_known_text(SceneAsset *asset, char *text) {
    static const char *const VERTICAL_KEYWORDS[] = {"VERT_CS[", "VERTCS[", "VERTCRS["};
    static const char *const LINEAR_KEYWORDS[] = {"PROJCS[", "PROJCRS[", "LOCAL_CS[", "ENGCRS[", "GEOCCS["};
    for (size_t i = 0; i < G_N_ELEMENTS(VERTICAL_KEYWORDS); i++) {
        char *vertical = strstr(text, VERTICAL_KEYWORDS[i]);
        if (vertical)
            *vertical = '\0';
    }
    bool is_linear = false;
    for (size_t i = 0; i < G_N_ELEMENTS(LINEAR_KEYWORDS); i++)
        is_linear = is_linear || strstr(text, LINEAR_KEYWORDS[i]);
    if (!is_linear && (strstr(text, "GEOGCS[") || strstr(text, "GEOGCRS[")))
        warn_about_degrees(asset);
    const char *unit = is_linear ? g_strrstr(text, "UNIT[") : nullptr;
    const char *comma = unit ? strchr(unit, ',') : nullptr;
    double meters = comma ? g_ascii_strtod(comma + 1, nullptr) : 0;
    if (meters > 0 && isfinite(meters))
        asset->unit_meters = meters;
}

// An extended record differs only in the width of its length field.
static bool read_records(LoadContext *context, uint64_t offset, uint32_t count, bool is_extended) {
    constexpr size_t USER_ID_OFFSET = 2;
    constexpr size_t RECORD_ID_OFFSET = 18;
    constexpr size_t LENGTH_OFFSET = 20;
    constexpr uint16_t WELL_KNOWN_TEXT_ID = 2112;
    constexpr uint16_t GEOTIFF_KEYS_ID = 34735;
    static constexpr char USER_ID[] = "LASF_Projection";
    const ByteSource *source = &context->source;
    char header[60];
    size_t header_size = is_extended ? sizeof header : 54;
    for (uint32_t i = 0; i < MIN(count, MAX_RECORD_COUNT) && offset <= source->size - header_size; i++) {
        if (!byte_source_read(source, offset, header, header_size, context->error))
            return false;
        uint64_t size =
            is_extended ? load_uint64_le(header + LENGTH_OFFSET) : load_uint16_le(header + LENGTH_OFFSET);
        uint16_t id = load_uint16_le(header + RECORD_ID_OFFSET);
        offset += header_size;
        if (size > source->size - offset)
            break;
        if (memcmp(header + USER_ID_OFFSET, USER_ID, sizeof USER_ID) == 0 && size <= MAX_PAYLOAD_SIZE) {
            g_autofree char *payload = byte_source_copy(source, offset, size, context->error);
            if (!payload)
                return false;
            if (id == GEOTIFF_KEYS_ID)
                read_geotiff_keys(context->asset, payload, size);
            if (id == WELL_KNOWN_TEXT_ID)
                read_well_known_text(context->asset, payload);
        }
        offset += size;
    }
    return true;
}

bool las_read_unit(LoadContext *context, const LasHeader *header) {
    return read_records(context, header->vlr_offset, header->vlr_count, false) &&
           read_records(context, header->extended_vlr_offset, header->extended_vlr_count, true);
}
