// An animation <sampler>, whose interpolation may differ for each segment.
#pragma once

#include "formats/collada/collada_document.h"

typedef enum SegmentType : uint8_t {
    SEGMENT_LINEAR,
    SEGMENT_STEP,
    SEGMENT_BEZIER,
    SEGMENT_HERMITE
} SegmentType;

typedef struct ColladaCurve {
    size_t key_count; // 0 if the sampler is invalid
    ColladaSource times, values, in_tangents, out_tangents;
    SegmentType *segment_types; // of the segment that each key starts
} ColladaCurve;

// Call collada_curve_deinit even after a failure.
[[nodiscard]] bool collada_curve_init(ColladaCurve *curve, ColladaDocument *document, XmlElement *sampler);
void collada_curve_deinit(ColladaCurve *curve);

static inline double collada_curve_get_time(const ColladaCurve *curve, size_t key) {
    return curve->times.values[key * curve->times.stride];
}

// Writes the first `count` components at `time`. With `is_left_limit`, a step at `time` has not yet occurred.
void collada_curve_evaluate(const ColladaCurve *curve, double time, bool is_left_limit, double *values,
                            size_t count);
