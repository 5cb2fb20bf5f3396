#include "culling/software_culler.h"

#include "base/array.h"
#include "base/thread_pool.h"
#include "culling/draw_list_builder.h"
#include "culling/raster.h"

// Fewer triangles and points are faster to draw than to cull.
static constexpr uint64_t MIN_SOFTWARE_CULL_PRIMITIVES = 2048;
static constexpr uint32_t DEPTH_BUCKET_COUNT = 1024;
// Fewer ranges do not repay waking another thread.
static constexpr size_t MIN_PARALLEL_RANGES = 64;
static constexpr size_t RASTERIZE_CHUNK_SIZE = 16;
static constexpr size_t COMPACT_CHUNK_SIZE = 2048;

typedef struct Worker {
    alignas(64) VisibilityCandidate *candidates; // on its own cache line
    size_t candidate_count, candidate_capacity;
    bool has_failed;
    Error error;
} Worker;

// The candidates of one DrawRange.
typedef struct CandidateRange {
    size_t first;          // in its worker's array
    uint32_t source_first; // DrawRange.first before compaction
    uint16_t count, worker;
} CandidateRange;

typedef struct SoftwareCuller {
    Culler base;
    DrawListBuilder builder;
    CullParams params;
    OcclusionBuffer occlusion;
    Worker *workers; // PARALLEL_MAX_WORKERS of them

    // For the span that was culled last; the arrays are indexed from its beginning.
    RangeSpan span;
    uint32_t *front_to_back;
    CandidateRange *candidate_ranges;
    size_t front_to_back_capacity, candidate_range_capacity;
} SoftwareCuller;

static DrawRange *get_range(const SoftwareCuller *culler, size_t span_index) {
    return &culler->base.draw_list.ranges[culler->span.begin + span_index];
}

static const DrawInstance *get_instance(const SoftwareCuller *culler, const DrawRange *range) {
    return &culler->base.draw_list.instances[range->instance];
}

static VisibilityCandidate *get_candidates(const SoftwareCuller *culler, const CandidateRange *range) {
    return culler->workers[range->worker].candidates + range->first;
}

// ---- Sorting ----

static uint32_t get_depth_bucket(float depth, float min_depth, float buckets_per_unit) {
    return (uint32_t)fminf(fmaxf((depth - min_depth) * buckets_per_unit, 0), DEPTH_BUCKET_COUNT - 1);
}

// A counting sort: an approximate order occludes as well as an exact one.
static void sort_front_to_back(SoftwareCuller *culler, size_t count) {
    const DrawRange *ranges = get_range(culler, 0);
    float min_depth = INFINITY, max_depth = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        min_depth = MIN(min_depth, ranges[i].depth);
        max_depth = MAX(max_depth, ranges[i].depth);
    }
    float buckets_per_unit = DEPTH_BUCKET_COUNT / (max_depth - min_depth);
    uint32_t offsets[DEPTH_BUCKET_COUNT + 1] = {};
    for (size_t i = 0; i < count; i++)
        offsets[get_depth_bucket(ranges[i].depth, min_depth, buckets_per_unit) + 1]++;
    for (size_t i = 1; i < DEPTH_BUCKET_COUNT; i++)
        offsets[i] += offsets[i - 1];
    for (size_t i = 0; i < count; i++)
        culler->front_to_back[offsets[get_depth_bucket(ranges[i].depth, min_depth, buckets_per_unit)]++] = i;
}

// ---- Rasterisation ----

static bool is_occluder(const SoftwareCuller *culler, const DrawInstance *instance) {
    return culler->params.instances->scene->materials[instance->material].alpha_mode == ALPHA_OPAQUE;
}

static void compute_clip_matrix(const SoftwareCuller *culler, const DrawInstance *instance, Vec4 to_clip[4]) {
    camera_compute_clip_matrix(culler->params.camera, &culler->params.instances->records[instance->row],
                               to_clip);
}

static uint32_t rasterize_points(SoftwareCuller *culler, const DrawRange *range,
                                 VisibilityCandidate *candidates, uint32_t candidate_count) {
    const DrawInstance *instance = get_instance(culler, range);
    Vec4 to_clip[4];
    compute_clip_matrix(culler, instance, to_clip);
    PointBatch batch = {.positions = instance->geometry->positions + range->first,
                        .to_clip = to_clip,
                        .point_size = instance->point_size,
                        .opaque = is_occluder(culler, instance)};
    return raster_draw_points(&culler->occlusion, &batch, candidates, candidate_count);
}

static Winding get_culled_winding(const DrawInstance *instance) {
    if (instance->cull_mode == CULL_MODE_NONE)
        return WINDING_NONE;
    return (instance->cull_mode == CULL_MODE_FRONT) != instance->is_mirrored ? WINDING_COUNTER_CLOCKWISE
                                                                             : WINDING_CLOCKWISE;
}

// Returns the number of candidates.
static uint32_t rasterize_range(SoftwareCuller *culler, const DrawRange *range,
                                VisibilityCandidate *candidates) {
    const DrawInstance *instance = get_instance(culler, range);
    if (instance->geometry->topology == TOPOLOGY_POINTS) {
        for (uint32_t i = 0; i < range->count; i++)
            candidates[i].primitive = i;
        return rasterize_points(culler, range, candidates, range->count);
    }
    Vec4 to_clip[4];
    compute_clip_matrix(culler, instance, to_clip);
    const Cluster *cluster = range->cluster;
    if (cluster &&
        occlusion_buffer_is_box_occluded(&culler->occlusion, to_clip, cluster->center, cluster->half_extent))
        return 0;
    TriangleBatch batch = {
        .positions = instance->geometry->positions,
        .indices = instance->geometry->indices + range->first,
        .triangle_count = range->count / 3,
        .to_clip = to_clip,
        .culled_winding = get_culled_winding(instance),
        .opaque = is_occluder(culler, instance),
    };
    return raster_draw_triangles(&culler->occlusion, &batch, candidates);
}

static void rasterize_ranges(void *context, size_t begin, size_t end, unsigned worker_index) {
    SoftwareCuller *culler = context;
    Worker *worker = &culler->workers[worker_index];
    for (size_t i = begin; i < end && !cancellation_is_requested(culler->params.cancel_flag); i++) {
        uint32_t index = culler->front_to_back[i];
        const DrawRange *range = get_range(culler, index);
        if (!get_instance(culler, range)->uses_compacted_indices)
            continue;
        if (!array_reserve(&worker->candidates, &worker->candidate_capacity,
                           worker->candidate_count + MAX_BATCH_TRIANGLES, sizeof(VisibilityCandidate),
                           &worker->error)) {
            worker->has_failed = true;
            return;
        }
        uint32_t count = rasterize_range(culler, range, worker->candidates + worker->candidate_count);
        culler->candidate_ranges[index] =
            (CandidateRange){worker->candidate_count, range->first, count, worker_index};
        worker->candidate_count += count;
    }
}

// Removes the candidates that a later range occluded, and sets each range's final count.
static void retest_ranges(void *context, size_t begin, size_t end, [[maybe_unused]] unsigned worker_index) {
    SoftwareCuller *culler = context;
    for (size_t i = begin; i < end; i++) {
        DrawRange *range = get_range(culler, i);
        const DrawInstance *instance = get_instance(culler, range);
        if (!instance->uses_compacted_indices)
            continue;
        VisibilityCandidate *candidates = get_candidates(culler, &culler->candidate_ranges[i]);
        uint32_t candidate_count = culler->candidate_ranges[i].count, visible_count = 0;
        if (instance->geometry->topology == TOPOLOGY_POINTS) {
            range->count = rasterize_points(culler, range, candidates, candidate_count);
            continue;
        }
        for (uint32_t j = 0; j < candidate_count; j++) {
            candidates[visible_count] = candidates[j];
            visible_count += raster_retest_candidate(&culler->occlusion, &candidates[j]);
        }
        range->count = 3 * visible_count;
    }
}

// ---- Compaction ----

typedef struct IndexWriter {
    const SoftwareCuller *culler;
    size_t first_span_index;
    uint32_t *indices;
} IndexWriter;

static void write_range_indices(void *context, size_t begin, size_t end,
                                [[maybe_unused]] unsigned worker_index) {
    const IndexWriter *writer = context;
    const SoftwareCuller *culler = writer->culler;
    for (size_t i = writer->first_span_index + begin; i < writer->first_span_index + end; i++) {
        const DrawRange *range = get_range(culler, i);
        const DrawInstance *instance = get_instance(culler, range);
        if (!instance->uses_compacted_indices)
            continue;
        const VisibilityCandidate *candidate = get_candidates(culler, &culler->candidate_ranges[i]);
        uint32_t source_first = culler->candidate_ranges[i].source_first, count = range->count;
        const Mesh *mesh = instance->geometry;
        uint32_t *output = writer->indices + range->first;
        if (mesh->topology == TOPOLOGY_POINTS)
            for (uint32_t j = 0; j < count; j++, candidate++)
                output[j] = source_first + candidate->primitive;
        else
            for (uint32_t j = 0; j < count; j += 3, candidate++)
                memcpy(output + j, mesh->indices + source_first + 3 * candidate->primitive,
                       sizeof(uint32_t[3]));
    }
}

// ---- The interface ----

static bool begin_image(Culler *base, const CullParams *params, Error *error) {
    SoftwareCuller *culler = (SoftwareCuller *)base;
    const View *view = params->view;
    bool has_known_samples =
        view->samples == 1 || (view->samples == 4 && params->has_standard_sample_locations);
    bool culls_occluded = has_known_samples && view->shading_mode == SHADING_MODE_SHADED &&
                          view->detail != DETAIL_PLAIN &&
                          params->instances->primitive_count >= MIN_SOFTWARE_CULL_PRIMITIVES;
    SampleGrid grid = {view->width, view->height, view->samples, params->subpixel_bits};
    culler->params = *params;
    return draw_list_builder_build(&culler->builder, params, culls_occluded, &base->draw_list, error) &&
           (!culls_occluded || occlusion_buffer_clear(&culler->occlusion, grid, error));
}

static bool cull_ranges(Culler *base, RangeSpan span, Error *error) {
    SoftwareCuller *culler = (SoftwareCuller *)base;
    size_t count = span.end - span.begin;
    if (!array_reserve(&culler->front_to_back, &culler->front_to_back_capacity, count, sizeof(uint32_t),
                       error) ||
        !array_reserve(&culler->candidate_ranges, &culler->candidate_range_capacity, count,
                       sizeof(CandidateRange), error))
        return false;
    culler->span = span;
    for (unsigned i = 0; i < PARALLEL_MAX_WORKERS; i++) {
        culler->workers[i].candidate_count = 0;
        culler->workers[i].has_failed = false;
    }
    sort_front_to_back(culler, count);
    parallel_for(count, count < MIN_PARALLEL_RANGES ? count : RASTERIZE_CHUNK_SIZE, rasterize_ranges, culler);
    for (unsigned i = 0; i < PARALLEL_MAX_WORKERS; i++) {
        if (culler->workers[i].has_failed) {
            *error = culler->workers[i].error;
            return false;
        }
    }
    if (!cancellation_check(culler->params.cancel_flag, error))
        return false;
    parallel_for(count, COMPACT_CHUNK_SIZE, retest_ranges, culler);
    return true;
}

static void write_indices(Culler *base, RangeSpan span, uint32_t *indices) {
    SoftwareCuller *culler = (SoftwareCuller *)base;
    uint32_t offset = 0;
    for (DrawRange *range = base->draw_list.ranges + span.begin; range < base->draw_list.ranges + span.end;
         range++) {
        if (get_instance(culler, range)->uses_compacted_indices) {
            range->first = offset;
            offset += range->count;
        }
    }
    IndexWriter writer = {culler, span.begin - culler->span.begin, indices};
    parallel_for(span.end - span.begin, COMPACT_CHUNK_SIZE, write_range_indices, &writer);
}

static void destroy_culler(Culler *base) {
    SoftwareCuller *culler = (SoftwareCuller *)base;
    draw_list_deinit(&base->draw_list);
    draw_list_builder_deinit(&culler->builder);
    occlusion_buffer_deinit(&culler->occlusion);
    for (unsigned i = 0; i < PARALLEL_MAX_WORKERS; i++)
        free(culler->workers[i].candidates);
    free(culler->front_to_back);
    free(culler->candidate_ranges);
    g_aligned_free(culler->workers);
    g_free(culler);
}

Culler *software_culler_create() {
    static const CullerInterface INTERFACE = {begin_image, cull_ranges, write_indices, destroy_culler};
    SoftwareCuller *culler = g_new0(SoftwareCuller, 1);
    culler->workers = g_aligned_alloc0(PARALLEL_MAX_WORKERS, sizeof(Worker), alignof(Worker));
    culler->base.interface = &INTERFACE;
    return &culler->base;
}
