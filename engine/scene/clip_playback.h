// Writes one clip's channels into a SceneState. Private to the scene module.
#pragma once

#include "scene/scene_state.h"

typedef struct IndexList {
    uint32_t *indices; // ascending
    uint32_t count;
} IndexList;

struct ClipPlayback {
    const AnimationClip *clip;
    uint32_t *key_cursors; // one for each of the clip's channels
    NodePose *poses;       // parallel to SceneAsset.poses

    // What the clip can change.
    IndexList animated_poses;
    IndexList nodes; // with their descendants
    IndexList deformed_meshes;
    IndexList instances; // of those nodes and meshes
};

[[nodiscard]] ClipPlayback *clip_playback_create(const SceneState *scene, uint32_t clip, Error *error);

// Accepts nullptr.
void clip_playback_destroy(ClipPlayback *playback);

// Sets local transforms, visibility flags and other values, for a scene whose version will be `version`. It
// propagates nothing.
void clip_playback_sample(ClipPlayback *playback, SceneState *scene, double time, uint64_t version);

// Restores the asset's values of all that clip_playback_sample sets.
void clip_playback_restore(const ClipPlayback *playback, SceneState *scene, uint64_t version);
