// Private to the software rasteriser: the sample planes of an OcclusionBuffer, and the arithmetic that must
// match the device's.
#pragma once

#include "culling/occlusion_buffer.h"
#include "math/float4.h"

// VECTORIZED compiles a function once for each SIMD width, for loops that the compiler auto-vectorises.
// BENIGN_DATA_RACE exempts a function that accesses the occlusion buffer from ThreadSanitizer.
#if defined(__SANITIZE_THREAD__)
#define VECTORIZED
#define BENIGN_DATA_RACE __attribute__((no_sanitize("thread")))
#elif defined(__x86_64__)
#define VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#define BENIGN_DATA_RACE
#else
#define VECTORIZED
#define BENIGN_DATA_RACE
#endif

constexpr uint32_t MAX_SAMPLE_PLANES = 4;

// The device's depths differ by rounding. The bias is relative to the depth, plus a fraction of the
// primitive's depth range, since interpolation across a sliver is less precise.
constexpr float DEPTH_EPSILON = 2e-5f;
constexpr float DEPTH_RANGE_EPSILON = 0.1f;

// The near plane, at depth 1, may clip anything nearer than this, so that never occludes.
constexpr float MAX_OCCLUDER_DEPTH = 0.9f;

// One component of a clip-space position, with the vertex shader's order of operations.
#define TRANSFORM_TO_CLIP(columns, component, px, py, pz)                                                    \
    (((columns)[0].component * (px) + (columns)[1].component * (py)) +                                       \
     ((columns)[2].component * (pz) + (columns)[3].component))

// The depths at one sample location of every pixel.
typedef struct SamplePlane {
    float *depths;
    size_t first_sample; // the offset of `depths` in OcclusionBuffer.depths
    size_t row_stride;
    int32_t sample_offset[2]; // within a pixel, in subpixels
    int32_t subpixel_bits;
} SamplePlane;

SamplePlane occlusion_buffer_get_plane(const OcclusionBuffer *buffer, uint32_t plane_index);

static inline Float4 float4_load_unaligned(const float *source) {
    Float4 vector;
    memcpy(&vector, source, sizeof vector);
    return vector;
}

static inline void float4_store_unaligned(float *destination, Float4 vector) {
    memcpy(destination, &vector, sizeof vector);
}

static inline Float4 float4_from_vec4(Vec4 vector) {
    return (Float4){vector.x, vector.y, vector.z, vector.w};
}

static inline int32_t int4_sum_lanes(Int4 vector) {
    return vector[0] + vector[1] + vector[2] + vector[3];
}

// As GLSL's roundEven, for a magnitude below 2^22.
static inline int32_t round_to_even(float value) {
    return (int32_t)((value + 0x1.8p23f) - 0x1.8p23f);
}
