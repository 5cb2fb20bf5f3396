// Keyframe animation, in glTF's model. Offsets refer to SceneAsset.keyframe_values.
#pragma once

#include "math/trs.h"

#include <stdint.h>

// The rest pose of a node whose translation, rotation or scale is animated.
typedef struct NodePose {
    Trs trs;
    uint32_t node;
} NodePose;

// What a channel writes. Each comment gives the meaning of AnimationChannel.index, then the component count.
typedef enum ChannelTarget : uint32_t {
    CHANNEL_TRANSLATION,   // a NodePose; 3
    CHANNEL_ROTATION,      // a NodePose; 4, as x, y, z, w
    CHANNEL_SCALE,         // a NodePose; 3
    CHANNEL_VISIBILITY,    // a node; 1, and 0 is invisible
    CHANNEL_MORPH_WEIGHTS, // the first of the morph weights; any
    CHANNEL_MATERIAL,      // a material; the floats at `field_offset`
    CHANNEL_CAMERA,        // a camera; the same
    CHANNEL_LIGHT,         // a light; the same
    CHANNEL_TARGET_COUNT
} ChannelTarget;

typedef enum Interpolation : uint32_t {
    INTERPOLATION_STEP,
    INTERPOLATION_LINEAR, // spherical for a rotation
    INTERPOLATION_CUBIC,  // Hermite; each key is an in-tangent, a value and an out-tangent, per second
    INTERPOLATION_COUNT
} Interpolation;

typedef struct AnimationChannel {
    ChannelTarget target;
    uint32_t index;
    uint32_t field_offset; // in bytes
    uint32_t component_count;
    Interpolation interpolation;
    uint32_t key_count;   // above 0
    uint32_t first_time;  // of `key_count` times in seconds, which never decrease. Channels may share them
    uint32_t first_value; // of `key_count * component_count` values, or three times as many if cubic
} AnimationChannel;

typedef struct AnimationClip {
    uint32_t name_offset;
    uint32_t first_channel, channel_count;
    float duration; // in seconds, from time 0
} AnimationClip;

// Writes the channel's `component_count` values at `time`, which is clamped to its keys. A rotation is
// normalised. `*cursor` caches the key index between calls; start it at 0.
void animation_channel_sample(const AnimationChannel *channel, const float *keyframe_values, double time,
                              uint32_t *cursor, float *result);
