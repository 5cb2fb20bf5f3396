#include "formats/collada/collada_curve.h"

#include "base/array.h"

#include <math.h>

static SegmentType parse_segment_type(const char *name, bool has_tangents) {
    return strcmp(name, "STEP") == 0                      ? SEGMENT_STEP
           : has_tangents && strcmp(name, "BEZIER") == 0  ? SEGMENT_BEZIER
           : has_tangents && strcmp(name, "HERMITE") == 0 ? SEGMENT_HERMITE
                                                          : SEGMENT_LINEAR;
}

bool collada_curve_init(ColladaCurve *curve, ColladaDocument *document, XmlElement *sampler) {
    *curve = (ColladaCurve){};
    if (!collada_read_source(document, collada_find_source(document, sampler, "INPUT"), &curve->times) ||
        !collada_read_source(document, collada_find_source(document, sampler, "OUTPUT"), &curve->values) ||
        !collada_read_source(document, collada_find_source(document, sampler, "IN_TANGENT"),
                             &curve->in_tangents) ||
        !collada_read_source(document, collada_find_source(document, sampler, "OUT_TANGENT"),
                             &curve->out_tangents))
        return false;
    size_t count = MIN(curve->times.count, curve->values.count);
    for (size_t i = 0; i < count; i++) {
        double time = collada_curve_get_time(curve, i);
        if (!isfinite((float)time) || (i > 0 && time < collada_curve_get_time(curve, i - 1)))
            return true;
    }
    curve->segment_types = array_create_zeroed(count, sizeof(SegmentType), document->context->error);
    if (!curve->segment_types)
        return false;
    curve->key_count = count;
    bool has_tangents = MIN(curve->in_tangents.count, curve->out_tangents.count) >= count &&
                        MIN(curve->in_tangents.stride, curve->out_tangents.stride) >= curve->values.stride;
    g_autoptr(GPtrArray) names = collada_read_names(collada_find_source(document, sampler, "INTERPOLATION"));
    for (size_t i = 0; names->len > 0 && i < count; i++)
        curve->segment_types[i] = parse_segment_type(names->pdata[MIN(i, names->len - 1)], has_tangents);
    return true;
}

void collada_curve_deinit(ColladaCurve *curve) {
    free(curve->segment_types);
}

typedef struct CurvePoint {
    double time, value;
} CurvePoint;

static CurvePoint get_key(const ColladaCurve *curve, size_t key, size_t component) {
    return (CurvePoint){collada_curve_get_time(curve, key),
                        curve->values.values[key * curve->values.stride + component]};
}

// Returns the Bezier control point next to the start (`end` 0) or the end (1) of a segment. A tangent is a
// time and a value, or in early files only a value.
static CurvePoint get_control_point(const ColladaCurve *curve, size_t segment, size_t end, size_t component) {
    const ColladaSource *tangents = end ? &curve->in_tangents : &curve->out_tangents;
    const double *tuple = tangents->values + (segment + end) * tangents->stride;
    CurvePoint key = get_key(curve, segment + end, component);
    double duration = collada_curve_get_time(curve, segment + 1) - collada_curve_get_time(curve, segment);
    double factor = (end ? -1.0 : 1.0) / 3;
    bool has_times = tangents->stride >= 2 * curve->values.stride;
    double value = has_times ? tuple[2 * component + 1] : tuple[component];
    if (curve->segment_types[segment] == SEGMENT_HERMITE)
        return (CurvePoint){key.time + factor * (has_times ? tuple[2 * component] : duration),
                            key.value + factor * value};
    return (CurvePoint){has_times ? tuple[2 * component] : key.time + factor * duration, value};
}

static CurvePoint evaluate_bezier(const CurvePoint points[4], double s) {
    const double weights[] = {(1 - s) * (1 - s) * (1 - s), 3 * s * (1 - s) * (1 - s), 3 * s * s * (1 - s),
                              s * s * s};
    CurvePoint sum = {};
    for (int i = 0; i < 4; i++)
        sum = (CurvePoint){sum.time + weights[i] * points[i].time, sum.value + weights[i] * points[i].value};
    return sum;
}

static double interpolate_segment(const ColladaCurve *curve, size_t segment, size_t component, double time) {
    constexpr int BISECTION_COUNT = 24;
    CurvePoint from = get_key(curve, segment, component), to = get_key(curve, segment + 1, component);
    if (curve->segment_types[segment] == SEGMENT_STEP || time == from.time)
        return from.value;
    if (time == to.time)
        return to.value;
    if (curve->segment_types[segment] == SEGMENT_LINEAR)
        return from.value + (to.value - from.value) * (time - from.time) / (to.time - from.time);
    const CurvePoint points[] = {from, get_control_point(curve, segment, 0, component),
                                 get_control_point(curve, segment, 1, component), to};
    double s = 0.5;
    for (int i = 0; i < BISECTION_COUNT; i++)
        s += ldexp(evaluate_bezier(points, s).time < time ? 0.25 : -0.25, -i);
    return evaluate_bezier(points, s).value;
}

void collada_curve_evaluate(const ColladaCurve *curve, double time, bool is_left_limit, double *values,
                            size_t count) {
    size_t next = 0; // the first key that has not occurred
    for (size_t end = curve->key_count; next < end;) {
        size_t middle = (next + end) / 2;
        double key_time = collada_curve_get_time(curve, middle);
        if (key_time < time || (key_time == time && !is_left_limit))
            next = middle + 1;
        else
            end = middle;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = next == 0 || next == curve->key_count ? get_key(curve, next ? next - 1 : 0, i).value
                                                          : interpolate_segment(curve, next - 1, i, time);
}
