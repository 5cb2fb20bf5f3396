#include "formats/assimp/assimp_mesh.h"

static void apply_overrides(MeshBuilder *builder, VertexOverrides overrides, size_t first) {
    double (*positions)[VERTEX_BATCH_CAPACITY] = builder->batch[VERTEX_ATTRIBUTE_POSITION];
    for (size_t i = 0; overrides.positions && i < builder->batch_size; i++) {
        positions[0][i] = overrides.positions[first + i].x;
        positions[1][i] = overrides.positions[first + i].y;
        positions[2][i] = overrides.positions[first + i].z;
    }
    for (size_t i = 0; overrides.deformer_vertices && i < builder->batch_size; i++)
        builder->batch[VERTEX_ATTRIBUTE_DEFORMER_VERTEX][0][i] = overrides.deformer_vertices[first + i];
}

static bool add_vertices(MeshBuilder *builder, const struct aiMesh *source, VertexOverrides overrides) {
    const void *arrays[VERTEX_ATTRIBUTE_COUNT] = {
        [VERTEX_ATTRIBUTE_POSITION] = source->mVertices,
        [VERTEX_ATTRIBUTE_NORMAL] = source->mNormals,
        [VERTEX_ATTRIBUTE_COLOR] = source->mColors[0],
        [VERTEX_ATTRIBUTE_UV0] = source->mTextureCoords[0],
        [VERTEX_ATTRIBUTE_UV1] = source->mTextureCoords[1],
    };
    if (!mesh_builder_reserve_vertices(builder, source->mNumVertices) ||
        (overrides.deformer_vertices &&
         !mesh_builder_enable_vertex_attribute(builder, VERTEX_ATTRIBUTE_DEFORMER_VERTEX)))
        return false;
    for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++)
        if (arrays[attribute] && !mesh_builder_enable_vertex_attribute(builder, attribute))
            return false;
    for (size_t first = 0; first < source->mNumVertices; first += VERTEX_BATCH_CAPACITY) {
        size_t count = builder->batch_size = MIN(VERTEX_BATCH_CAPACITY, source->mNumVertices - first);
        for (VertexAttribute attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++) {
            const float *values = arrays[attribute];
            int component_count = attribute_get_component_count(attribute);
            size_t stride = (size_t)MAX(component_count, 3); // texture coordinates are aiVector3D too
            for (int component = 0; values && component < component_count; component++)
                for (size_t i = 0; i < count; i++)
                    builder->batch[attribute][component][i] = values[(first + i) * stride + component];
        }
        apply_overrides(builder, overrides, first);
        if (!mesh_builder_flush_batch(builder))
            return false;
    }
    return true;
}

static bool add_face(MeshBuilder *builder, const struct aiFace *face) {
    ColumnTable *triangles = &builder->corners[TOPOLOGY_TRIANGLES];
    if (face->mNumIndices == 3 && triangles->row_count + 3 <= triangles->capacity) {
        memcpy(triangles->columns[COLUMN_VERTEX] + triangles->row_count, face->mIndices, sizeof(uint32_t[3]));
        triangles->row_count += 3;
        return true;
    }
    if (!mesh_builder_reserve_face(builder, face->mNumIndices))
        return false;
    for (unsigned i = 0; i < face->mNumIndices; i++)
        builder->face[i].words[COLUMN_VERTEX] = face->mIndices[i];
    return mesh_builder_add_face(builder, face->mNumIndices);
}

bool assimp_read_mesh(MeshBuilder *builder, const struct aiMesh *source, VertexOverrides overrides) {
    if (!add_vertices(builder, source, overrides) ||
        !mesh_builder_reserve_primitives(builder, TOPOLOGY_TRIANGLES, source->mNumFaces))
        return false;
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces; face++) {
        for (unsigned i = 0; i < face->mNumIndices; i++)
            if (face->mIndices[i] >= source->mNumVertices)
                return FAIL(builder->context->error, "face %td: vertex %u is out of range: the mesh has %u",
                            face - source->mFaces, face->mIndices[i], source->mNumVertices);
        if (!add_face(builder, face))
            return false;
    }
    return mesh_builder_fall_back_to_points(builder);
}
