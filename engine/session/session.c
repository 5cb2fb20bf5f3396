// Creates and restarts a session, and opens its scenes.
#include "session/session_state.h"

#include <assert.h>

static void on_rig_notice(void *context, tripod_notice kind, const char *text) {
    Session *session = context;
    if (kind == TRIPOD_NOTICE_FAULT && !session->desc.recovers_from_faults)
        error_set(&session->run.fault, "%s", text);
    else
        session_notify(session, kind == TRIPOD_NOTICE_FAULT, text);
}

// ---- Runs ----

static GHashTable *create_name_table() {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
}

static void deinit_run(SessionRun *run) {
    if (!run->viewport)
        return;
    viewport_destroy(run->viewport);
    g_hash_table_destroy(run->configured_controllers);
    g_hash_table_destroy(run->recorded_plugins);
    g_array_unref(run->visibility_rules);
    g_free(run->recorded_controller);
    *run = (SessionRun){};
}

static bool reset_run(Session *session, const char *controller, Error *error) {
    deinit_run(&session->run);
    Viewport *viewport = viewport_create(
        &(ViewportDesc){.size = session->window_size.point, .context = session, .on_notice = on_rig_notice},
        error);
    if (!viewport)
        return false;
    const Config *config = session->desc.config;
    const VisibilityOptions *visibility = &session->options.scene.visibility;
    session->run = (SessionRun){.viewport = viewport,
                                .translator = {.bindings = session->bindings,
                                               .dead_zone = config ? config->dead_zone : DEFAULT_DEAD_ZONE},
                                .configured_controllers = create_name_table(),
                                .visibility_rules = g_array_new(FALSE, FALSE, sizeof(VisibilityRule)),
                                .is_visibility_stale = session->document != nullptr,
                                .requested_controller = controller ? controller : session->options.controller,
                                .recorded_plugins = create_name_table()};
    g_array_append_vals(session->run.visibility_rules, visibility->rules, (guint)visibility->rule_count);
    return plugins_attach(session->plugins, viewport->rig, error);
}

// ---- The starting state. It is sent as events, so that a recording holds it. ----

static bool resolve_z_up(const Session *session, const Document *document, UpAxis chosen_up,
                         UpAxis stored_up) {
    const UpAxis by_precedence[] = {chosen_up, session->options.up, stored_up};
    for (size_t i = 0; i < G_N_ELEMENTS(by_precedence); i++)
        if (by_precedence[i] != UP_FROM_FILE)
            return by_precedence[i] == UP_Z;
    return document_get_scene(document)->asset->z_up;
}

static bool send_home(Session *session, Error *error) {
    tripod_scene bounds = document_get_rest_bounds(session->document);
    return session_send(session, &(Event){.kind = EVENT_RADIUS, .value = tripod_scene_radius(&bounds)},
                        error) &&
           session_set_up_axis(
               session, resolve_z_up(session, session->document, session->run.chosen_up, session->stored_up),
               error);
}

bool session_show_start_view(Session *session, Error *error) {
    return send_home(session, error) &&
           session_send(session, &(Event){.kind = EVENT_JUMP, .pose = session->run.viewport->home}, error);
}

static bool send_starting_state(Session *session, Error *error) {
    const VisibilityOptions *visibility = &session->options.scene.visibility;
    for (const VisibilityRule *rule = visibility->rules; rule < visibility->rules + visibility->rule_count;
         rule++)
        session_record_event(
            session, (Event){.kind = rule->isolates ? EVENT_ISOLATE : EVENT_HIDE, .text = rule->pattern});
    session_record_playback_state(session);
    Event size = session->window_size;
    size.time = 0;
    const char *controller = session->run.requested_controller;
    if (!controller)
        controller =
            session->config_controller ? session->config_controller : session_get_controller(session)->name;
    return session_send(session, &size, error) &&
           session_send(session, &(Event){.kind = EVENT_SWITCH, .text = controller}, error) &&
           session_show_start_view(session, error) &&
           session_send(session, &(Event){.kind = EVENT_START}, error);
}

bool session_restart(Session *session, const char *controller, Error *error) {
    PlaybackState state;
    if (!reset_run(session, controller, error) ||
        !playback_state_init(&state, &session->options.scene.playback, session_get_asset(session), 0,
                             error) ||
        !document_set_playback_state(session->document, &state, 0, error))
        return false;
    session_configure_controllers(session);
    return send_starting_state(session, error);
}

// ---- Lifetime ----

static Bindings *create_bindings(const Config *config) {
    Bindings *bindings = bindings_create();
    for (guint i = 0; config && i < config->bindings->len; i++) {
        const ConfigEntry *entry = &g_array_index(config->bindings, ConfigEntry, i);
        bindings_set(bindings, entry->name, entry->chords);
    }
    return bindings;
}

Session *session_create(const SessionOptions *options, const SessionDesc *desc, Error *error) {
    Session *session = g_new(Session, 1);
    *session =
        (Session){.options = *options,
                  .desc = *desc,
                  .bindings = create_bindings(desc->config),
                  .deferred_config_lines = g_array_new(FALSE, FALSE, sizeof(Event)),
                  .window_size = {.kind = EVENT_SIZE, .point = {options->width, options->height}, .value = 1},
                  .checked_plugins = create_name_table()};
    parameter_settings_init(&session->parameters, desc->config);
    session->plugins = plugins_load(&(PluginOptions){.files = session->options.plugins,
                                                     .file_count = options->plugin_count,
                                                     .in_process = options->in_process,
                                                     .context = desc->context,
                                                     .notice = desc->on_notice,
                                                     .wake = desc->wake,
                                                     .log = desc->on_log,
                                                     .is_quitting = desc->is_quitting},
                                    error);
    if (!session->plugins || !reset_run(session, nullptr, error) || !session_load_settings(session, error))
        g_clear_pointer(&session, session_destroy);
    return session;
}

void session_destroy(Session *session) {
    if (!session)
        return;
    deinit_run(&session->run); // the rig borrows the plugins
    plugins_destroy(session->plugins);
    if (session->owns_document)
        document_destroy(session->document);
    g_hash_table_destroy(session->checked_plugins);
    g_array_unref(session->deferred_config_lines);
    parameter_settings_deinit(&session->parameters);
    bindings_destroy(session->bindings);
    g_free(session);
}

// ---- The scene ----

bool session_set_scene(Session *session, SceneState *scene, const char *path, bool keep_view, Error *error) {
    bool is_first = !session->document;
    const SessionDesc *desc = &session->desc;
    UpAxis chosen_up = keep_view ? session->run.chosen_up : UP_FROM_FILE;
    UpAxis stored_up = keep_view ? session->stored_up : UP_FROM_FILE;
    if (!keep_view && desc->get_stored_up_axis)
        stored_up = desc->get_stored_up_axis(desc->context, path);
    // Whatever can fail comes before the current document is replaced.
    Document *document = session_prepare_document(session, scene, keep_view, error);
    StartPoseCache start_pose = {};
    if (!document ||
        !session_update_start_pose(session, document, resolve_z_up(session, document, chosen_up, stored_up),
                                   &start_pose, error)) {
        if (path)
            error_prepend(error, "%s: ", path);
        document_destroy(document);
        return false;
    }
    if (!session_replace_document(session, document, error))
        return false;
    session->start_pose = start_pose;
    session->run.chosen_up = chosen_up;
    session->stored_up = stored_up;
    if (is_first)
        return send_starting_state(session, error);
    g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
    session_record_event(session, (Event){.kind = EVENT_OPEN, .text = absolute_path});
    session_record_playback_state(session);
    return keep_view ? send_home(session, error) : session_show_start_view(session, error);
}

bool session_open(Session *session, const char *path, Error *error) {
    SceneState *scene = session->desc.load_scene(path, error);
    return scene && session_set_scene(session, scene, path, false, error);
}

bool session_use_document(Session *session, Document *document, Error *error) {
    assert(!session->document);
    const VisibilityOptions *visibility = &session->options.scene.visibility;
    for (size_t i = 0; i < visibility->rule_count; i++)
        if (!visibility_check_rule(document_get_scene(document)->asset, &visibility->rules[i], error))
            return false;
    session->document = document;
    return session_restart(session, nullptr, error);
}

const SceneState *session_get_scene(const Session *session) {
    return session->document ? document_get_scene(session->document) : nullptr;
}

bool session_is_z_up(const Session *session) {
    return session->run.viewport->z_up;
}

void session_build_bvh(Session *session, bool wait) {
    if (session->document)
        document_build_bvh(session->document, wait);
}

// ---- The camera ----

const tripod_rig *session_get_rig(const Session *session) {
    return session->run.viewport->rig;
}

const tripod_controller *session_get_controller(const Session *session) {
    return viewport_get_controller(session->run.viewport);
}

tripod_pose session_get_pose(const Session *session) {
    return tripod_rig_pose(session->run.viewport->rig);
}

const Bindings *session_get_bindings(const Session *session) {
    return session->bindings;
}

bool session_is_pointer_captured(const Session *session) {
    return session->run.viewport->is_pointer_captured;
}

size_t session_get_bookmark_index(const Session *session, size_t *count) {
    *count = session->run.viewport->bookmarks->len;
    return session->run.viewport->bookmark_number;
}

bool session_save_parameters(Session *session, size_t *saved_count, Error *error) {
    const Config *config = session->desc.config;
    if (!config || !config->path)
        return FAIL(error, "a script does not change the config file");
    return parameter_settings_save(&session->parameters, session_get_rig(session), config->path, saved_count,
                                   error);
}
