// A loaded model, and the values that identify it in a stored result.
#pragma once

#include "session/document.h"

typedef struct BenchModel {
    Document *document;
    const char *path; // nullptr for the cube
    double load_seconds;

    // These describe the whole model, whichever nodes are hidden.
    char *hash;
    tripod_scene bounds;
} BenchModel;

// Borrows `path`. Every node starts visible. Call bench_model_deinit even after a failure.
[[nodiscard]] bool bench_model_init(BenchModel *model, const char *path, Error *error);
void bench_model_deinit(BenchModel *model);

static inline const SceneState *bench_model_get_scene(const BenchModel *model) {
    return document_get_scene(model->document);
}
