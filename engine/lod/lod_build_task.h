// Runs lod_meshes_create at TASK_PRIORITY_BACKGROUND.
#pragma once

#include "lod/lod_mesh.h"

typedef struct LodBuildTask LodBuildTask;

// `asset` must outlive the task.
[[nodiscard]] LodBuildTask *lod_build_task_start(const SceneAsset *asset, Error *error);

// Cancels a build that is in progress, and frees the meshes. Accepts nullptr.
void lod_build_task_destroy(LodBuildTask *task);

// An array parallel to asset->meshes. nullptr during the build, after a failure, or if `task` is nullptr.
const LodMesh *lod_build_task_get_meshes(const LodBuildTask *task);

// True once the build has succeeded or failed.
bool lod_build_task_is_finished(const LodBuildTask *task);

// Blocks until the build has finished, and returns its result.
[[nodiscard]] bool lod_build_task_wait(LodBuildTask *task, Error *error);
