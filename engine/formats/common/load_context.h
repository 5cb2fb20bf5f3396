// The state of one load, which every reader receives. A function that takes a LoadContext, or an object that
// refers to one, reports a failure through its `error`.
#pragma once

#include "formats/common/byte_source.h"
#include "formats/common/file_resolver.h"
#include "formats/model_request.h"

// The fraction of the progress at which reading has finished, and mesh assembly and image decoding remain.
constexpr double PROGRESS_AFTER_READING = 0.8;

typedef struct LoadContext {
    const ModelRequest *request;
    ByteSource source; // the model file
    SceneAsset *asset;
    FileResolver resolver;
    Error *error;
    int reported_percent;
} LoadContext;

// Takes ownership of `source` and creates an empty asset. Call load_context_deinit even after a failure.
[[nodiscard]] bool load_context_init(LoadContext *context, const ModelRequest *request, ByteSource source,
                                     Error *error);

// Destroys `asset` unless the caller has taken it and set it to nullptr.
void load_context_deinit(LoadContext *context);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoadContext, load_context_deinit)

// Fails with ERROR_CANCELLED once the request is cancelled.
[[nodiscard]] bool load_context_check_cancellation(const LoadContext *context);

// Also checks for cancellation.
[[nodiscard]] bool load_context_report_progress(LoadContext *context, double fraction);
