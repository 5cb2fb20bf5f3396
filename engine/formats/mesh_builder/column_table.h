// Rows of 32-bit words, stored by column. Every vertex attribute except the position is one or two such
// words, so the same code moves, drops and compares them all.
#pragma once

#include "scene/mesh.h"

#include <string.h>

constexpr uint32_t COLUMNS_PER_ATTRIBUTE = 2;

// Attribute A has the columns from COLUMNS_PER_ATTRIBUTE * A. Positions are stored outside the table, so
// their columns hold a corner's vertex index and material index.
typedef enum Column : uint32_t {
    COLUMN_VERTEX,
    COLUMN_MATERIAL,
    COLUMN_NORMAL = COLUMNS_PER_ATTRIBUTE * VERTEX_ATTRIBUTE_NORMAL, // a PackedNormal
    COLUMN_SMOOTHING_GROUP, // of a corner; a normal does not need its second column
    COLUMN_COLOR = COLUMNS_PER_ATTRIBUTE * VERTEX_ATTRIBUTE_COLOR, // a Color8
    COLUMN_U = COLUMNS_PER_ATTRIBUTE * VERTEX_ATTRIBUTE_UV0,       // a float
    COLUMN_V,                                                      // a float, 0 at the bottom of the image
    COLUMN_COUNT = COLUMNS_PER_ATTRIBUTE * VERTEX_ATTRIBUTE_COUNT
} Column;

constexpr Column FIRST_ATTRIBUTE_COLUMN = (Column)COLUMNS_PER_ATTRIBUTE;

// Every other value of COLUMN_SMOOTHING_GROUP identifies a group.
constexpr uint32_t SMOOTHING_GROUP_AUTOMATIC = 0; // the crease angle decides
constexpr uint32_t SMOOTHING_GROUP_FLAT = 1;

// Readers supply tangents and deformer vertices only per vertex, so a Corner omits their columns.
constexpr Column CORNER_COLUMN_COUNT = (Column)(COLUMNS_PER_ATTRIBUTE * VERTEX_ATTRIBUTE_TANGENT);

static inline Column attribute_get_first_column(VertexAttribute attribute) {
    return COLUMNS_PER_ATTRIBUTE * attribute;
}

typedef struct ColumnTable {
    uint32_t *columns[COLUMN_COUNT]; // nullptr until enabled; NO_INDEX is a missing value
    size_t row_count, capacity;
} ColumnTable;

void column_table_deinit(ColumnTable *table);

// Allocates a column, with missing values in the existing rows, unless it is already enabled.
[[nodiscard]] bool column_table_enable(ColumnTable *table, Column column, Error *error);

// Enables the attribute's columns. The position has none.
[[nodiscard]] bool column_table_enable_attribute(ColumnTable *table, VertexAttribute attribute, Error *error);

// Ensures `capacity >= row_count`.
[[nodiscard]] bool column_table_reserve(ColumnTable *table, size_t row_count, Error *error);

// Disables a column and transfers its array, which may be nullptr, to the caller.
uint32_t *column_table_take(ColumnTable *table, Column column);

static inline uint32_t encode_float(float value) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

// Missing and non-finite values give 0.
static inline float decode_float(uint32_t word) {
    float value;
    memcpy(&value, &word, sizeof value);
    return isfinite(value) ? value : 0;
}

// Normalises the vector. A zero or non-finite one gives a missing value.
static inline uint32_t encode_normal(tripod_vec3 normal) {
    double length = tripod_vec3_length(normal);
    if (!(length > 1e-150 && length < INFINITY))
        return NO_INDEX;
    normal = tripod_vec3_scale(normal, 1 / length);
    return normal_pack((vec3s){{(float)normal.x, (float)normal.y, (float)normal.z}});
}

// A degenerate triangle gives +Y.
static inline PackedNormal compute_flat_normal(const Mesh *mesh, const uint32_t *triangle) {
    uint32_t normal = encode_normal(mesh_compute_face_normal(mesh, triangle));
    return normal != NO_INDEX ? normal : normal_pack((vec3s){{0, 1, 0}});
}

// A zero or non-finite vector gives +X.
static inline uint32_t encode_tangent(tripod_vec3 tangent, double handedness) {
    uint32_t word = encode_normal(tangent);
    return (word != NO_INDEX ? word : normal_pack((vec3s){{1, 0, 0}})) |
           (handedness < 0 ? TANGENT_IS_MIRRORED : 0);
}

// Each channel is in [0, max_value]; NaN means `max_value`.
static inline uint32_t encode_color(const double rgba[4], double max_value) {
    uint8_t channels[4];
    for (int i = 0; i < 4; i++)
        channels[i] = rgba[i] <= 0          ? 0
                      : rgba[i] < max_value ? (uint8_t)(rgba[i] * (255 / max_value) + 0.499)
                                            : 255;
    uint32_t word;
    memcpy(&word, channels, sizeof word);
    return word;
}
