// Affine transforms in double precision.
#pragma once

#include <cglm/types-struct.h>
#include <tripod/vector.h>

typedef struct Affine3d {
    double rows[3][4]; // column 3 is the translation
} Affine3d;

static constexpr Affine3d AFFINE_IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

static inline tripod_vec3 vec3_to_double(vec3s vector) {
    return (tripod_vec3){vector.x, vector.y, vector.z};
}

static inline Affine3d affine_from_translation(tripod_vec3 translation) {
    return (Affine3d){{{1, 0, 0, translation.x}, {0, 1, 0, translation.y}, {0, 0, 1, translation.z}}};
}

// One row of the linear part.
static inline tripod_vec3 affine_get_row(const Affine3d *transform, int row) {
    return (tripod_vec3){transform->rows[row][0], transform->rows[row][1], transform->rows[row][2]};
}

static inline tripod_vec3 affine_get_translation(const Affine3d *transform) {
    return (tripod_vec3){transform->rows[0][3], transform->rows[1][3], transform->rows[2][3]};
}

static inline tripod_vec3 affine_transform_vector(const Affine3d *transform, tripod_vec3 vector) {
    return (tripod_vec3){tripod_vec3_dot(affine_get_row(transform, 0), vector),
                         tripod_vec3_dot(affine_get_row(transform, 1), vector),
                         tripod_vec3_dot(affine_get_row(transform, 2), vector)};
}

static inline tripod_vec3 affine_transform_point(const Affine3d *transform, vec3s point) {
    return tripod_vec3_add(affine_transform_vector(transform, vec3_to_double(point)),
                           affine_get_translation(transform));
}

// Negative if the transform mirrors, which reverses the winding of triangles.
static inline double affine_compute_determinant(const Affine3d *transform) {
    return tripod_vec3_dot(affine_get_row(transform, 0),
                           tripod_vec3_cross(affine_get_row(transform, 1), affine_get_row(transform, 2)));
}

// The transform that applies `inner`, then `outer`.
static inline Affine3d affine_multiply(const Affine3d *outer, Affine3d inner) {
    Affine3d product = {};
    for (int row = 0; row < 3; row++) {
        product.rows[row][3] = outer->rows[row][3];
        for (int column = 0; column < 4; column++)
            for (int i = 0; i < 3; i++)
                product.rows[row][column] += outer->rows[row][i] * inner.rows[i][column];
    }
    return product;
}

// The transform that translates by `offset`, then applies `transform`.
static inline Affine3d affine_translate(const Affine3d *transform, tripod_vec3 offset) {
    Affine3d result = *transform;
    for (int row = 0; row < 3; row++) {
        const double *values = transform->rows[row];
        result.rows[row][3] = values[3] + values[0] * offset.x + values[1] * offset.y + values[2] * offset.z;
    }
    return result;
}

static inline bool affine_is_finite(const Affine3d *transform) {
    double sum = 0;
    for (int column = 0; column < 4; column++)
        sum += transform->rows[0][column] + transform->rows[1][column] + transform->rows[2][column];
    return isfinite(sum);
}
