// Four floats in one SIMD register, for the loops that touch every triangle. A 3D vector's last lane is 0.
#pragma once

#include <cglm/types-struct.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

typedef float Float4 __attribute__((vector_size(16)));
typedef int32_t Int4 __attribute__((vector_size(16)));

static inline Float4 float4_from_vec3(const vec3s *vector) {
    return (Float4){vector->x, vector->y, vector->z, 0};
}

static inline vec3s float4_to_vec3(Float4 vector) {
    return (vec3s){{vector[0], vector[1], vector[2]}};
}

static inline Float4 float4_splat(float value) {
    return (Float4){value, value, value, value};
}

static inline float float4_dot(Float4 a, Float4 b) {
    Float4 product = a * b;
    return product[0] + product[1] + product[2];
}

// The dot products of `a` with each of the four others.
static inline Float4 float4_dot_each(Float4 a, Float4 b, Float4 c, Float4 d, Float4 e) {
    Float4 ab = a * b, ac = a * c, ad = a * d, ae = a * e;
    Float4 low = __builtin_shufflevector(ab, ac, 0, 4, 1, 5) + __builtin_shufflevector(ab, ac, 2, 6, 3, 7);
    Float4 high = __builtin_shufflevector(ad, ae, 0, 4, 1, 5) + __builtin_shufflevector(ad, ae, 2, 6, 3, 7);
    return __builtin_shufflevector(low, high, 0, 1, 4, 5) + __builtin_shufflevector(low, high, 2, 3, 6, 7);
}

static inline Float4 float4_rotate_xyz(Float4 vector) {
    return __builtin_shufflevector(vector, vector, 1, 2, 0, 3);
}

static inline Float4 float4_cross(Float4 a, Float4 b) {
    return float4_rotate_xyz(a * float4_rotate_xyz(b) - float4_rotate_xyz(a) * b);
}

static inline Float4 float4_select(Int4 mask, Float4 if_set, Float4 if_clear) {
    return (Float4)((mask & (Int4)if_set) | (~mask & (Int4)if_clear));
}

// GCC does not reduce the select to minps or maxps.
static inline Float4 float4_min(Float4 a, Float4 b) {
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return float4_select(a < b, a, b);
#endif
}

static inline Float4 float4_max(Float4 a, Float4 b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return float4_select(a > b, a, b);
#endif
}

// Returns `fallback` if the length is near zero or not finite.
static inline Float4 float4_normalize(Float4 vector, Float4 fallback) {
    float length = sqrtf(float4_dot(vector, vector));
    return length > 1e-18f && length < INFINITY ? vector / length : fallback;
}
