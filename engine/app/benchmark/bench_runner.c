#include "benchmark/bench_runner.h"

#include "base/array.h"
#include "base/clock.h"
#include "bench/frame_completion.h"
#include "window/window.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

static constexpr double PROGRESS_INTERVAL_SECONDS = 0.25;
static constexpr double WINDOW_POLL_SECONDS = 0.005;

// A run begins with an unmeasured priming frame, so that each measured frame has a predecessor in flight. The
// priming frame has tag 0, and frame i of the path has tag i + 1.
typedef struct ActiveRun {
    const RunDesc *desc;
    size_t first_sample_index;
    FrameCompletion *completions; // indexed by tag
    size_t reported_frame_count;
    bool has_error; // in the FrameStats callback, which cannot return one
    Error error;
} ActiveRun;

struct BenchRunner {
    const BenchScenario *scenario; // the one that it was created for
    Window *window;                // nullptr offscreen
    Renderer *renderer;
    RenderView *render_view;
    ActiveRun *active_run; // nullptr outside bench_runner_measure
};

// ---- The window ----

static bool poll_window(BenchRunner *runner, double timeout_seconds, Error *error) {
    if (!runner->window)
        return true;
    window_wait(runner->window, timeout_seconds);
    return !window_should_close(runner->window) ||
           FAIL_WITH_CODE(error, ERROR_CANCELLED,
                          "the window was closed before the benchmark had finished; nothing was written");
}

static void apply_window_size(const BenchRunner *runner, View *view) {
    if (runner->window) {
        WindowSize size = window_get_size(runner->window);
        view->width = size.width;
        view->height = size.height;
    }
}

static bool check_window_size(const BenchRunner *runner, const RunDesc *desc, View view, Error *error) {
    apply_window_size(runner, &view);
    return (view.width == desc->width && view.height == desc->height) ||
           FAIL(error,
                "the window was resized or minimised during the benchmark (%ux%u, then %ux%u); measure again",
                desc->width, desc->height, view.width, view.height);
}

bool bench_runner_rewind(BenchRunner *runner, BenchScenario *scenario, const char *controller, View *view,
                         Error *error) {
    if (!bench_scenario_rewind(scenario, controller, view, error) || !poll_window(runner, 0, error))
        return false;
    apply_window_size(runner, view);
    return true;
}

// ---- Frames ----

static FrameSample *get_sample(const ActiveRun *run, size_t frame) {
    return &run->desc->result->samples[run->first_sample_index + frame];
}

static void on_frame_stats(void *context, const FrameStats *stats) {
    ActiveRun *run = ((BenchRunner *)context)->active_run;
    if (!run || run->has_error)
        return;
    run->reported_frame_count++;
    run->completions[stats->tag] =
        (FrameCompletion){.earliest_time = stats->start_time + stats->wait_seconds + stats->cull_seconds,
                          .observed_time = stats->completion_time,
                          .gpu_interval = stats->gpu_interval_seconds};
    if (stats->tag == 0)
        return;
    size_t frame = stats->tag - 1;
    FrameSample *sample = get_sample(run, frame);
    // Input is all the time before the renderer's call that the scene and the camera did not use, window
    // events included.
    double before_renderer_ms = (stats->start_time - run->desc->epoch) * 1000 - sample->start_ms;
    sample->phase_ms[PHASE_INPUT] =
        fmax(before_renderer_ms - sample->phase_ms[PHASE_ANIMATION] - sample->phase_ms[PHASE_CONTROLLER] -
                 sample->phase_ms[PHASE_ISOLATION],
             0);
    run->has_error =
        !bench_result_set_frame_stats(run->desc->result, run->first_sample_index + frame, stats, &run->error);
}

static bool draw_frame(BenchRunner *runner, const View *view, uint64_t tag, Error *error) {
    return renderer_draw_frame(runner->renderer, runner->render_view, view, nullptr, tag, error);
}

static StepResult step_camera(BenchRunner *runner, BenchScenario *scenario, View *view, SessionFrame *frame,
                              Error *error) {
    return poll_window(runner, 0, error) ? bench_scenario_step(scenario, view, frame, error) : STEP_FAILED;
}

bool bench_runner_warm_up(BenchRunner *runner, BenchScenario *scenario, const char *controller,
                          double seconds, Error *error) {
    View view;
    StepResult step = STEP_END;
    for (double deadline = clock_get_seconds() + seconds; clock_get_seconds() < deadline;) {
        if (step == STEP_END && !bench_runner_rewind(runner, scenario, controller, &view, error))
            return false;
        step = step_camera(runner, scenario, &view, &(SessionFrame){}, error);
        if (step == STEP_FAILED || (step == STEP_FRAME && !draw_frame(runner, &view, 0, error)))
            return false;
    }
    return renderer_finish(runner->renderer, error);
}

// ---- A measured run ----

static bool measure_frame(BenchRunner *runner, const ActiveRun *run, size_t frame, View *view, Error *error) {
    const RunDesc *desc = run->desc;
    double start_time = clock_get_seconds();
    SessionFrame camera;
    StepResult step = step_camera(runner, desc->scenario, view, &camera, error);
    if (step != STEP_FRAME)
        return step == STEP_END &&
               FAIL(error, "the script ended after %zu of %zu frames", frame, desc->result->frame_count);
    *get_sample(run, frame) =
        (FrameSample){.start_ms = (start_time - desc->epoch) * 1000,
                      .phase_ms = {[PHASE_ANIMATION] = camera.animation_seconds * 1000,
                                   [PHASE_CONTROLLER] = camera.controller_seconds * 1000,
                                   [PHASE_ISOLATION] = camera.isolation_seconds * 1000},
                      .path_seconds = camera.time,
                      .pose = camera.pose};
    return draw_frame(runner, view, frame + 1, error);
}

static bool measure_frames(BenchRunner *runner, const ActiveRun *run, Error *error) {
    const RunDesc *desc = run->desc;
    size_t frame_count = desc->result->frame_count;
    View view;
    if (!bench_runner_rewind(runner, desc->scenario, desc->controller, &view, error) ||
        !check_window_size(runner, desc, view, error) || !draw_frame(runner, &view, 0, error))
        return false;
    double next_progress_ms = 0;
    for (size_t frame = 0; frame < frame_count; frame++) {
        if (!measure_frame(runner, run, frame, &view, error))
            return false;
        if (get_sample(run, frame)->start_ms >= next_progress_ms) {
            next_progress_ms = get_sample(run, frame)->start_ms + PROGRESS_INTERVAL_SECONDS * 1000;
            desc->on_progress(desc->context, (double)frame / (double)frame_count);
        }
    }
    if (!renderer_finish(runner->renderer, error) || !check_window_size(runner, desc, view, error))
        return false;
    if (run->has_error) {
        *error = run->error;
        return false;
    }
    return run->reported_frame_count == frame_count + 1 ||
           FAIL(error,
                "only %zu of %zu frames completed, because the window changed or the device was reset; "
                "measure again",
                run->reported_frame_count, frame_count + 1);
}

static void compute_frame_times(const ActiveRun *run) {
    size_t frame_count = run->desc->result->frame_count;
    estimate_completion_times(run->completions, frame_count + 1);
    for (size_t frame = 0; frame < frame_count; frame++) {
        double completion_time = run->completions[frame + 1].estimated_time;
        get_sample(run, frame)->completion_ms = (completion_time - run->desc->epoch) * 1000;
        get_sample(run, frame)->frame_ms = (completion_time - run->completions[frame].estimated_time) * 1000;
    }
}

bool bench_runner_measure(BenchRunner *runner, const RunDesc *desc, Error *error) {
    size_t frame_count = desc->result->frame_count;
    ActiveRun run = {.desc = desc,
                     .first_sample_index = desc->run_index * frame_count,
                     .completions = array_create_zeroed(frame_count + 1, sizeof *run.completions, error)};
    runner->active_run = &run;
    bool success = run.completions && measure_frames(runner, &run, error);
    runner->active_run = nullptr;
    if (success)
        compute_frame_times(&run);
    free(run.completions);
    return success;
}

uint8_t *bench_runner_capture_png(BenchRunner *runner, const View *view, size_t *size, Error *error) {
    HostImage image = {};
    uint8_t *png = renderer_capture(runner->renderer, runner->render_view, view, &image, error)
                       ? host_image_encode_png(&image, size, error)
                       : nullptr;
    free(image.pixels);
    return png;
}

// ---- Lifetime ----

static void on_renderer_notice(void *, const char *message) {
    cli_print_message("%s", message);
}

static bool draw_first_frame(BenchRunner *runner, View *view, Error *error) {
    const BenchConfig *config = runner->scenario->config;
    if (config->has_window) {
        runner->window = window_open(
            &(WindowDesc){.title = "tripod bench", .width = view->width, .height = view->height}, error);
        if (!runner->window)
            return false;
    }
    RendererDesc desc = {.surface = runner->window ? window_get_surface(runner->window) : nullptr,
                         .present_mode = config->present_mode,
                         .no_timestamps = config->no_timestamps,
                         .context = runner,
                         .on_frame_stats = on_frame_stats,
                         .on_notice = on_renderer_notice};
    runner->renderer = image_options_create_renderer(&config->image, desc, error);
    runner->render_view = runner->renderer ? renderer_create_view(runner->renderer, error) : nullptr;
    apply_window_size(runner, view);
    return runner->render_view &&
           renderer_set_scene(runner->renderer, bench_model_get_scene(runner->scenario->model), error) &&
           draw_frame(runner, view, 0, error) && renderer_finish(runner->renderer, error);
}

static bool build_lods(BenchRunner *runner, Error *error) {
    if (!renderer_build_lods(runner->renderer, false, error))
        return false;
    while (runner->window && renderer_is_building_lods(runner->renderer))
        if (!poll_window(runner, WINDOW_POLL_SECONDS, error))
            return false;
    return renderer_build_lods(runner->renderer, true, error);
}

BenchRunner *bench_runner_create(BenchScenario *scenario, StartupTimes *startup, Error *error) {
    View view;
    if (!bench_scenario_rewind(scenario, nullptr, &view, error))
        return nullptr;
    BenchRunner *runner = g_new0(BenchRunner, 1);
    runner->scenario = scenario;
    double start_time = clock_get_seconds();
    bool has_drawn = draw_first_frame(runner, &view, error);
    double first_frame_time = clock_get_seconds();
    if (!has_drawn || !build_lods(runner, error)) {
        bench_runner_destroy(runner);
        return nullptr;
    }
    double load_seconds = scenario->model->load_seconds;
    *startup = (StartupTimes){.load_ms = load_seconds * 1000,
                              .first_frame_ms = (load_seconds + first_frame_time - start_time) * 1000,
                              .preparation_ms = (clock_get_seconds() - first_frame_time) * 1000};
    return runner;
}

void bench_runner_destroy(BenchRunner *runner) {
    if (!runner)
        return;
    renderer_destroy(runner->renderer);
    window_close(runner->window);
    g_free(runner);
}

bool bench_runner_is_compatible(const BenchRunner *runner, const BenchScenario *scenario) {
    const BenchConfig *current = runner->scenario->config, *requested = scenario->config;
    const View *current_view = &runner->scenario->base_view, *requested_view = &scenario->base_view;
    bool has_same_size =
        current_view->width == requested_view->width && current_view->height == requested_view->height;
    return runner->scenario->model == scenario->model &&
           g_strcmp0(current->image.device, requested->image.device) == 0 &&
           g_strcmp0(current->image.shaders, requested->image.shaders) == 0 &&
           current->no_timestamps == requested->no_timestamps &&
           current->has_window == requested->has_window && current->present_mode == requested->present_mode &&
           (has_same_size || !requested->has_window);
}

const Renderer *bench_runner_get_renderer(const BenchRunner *runner) {
    return runner->renderer;
}
