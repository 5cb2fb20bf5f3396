#include "viewer/viewer_frame.h"

#include "base/clock.h"
#include "viewer/viewer_input.h"

#include <math.h>

// A shorter load shows no progress bar.
static constexpr double PROGRESS_DELAY_SECONDS = 0.15;

// Frames that change only the overlay are not plotted, since plotting one would cause the next.
enum : uint64_t { FRAME_TAG_OVERLAY_ONLY, FRAME_TAG_NEW_VIEW };

static void on_frame_stats(void *context, const FrameStats *stats) {
    const Viewer *viewer = context;
    if (stats->tag == FRAME_TAG_NEW_VIEW && !stats->is_cached)
        overlay_add_frame_stats(viewer->overlay, stats);
}

static void on_renderer_notice(void *context, const char *message) {
    viewer_report_notice(context, true, message);
}

bool viewer_create_renderer(Viewer *viewer, Error *error) {
    RendererDesc desc = {.surface = window_proxy_get_surface(viewer->window),
                         .present_mode = PRESENT_FIFO,
                         .cancel_flag = window_proxy_get_cancel_flag(viewer->window),
                         .context = viewer,
                         .on_frame_stats = on_frame_stats,
                         .on_notice = on_renderer_notice};
    viewer->renderer = image_options_create_renderer(&viewer->options.image, desc, error);
    viewer->render_view = viewer->renderer ? renderer_create_view(viewer->renderer, error) : nullptr;
    viewer->needs_redraw = true;
    return viewer->render_view;
}

// ---- The overlay ----

static float get_overlay_scale(const Viewer *viewer) {
    double requested = viewer->options.overlay_scale ? viewer->options.overlay_scale : viewer->config->scale;
    double monitor_scale = viewer->window_state->size.content_scale;
    return (float)(requested ? requested : CLAMP(monitor_scale, MIN_OVERLAY_SCALE, MAX_OVERLAY_SCALE));
}

static double get_progress_bar_start_time(const Viewer *viewer) {
    return viewer->playlist.loader ? viewer->playlist.load_start_time + PROGRESS_DELAY_SECONDS : INFINITY;
}

static PlaybackDesc make_playback_desc(const Viewer *viewer) {
    if (!viewer_has_scene(viewer))
        return (PlaybackDesc){};
    const SceneState *scene = session_get_scene(viewer->session);
    const Timeline *timeline = &session_get_playback_state(viewer->session)->timeline;
    return (PlaybackDesc){.asset = scene->asset,
                          .clip = scene->clip,
                          .time = scene->time,
                          .speed = timeline->speed,
                          .is_paused = timeline->is_paused && !viewer->resumes_after_scrub};
}

static OverlayBatch update_overlay_layout(Viewer *viewer, const View *view, bool *has_changed) {
    OverlayDesc desc = {.rig = session_get_rig(viewer->session),
                        .bindings = session_get_bindings(viewer->session),
                        .key_layout = &viewer->window_state->key_layout,
                        .width = view->width,
                        .height = view->height,
                        .pixels_per_unit = viewer->window_state->size.pixels_per_unit,
                        .scale = get_overlay_scale(viewer),
                        .time = clock_get_seconds(),
                        .playback = make_playback_desc(viewer),
                        .z_up = view->z_up,
                        .has_scene = viewer_has_scene(viewer),
                        .is_pointer_captured = session_is_pointer_captured(viewer->session)};
    viewer->is_progress_visible = desc.time >= get_progress_bar_start_time(viewer);
    if (viewer->is_progress_visible) {
        desc.loading_name = get_model_name(viewer->playlist.loading_path);
        desc.load_progress = model_loader_get_progress(viewer->playlist.loader);
    }
    return overlay_update_layout(viewer->overlay, &desc, has_changed);
}

// ---- Drawing ----

static uint64_t get_scene_version(const Viewer *viewer) {
    return viewer_has_scene(viewer) ? session_get_scene(viewer->session)->version : 0;
}

// The input has aged while the acquire blocked, so this reads it again. The frame's size is already fixed.
[[nodiscard]] static bool refresh_pose(Viewer *viewer, View *view, Error *error) {
    window_proxy_wait(viewer->window, 0, viewer_get_quit_chords(viewer));
    window_proxy_wake(viewer->window); // the loop must still see whatever else that wait has consumed
    pthread_mutex_lock(&viewer->output_files.stream_mutex);
    bool is_updated = viewer_dispatch_events(viewer, error) && viewer_advance_camera(viewer, error);
    pthread_mutex_unlock(&viewer->output_files.stream_mutex);
    view->pose = session_get_pose(viewer->session);
    view->z_up = session_is_z_up(viewer->session);
    return is_updated;
}

// This would only have delayed a scene's first frame.
[[nodiscard]] static bool start_background_work(Viewer *viewer, Error *error) {
    session_build_bvh(viewer->session, false);
    if (!viewer->is_watching_plugins && !session_watch_plugins(viewer->session, error))
        viewer_report_notice(viewer, true, error->message);
    viewer->is_watching_plugins = true;
    return renderer_build_lods(viewer->renderer, false, error);
}

// It waits for the GPU, so that no frame is in flight when the next one reads its input.
[[nodiscard]] static bool draw_frame(Viewer *viewer, View view, OverlayBatch overlay, uint64_t tag,
                                     double input_time, Error *error) {
    Renderer *renderer = viewer->renderer;
    FrameTiming timing = {.start_time = input_time,
                          .acquire_start_time = clock_get_seconds(),
                          .is_resized = view.width != viewer->drawn_view.width ||
                                        view.height != viewer->drawn_view.height};
    if (!renderer_begin_frame(renderer, view.width, view.height, error))
        return false;
    timing.acquire_end_time = clock_get_seconds();
    if (frame_timing_is_acquire_blocked(&timing) && !viewer->script) {
        if (!refresh_pose(viewer, &view, error))
            return false;
        overlay = update_overlay_layout(viewer, &view, &(bool){});
    }
    if (!renderer_draw_view(renderer, viewer->render_view, &view, nullptr, error) ||
        !renderer_end_frame(renderer, &overlay, tag, error) || !renderer_finish(renderer, error))
        return false;
    timing.end_time = clock_get_seconds();
    frame_pacer_set_refresh_rate(&viewer->frame_pacer, viewer->window_state->refresh_rate);
    frame_pacer_add_frame(&viewer->frame_pacer, &timing);
    viewer->next_frame_time = frame_pacer_get_next_start_time(&viewer->frame_pacer);

    bool was_scene_new = viewer->is_scene_new;
    viewer->drawn_view = view;
    viewer->drawn_scene_version = get_scene_version(viewer);
    viewer->needs_redraw = view.width && view.height && renderer_needs_redraw(renderer);
    viewer->is_scene_new = viewer->is_refined = false;
    return !was_scene_new || start_background_work(viewer, error);
}

static bool needs_refinement(const Viewer *viewer) {
    return !viewer->is_refined && viewer->drawn_view.width && viewer->drawn_view.height &&
           viewer_has_scene(viewer) && !viewer_is_playing_clip(viewer) &&
           !tripod_rig_moving(session_get_rig(viewer->session));
}

[[nodiscard]] static bool refine_view(Viewer *viewer, Error *error) {
    Refinement refinement = renderer_refine_view(viewer->renderer, viewer->render_view, error);
    viewer->needs_redraw = refinement == REFINE_READY;
    viewer->is_refined = refinement == REFINE_IDLE;
    return refinement != REFINE_FAILED;
}

bool viewer_update_display(Viewer *viewer, double input_time, Error *error) {
    View view = viewer_get_current_view(viewer);
    bool is_new_view = !view_equal(&view, &viewer->drawn_view) || viewer->is_scene_new ||
                       get_scene_version(viewer) != viewer->drawn_scene_version;
    bool has_overlay_changed;
    OverlayBatch overlay = update_overlay_layout(viewer, &view, &has_overlay_changed);
    if (!is_new_view && !has_overlay_changed && !viewer->needs_redraw && !viewer->window_state->is_damaged)
        return !needs_refinement(viewer) || refine_view(viewer, error);
    viewer->window_state->is_damaged = false;
    return draw_frame(viewer, view, overlay, is_new_view ? FRAME_TAG_NEW_VIEW : FRAME_TAG_OVERLAY_ONLY,
                      input_time, error);
}

double viewer_get_display_due_time(const Viewer *viewer) {
    if (viewer->needs_redraw || needs_refinement(viewer))
        return 0;
    return fmin(overlay_get_next_change_time(viewer->overlay),
                viewer->is_progress_visible ? INFINITY : get_progress_bar_start_time(viewer));
}
