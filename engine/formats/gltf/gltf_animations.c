#include "formats/gltf/gltf_animations.h"

#include "base/array.h"
#include "formats/gltf/gltf_accessor.h"
#include "scene/scene_builder.h"

#include <inttypes.h>

// An accessor's components in SceneAsset.keyframe_values. Channels share them.
typedef struct KeyframeRange {
    uint32_t first, count; // the count is 0 until it is read
    bool is_ascending;
} KeyframeRange;

typedef struct AnimationReader {
    GltfDocument *document;
    GltfBuffers *buffers;
    const GltfAnimatables *animatables;
    KeyframeRange *ranges; // parallel to the accessors
} AnimationReader;

static float *add_keyframe_values(GltfDocument *document, uint64_t count) {
    return gltf_add_decoded_size(document, count * sizeof(float))
               ? scene_asset_extend_array(document->asset, SCENE_ARRAY_KEYFRAME_VALUES, count,
                                          document->error)
               : nullptr;
}

static bool read_range(AnimationReader *reader, const JsonValue *sampler, const char *key,
                       KeyframeRange *result) {
    GltfDocument *document = reader->document;
    uint32_t index, first = document->asset->keyframe_value_count;
    if (!gltf_read_index(document, sampler, key, "accessors", &index))
        return false;
    *result = reader->ranges[index];
    if (result->count > 0)
        return true;
    g_auto(GltfAccessor) accessor = {};
    if (!gltf_accessor_init(&accessor, reader->buffers, json_get_member(sampler, key), key))
        return false;
    if (accessor.count == 0)
        return FAIL(document->error, "%s has no elements", key);
    uint64_t count = (uint64_t)accessor.count * accessor.component_count;
    float *values = add_keyframe_values(document, count);
    if (!values || !gltf_accessor_read_floats(&accessor, 0, accessor.count, values)) {
        document->asset->keyframe_value_count = first;
        return FAIL_IN(document->error, "%s: ", key);
    }
    *result = (KeyframeRange){first, (uint32_t)count, .is_ascending = accessor.component_count == 1};
    for (size_t i = 1; i < count; i++)
        result->is_ascending &= values[i] >= values[i - 1];
    reader->ranges[index] = *result;
    return true;
}

// Copies the first `channel->component_count` of every `source_count` values.
static bool select_components(GltfDocument *document, AnimationChannel *channel, size_t element_count,
                              size_t source_count) {
    uint32_t first_source = channel->first_value;
    channel->first_value = document->asset->keyframe_value_count;
    float *values = add_keyframe_values(document, element_count * channel->component_count);
    for (size_t i = 0; values && i < element_count; i++)
        memcpy(values + i * channel->component_count,
               document->asset->keyframe_values + first_source + i * source_count,
               channel->component_count * sizeof(float));
    return values != nullptr;
}

static bool read_interpolation(const JsonValue *sampler, Interpolation *interpolation, Error *error) {
    static const char *const NAMES[INTERPOLATION_COUNT] = {"STEP", "LINEAR", "CUBICSPLINE"};
    const char *name = json_get_string(json_get_member(sampler, "interpolation"));
    for (*interpolation = 0; *interpolation < INTERPOLATION_COUNT; ++*interpolation)
        if (strcmp(*name ? name : "LINEAR", NAMES[*interpolation]) == 0)
            return true;
    return FAIL(error, "interpolation '%.40s' is unknown", name);
}

static bool read_keys(AnimationReader *reader, const JsonValue *sampler, KeyframeRange times,
                      GltfChannelTarget *target) {
    GltfDocument *document = reader->document;
    AnimationChannel *channel = &target->channel;
    KeyframeRange values;
    if (!read_interpolation(sampler, &channel->interpolation, document->error) ||
        !read_range(reader, sampler, "output", &values))
        return false;
    uint64_t element_count = (uint64_t)times.count * (channel->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    if (values.count != element_count * target->source_component_count)
        return FAIL(document->error, "output has %u values; expected %" PRIu64 " for %u keys", values.count,
                    element_count * target->source_component_count, times.count);
    if (channel->target == CHANNEL_VISIBILITY && channel->interpolation == INTERPOLATION_LINEAR)
        channel->interpolation = INTERPOLATION_STEP; // a boolean has no intermediate values
    channel->key_count = times.count;
    channel->first_time = times.first;
    channel->first_value = values.first;
    return channel->component_count == target->source_component_count ||
           select_components(document, channel, element_count, target->source_component_count);
}

// The clip's duration includes the channels whose targets are not in the scene.
static bool read_channel(AnimationReader *reader, const JsonValue *json, const JsonValue *samplers,
                         AnimationClip *clip) {
    GltfDocument *document = reader->document;
    const JsonValue *sampler =
        json_get_element(samplers, gltf_find_index(json_get_member(json, "sampler"), samplers));
    if (!sampler)
        return FAIL(document->error, "sampler is not an index below %u", json_get_length(samplers));
    KeyframeRange times;
    if (!read_range(reader, sampler, "input", &times))
        return false;
    if (!times.is_ascending)
        return FAIL(document->error, "input is not a sequence of ascending times");
    clip->duration = fmaxf(clip->duration, document->asset->keyframe_values[times.first + times.count - 1]);
    GltfChannelTarget target;
    bool ok = gltf_resolve_channel_target(reader->animatables, json_get_member(json, "target"), &target) &&
              (target.copy_count == 0 || read_keys(reader, sampler, times, &target)) &&
              gltf_add_decoded_size(document, target.copy_count * sizeof(AnimationChannel));
    for (uint32_t i = 0; ok && i < target.copy_count; i++, target.channel.index++)
        ok = scene_asset_append(document->asset, SCENE_ARRAY_CHANNELS, &target.channel, 1, document->error);
    return ok;
}

static bool read_animation(AnimationReader *reader, const JsonValue *json, uint32_t index) {
    GltfDocument *document = reader->document;
    const JsonValue *channels = json_get_member(json, "channels"),
                    *samplers = json_get_member(json, "samplers");
    AnimationClip clip = {.first_channel = document->asset->channel_count};
    for (uint32_t i = 0; i < json_get_length(channels); i++) {
        if (read_channel(reader, json_get_element(channels, i), samplers, &clip))
            continue;
        error_prepend(document->error, "animations[%u].channels[%u]: ", index, i);
        if (!gltf_convert_error_to_warning(document, "an animation channel is skipped"))
            return false;
    }
    clip.channel_count = document->asset->channel_count - clip.first_channel;
    return gltf_add_name(document, json, &clip.name_offset) &&
           scene_asset_append(document->asset, SCENE_ARRAY_CLIPS, &clip, 1, document->error);
}

bool gltf_read_animations(GltfBuffers *buffers, const GltfAnimatables *animatables) {
    GltfDocument *document = buffers->document;
    const JsonValue *animations = gltf_get_value(document, "animations");
    g_autofree KeyframeRange *ranges = array_create_zeroed(
        json_get_length(gltf_get_value(document, "accessors")), sizeof *ranges, document->error);
    AnimationReader reader = {document, buffers, animatables, ranges};
    bool ok = ranges != nullptr;
    for (uint32_t i = 0; ok && i < json_get_length(animations); i++)
        ok = read_animation(&reader, json_get_element(animations, i), i);
    return ok;
}
