// The vertices and indices of many meshes in a few large buffers. Meshes with the same attributes share a
// block, and are drawn with a vertex offset and a first index without rebinding.
#pragma once

#include "gpu/staging_ring.h"
#include "scene/mesh.h"

// The arrays of a mesh or block: the VERTEX_ATTRIBUTES, and then the indices.
constexpr uint32_t INDEX_STREAM = SHADER_ATTRIBUTE_COUNT;
constexpr uint32_t STREAM_COUNT = INDEX_STREAM + 1;

typedef struct GeometryBlock {
    GpuBuffer buffer;
    VkDeviceSize stream_sizes[STREAM_COUNT]; // 0 for an absent attribute
    VkDeviceSize stream_offsets[STREAM_COUNT];
    VkDeviceSize size;
    uint32_t vertex_count, index_count;
    bool is_dynamic; // its meshes deform, so it is written only by copies in queue order
} GeometryBlock;

typedef struct PooledMesh {
    const Mesh *source; // nullptr for an unused entry
    GeometryBlock *block;
    uint32_t first_vertex, first_index;
    uint32_t uploaded_stream_count;
    VkDeviceSize uploaded_size; // of the next stream
} PooledMesh;

// A zeroed struct is empty.
typedef struct GeometryPool {
    PooledMesh *meshes;
    uint32_t mesh_count, uploaded_mesh_count;
    GSList *blocks; // of GeometryBlock
} GeometryPool;

// Returns the mesh for an entry of a pool, which borrows it, or nullptr to leave the entry unused. A mesh
// with deformer_vertices goes in a dynamic block.
typedef const Mesh *MeshGetter(const void *context, uint32_t index);

// Allocates the buffers, and uploads nothing.
[[nodiscard]] bool geometry_pool_init(Gpu *gpu, GeometryPool *pool, uint32_t mesh_count, MeshGetter *get_mesh,
                                      const void *context, Error *error);
void geometry_pool_deinit(Gpu *gpu, GeometryPool *pool);

// Continues the upload by at most `max_size` bytes. Without `with_indices`, call pooled_mesh_upload_indices
// before an indexed draw.
[[nodiscard]] bool geometry_pool_upload(Gpu *gpu, StagingRing *staging, GeometryPool *pool, bool with_indices,
                                        VkDeviceSize max_size, Error *error);

static inline bool geometry_pool_is_uploaded(const GeometryPool *pool) {
    return pool->uploaded_mesh_count == pool->mesh_count;
}

// Uploads the positions and normals of a mesh in a dynamic block again.
[[nodiscard]] bool pooled_mesh_upload_deformation(Gpu *gpu, StagingRing *staging, const PooledMesh *mesh,
                                                  Error *error);

// Does nothing if they are already uploaded.
[[nodiscard]] bool pooled_mesh_upload_indices(Gpu *gpu, StagingRing *staging, PooledMesh *mesh, Error *error);
