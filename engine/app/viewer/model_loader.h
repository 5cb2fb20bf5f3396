// Loads a model on a pool thread.
#pragma once

#include "scene/scene_state.h"

typedef struct ModelLoader ModelLoader;

// `wake` is called on another thread as the load progresses, and when it finishes. Every failure is reported
// by model_loader_finish.
[[nodiscard]] ModelLoader *model_loader_start(const char *path, void (*wake)(void *context), void *context);

bool model_loader_is_finished(const ModelLoader *loader);

// From 0 to 1.
double model_loader_get_progress(const ModelLoader *loader);

// Each waits for the thread, then destroys the loader.
[[nodiscard]] SceneState *model_loader_finish(ModelLoader *loader, Error *error);
void model_loader_cancel(ModelLoader *loader);
