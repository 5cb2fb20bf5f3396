#include "viewer/model_loader.h"

#include "base/thread_pool.h"
#include "load.h"

#include <glib.h>

struct ModelLoader {
    char *path;
    void (*wake)(void *context);
    void *context;
    Task *task;
    atomic_bool is_cancelled;
    atomic_bool is_finished; // unlike task_is_finished, it is true before the last wake
    _Atomic double progress;
    SceneState *scene;
    Error error;
};

static void on_progress(void *context, double fraction) {
    ModelLoader *loader = context;
    loader->progress = fraction;
    loader->wake(loader->context);
}

static void publish_result(ModelLoader *loader) {
    loader->is_finished = true;
    loader->wake(loader->context);
}

static void run_load(void *context) {
    ModelLoader *loader = context;
    ModelRequest request = {
        .path = loader->path, .cancel = &loader->is_cancelled, .on_progress = on_progress, .context = loader};
    loader->scene = load_model(request, &loader->error);
    publish_result(loader);
}

ModelLoader *model_loader_start(const char *path, void (*wake)(void *context), void *context) {
    ModelLoader *loader = g_new0(ModelLoader, 1);
    loader->path = g_strdup(path);
    loader->wake = wake;
    loader->context = context;
    loader->task = task_start(run_load, loader, TASK_PRIORITY_NORMAL, &loader->error);
    if (!loader->task)
        publish_result(loader);
    return loader;
}

bool model_loader_is_finished(const ModelLoader *loader) {
    return loader->is_finished;
}

double model_loader_get_progress(const ModelLoader *loader) {
    return loader->progress;
}

SceneState *model_loader_finish(ModelLoader *loader, Error *error) {
    task_join(loader->task);
    SceneState *scene = loader->scene;
    if (!scene)
        *error = loader->error;
    g_free(loader->path);
    g_free(loader);
    return scene;
}

void model_loader_cancel(ModelLoader *loader) {
    Error ignored;
    loader->is_cancelled = true;
    SceneState *scene = model_loader_finish(loader, &ignored);
    if (scene)
        scene_state_destroy(scene);
}
