#include "formats/common/load_context.h"

#include "scene/scene_builder.h"

bool load_context_init(LoadContext *context, const ModelRequest *request, ByteSource source, Error *error) {
    SceneAsset *asset = scene_asset_create(error);
    *context = (LoadContext){.request = request,
                             .source = source,
                             .asset = asset,
                             .resolver = {.asset = asset, .model_path = request->path},
                             .error = error};
    return asset != nullptr;
}

void load_context_deinit(LoadContext *context) {
    byte_source_close(&context->source);
    file_resolver_deinit(&context->resolver);
    g_clear_pointer(&context->asset, scene_asset_destroy);
}

bool load_context_check_cancellation(const LoadContext *context) {
    const atomic_bool *cancel = context->request->cancel;
    return !(cancel && *cancel) || FAIL_WITH_CODE(context->error, ERROR_CANCELLED, "loading was cancelled");
}

bool load_context_report_progress(LoadContext *context, double fraction) {
    const ModelRequest *request = context->request;
    if (request->on_progress && fraction * 100 >= context->reported_percent + 1 && fraction <= 1) {
        context->reported_percent = (int)(fraction * 100);
        request->on_progress(request->context, fraction);
    }
    return load_context_check_cancellation(context);
}
