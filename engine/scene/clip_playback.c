#include "scene/clip_playback.h"

#include "base/array.h"

#include <glib.h>

static bool collect_indices(IndexList *list, const bool *flags, uint32_t flag_count, Error *error) {
    size_t capacity = 0;
    for (uint32_t i = 0; i < flag_count; i++) {
        if (!flags[i])
            continue;
        if (!array_reserve(&list->indices, &capacity, list->count + 1, sizeof(uint32_t), error))
            return false;
        list->indices[list->count++] = i;
    }
    return true;
}

static bool is_deformation_animated(const SceneAsset *asset, const MeshAttachment *attachment,
                                    const bool *node_flags, const bool *weight_flags) {
    if (attachment->first_morph_weight != NO_INDEX &&
        memchr(weight_flags + attachment->first_morph_weight, true,
               asset->deformers[asset->meshes[attachment->mesh].deformer].morph_target_count))
        return true;
    if (attachment->skin == NO_INDEX)
        return false;
    const Skin *skin = &asset->skins[attachment->skin];
    for (uint32_t i = 0; i < skin->joint_count; i++)
        if (node_flags[asset->joints[skin->first_joint + i].node])
            return true;
    return node_flags[attachment->node]; // which may mirror the skin
}

static bool find_animated_elements(ClipPlayback *playback, const SceneState *scene, Error *error) {
    const SceneAsset *asset = scene->asset;
    g_autofree bool *pose_flags = array_create_zeroed(asset->pose_count, sizeof(bool), error);
    g_autofree bool *node_flags = array_create_zeroed(asset->node_count, sizeof(bool), error);
    g_autofree bool *instance_flags = array_create(scene->instance_count, sizeof(bool), error);
    g_autofree bool *weight_flags = array_create_zeroed(asset->morph_weight_count, sizeof(bool), error);
    g_autofree bool *mesh_flags = array_create_zeroed(scene_state_get_mesh_count(scene), sizeof(bool), error);
    if (!pose_flags || !node_flags || !instance_flags || !weight_flags || !mesh_flags)
        return false;
    for (uint32_t i = 0; i < playback->clip->channel_count; i++) {
        const AnimationChannel *channel = &asset->channels[playback->clip->first_channel + i];
        if (channel->target == CHANNEL_VISIBILITY)
            node_flags[channel->index] = true;
        else if (channel->target == CHANNEL_MORPH_WEIGHTS)
            memset(weight_flags + channel->index, true, channel->component_count);
        else if (channel->target <= CHANNEL_SCALE)
            pose_flags[channel->index] = node_flags[asset->poses[channel->index].node] = true;
    }
    for (uint32_t i = 0; i < asset->node_count; i++)
        node_flags[i] |= asset->nodes[i].parent != NO_INDEX && node_flags[asset->nodes[i].parent];
    bool *deformed_flags = mesh_flags + asset->mesh_count;
    for (uint32_t i = 0; i < scene->deformed_mesh_count; i++)
        deformed_flags[i] = is_deformation_animated(
            asset, &asset->attachments[scene->deformed_meshes[i].attachment], node_flags, weight_flags);
    for (uint32_t i = 0; i < scene->instance_count; i++)
        instance_flags[i] = node_flags[scene->instances[i].node] || mesh_flags[scene->instances[i].mesh];
    return collect_indices(&playback->animated_poses, pose_flags, asset->pose_count, error) &&
           collect_indices(&playback->nodes, node_flags, asset->node_count, error) &&
           collect_indices(&playback->deformed_meshes, deformed_flags, scene->deformed_mesh_count, error) &&
           collect_indices(&playback->instances, instance_flags, scene->instance_count, error);
}

ClipPlayback *clip_playback_create(const SceneState *scene, uint32_t clip, Error *error) {
    const SceneAsset *asset = scene->asset;
    ClipPlayback *playback = array_create_zeroed(1, sizeof *playback, error);
    if (!playback)
        return nullptr;
    playback->clip = &asset->clips[clip];
    playback->key_cursors = array_create_zeroed(playback->clip->channel_count, sizeof(uint32_t), error);
    playback->poses = array_duplicate(asset->poses, asset->pose_count, sizeof(NodePose), error);
    if (!playback->key_cursors || !playback->poses || !find_animated_elements(playback, scene, error))
        g_clear_pointer(&playback, clip_playback_destroy);
    return playback;
}

void clip_playback_destroy(ClipPlayback *playback) {
    if (!playback)
        return;
    free(playback->key_cursors);
    free(playback->poses);
    free(playback->animated_poses.indices);
    free(playback->nodes.indices);
    free(playback->deformed_meshes.indices);
    free(playback->instances.indices);
    free(playback);
}

// The floats that a channel writes in place, or `scratch` for a node's channel.
static float *get_target_floats(const SceneState *scene, const AnimationChannel *channel, float *scratch) {
    switch (channel->target) {
    case CHANNEL_MORPH_WEIGHTS: return scene->morph_weights + channel->index;
    case CHANNEL_MATERIAL:
        return (float *)((char *)&scene->materials[channel->index] + channel->field_offset);
    case CHANNEL_CAMERA: return (float *)((char *)&scene->cameras[channel->index] + channel->field_offset);
    case CHANNEL_LIGHT: return (float *)((char *)&scene->lights[channel->index] + channel->field_offset);
    default: return scratch;
    }
}

void clip_playback_sample(ClipPlayback *playback, SceneState *scene, double time, uint64_t version) {
    const SceneAsset *asset = scene->asset;
    for (uint32_t i = 0; i < playback->clip->channel_count; i++) {
        const AnimationChannel *channel = &asset->channels[playback->clip->first_channel + i];
        float v[4] = {};
        animation_channel_sample(channel, asset->keyframe_values, time, &playback->key_cursors[i],
                                 get_target_floats(scene, channel, v));
        switch (channel->target) {
        case CHANNEL_TRANSLATION:
            playback->poses[channel->index].trs.translation = (tripod_vec3){v[0], v[1], v[2]};
            break;
        case CHANNEL_ROTATION:
            playback->poses[channel->index].trs.rotation =
                (tripod_quat){.x = v[0], .y = v[1], .z = v[2], .w = v[3]};
            break;
        case CHANNEL_SCALE:
            playback->poses[channel->index].trs.scale = (tripod_vec3){v[0], v[1], v[2]};
            break;
        case CHANNEL_VISIBILITY: scene->nodes[channel->index].hidden_by_file = v[0] == 0; break;
        case CHANNEL_MATERIAL: scene->material_versions[channel->index] = version; break;
        default: break;
        }
    }
    for (uint32_t i = 0; i < playback->animated_poses.count; i++) {
        const NodePose *pose = &playback->poses[playback->animated_poses.indices[i]];
        scene->nodes[pose->node].local_transform = affine_from_trs(&pose->trs);
    }
}

void clip_playback_restore(const ClipPlayback *playback, SceneState *scene, uint64_t version) {
    const SceneAsset *asset = scene->asset;
    for (uint32_t i = 0; i < playback->clip->channel_count; i++) {
        const AnimationChannel *channel = &asset->channels[playback->clip->first_channel + i];
        uint32_t index = channel->index;
        switch (channel->target) {
        case CHANNEL_VISIBILITY: scene->nodes[index].hidden_by_file = false; break;
        case CHANNEL_MORPH_WEIGHTS:
            memcpy(scene->morph_weights + index, asset->morph_weights + index,
                   channel->component_count * sizeof(float));
            break;
        case CHANNEL_MATERIAL:
            scene->materials[index] = asset->materials[index];
            scene->material_versions[index] = version;
            break;
        case CHANNEL_CAMERA: scene->cameras[index] = asset->cameras[index]; break;
        case CHANNEL_LIGHT: scene->lights[index] = asset->lights[index]; break;
        default:
            scene->nodes[asset->poses[index].node].local_transform =
                asset->nodes[asset->poses[index].node].transform;
        }
    }
    for (uint32_t i = 0; i < asset->invisible_node_count; i++)
        scene->nodes[asset->invisible_nodes[i]].hidden_by_file = true;
}
