#include "formats/common/animation_builder.h"

#include "base/array.h"
#include "scene/scene_builder.h"

void animation_builder_deinit(AnimationBuilder *builder) {
    free(builder->pose_indices);
}

static bool get_pose_index(AnimationBuilder *builder, uint32_t node, uint32_t *index) {
    SceneAsset *asset = builder->context->asset;
    Error *error = builder->context->error;
    if (!builder->pose_indices)
        builder->pose_indices = array_create_zeroed(asset->node_count, sizeof(uint32_t), error);
    if (!builder->pose_indices)
        return false;
    if (!builder->pose_indices[node]) {
        NodePose pose = {trs_from_affine(&asset->nodes[node].transform), node};
        if (!scene_asset_append(asset, SCENE_ARRAY_POSES, &pose, 1, error))
            return false;
        builder->pose_indices[node] = asset->pose_count;
    }
    *index = builder->pose_indices[node] - 1;
    return true;
}

static bool are_keyframes_valid(Keyframes keyframes) {
    bool is_valid = true;
    for (size_t i = 0; i < keyframes.key_count; i++)
        is_valid &= isfinite(keyframes.times[i]) && (i == 0 || keyframes.times[i] >= keyframes.times[i - 1]);
    for (size_t i = 0; i < keyframes.key_count * keyframes.component_count; i++)
        is_valid &= isfinite(keyframes.values[i]) != 0;
    return is_valid;
}

bool animation_builder_add_channel(AnimationBuilder *builder, ChannelTarget target, uint32_t index,
                                   Keyframes keyframes) {
    SceneAsset *asset = builder->context->asset;
    Error *error = builder->context->error;
    if (keyframes.key_count == 0 || keyframes.component_count == 0)
        return true;
    if (!are_keyframes_valid(keyframes)) {
        scene_asset_add_warning(asset,
                                "an animation channel is skipped: its keys are not finite or not in order");
        return true;
    }
    // Exporters bake every channel, and most are constant.
    size_t key_size = keyframes.component_count * sizeof(float);
    if (memcmp(keyframes.values, keyframes.values + keyframes.component_count,
               (keyframes.key_count - 1) * key_size) == 0)
        keyframes.key_count = 1;
    AnimationChannel channel = {.target = target,
                                .index = index,
                                .component_count = keyframes.component_count,
                                .interpolation = INTERPOLATION_LINEAR,
                                .key_count = (uint32_t)keyframes.key_count,
                                .first_time = asset->keyframe_value_count,
                                .first_value = asset->keyframe_value_count + (uint32_t)keyframes.key_count};
    return (target > CHANNEL_SCALE || get_pose_index(builder, index, &channel.index)) &&
           scene_asset_append(asset, SCENE_ARRAY_KEYFRAME_VALUES, keyframes.times, keyframes.key_count,
                              error) &&
           scene_asset_append(asset, SCENE_ARRAY_KEYFRAME_VALUES, keyframes.values,
                              keyframes.key_count * keyframes.component_count, error) &&
           scene_asset_append(asset, SCENE_ARRAY_CHANNELS, &channel, 1, error);
}

bool animation_builder_finish_clip(AnimationBuilder *builder, const char *name, double duration) {
    SceneAsset *asset = builder->context->asset;
    AnimationClip clip = {.first_channel = builder->first_channel,
                          .channel_count = asset->channel_count - builder->first_channel,
                          .duration = duration > 0 && isfinite((float)duration) ? (float)duration : 0};
    builder->first_channel = asset->channel_count;
    return clip.channel_count == 0 ||
           (scene_asset_add_name(asset, name, &clip.name_offset, builder->context->error) &&
            scene_asset_append(asset, SCENE_ARRAY_CLIPS, &clip, 1, builder->context->error));
}

Trs trs_from_affine(const Affine3d *transform) {
    tripod_vec3 axes[3];
    double scales[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = (tripod_vec3){transform->rows[0][i], transform->rows[1][i], transform->rows[2][i]};
        scales[i] =
            tripod_vec3_length(axes[i]) * (i == 0 && affine_compute_determinant(transform) < 0 ? -1 : 1);
        axes[i] = tripod_vec3_scale(axes[i], scales[i] != 0 ? 1 / scales[i] : 0);
    }
    for (int i = 0; i < 3; i++) // the other two axes determine one whose scale is 0
        if (scales[i] == 0)
            axes[i] = tripod_vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    bool has_basis = tripod_vec3_dot(axes[0], tripod_vec3_cross(axes[1], axes[2])) > 0;
    return (Trs){affine_get_translation(transform),
                 has_basis ? tripod_quat_from_axes(axes[0], axes[1], axes[2]) : TRS_IDENTITY.rotation,
                 {scales[0], scales[1], scales[2]}};
}

void normalize_influences(JointInfluence *influences, uint32_t count, uint32_t fallback_joint) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!(influences[i].weight > 0 && influences[i].weight < INFINITY))
            influences[i].weight = 0;
        sum += influences[i].weight;
    }
    for (uint32_t i = 0; sum > 0 && i < count; i++)
        influences[i].weight = (float)(influences[i].weight / sum);
    if (sum == 0)
        influences[0] = (JointInfluence){fallback_joint, 1};
}
