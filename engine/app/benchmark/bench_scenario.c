#include "benchmark/bench_scenario.h"

#include "base/clock.h"
#include "benchmark/builtin_paths.h"
#include "input/playback.h"
#include "load.h"

#include <glib.h>
#include <tripod/helpers.h>

static constexpr size_t DEFAULT_FRAME_COUNT = 120;

// ---- The path ----

static PathKind select_path_kind(const BenchConfig *config) {
    const char *controller = config->session.controller;
    if (config->script_path)
        return PATH_SCRIPT;
    return config->all_controllers || (controller && strcmp(controller, "orbit") != 0) ? PATH_TOUR
                                                                                       : PATH_ORBIT;
}

static bool read_script(BenchScenario *scenario, Error *error) {
    scenario->script = script_read(scenario->config->script_path, error);
    if (!scenario->script)
        return false;
    scenario->rate = scenario->config->rate;
    Playback playback = playback_start(scenario->script, scenario->rate);
    Event event;
    while (scenario->frame_count <= MAX_SAMPLE_COUNT && playback_next(&playback, &event))
        scenario->frame_count += event.kind == EVENT_FRAME;
    return true;
}

// The session is at its starting view.
static bool create_builtin_script(BenchScenario *scenario, Error *error) {
    size_t frame_count = scenario->config->frame_count ? scenario->config->frame_count : DEFAULT_FRAME_COUNT;
    scenario->frame_count = frame_count;
    scenario->rate = (double)frame_count / BUILTIN_PATH_SECONDS;
    tripod_pose start_pose = session_get_pose(scenario->session);
    tripod_vec2 viewport_size = {scenario->camera_options.width, scenario->camera_options.height};
    scenario->script =
        scenario->path_kind == PATH_ORBIT
            ? create_orbit_script(frame_count, &start_pose, session_is_z_up(scenario->session), error)
            : create_tour_script(frame_count, viewport_size, error);
    return scenario->script != nullptr;
}

// ---- The camera and the model ----

// B's visibility rules extend A's, so equal counts mean equal rules.
static bool can_share_model(const BenchConfig *a, const BenchConfig *b) {
    return g_strcmp0(a->model_path, b->model_path) == 0 &&
           a->session.scene.visibility.rule_count == b->session.scene.visibility.rule_count;
}

static SessionOptions make_camera_options(const BenchConfig *config, const BenchScenario *baseline) {
    SessionOptions options = config->session;
    options.fits_bounding_box = true;
    if (!baseline)
        return options;
    options.scene.visibility = baseline->camera_options.scene.visibility;
    options.start_bounds = &baseline->start_bounds;
    if (!can_share_model(baseline->config, config)) {
        options.scene.playback = baseline->camera_options.scene.playback;
        options.is_scene_undrawn = true;
    }
    // Another script has its own cursor coordinates, so it keeps its own viewport.
    if (g_strcmp0(config->script_path, baseline->config->script_path) == 0) {
        options.width = baseline->camera_options.width;
        options.height = baseline->camera_options.height;
        options.has_size = baseline->camera_options.has_size;
    }
    return options;
}

static bool load_own_model(BenchScenario *scenario, Error *error) {
    const BenchConfig *config = scenario->config;
    if (!bench_model_init(&scenario->owned_model, config->model_path, error))
        return false;
    const SceneAsset *asset = bench_model_get_scene(&scenario->owned_model)->asset;
    const SceneOptions *options = &config->session.scene;
    bool is_valid = playback_state_init(&scenario->own_playback, &options->playback, asset, 0, error);
    for (size_t i = 0; is_valid && i < options->visibility.rule_count; i++)
        is_valid = visibility_check_rule(asset, &options->visibility.rules[i], error);
    if (!is_valid && config->model_path)
        error_prepend(error, "%s: ", config->model_path);
    return is_valid;
}

static bool load_models(BenchScenario *scenario, const BenchScenario *baseline, Error *error) {
    bool shares_model = baseline && can_share_model(baseline->config, scenario->config);
    scenario->model = shares_model ? baseline->model : &scenario->owned_model;
    scenario->camera_model = baseline ? baseline->model : scenario->model;
    return (shares_model || load_own_model(scenario, error)) &&
           session_use_document(scenario->session, scenario->camera_model->document, error);
}

// The session sets the visibility of the camera's model only. Any other model gets the configuration's rules,
// followed by those that the script has added.
static bool sync_visibility(BenchScenario *scenario, Error *error) {
    size_t session_rule_count;
    const VisibilityRule *session_rules =
        session_get_visibility_rules(scenario->session, &session_rule_count);
    if (scenario->model == scenario->camera_model || session_rule_count == scenario->synced_rule_count)
        return true;
    scenario->synced_rule_count = session_rule_count;
    const VisibilityOptions *visibility = &scenario->config->session.scene.visibility;
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(VisibilityRule));
    g_array_append_vals(rules, visibility->rules, (guint)visibility->rule_count);
    for (size_t i = scenario->camera_options.scene.visibility.rule_count; i < session_rule_count; i++)
        g_array_append_val(rules, session_rules[i]);
    return document_set_visibility(scenario->model->document, (const VisibilityRule *)rules->data, rules->len,
                                   error);
}

// Likewise, any other model follows the session's playback, except where its own flags differ from A's.
static bool sync_playback(BenchScenario *scenario, double run_time, Error *error) {
    if (scenario->model == scenario->camera_model)
        return true;
    const PlaybackOptions *own = &scenario->config->session.scene.playback;
    const PlaybackOptions *followed = &scenario->camera_options.scene.playback;
    PlaybackState state = scenario->own_playback;
    playback_state_carry_over(&state, bench_model_get_scene(scenario->model)->asset,
                              session_get_playback_state(scenario->session),
                              bench_model_get_scene(scenario->camera_model)->asset, run_time);
    if (g_strcmp0(own->clip, followed->clip) != 0 || own->has_time != followed->has_time ||
        own->time != followed->time)
        state.timeline = scenario->own_playback.timeline;
    if (g_strcmp0(own->variant, followed->variant) != 0)
        state.variant = scenario->own_playback.variant;
    return document_set_playback_state(scenario->model->document, &state, run_time, error);
}

static View make_base_view(const BenchScenario *scenario) {
    const BenchConfig *config = scenario->config;
    View view = image_options_get_view(&config->image, bench_model_get_scene(scenario->model));
    view.width = config->session.width;
    view.height = config->session.height;
    const Event *size = config->session.has_size ? nullptr : script_get_initial_size(scenario->script);
    if (size) { // the renderer rejects a size above the device's limit
        view.width = (uint32_t)tripod_clamp(round(size->point.x * size->value), 1, INT32_MAX);
        view.height = (uint32_t)tripod_clamp(round(size->point.y * size->value), 1, INT32_MAX);
    }
    return view;
}

// ---- The scenario ----

bool bench_scenario_init(BenchScenario *scenario, const BenchConfig *config, const BenchScenario *baseline,
                         Error *error) {
    *scenario = (BenchScenario){.config = config,
                                .synced_rule_count = SIZE_MAX,
                                .camera_options = make_camera_options(config, baseline),
                                .path_kind = select_path_kind(config)};
    scenario->session = create_command_session(&scenario->camera_options, (SessionDesc){}, error);
    if (!scenario->session || (scenario->path_kind == PATH_SCRIPT && !read_script(scenario, error)))
        return false;
    if (config->all_controllers)
        session_discover_plugins(scenario->session);
    if (!load_models(scenario, baseline, error) ||
        (scenario->path_kind != PATH_SCRIPT && !create_builtin_script(scenario, error)))
        return false;
    scenario->start_bounds = document_get_bounds(scenario->camera_model->document, false);
    scenario->base_view = make_base_view(scenario);
    // This validates the script and loads the plugins that it names, before anything is measured.
    return bench_scenario_rewind(scenario, nullptr, &(View){}, error);
}

void bench_scenario_deinit(BenchScenario *scenario) {
    session_destroy(scenario->session);
    script_destroy(scenario->script);
    bench_model_deinit(&scenario->owned_model);
}

bool bench_scenario_rewind(BenchScenario *scenario, const char *controller, View *view, Error *error) {
    if (!session_restart(scenario->session, controller, error) ||
        !session_play(scenario->session, scenario->script, scenario->rate, error))
        return false;
    *view = scenario->base_view;
    view->pose = session_get_pose(scenario->session);
    view->z_up = session_is_z_up(scenario->session);
    return sync_visibility(scenario, error) && sync_playback(scenario, 0, error);
}

StepResult bench_scenario_step(BenchScenario *scenario, View *view, SessionFrame *frame, Error *error) {
    StepResult step = session_step(scenario->session, frame, error);
    if (step != STEP_FRAME)
        return step;
    view->pose = frame->pose;
    view->z_up = session_is_z_up(scenario->session);
    if (!sync_visibility(scenario, error))
        return STEP_FAILED;
    double start_time = clock_get_seconds();
    if (!sync_playback(scenario, frame->time, error))
        return STEP_FAILED;
    if (scenario->model != scenario->camera_model)
        frame->animation_seconds =
            bench_model_get_scene(scenario->model)->clip == NO_INDEX ? 0 : clock_get_seconds() - start_time;
    return STEP_FRAME;
}

bool bench_scenario_pose_model(BenchScenario *scenario, const char *controller, size_t frame, Error *error) {
    const SceneAsset *asset = bench_model_get_scene(scenario->model)->asset;
    if (asset->clip_count == 0 && asset->variant_count == 0)
        return true;
    View view;
    bool is_posed = bench_scenario_rewind(scenario, controller, &view, error);
    for (size_t i = 0; is_posed && i <= frame; i++)
        is_posed = bench_scenario_step(scenario, &view, &(SessionFrame){}, error) != STEP_FAILED;
    return is_posed;
}
