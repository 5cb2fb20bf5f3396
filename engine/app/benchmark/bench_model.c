#include "benchmark/bench_model.h"

#include "base/clock.h"
#include "benchmark/workload_hash.h"
#include "load.h"

#include <glib.h>

bool bench_model_init(BenchModel *model, const char *path, Error *error) {
    double start_time = clock_get_seconds();
    SceneState *scene = load_scene(path, error);
    *model = (BenchModel){.document = scene ? document_create(scene, error) : nullptr, .path = path};
    if (!model->document)
        return false;
    model->load_seconds = clock_get_seconds() - start_time;
    model->bounds = document_get_rest_bounds(model->document);
    model->hash = compute_model_hash(path, bench_model_get_scene(model), error);
    return model->hash != nullptr;
}

void bench_model_deinit(BenchModel *model) {
    document_destroy(model->document);
    g_free(model->hash);
}
