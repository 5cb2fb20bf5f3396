#include "formats/mesh_builder/vertex_welder.h"

#include "base/array.h"
#include "formats/mesh_builder/column_table.h"
#include "math/position_hash.h"

#include <glib.h>

// Prefetching the slots of this many positions at once hides most of the cache misses.
static constexpr size_t PREFETCH_GROUP_SIZE = 64;

void vertex_welder_deinit(VertexWelder *welder) {
    free(welder->slots);
    *welder = (VertexWelder){};
}

static inline bool have_same_bits(vec3s a, vec3s b) {
    return ((encode_float(a.x) ^ encode_float(b.x)) | (encode_float(a.y) ^ encode_float(b.y)) |
            (encode_float(a.z) ^ encode_float(b.z))) == 0;
}

static bool grow_table(VertexWelder *welder, const vec3s *positions, Error *error) {
    size_t entry_count = MAX(welder->unique_count, welder->expected_unique_count) + PREFETCH_GROUP_SIZE;
    welder->slot_count = (size_t)2 << g_bit_storage(entry_count);
    free(welder->slots);
    uint32_t *slots = welder->slots = array_create_zeroed(welder->slot_count, sizeof *slots, error);
    for (size_t i = 0, mask = welder->slot_count - 1; slots && i < welder->unique_count; i++) {
        size_t probe = position_hash(positions[i]);
        while (slots[probe & mask])
            probe++;
        slots[probe & mask] = (uint32_t)i + 1;
    }
    return slots != nullptr;
}

static void merge_group(VertexWelder *welder, vec3s *positions, vec3s *group, size_t count, uint32_t *remap) {
    uint32_t *slots = welder->slots, unique_count = (uint32_t)welder->unique_count;
    size_t mask = welder->slot_count - 1, hashes[PREFETCH_GROUP_SIZE];
    for (size_t i = 0; i < count; i++) {
        group[i] = (vec3s){{group[i].x + 0.0f, group[i].y + 0.0f, group[i].z + 0.0f}}; // converts -0 to 0
        hashes[i] = position_hash(group[i]);
        __builtin_prefetch(&slots[hashes[i] & mask]);
    }
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&positions[MAX(slots[hashes[i] & mask], 1) - 1]);
    for (size_t i = 0; i < count; i++) {
        size_t probe = hashes[i];
        while (slots[probe & mask] && !have_same_bits(positions[slots[probe & mask] - 1], group[i]))
            probe++;
        if (!slots[probe & mask]) {
            positions[unique_count] = group[i];
            slots[probe & mask] = ++unique_count;
        }
        remap[i] = slots[probe & mask] - 1;
    }
    welder->unique_count = unique_count;
}

bool vertex_welder_merge(VertexWelder *welder, vec3s *positions, size_t count, uint32_t *remap,
                         Error *error) {
    vec3s *unmerged = positions + welder->unique_count;
    for (size_t first = 0; first < count; first += PREFETCH_GROUP_SIZE) {
        if (2 * (welder->unique_count + PREFETCH_GROUP_SIZE) > welder->slot_count &&
            !grow_table(welder, positions, error))
            return false;
        merge_group(welder, positions, unmerged + first, MIN(PREFETCH_GROUP_SIZE, count - first),
                    remap + first);
    }
    return true;
}
