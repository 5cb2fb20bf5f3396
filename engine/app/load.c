#include "load.h"

#include "base/clock.h"
#include "base/file_guard.h"
#include "base/files.h"
#include "cli.h"

#include <unistd.h>

static constexpr double PROGRESS_DELAY_SECONDS = 0.3;

typedef struct ProgressReporter {
    ModelRequest caller_request;
    double start_time;
    bool is_terminal, is_visible;
} ProgressReporter;

static void report_progress(void *context, double fraction) {
    ProgressReporter *reporter = context;
    reporter->is_visible =
        reporter->is_terminal && clock_get_seconds() - reporter->start_time > PROGRESS_DELAY_SECONDS;
    if (reporter->is_visible)
        fprintf(stderr, "\rtripod: loading, %.0f%%", fraction * 100);
    if (reporter->caller_request.on_progress)
        reporter->caller_request.on_progress(reporter->caller_request.context, fraction);
}

// Registers all of them even after a conflict, since the window keeps running after a failed load.
static bool guard_dependencies(const SceneAsset *asset, Error *error) {
    bool has_conflict = false;
    for (uint32_t i = 0; i < asset->dependency_count; i++)
        has_conflict |=
            !file_guard_add_input(asset->dependencies[i], "a file that the model refers to", error);
    return !has_conflict;
}

SceneState *load_model(ModelRequest request, Error *error) {
    if (!file_guard_add_input(request.path, "the model", error))
        return nullptr;
    ProgressReporter reporter = {request, clock_get_seconds(), .is_terminal = isatty(STDERR_FILENO)};
    request.importer_directory = get_executable_directory();
    request.on_progress = report_progress;
    request.context = &reporter;
    SceneState *scene = model_load(&request, error);
    if (reporter.is_visible)
        fputs("\r\033[K", stderr);
    if (!scene)
        return nullptr;
    for (uint32_t i = 0; i < scene->asset->warning_count; i++)
        cli_print_message("%s: warning: %s", request.path, scene->asset->warnings[i]);
    if (!guard_dependencies(scene->asset, error))
        g_clear_pointer(&scene, scene_state_destroy);
    return scene;
}

SceneState *load_scene(const char *path, Error *error) {
    return path ? load_model((ModelRequest){.path = path}, error) : scene_state_create_cube(error);
}

Session *create_command_session(const SessionOptions *options, SessionDesc desc, Error *error) {
    desc.load_scene = load_scene;
    desc.on_notice = desc.on_notice ? desc.on_notice : cli_print_notice;
    desc.on_log = desc.on_log ? desc.on_log : cli_print_log;
    return session_create(options, &desc, error);
}
