#include "render/resources/geometry_pool.h"

#include "base/array.h"

#include <stdlib.h>

// Only a single mesh makes a block larger than this. Every device allows 1 GiB.
static constexpr VkDeviceSize MAX_SHARED_BLOCK_SIZE = 256 << 20;

static const void *get_stream_data(const Mesh *mesh, uint32_t stream) {
    return stream == INDEX_STREAM ? mesh->indices : mesh_get_attribute(mesh, stream);
}

static VkDeviceSize get_element_size(uint32_t stream) {
    return stream == INDEX_STREAM ? sizeof(uint32_t) : VERTEX_ATTRIBUTES[stream].size;
}

static VkDeviceSize get_stream_size(const Mesh *mesh, uint32_t stream) {
    uint32_t count = stream == INDEX_STREAM ? mesh->index_count : mesh->vertex_count;
    return get_stream_data(mesh, stream) ? count * get_element_size(stream) : 0;
}

// `open_blocks` has the newest block for each set of attributes, static and dynamic.
static bool assign_block(const Gpu *gpu, GeometryPool *pool, GeometryBlock **open_blocks, PooledMesh *mesh,
                         Error *error) {
    const Mesh *source = mesh->source;
    bool is_dynamic = source->deformer_vertices;
    uint32_t attribute_bits = (uint32_t)is_dynamic << SHADER_ATTRIBUTE_COUNT;
    for (VertexAttribute i = 0; i < SHADER_ATTRIBUTE_COUNT; i++)
        attribute_bits |= mesh_get_attribute(source, i) ? 1u << i : 0;
    VkDeviceSize size = 0;
    for (uint32_t stream = 0; stream < STREAM_COUNT; stream++)
        size += get_stream_size(source, stream);
    if (size > gpu->capabilities.max_buffer_size ||
        source->vertex_count - 1 > gpu->capabilities.max_index_value)
        return FAIL(error, "a mesh of %u vertices is too large for %s: split it into parts",
                    source->vertex_count, gpu->info.name);

    GeometryBlock *block = open_blocks[attribute_bits];
    if (!block || block->size + size > MAX_SHARED_BLOCK_SIZE) {
        block = open_blocks[attribute_bits] = g_new0(GeometryBlock, 1);
        block->is_dynamic = is_dynamic;
        pool->blocks = g_slist_prepend(pool->blocks, block);
    }
    mesh->block = block;
    mesh->first_vertex = block->vertex_count;
    mesh->first_index = block->index_count;
    block->vertex_count += source->vertex_count;
    block->index_count += source->index_count;
    block->size += size;
    for (uint32_t stream = 0; stream < STREAM_COUNT; stream++)
        block->stream_sizes[stream] += get_stream_size(source, stream);
    return true;
}

static bool allocate_block(Gpu *gpu, GeometryBlock *block, Error *error) {
    // An absent attribute keeps the offset 0, since its binding must still be valid.
    VkDeviceSize offset = 0;
    for (uint32_t stream = 0; stream < STREAM_COUNT; stream++) {
        block->stream_offsets[stream] = block->stream_sizes[stream] ? offset : 0;
        offset += block->stream_sizes[stream];
    }
    GpuBufferDesc desc = {
        .name = "geometry block",
        .size = block->size,
        .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .memory_usage = block->is_dynamic ? MEMORY_DEVICE : MEMORY_STATIC,
    };
    return gpu_buffer_init(gpu, &block->buffer, &desc, error);
}

bool geometry_pool_init(Gpu *gpu, GeometryPool *pool, uint32_t mesh_count, MeshGetter *get_mesh,
                        const void *context, Error *error) {
    pool->meshes = array_create_zeroed(mesh_count, sizeof *pool->meshes, error);
    if (!pool->meshes)
        return false;
    pool->mesh_count = mesh_count;
    GeometryBlock *open_blocks[2 << SHADER_ATTRIBUTE_COUNT] = {};
    for (uint32_t i = 0; i < mesh_count; i++) {
        pool->meshes[i].source = get_mesh(context, i);
        if (pool->meshes[i].source && !assign_block(gpu, pool, open_blocks, &pool->meshes[i], error))
            return false;
    }
    for (const GSList *link = pool->blocks; link; link = link->next)
        if (!allocate_block(gpu, link->data, error))
            return false;
    return true;
}

void geometry_pool_deinit(Gpu *gpu, GeometryPool *pool) {
    for (const GSList *link = pool->blocks; link; link = link->next)
        gpu_buffer_deinit(gpu, &((GeometryBlock *)link->data)->buffer);
    g_slist_free_full(pool->blocks, g_free);
    free(pool->meshes);
    *pool = (GeometryPool){};
}

// Continues with the first `stream_count` streams, and subtracts the uploaded bytes from `*remaining_size`.
static bool upload_streams(Gpu *gpu, StagingRing *staging, PooledMesh *mesh, uint32_t stream_count,
                           VkDeviceSize *remaining_size, Error *error) {
    while (mesh->uploaded_stream_count < stream_count && *remaining_size > 0) {
        uint32_t stream = mesh->uploaded_stream_count;
        VkDeviceSize stream_size = get_stream_size(mesh->source, stream);
        VkDeviceSize size = MIN(stream_size - mesh->uploaded_size, *remaining_size);
        uint32_t first_element = stream == INDEX_STREAM ? mesh->first_index : mesh->first_vertex;
        VkDeviceSize offset = mesh->block->stream_offsets[stream] + first_element * get_element_size(stream);
        const uint8_t *data = get_stream_data(mesh->source, stream);
        if (size > 0 &&
            !staging_ring_upload_buffer(gpu, staging, &mesh->block->buffer, offset + mesh->uploaded_size,
                                        data + mesh->uploaded_size, size, error))
            return false;
        *remaining_size -= size;
        mesh->uploaded_size += size;
        if (mesh->uploaded_size == stream_size) {
            mesh->uploaded_stream_count++;
            mesh->uploaded_size = 0;
        }
    }
    return true;
}

bool geometry_pool_upload(Gpu *gpu, StagingRing *staging, GeometryPool *pool, bool with_indices,
                          VkDeviceSize max_size, Error *error) {
    while (max_size > 0 && !geometry_pool_is_uploaded(pool)) {
        PooledMesh *mesh = &pool->meshes[pool->uploaded_mesh_count];
        uint32_t stream_count =
            with_indices || (mesh->source && mesh->block->is_dynamic) ? STREAM_COUNT : INDEX_STREAM;
        if (mesh->source && !upload_streams(gpu, staging, mesh, stream_count, &max_size, error))
            return false;
        pool->uploaded_mesh_count += !mesh->source || mesh->uploaded_stream_count == stream_count;
    }
    return true;
}

bool pooled_mesh_upload_deformation(Gpu *gpu, StagingRing *staging, const PooledMesh *mesh, Error *error) {
    for (VertexAttribute i = VERTEX_ATTRIBUTE_POSITION; i <= VERTEX_ATTRIBUTE_NORMAL; i++)
        if (!staging_ring_upload_buffer(
                gpu, staging, &mesh->block->buffer,
                mesh->block->stream_offsets[i] + mesh->first_vertex * get_element_size(i),
                get_stream_data(mesh->source, i), get_stream_size(mesh->source, i), error))
            return false;
    return true;
}

bool pooled_mesh_upload_indices(Gpu *gpu, StagingRing *staging, PooledMesh *mesh, Error *error) {
    return upload_streams(gpu, staging, mesh, STREAM_COUNT, &(VkDeviceSize){VK_WHOLE_SIZE}, error);
}
