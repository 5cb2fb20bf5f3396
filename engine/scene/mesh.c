#include "scene/mesh.h"

#include "base/array.h"
#include "base/thread_pool.h"
#include "math/float4.h"

#include <glib.h>

void *mesh_get_attribute(const Mesh *mesh, VertexAttribute attribute) {
    void *elements;
    memcpy(&elements, (const char *)mesh + VERTEX_ATTRIBUTES[attribute].mesh_offset, sizeof elements);
    return elements;
}

void mesh_set_attribute(Mesh *mesh, VertexAttribute attribute, void *elements) {
    memcpy((char *)mesh + VERTEX_ATTRIBUTES[attribute].mesh_offset, &elements, sizeof elements);
}

void mesh_deinit(Mesh *mesh) {
    for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++)
        free(mesh_get_attribute(mesh, attribute));
    free(mesh->indices);
    *mesh = (Mesh){};
}

typedef struct PartialBounds {
    Float4 min, max;
    Float4 nan_detector; // stays 0 while all positions are finite
} PartialBounds;

typedef struct BoundsJob {
    const vec3s *positions;
    PartialBounds bounds[PARALLEL_MAX_WORKERS];
} BoundsJob;

static void accumulate_bounds(void *context, size_t begin, size_t end, unsigned worker) {
    BoundsJob *job = context;
    PartialBounds bounds = job->bounds[worker];
    for (size_t i = begin; i < end; i++) {
        Float4 position = float4_from_vec3(&job->positions[i]);
        bounds.min = float4_min(bounds.min, position);
        bounds.max = float4_max(bounds.max, position);
        bounds.nan_detector += position * 0;
    }
    job->bounds[worker] = bounds;
}

bool mesh_compute_bounds(Mesh *mesh, Error *error) {
    PartialBounds total = {float4_splat(INFINITY), float4_splat(-INFINITY), {}};
    BoundsJob job = {.positions = mesh->positions};
    for (unsigned i = 0; i < PARALLEL_MAX_WORKERS; i++)
        job.bounds[i] = total;
    parallel_for(mesh->vertex_count, 1 << 17, accumulate_bounds, &job);
    for (unsigned i = 0; i < PARALLEL_MAX_WORKERS; i++) {
        total.min = float4_min(total.min, job.bounds[i].min);
        total.max = float4_max(total.max, job.bounds[i].max);
        total.nan_detector += job.bounds[i].nan_detector;
    }
    mesh->min = float4_to_vec3(total.min);
    mesh->max = float4_to_vec3(total.max);
    return float4_dot(total.nan_detector, total.nan_detector) == 0 ||
           FAIL(error, "a vertex's position is not a finite number");
}

bool mesh_copy_vertices(Mesh *destination, const Mesh *source, const uint32_t *source_indices, size_t count,
                        Error *error) {
    size_t old_count = destination->vertex_count;
    for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT && count; attribute++) {
        if (!mesh_get_attribute(source, attribute))
            continue;
        size_t size = VERTEX_ATTRIBUTES[attribute].size;
        char *elements = mesh_get_attribute(destination, attribute);
        if (!array_resize(&elements, old_count + count, size, error))
            return false;
        mesh_set_attribute(destination, attribute, elements);
        const char *source_elements = mesh_get_attribute(source, attribute);
        for (size_t i = 0; i < count; i++)
            memcpy(elements + (old_count + i) * size, source_elements + source_indices[i] * size, size);
    }
    destination->vertex_count += (uint32_t)count;
    return true;
}

// The duplicated vertices, with an open-addressing hash table on (source vertex, key).
typedef struct DuplicateTable {
    uint32_t *source_indices, *keys;
    uint32_t *slots; // a duplicate's index plus one; 0 is empty
    size_t count, slot_count;
} DuplicateTable;

static uint32_t *find_duplicate_slot(const DuplicateTable *duplicates, uint32_t source, uint32_t key) {
    uint64_t hash = ((uint64_t)source << 32 | key) * 0x9E3779B97F4A7C15u;
    hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15u;
    for (size_t probe = hash >> 32;; probe++) {
        uint32_t *slot = &duplicates->slots[probe & (duplicates->slot_count - 1)];
        if (!*slot || (duplicates->source_indices[*slot - 1] == source && duplicates->keys[*slot - 1] == key))
            return slot;
    }
}

static bool grow_duplicate_table(DuplicateTable *duplicates, Error *error) {
    duplicates->slot_count = MAX(duplicates->slot_count * 4, 256);
    free(duplicates->slots);
    duplicates->slots = array_create_zeroed(duplicates->slot_count, sizeof(uint32_t), error);
    if (!duplicates->slots ||
        !array_resize(&duplicates->source_indices, duplicates->slot_count / 2, sizeof(uint32_t), error) ||
        !array_resize(&duplicates->keys, duplicates->slot_count / 2, sizeof(uint32_t), error))
        return false;
    for (size_t i = 0; i < duplicates->count; i++)
        *find_duplicate_slot(duplicates, duplicates->source_indices[i], duplicates->keys[i]) =
            (uint32_t)i + 1;
    return true;
}

// The first corner of a vertex keeps it. Corners with another key are redirected to duplicates.
static bool assign_corners(Mesh *mesh, CornerKeys corner_keys, uint32_t *vertex_keys,
                           DuplicateTable *duplicates, Error *error) {
    g_autofree bool *is_assigned = array_create_zeroed(mesh->vertex_count, sizeof(bool), error);
    if (!is_assigned)
        return false;
    for (size_t i = 0; i < corner_keys.count; i++) {
        uint32_t *index = &mesh->indices[corner_keys.corners ? corner_keys.corners[i] : i],
                 key = corner_keys.keys[i];
        if (!is_assigned[*index]) {
            is_assigned[*index] = true;
            vertex_keys[*index] = key;
        } else if (vertex_keys[*index] != key) {
            if (duplicates->count == duplicates->slot_count / 2 && !grow_duplicate_table(duplicates, error))
                return false;
            uint32_t *slot = find_duplicate_slot(duplicates, *index, key);
            if (!*slot) {
                duplicates->source_indices[duplicates->count] = *index;
                duplicates->keys[duplicates->count] = key;
                *slot = (uint32_t)++duplicates->count;
            }
            *index = mesh->vertex_count + *slot - 1;
        }
    }
    return true;
}

uint32_t *mesh_split_vertices(Mesh *mesh, CornerKeys corner_keys, Error *error) {
    size_t old_count = mesh->vertex_count;
    g_autofree uint32_t *vertex_keys = array_create(old_count, sizeof(uint32_t), error);
    if (!vertex_keys)
        return nullptr;
    memset(vertex_keys, 0xFF, old_count * sizeof(uint32_t));

    DuplicateTable duplicates = {};
    bool ok = assign_corners(mesh, corner_keys, vertex_keys, &duplicates, error) &&
              array_resize(&vertex_keys, old_count + duplicates.count, sizeof(uint32_t), error) &&
              mesh_copy_vertices(mesh, mesh, duplicates.source_indices, duplicates.count, error);
    if (ok && duplicates.count)
        memcpy(vertex_keys + old_count, duplicates.keys, duplicates.count * sizeof(uint32_t));
    free(duplicates.source_indices);
    free(duplicates.keys);
    free(duplicates.slots);
    return ok ? g_steal_pointer(&vertex_keys) : nullptr;
}
