// Resolves an animation channel's target, which is a node's property or a KHR_animation_pointer.
#pragma once

#include "formats/gltf/gltf_components.h"
#include "formats/gltf/gltf_materials.h"

// The converted elements that a channel may animate.
typedef struct GltfAnimatables {
    GltfNodes *nodes;
    const GltfMaterials *materials;
    const GltfComponents *cameras, *lights;
} GltfAnimatables;

typedef struct GltfChannelTarget {
    AnimationChannel channel;        // sets `target`, `index`, `field_offset` and `component_count`
    uint32_t source_component_count; // in the file; the channel may use only the first ones
    uint32_t copy_count;             // of consecutive indices; 0 if the scene does not use the element
} GltfChannelTarget;

[[nodiscard]] bool gltf_resolve_channel_target(const GltfAnimatables *animatables, const JsonValue *json,
                                               GltfChannelTarget *target);
