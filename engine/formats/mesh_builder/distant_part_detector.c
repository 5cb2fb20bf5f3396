#include "formats/mesh_builder/distant_part_detector.h"

#include "base/array.h"

#include <glib.h>

static constexpr double DISTANCE_PER_RADIUS = 32;
static constexpr double MAX_PART_DISTANCE = 1e30; // a vertex beyond float range is skipped as not finite
static constexpr size_t MAX_LOOKAHEAD_COUNT = 16;
static constexpr size_t BLOCK_SIZE = 64;

void distant_part_detector_deinit(DistantPartDetector *detector) {
    free(detector->anchors);
    free(detector->vertices);
    *detector = (DistantPartDetector){};
}

static inline tripod_vec3 get_position(const PositionBatch *batch, size_t index) {
    return (tripod_vec3){batch->x[index], batch->y[index], batch->z[index]};
}

static inline double compute_l1_distance(tripod_vec3 a, tripod_vec3 b) {
    return fabs(a.x - b.x) + fabs(a.y - b.y) + fabs(a.z - b.z);
}

// The longer of the next two non-zero steps, or infinity if there are none. Where the batch ends first, the
// spacing is assumed to stay at `previous_step`.
static double estimate_spacing(const PositionBatch *batch, size_t index, double previous_step) {
    double spacing = 0;
    for (size_t i = index + 1; i <= index + MAX_LOOKAHEAD_COUNT; i++) {
        double step = i < batch->count
                          ? compute_l1_distance(get_position(batch, i), get_position(batch, i - 1))
                          : previous_step;
        if (step > 0 && spacing > 0)
            return fmax(step, spacing);
        spacing = fmax(step, spacing);
    }
    return INFINITY;
}

static Anchor *find_anchor(const DistantPartDetector *detector, tripod_vec3 position) {
    for (size_t i = 0; i < detector->anchor_count; i++)
        if (compute_l1_distance(position, detector->anchors[i].position) <= detector->anchors[i].radius)
            return &detector->anchors[i];
    return nullptr;
}

// Sets `*anchor` for a vertex that is not near the previous vertex's anchor; nullptr if it has none.
static bool select_anchor(DistantPartDetector *detector, const PositionBatch *batch, size_t index,
                          double step, Anchor **anchor, Error *error) {
    tripod_vec3 position = get_position(batch, index);
    double distance = compute_l1_distance(position, batch->origin), radius = distance / DISTANCE_PER_RADIUS;
    bool starts_part =
        distance < MAX_PART_DISTANCE &&
        fmin(step, distance) > detector->min_ratio * estimate_spacing(batch, index, detector->previous_step);
    *anchor =
        starts_part || step > DISTANCE_PER_RADIUS / 2 * radius ? find_anchor(detector, position) : nullptr;
    if (*anchor || !starts_part || detector->anchor_count == MAX_ANCHOR_COUNT)
        return true;
    if (!array_reserve(&detector->anchors, &detector->anchor_capacity, detector->anchor_count + 1,
                       sizeof(Anchor), error))
        return false;
    *anchor = &detector->anchors[detector->anchor_count++];
    **anchor = (Anchor){.position = position, .radius = radius};
    return true;
}

static Anchor *get_previous_anchor(const DistantPartDetector *detector, size_t vertex) {
    if (detector->vertex_count == 0)
        return nullptr;
    const AnchoredVertex *last = &detector->vertices[detector->vertex_count - 1];
    return last->vertex + 1 == vertex ? &detector->anchors[last->anchor] : nullptr;
}

static bool scan_vertex(DistantPartDetector *detector, const PositionBatch *batch, size_t index, double step,
                        Error *error) {
    tripod_vec3 position = get_position(batch, index);
    size_t vertex = batch->first_vertex + index;
    Anchor *anchor = get_previous_anchor(detector, vertex);
    // The doubled radius keeps a part whole that starts just inside the radius.
    if (!anchor || !(compute_l1_distance(position, anchor->position) <= 2 * anchor->radius)) {
        if (anchor && step < anchor->radius / 4)
            anchor->is_connected = true;
        if (!select_anchor(detector, batch, index, step, &anchor, error))
            return false;
    }
    if (!anchor || anchor->is_connected)
        return true;
    if (!array_reserve(&detector->vertices, &detector->vertex_capacity, detector->vertex_count + 1,
                       sizeof(AnchoredVertex), error))
        return false;
    detector->vertices[detector->vertex_count++] =
        (AnchoredVertex){position, (uint32_t)vertex, (uint32_t)(anchor - detector->anchors)};
    return true;
}

// Most models have no anchor. This loop vectorises, and lets them skip the scan.
static bool may_start_part(const PositionBatch *batch, size_t begin, size_t end, double min_ratio) {
    if (begin == 0 || end == batch->count)
        return true;
    double steps[BLOCK_SIZE + 1], count = 0;
    for (size_t i = 0; i <= BLOCK_SIZE; i++)
        steps[i] = compute_l1_distance(get_position(batch, begin + i), get_position(batch, begin + i - 1));
    for (size_t i = 0; i < BLOCK_SIZE; i++)
        count += steps[i] > min_ratio * steps[i + 1] ? 1 : 0;
    return count > 0;
}

static bool scan_block(DistantPartDetector *detector, const PositionBatch *batch, size_t begin, size_t end,
                       Error *error) {
    tripod_vec3 position = get_position(batch, begin);
    double step = compute_l1_distance(position, begin > 0 ? get_position(batch, begin - 1)
                                                          : detector->previous_position);
    for (size_t i = begin; i < end; i++) {
        tripod_vec3 next_position = get_position(batch, MIN(i + 1, batch->count - 1));
        double next_step = compute_l1_distance(position, next_position);
        if ((detector->anchor_count > 0 || step > detector->min_ratio * next_step) &&
            !scan_vertex(detector, batch, i, step, error))
            return false;
        detector->previous_step = step;
        position = next_position;
        step = next_step;
    }
    return true;
}

bool distant_part_detector_scan(DistantPartDetector *detector, const PositionBatch *batch, Error *error) {
    if (detector->min_ratio == 0)
        return true;
    if (batch->first_vertex == 0)
        detector->previous_position = batch->origin;
    for (size_t begin = 0; begin < batch->count; begin += BLOCK_SIZE) {
        size_t end = MIN(begin + BLOCK_SIZE, batch->count);
        if ((detector->anchor_count > 0 || may_start_part(batch, begin, end, detector->min_ratio)) &&
            !scan_block(detector, batch, begin, end, error))
            return false;
    }
    detector->previous_position = get_position(batch, batch->count - 1);
    return true;
}
