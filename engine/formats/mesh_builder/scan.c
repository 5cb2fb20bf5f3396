#include "formats/mesh_builder/scan.h"

#include "formats/common/material_conversion.h"
#include "formats/mesh_builder/mesh_assembly.h"
#include "scene/scene_builder.h"

typedef struct IntensityRange {
    float min, max;
} IntensityRange;

bool scan_builder_init(MeshBuilder *builder, LoadContext *context) {
    if (!mesh_builder_init(builder, context))
        return false;
    context->asset->z_up = true;
    builder->min_origin_ratio = 1; // a survey of several kilometres still has millimetre detail
    builder->distant_part_detector.min_ratio = DISTANT_POINTS_RATIO;
    return true;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// The 2nd and 98th percentiles of a sample, because a few retroreflectors would leave everything else dark.
// If those are equal, it is the full range.
static IntensityRange compute_intensity_range(const uint32_t *words, size_t count) {
    constexpr size_t MAX_SAMPLE_COUNT = 4096;
    float samples[MAX_SAMPLE_COUNT];
    size_t sample_count = MIN(count, MAX_SAMPLE_COUNT), rank = sample_count / 50;
    for (size_t i = 0; i < sample_count; i++)
        samples[i] = decode_float(words[i * count / sample_count]);
    qsort(samples, sample_count, sizeof *samples, compare_floats);
    IntensityRange range = {samples[rank], samples[sample_count - 1 - rank]};
    if (range.min < range.max)
        return range;
    for (size_t i = 0; i < count; i++)
        range =
            (IntensityRange){MIN(range.min, decode_float(words[i])), MAX(range.max, decode_float(words[i]))};
    return range;
}

void scan_convert_intensities(MeshBuilder *builder) {
    constexpr float MIN_GREY = 48; // so that the weakest returns are visible on a dark background
    ColumnTable *attributes = &builder->vertices.attributes;
    uint32_t *words = attributes->columns[COLUMN_COLOR];
    IntensityRange range = attributes->row_count > 0 ? compute_intensity_range(words, attributes->row_count)
                                                     : (IntensityRange){};
    float scale = (255 - MIN_GREY) / (range.max - range.min);
    if (!(range.min < range.max && scale > 0 && isfinite(scale))) {
        free(column_table_take(attributes, COLUMN_COLOR));
        return;
    }
    for (size_t i = 0; i < attributes->row_count; i++) {
        float intensity = decode_float(words[i]);
        uint8_t grey =
            (uint8_t)(MIN_GREY + 0.5f + (CLAMP(intensity, range.min, range.max) - range.min) * scale);
        memcpy(&words[i], &(Color8){grey, grey, grey, 255}, sizeof *words);
    }
}

bool scan_assemble(MeshBuilder *builder) {
    return scene_asset_add_material(builder->context->asset,
                                    material_get_fallback(mesh_builder_has_colors(builder)),
                                    builder->context->error) &&
           mesh_builder_fall_back_to_points(builder) && assemble_single_node_model(builder);
}
