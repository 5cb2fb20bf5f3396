// The state that the session's files share. Each file calls only those above it here.
#pragma once

#include "input/input_translator.h"
#include "input/playback.h"
#include "session/controller_lookup.h"
#include "session/parameter_settings.h"
#include "session/plugins/plugins.h"
#include "session/session.h"
#include "session/viewport.h"

// The state from time 0 on, which session_restart resets.
typedef struct SessionRun {
    Viewport *viewport;
    InputTranslator translator;
    Playback playback;
    GHashTable *configured_controllers; // the set of names that have received their ParameterSettings
    Error fault;                        // of a controller, if it ends the run

    GArray *visibility_rules; // of VisibilityRule: the options', then the script's, which they borrow from
    bool is_visibility_stale; // the document does not reflect all the rules yet

    UpAxis chosen_up;         // by the up axis action or a bookmark; it survives a reload
    double animation_seconds; // wall-clock time spent in posing the scene for the last frame

    const char *requested_controller; // by the options or session_restart, or nullptr
    bool is_playing_recording;        // so `requested_controller` and --set override the script
    bool has_diverged;                // an override has taken effect, so recorded fit poses do not apply

    char *recorded_controller;    // the name in the recording's last switch
    GHashTable *recorded_plugins; // from the name of each plugin in the recording to its tripod_controller
} SessionRun;

// Fitting is linear in the vertex count, and a command asks for the same starting view several times.
typedef struct StartPoseCache {
    tripod_pose pose;
    double aspect;
    uint64_t scene_version; // 0 if the cache is empty
    bool z_up;
} StartPoseCache;

struct Session {
    SessionOptions options;
    SessionDesc desc;
    Bindings *bindings;
    ParameterSettings parameters;
    const char *config_controller; // the config file's initial controller if it is valid, or nullptr
    GArray *deferred_config_lines; // of Event; they are validated after plugin discovery
    Event window_size;             // the last EVENT_SIZE that did not come from a script
    Recorder *recorder;            // optional

    Plugins *plugins;
    GHashTable *checked_plugins; // from a name to the tripod_controller whose default keys were checked

    Document *document;
    bool owns_document;
    UpAxis stored_up; // SessionDesc.get_stored_up_axis of the document's model
    StartPoseCache start_pose;

    SessionRun run;
};

static inline void session_notify(const Session *session, bool is_error, const char *text) {
    session->desc.on_notice(session->desc.context, is_error, text);
}

static inline const SceneAsset *session_get_asset(const Session *session) {
    return document_get_scene(session->document)->asset;
}

// ---- session_recording.c. These do nothing without a recorder. ----

// Sets the event's time.
void session_record_event(Session *session, Event event);
// Records every parameter of the controller, then the switch to it.
void session_record_switch(Session *session, uint32_t controller_index);
// Records what changed without an event: reloaded plugins, and a switch after a fault or a fix.
void session_record_rig_changes(Session *session);

// ---- session_plugins.c ----

// Applies the settings to each controller that is new in this run, and reports unusable default keys.
void session_configure_controllers(Session *session);

// ---- session_validation.c ----

// Checks the names and values in an event. It discovers plugins if a name is unknown.
[[nodiscard]] ValidationResult session_validate_event(Session *session, const Event *event, Error *error);
// Validates --controller, --set and the config file, and applies their parameters.
[[nodiscard]] bool session_load_settings(Session *session, Error *error);

// ---- session_home.c ----

// Recomputes `*cache` unless it is valid for `document`, `z_up` and the viewport's size.
[[nodiscard]] bool session_update_start_pose(const Session *session, Document *document, bool z_up,
                                             StartPoseCache *cache, Error *error);
// These set and record the up axis and the home pose. They do not move the camera.
[[nodiscard]] bool session_set_up_axis(Session *session, bool z_up, Error *error);
[[nodiscard]] bool session_change_up_axis(Session *session, Error *error);

// ---- session_playback.c ----

// Records the events that give a replay the document's new PlaybackState.
void session_record_playback_state(Session *session);
// For EVENT_ANIMATION to EVENT_VARIANT.
[[nodiscard]] bool session_apply_playback_event(Session *session, const Event *event, Error *error);
// For actions that satisfy action_controls_playback.
[[nodiscard]] bool session_perform_playback_action(Session *session, Action action, Error *error);

// ---- session_document.c ----

// Creates a document for `scene`, which it owns even on failure, and applies the visibility rules and the
// options' playback state. With `is_reload`, the current document's playback state overrides that.
[[nodiscard]] Document *session_prepare_document(Session *session, SceneState *scene, bool is_reload,
                                                 Error *error);
// Makes it the session's document if on_scene accepts it, and otherwise destroys it. The camera does not
// move.
[[nodiscard]] bool session_replace_document(Session *session, Document *document, Error *error);
[[nodiscard]] bool session_add_visibility_rule(Session *session, VisibilityRule rule, Error *error);
// Applies the rules that were added since the last call.
[[nodiscard]] bool session_update_visibility(Session *session, Error *error);

// ---- session_events.c: session_send ----

// ---- session.c ----

// Sets the home pose to the starting view for the viewport's size, and jumps there.
[[nodiscard]] bool session_show_start_view(Session *session, Error *error);

// ---- session_script.c: session_play and session_step ----
