#include "lod/lod_build_task.h"

#include "base/array.h"
#include "base/thread_pool.h"

#include <glib.h>

struct LodBuildTask {
    const SceneAsset *asset;
    Task *pool_task; // nullptr once joined
    atomic_bool cancelled;
    LodMesh *meshes; // this and `error` belong to the pool thread until it finishes
    Error error;
};

static void build_meshes(void *context) {
    LodBuildTask *task = context;
    task->meshes = lod_meshes_create(task->asset, &task->cancelled, &task->error);
}

LodBuildTask *lod_build_task_start(const SceneAsset *asset, Error *error) {
    g_autofree LodBuildTask *task = array_create_zeroed(1, sizeof *task, error);
    if (!task)
        return nullptr;
    task->asset = asset;
    task->pool_task = task_start(build_meshes, task, TASK_PRIORITY_BACKGROUND, error);
    return task->pool_task ? g_steal_pointer(&task) : nullptr;
}

void lod_build_task_destroy(LodBuildTask *task) {
    if (!task)
        return;
    task->cancelled = true;
    task_join(task->pool_task);
    lod_meshes_destroy(task->meshes, task->asset->mesh_count);
    free(task);
}

const LodMesh *lod_build_task_get_meshes(const LodBuildTask *task) {
    return task && lod_build_task_is_finished(task) ? task->meshes : nullptr;
}

bool lod_build_task_is_finished(const LodBuildTask *task) {
    return !task->pool_task || task_is_finished(task->pool_task);
}

bool lod_build_task_wait(LodBuildTask *task, Error *error) {
    g_clear_pointer(&task->pool_task, task_join);
    return task->meshes ||
           FAIL_WITH_CODE(error, task->error.code, "cannot build the LODs: %s", task->error.message);
}
