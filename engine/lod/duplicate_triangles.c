#include "lod/duplicate_triangles.h"

#include "lod/patch.h"
#include "math/position_hash.h"

static constexpr size_t HASH_TABLE_SIZE = 4 * MAX_PATCH_TRIANGLES;
static constexpr uint16_t EMPTY_SLOT = UINT16_MAX;

static const uint32_t *get_vertices(const Mesh *mesh, PartitionPoint triangle) {
    return mesh->indices + 3 * (size_t)triangle.index;
}

// Permutations 0 to 2 are the rotations, and 3 to 5 also reverse the winding.
static bool have_same_positions(const Mesh *mesh, const uint32_t *a, const uint32_t *b, bool ignore_winding) {
    for (int permutation = 0; permutation < (ignore_winding ? 6 : 3); permutation++) {
        bool is_equal = true;
        for (int k = 0; k < 3 && is_equal; k++)
            is_equal = position_equals(mesh->positions[a[k]],
                                       mesh->positions[b[(permutation + (permutation < 3 ? k : 3 - k)) % 3]]);
        if (is_equal)
            return true;
    }
    return false;
}

size_t remove_duplicate_triangles(PartitionPoint *triangles, size_t count, const Mesh *mesh,
                                  bool ignore_winding) {
    uint16_t table[HASH_TABLE_SIZE]; // indices into the compacted array, with linear probing
    memset(table, 0xFF, sizeof table);
    size_t unique_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *vertices = get_vertices(mesh, triangles[i]);
        size_t slot = 0;
        for (int k = 0; k < 3; k++) // a sum does not depend on the order of the vertices
            slot = (slot + position_hash(mesh->positions[vertices[k]])) % HASH_TABLE_SIZE;
        while (
            table[slot] != EMPTY_SLOT &&
            !have_same_positions(mesh, vertices, get_vertices(mesh, triangles[table[slot]]), ignore_winding))
            slot = (slot + 1) % HASH_TABLE_SIZE;
        if (table[slot] == EMPTY_SLOT) {
            table[slot] = unique_count;
            triangles[unique_count++] = triangles[i];
        } else if (triangles[i].index < triangles[table[slot]].index) {
            triangles[table[slot]] = triangles[i];
        }
    }
    return unique_count;
}
