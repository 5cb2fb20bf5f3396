// tripod [MODEL...]: opens the window.
#include "base/file_guard.h"
#include "base/thread_pool.h"
#include "commands.h"
#include "load.h"
#include "viewer/child_processes.h"
#include "viewer/termination_signal.h"
#include "viewer/viewer_actions.h"
#include "viewer/viewer_input.h"
#include "viewer/viewer_loop.h"
#include "viewer/viewer_scene.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static constexpr double RELOAD_DEBOUNCE_SECONDS = 0.1;

typedef struct WindowCommand {
    Viewer viewer;
    _Atomic Status status;
} WindowCommand;

// ---- Callbacks, with the Viewer as `context` ----

static void wake_viewer(void *context) {
    const Viewer *viewer = context;
    window_proxy_wake(viewer->window);
}

static void request_quit(void *context) {
    const Viewer *viewer = context;
    window_proxy_request_quit(viewer->window);
}

static bool is_cancelled(void *context) {
    const Viewer *viewer = context;
    return *window_proxy_get_cancel_flag(viewer->window);
}

// ---- Startup ----

[[nodiscard]] static bool create_overlay_and_session(Viewer *viewer, Error *error) {
    const ViewerOptions *options = &viewer->options;
    viewer->view_settings = image_options_get_view(&options->image, nullptr);
    viewer->view_settings.grid |= viewer->config->grid;
    viewer->overlay = overlay_create(error);
    if (!viewer->overlay)
        return false;
    if (!viewer->config->overlay)
        overlay_handle_action(viewer->overlay, ACTION_HIDE_OVERLAY);

    SessionDesc desc = {.config = viewer->config,
                        .recovers_from_faults = true,
                        .context = viewer,
                        .on_notice = viewer_report_notice,
                        .on_action = viewer_on_action,
                        .on_scene = viewer_on_scene,
                        .get_stored_up_axis = viewer_get_stored_up_axis,
                        .wake = wake_viewer,
                        .is_quitting = is_cancelled};
    viewer->session = create_command_session(&options->session, desc, error);
    return viewer->session;
}

// The inputs come first, so that an output which names one is refused before it is created.
[[nodiscard]] static bool open_files(Viewer *viewer, Error *error) {
    const ViewerOptions *options = &viewer->options;
    if (options->model_count == 1 && access(options->model_paths[0], R_OK) != 0) // before a window appears
        return FAIL(error, "%s: %s", options->model_paths[0], g_strerror(errno));
    for (size_t i = 0; i < options->model_count; i++)
        if (!file_guard_add_input(options->model_paths[i], "the model", error))
            return false;
    viewer->script = options->script_path ? script_read(options->script_path, error) : nullptr;
    return (!options->script_path || viewer->script) &&
           output_files_init(&viewer->output_files, options->record_path, options->poses_path, error);
}

// A failure only disables reloading.
static void start_file_watcher(Viewer *viewer) {
    Error error;
    const char *shader_directory = viewer->options.image.shaders;
    viewer->file_watcher = file_watcher_create(RELOAD_DEBOUNCE_SECONDS, wake_viewer, viewer, &error);
    if (!viewer->file_watcher ||
        (shader_directory &&
         !file_watcher_set_paths(viewer->file_watcher, WATCH_GROUP_SHADERS, &shader_directory, 1, &error)))
        viewer_report_notice(viewer, true, error.message);
}

static WindowDesc make_window_desc(const Viewer *viewer) {
    const SessionOptions *options = &viewer->options.session;
    const Event *size =
        viewer->script && !options->has_size ? script_get_initial_size(viewer->script) : nullptr;
    return (WindowDesc){.title = "tripod",
                        .width = size ? (uint32_t)MIN(size->point.x, MAX_IMAGE_DIMENSION) : options->width,
                        .height = size ? (uint32_t)MIN(size->point.y, MAX_IMAGE_DIMENSION) : options->height,
                        .scale_to_monitor = !size && !options->has_size};
}

// The first model loads while the window opens and Vulkan starts.
[[nodiscard]] static bool start_viewer(Viewer *viewer, Error *error) {
    const ViewerOptions *options = &viewer->options;
    // Opening or reading a pipe can block, so signals keep their default action until the files are open.
    if (!create_overlay_and_session(viewer, error) || !open_files(viewer, error) ||
        !termination_signal_start_watching(request_quit, viewer, error))
        return false;
    start_file_watcher(viewer);
    viewer->playlist = (Playlist){.watcher = viewer->script ? nullptr : viewer->file_watcher,
                                  .watch_group = WATCH_GROUP_MODEL,
                                  .wake = wake_viewer,
                                  .context = viewer};
    if (options->model_count)
        playlist_open(&viewer->playlist, options->model_paths, options->model_count);
    WindowDesc desc = make_window_desc(viewer);
    return window_proxy_open(viewer->window, &desc, viewer_get_quit_chords(viewer), error);
}

// ---- Shutdown ----

// The files come first, since the rest can outlast the quit timeout. The renderer borrows the session's
// scene.
static void stop_viewer(WindowCommand *command) {
    Viewer *viewer = &command->viewer;
    if (!output_files_close(&viewer->output_files) && command->status == STATUS_OK)
        command->status = STATUS_FAILED;
    playlist_deinit(&viewer->playlist);
    file_watcher_destroy(viewer->file_watcher);
    renderer_destroy(viewer->renderer);
    session_destroy(viewer->session);
    overlay_destroy(viewer->overlay);
    script_destroy(viewer->script);
    g_free(viewer->title);
}

static void run_viewer_thread(void *context) {
    WindowCommand *command = context;
    Viewer *viewer = &command->viewer;
    Error error;
    // Ctrl-C also interrupts the importer, whose failure is then not an error.
    if (!viewer_run_loop(viewer, &error) && error.code != ERROR_CANCELLED &&
        !termination_signal_is_received())
        command->status = cli_report_error(&error);
    window_proxy_request_quit(viewer->window);
    stop_viewer(command);
    window_proxy_finish(viewer->window);
}

// For a viewer thread that is blocked in a call that cannot be interrupted, such as a driver's.
[[noreturn]] static void exit_without_viewer_thread(WindowCommand *command) {
    bool is_output_complete = output_files_close_for_exit(&command->viewer.output_files);
    kill_child_processes();
    termination_signal_reraise();
    _exit(command->status == STATUS_OK && !is_output_complete ? STATUS_FAILED : command->status);
}

Status command_window(int argc, char **argv) {
    WindowCommand command = {};
    Viewer *viewer = &command.viewer;
    viewer_options_parse(&viewer->options, argc, argv);
    signal(SIGPIPE, SIG_IGN); // a closed pipe is a write error, and must not close the window

    g_autofree char *config_path = viewer->options.script_path ? nullptr : config_get_default_path();
    viewer->config = config_read(config_path);
    viewer->window = window_proxy_create();
    viewer->window_state = window_proxy_get_state(viewer->window);

    Error error;
    Task *viewer_thread = start_viewer(viewer, &error)
                              ? task_start(run_viewer_thread, &command, TASK_PRIORITY_NORMAL, &error)
                              : nullptr;
    if (!viewer_thread) {
        command.status = cli_report_error(&error);
        stop_viewer(&command);
    } else if (!window_proxy_serve(viewer->window)) {
        exit_without_viewer_thread(&command);
    }
    task_join(viewer_thread);
    termination_signal_stop_watching();
    window_proxy_destroy(viewer->window);
    config_destroy(viewer->config);
    termination_signal_reraise();
    return command.status;
}
