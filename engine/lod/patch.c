#include "lod/patch.h"

#include "base/array.h"
#include "lod/partition.h"
#include "math/float4.h"

#include <glib.h>

void patch_builder_clear(PatchBuilder *builder, VertexRemap *remap) {
    builder->vertex_count = builder->index_count = 0;
    builder->shading_noise = 0;
    memset(remap->keys, 0, sizeof remap->keys);
}

void patch_builder_add_corner(PatchBuilder *builder, VertexRemap *remap, uint64_t key, PatchVertex vertex) {
    uint64_t stored_key = key + 1;
    size_t slot = stored_key * 0x9E3779B97F4A7C15u >> (64 - VERTEX_REMAP_BITS); // Fibonacci hashing
    while (remap->keys[slot] != stored_key && remap->keys[slot] != 0)
        slot = (slot + 1) % G_N_ELEMENTS(remap->keys);
    if (remap->keys[slot] == 0) {
        remap->keys[slot] = stored_key;
        remap->vertices[slot] = builder->vertex_count;
        builder->vertices[builder->vertex_count++] = vertex;
    }
    builder->indices[builder->index_count++] = remap->vertices[slot];
}

void patch_builder_sort_triangles(PatchBuilder *builder, const Mesh *source) {
    PartitionPoint centroids[MAX_PATCH_TRIANGLES]; // scaled by 3
    uint16_t unsorted_indices[MAX_PATCH_TRIANGLES][3];
    uint32_t triangle_count = builder->index_count / 3;
    for (uint32_t i = 0; i < triangle_count; i++) {
        Float4 sum = {};
        for (int k = 0; k < 3; k++) {
            unsorted_indices[i][k] = builder->indices[3 * i + k];
            sum +=
                float4_from_vec3(&source->positions[builder->vertices[unsorted_indices[i][k]].source_vertex]);
        }
        centroids[i] = (PartitionPoint){float4_to_vec3(sum), i};
    }
    partition_points(centroids, triangle_count, PATCH_LEAF_TRIANGLES, nullptr);
    for (uint32_t i = 0; i < triangle_count; i++)
        for (int k = 0; k < 3; k++)
            builder->indices[3 * i + k] = unsorted_indices[centroids[i].index][k];
}

bool patch_init(Patch *patch, const PatchBuilder *builder, Error *error) {
    if (!array_resize(&patch->indices, builder->index_count, sizeof *patch->indices, error) ||
        !array_resize(&patch->vertices, builder->vertex_count, sizeof *patch->vertices, error))
        return false;
    uint16_t new_indices[MAX_PATCH_VERTICES]; // in order of first use, which suits vertex fetch
    memset(new_indices, 0xFF, sizeof new_indices);
    for (uint32_t i = 0; i < builder->index_count; i++) {
        uint32_t vertex = builder->indices[i];
        if (new_indices[vertex] == UINT16_MAX) {
            new_indices[vertex] = patch->vertex_count;
            patch->vertices[patch->vertex_count++] = builder->vertices[vertex];
        }
        patch->indices[i] = new_indices[vertex];
    }
    patch->index_count = builder->index_count;
    patch->shading_noise = builder->shading_noise;
    return array_resize(&patch->vertices, patch->vertex_count, sizeof *patch->vertices, error);
}

void patch_deinit(Patch *patch) {
    free(patch->vertices);
    free(patch->indices);
}
