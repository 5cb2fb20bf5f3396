// Typed arrays in buffer views: any component type, normalised or not, interleaved or sparse.
#pragma once

#include "formats/gltf/gltf_buffers.h"

typedef enum GltfComponentType : uint32_t {
    GLTF_NO_COMPONENT_TYPE,
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_INT, // only in Draco data and from some exporters
    GLTF_UNSIGNED_INT,
    GLTF_FLOAT,
} GltfComponentType;

static inline uint32_t gltf_get_component_size(GltfComponentType type) {
    return type <= GLTF_UNSIGNED_BYTE ? 1 : type <= GLTF_UNSIGNED_SHORT ? 2 : 4;
}

typedef struct GltfAccessor {
    GltfBuffers *buffers;
    uint32_t count; // of elements; 0 in a zeroed accessor, which stands for a missing one
    GltfComponentType component_type;
    uint32_t component_count;
    uint32_t row_count; // less than `component_count` for a matrix, whose columns are padded to 4 bytes
    bool is_normalized;
    uint32_t stride;
    GltfSpan span;        // starts at the first element
    uint8_t *owned_bytes; // what `span` refers to, unless that is a buffer view
} GltfAccessor;

// Opens the accessor that `index`, which messages call `name`, refers to. Call gltf_accessor_deinit even
// after a failure.
[[nodiscard]] bool gltf_accessor_init(GltfAccessor *accessor, GltfBuffers *buffers, const JsonValue *index,
                                      const char *name);

// Zeroes the accessor.
void gltf_accessor_deinit(GltfAccessor *accessor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GltfAccessor, gltf_accessor_deinit)

// Gives an accessor, whose count and type are set, zeroed and tightly packed `owned_bytes`.
[[nodiscard]] bool gltf_accessor_allocate(GltfAccessor *accessor);

// Fails unless the elements have `min_count` to `max_count` components, and number at least `element_count`.
[[nodiscard]] bool gltf_accessor_check_shape(const GltfAccessor *accessor, const char *name,
                                             uint32_t min_count, uint32_t max_count, uint64_t element_count);

// Component C of element E goes to `values[E * element_stride + C * component_stride]`.
typedef struct GltfDestination {
    double *values;
    size_t element_stride, component_stride;
} GltfDestination;

// The range of elements must lie within the accessor.
[[nodiscard]] bool gltf_accessor_read(const GltfAccessor *accessor, size_t first, size_t count,
                                      GltfDestination destination);

// Writes consecutive components. Fails if one is not finite.
[[nodiscard]] bool gltf_accessor_read_floats(const GltfAccessor *accessor, size_t first, size_t count,
                                             float *values);

// Reads the first `count` elements. Fails unless they are scalar integers.
[[nodiscard]] bool gltf_accessor_read_indices(const GltfAccessor *accessor, size_t count, uint32_t *indices);
