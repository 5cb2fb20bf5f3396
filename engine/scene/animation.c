#include "scene/animation.h"

#include <string.h>

// The last key at or before `time`, or 0.
static uint32_t find_key(const float *times, uint32_t key_count, double time, uint32_t hint) {
    for (uint32_t key = hint; key <= hint + 1 && key < key_count; key++) // playback advances by 0 or 1
        if (times[key] <= time && (key + 1 == key_count || time < times[key + 1]))
            return key;
    uint32_t low = 0, high = key_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static float dot_quaternions(const float *a, const float *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

// Along the shorter arc. The result is not normalised, so the division by the angle's sine is omitted.
static void slerp_quaternions(const float *from, const float *to, float fraction, float *result) {
    float cosine = dot_quaternions(from, to), from_weight = 1 - fraction, to_weight = fraction;
    if (fabsf(cosine) < 0.9999f) { // otherwise a lerp is within 1e-7 radians
        float angle = acosf(fabsf(cosine));
        from_weight = sinf(from_weight * angle);
        to_weight = sinf(to_weight * angle);
    }
    for (int i = 0; i < 4; i++)
        result[i] = from_weight * from[i] + copysignf(to_weight, cosine) * to[i];
}

static void normalize_quaternion(float *quaternion) {
    float scale = 1 / sqrtf(dot_quaternions(quaternion, quaternion));
    bool is_valid = scale > 0 && scale < INFINITY;
    for (int i = 0; i < 4; i++)
        quaternion[i] = is_valid ? quaternion[i] * scale : (float)(i == 3);
}

// `from` and `to` point to the keys' values, which lie between their in-tangents and out-tangents.
static void interpolate_hermite(const float *from, const float *to, size_t count, float t, float interval,
                                float *result) {
    const float *out_tangent = from + count, *in_tangent = to - count;
    float blend = t * t * (3 - 2 * t);
    for (size_t i = 0; i < count; i++)
        result[i] = (1 - blend) * from[i] + blend * to[i] +
                    interval * t * (1 - t) * ((1 - t) * out_tangent[i] - t * in_tangent[i]);
}

void animation_channel_sample(const AnimationChannel *channel, const float *keyframe_values, double time,
                              uint32_t *cursor, float *result) {
    const float *times = keyframe_values + channel->first_time;
    uint32_t key = *cursor = find_key(times, channel->key_count, time, *cursor);
    bool is_cubic = channel->interpolation == INTERPOLATION_CUBIC;
    size_t count = channel->component_count, stride = is_cubic ? 3 * count : count;
    const float *from = keyframe_values + channel->first_value + key * stride + (is_cubic ? count : 0);

    if (channel->interpolation == INTERPOLATION_STEP || key + 1 == channel->key_count || time <= times[key]) {
        memcpy(result, from, count * sizeof(float));
    } else {
        const float *to = from + stride;
        float interval = times[key + 1] - times[key], fraction = (float)(time - times[key]) / interval;
        if (is_cubic)
            interpolate_hermite(from, to, count, fraction, interval, result);
        else if (channel->target == CHANNEL_ROTATION)
            slerp_quaternions(from, to, fraction, result);
        else
            for (size_t i = 0; i < count; i++)
                result[i] = from[i] + fraction * (to[i] - from[i]);
    }
    if (channel->target == CHANNEL_ROTATION)
        normalize_quaternion(result);
}
