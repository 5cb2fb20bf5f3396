// Adds clips and skin weights to an asset, for formats whose model of animation is not the scene's own.
#pragma once

#include "formats/common/load_context.h"

// Initialise `context`, and zero the rest. The asset's nodes must be complete.
typedef struct AnimationBuilder {
    LoadContext *context;
    uint32_t *pose_indices; // for each node: the index of its NodePose plus one, or 0
    uint32_t first_channel; // of the next clip
} AnimationBuilder;

void animation_builder_deinit(AnimationBuilder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AnimationBuilder, animation_builder_deinit)

// Linearly interpolated keys. `values` has `component_count` for each time.
typedef struct Keyframes {
    const float *times, *values;
    size_t key_count;
    uint32_t component_count;
} Keyframes;

// `index` is a node for the translation, rotation and scale, and otherwise as in AnimationChannel. Keys that
// are not finite or not in order give a warning instead of a channel.
[[nodiscard]] bool animation_builder_add_channel(AnimationBuilder *builder, ChannelTarget target,
                                                 uint32_t index, Keyframes keyframes);

// Makes a clip of the channels that were added since the previous one, if there are any.
[[nodiscard]] bool animation_builder_finish_clip(AnimationBuilder *builder, const char *name,
                                                 double duration);

// Discards any shear. A mirroring transform gets a negative X scale.
Trs trs_from_affine(const Affine3d *transform);

// Scales one vertex's weights to sum to 1. If they sum to 0, the vertex follows `fallback_joint`.
void normalize_influences(JointInfluence *influences, uint32_t count, uint32_t fallback_joint);
