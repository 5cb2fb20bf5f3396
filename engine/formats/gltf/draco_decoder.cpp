#include <draco/compression/decode.h>

extern "C" {
#include "formats/gltf/draco_decoder.h"
}

struct DracoGeometry {
    draco::Mesh mesh; // a point cloud has no faces
};

DracoGeometry *draco_geometry_create(const void *bytes, size_t size, Error *error) try {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(bytes), size);
    auto geometry = std::make_unique<DracoGeometry>();
    auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
    draco::Decoder decoder;
    draco::PointCloud *points = &geometry->mesh;
    const draco::Status status = type.ok() && type.value() == draco::POINT_CLOUD
                                     ? decoder.DecodeBufferToGeometry(&buffer, points)
                                     : decoder.DecodeBufferToGeometry(&buffer, &geometry->mesh);
    if (status.ok())
        return geometry.release();
    error_set(error, "the Draco data is corrupt or truncated: %s", status.error_msg());
    return nullptr;
} catch (const std::exception &) {
    error_set_code(error, ERROR_OUT_OF_MEMORY,
                   "the Draco data exceeds the memory limit for a file of this size");
    return nullptr;
}

void draco_geometry_destroy(DracoGeometry *geometry) {
    delete geometry;
}

uint32_t draco_geometry_get_vertex_count(const DracoGeometry *geometry) {
    return geometry->mesh.num_points();
}

const uint32_t *draco_geometry_get_indices(const DracoGeometry *geometry, size_t *triangle_count) {
    static_assert(sizeof(draco::Mesh::Face) == sizeof(uint32_t[3]));
    *triangle_count = geometry->mesh.num_faces();
    return *triangle_count > 0 ? reinterpret_cast<const uint32_t *>(&geometry->mesh.face(draco::FaceIndex(0)))
                               : nullptr;
}

bool draco_geometry_get_attribute(const DracoGeometry *geometry, uint32_t id, DracoAttribute *attribute,
                                  uint32_t *value_indices) {
    constexpr uint32_t GLTF_BYTE = 5120, GLTF_FLOAT = 5126;
    const draco::PointAttribute *source = geometry->mesh.GetAttributeByUniqueId(id);
    if (!source || !source->buffer())
        return false;
    // Both formats number the integer types in the same order.
    const draco::DataType type = source->data_type();
    const bool is_integer = type >= draco::DT_INT8 && type <= draco::DT_UINT32;
    *attribute = {.values = source->buffer()->data(),
                  .value_count = source->size(),
                  .component_type = is_integer                  ? GLTF_BYTE + type - draco::DT_INT8
                                    : type == draco::DT_FLOAT32 ? GLTF_FLOAT
                                                                : 0,
                  .component_count = static_cast<uint32_t>(source->num_components())};
    for (uint32_t i = 0; i < geometry->mesh.num_points(); i++)
        value_indices[i] = source->mapped_index(draco::PointIndex(i)).value();
    return true;
}
