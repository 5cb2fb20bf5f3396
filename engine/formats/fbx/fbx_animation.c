#include "formats/fbx/fbx_animation.h"

#include "formats/common/animation_builder.h"

typedef struct ClipConversion {
    const FbxScene *scene;
    AnimationBuilder *builder;
    double start_ticks, ticks_per_second;
    GArray *times, *values; // floats, of the next channel
} ClipConversion;

static void append_key(ClipConversion *conversion, double ticks, const float *values, guint count) {
    float time = (float)((ticks - conversion->start_ticks) / conversion->ticks_per_second);
    g_array_append_val(conversion->times, time);
    g_array_append_vals(conversion->values, values, count);
}

static bool flush_channel(ClipConversion *conversion, ChannelTarget target, uint32_t index,
                          uint32_t component_count) {
    Keyframes keyframes = {(const float *)conversion->times->data, (const float *)conversion->values->data,
                           conversion->times->len, component_count};
    bool ok = animation_builder_add_channel(conversion->builder, target, index, keyframes);
    g_array_set_size(conversion->times, 0);
    g_array_set_size(conversion->values, 0);
    return ok;
}

static bool convert_vector_keys(ClipConversion *conversion, ChannelTarget target, uint32_t node,
                                const struct aiVectorKey *keys, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        append_key(conversion, keys[i].mTime, (float[]){keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z},
                   3);
    return flush_channel(conversion, target, node, 3);
}

static bool convert_node_channel(ClipConversion *conversion, const struct aiNodeAnim *channel) {
    uint32_t node = fbx_scene_find_node(conversion->scene, channel->mNodeName.data);
    if (node == NO_INDEX)
        return true;
    for (unsigned i = 0; i < channel->mNumRotationKeys; i++) {
        struct aiQuatKey key = channel->mRotationKeys[i];
        append_key(conversion, key.mTime, (float[]){key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w},
                   4);
    }
    return flush_channel(conversion, CHANNEL_ROTATION, node, 4) &&
           convert_vector_keys(conversion, CHANNEL_TRANSLATION, node, channel->mPositionKeys,
                               channel->mNumPositionKeys) &&
           convert_vector_keys(conversion, CHANNEL_SCALE, node, channel->mScalingKeys,
                               channel->mNumScalingKeys);
}

// Each key has only the targets whose curves have a key at its time, so each target gets its own channel.
static bool convert_weights(ClipConversion *conversion, const struct aiMeshMorphAnim *channel,
                            uint32_t first_weight, uint32_t target_count) {
    for (uint32_t target = 0; target < target_count; target++) {
        for (const struct aiMeshMorphKey *key = channel->mKeys; key < channel->mKeys + channel->mNumKeys;
             key++)
            for (unsigned i = 0; i < key->mNumValuesAndWeights; i++)
                if (key->mValues[i] == target)
                    append_key(conversion, key->mTime, &(float){(float)key->mWeights[i]}, 1);
        if (!flush_channel(conversion, CHANNEL_MORPH_WEIGHTS, first_weight + target, 1))
            return false;
    }
    return true;
}

// The channel's name is the model's, then '*' and the index of its geometry.
static bool convert_morph_channel(ClipConversion *conversion, const struct aiMeshMorphAnim *channel) {
    const SceneAsset *asset = conversion->builder->context->asset;
    const char *name = channel->mName.data, *asterisk = strrchr(name, '*');
    g_autofree char *model_name = g_strndup(name, asterisk ? (size_t)(asterisk - name) : strlen(name));
    uint32_t node = fbx_scene_find_node(conversion->scene, model_name), previous_weight = NO_INDEX;
    for (uint32_t i = 0; i < asset->attachment_count; i++) {
        MeshAttachment attachment = asset->attachments[i];
        if (attachment.node != node || attachment.first_morph_weight == NO_INDEX ||
            attachment.first_morph_weight == previous_weight)
            continue;
        previous_weight = attachment.first_morph_weight;
        if (!convert_weights(conversion, channel, attachment.first_morph_weight,
                             asset->deformers[asset->meshes[attachment.mesh].deformer].morph_target_count))
            return false;
    }
    return true;
}

// If a stack states no range, assimp takes it from the node channels alone, so that of a clip with only morph
// channels is invalid. Returns the duration in ticks.
static double get_tick_range(const struct aiAnimation *clip, double *start) {
    *start = 0;
    if (clip->mDuration >= 0)
        return clip->mDuration;
    double end = -INFINITY;
    *start = INFINITY;
    for (unsigned i = 0; i < clip->mNumMorphMeshChannels; i++) {
        for (unsigned key = 0; key < clip->mMorphMeshChannels[i]->mNumKeys; key++) {
            *start = fmin(*start, clip->mMorphMeshChannels[i]->mKeys[key].mTime);
            end = fmax(end, clip->mMorphMeshChannels[i]->mKeys[key].mTime);
        }
    }
    if (end < *start)
        *start = end = 0;
    return end - *start;
}

bool fbx_convert_animation(const FbxScene *scene) {
    const struct aiScene *source = scene->assimp.scene;
    g_auto(AnimationBuilder) builder = {.context = scene->assimp.context};
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(float));
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(float));
    bool ok = true;
    for (unsigned index = 0; ok && index < source->mNumAnimations; index++) {
        const struct aiAnimation *clip = source->mAnimations[index];
        ClipConversion conversion = {scene, &builder, 0, clip->mTicksPerSecond, times, values};
        double duration = get_tick_range(clip, &conversion.start_ticks) / clip->mTicksPerSecond;
        for (unsigned i = 0; ok && i < clip->mNumChannels; i++)
            ok = convert_node_channel(&conversion, clip->mChannels[i]);
        for (unsigned i = 0; ok && i < clip->mNumMorphMeshChannels; i++)
            ok = convert_morph_channel(&conversion, clip->mMorphMeshChannels[i]);
        ok = ok && animation_builder_finish_clip(&builder, clip->mName.data, duration);
    }
    return ok;
}
