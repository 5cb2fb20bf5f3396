// A Document and a Viewport on it, driven by events: input goes in, and each frame's pose comes out. It needs
// no GPU and no window, and every command that has a camera uses it the same way.
//
//     Session *session = session_create(&options, &desc, error); // validates the options
//     session_open(session, model_path, error);                  // loads the model
//     session_get_pose(session);                                 // the starting view
//
//     session_play(session, script, 60, error);
//     while (session_step(session, &frame, error) == STEP_FRAME) ...
#pragma once

#include "input/bindings.h"
#include "input/config.h"
#include "input/recorder.h"
#include "input/script.h"
#include "session/document.h"
#include "session/session_options.h"

#include <tripod/rig.h>

typedef struct Session Session;

typedef struct SessionDesc {
    const Config *config;      // optional and borrowed. SessionOptions overrides it
    bool recovers_from_faults; // a controller's fault is only a notice; otherwise it fails the run

    // Required. `path` is nullptr for the default scene.
    SceneState *(*load_scene)(const char *path, Error *error);

    void *context; // of the callbacks below

    // Required. A short message for the user.
    void (*on_notice)(void *context, bool is_error, const char *text);
    // Required. Details that suit only a terminal, such as a compiler's output.
    void (*on_log)(void *context, const char *text);
    // Called as an action begins, after the session has handled it. `bookmark` is the one that was added,
    // removed or visited, or nullptr.
    void (*on_action)(void *context, Action action, const tripod_pose *bookmark);
    // Called before `scene` replaces the current scene; returning false rejects it. Without this callback a
    // script cannot open another model, so the scene may be borrowed for the session's lifetime.
    bool (*on_scene)(void *context, const SceneState *scene, Error *error);
    // Optional. The up axis that the user chose earlier for a model. SessionOptions.up overrides it.
    UpAxis (*get_stored_up_axis)(void *context, const char *path);
    // Called on another thread when session_update_plugins has work. Required by session_watch_plugins.
    void (*wake)(void *context);
    // For interactive use; see PluginOptions.is_quitting.
    bool (*is_quitting)(void *context);
} SessionDesc;

// Loads `options->plugins` and validates the names in `options`, but loads no model. It searches the plugin
// directories only if a name is unknown. An invalid option gives ERROR_INVALID_ARGUMENT.
[[nodiscard]] Session *session_create(const SessionOptions *options, const SessionDesc *desc, Error *error);

// Accepts nullptr.
void session_destroy(Session *session);

// ---- The scene ----

// Loads a model, or the default scene for nullptr, and shows its starting view.
[[nodiscard]] bool session_open(Session *session, const char *path, Error *error);

// The same for a loaded scene, of which it takes ownership even on failure. For the first scene, a visibility
// rule or a playback option that does not match gives ERROR_INVALID_ARGUMENT; for later ones it gives a
// notice. `keep_view` also keeps the playback state, as far as the new scene has its clip and variant.
[[nodiscard]] bool session_set_scene(Session *session, SceneState *scene, const char *path, bool keep_view,
                                     Error *error);

// In place of session_open: borrows a document, which other sessions may share. Each session_restart applies
// this session's SceneOptions to it.
[[nodiscard]] bool session_use_document(Session *session, Document *document, Error *error);

// nullptr before the first model.
const SceneState *session_get_scene(const Session *session);

// The options' rules, then those that the script has added so far. Valid until the next event.
const VisibilityRule *session_get_visibility_rules(const Session *session, size_t *rule_count);

// Needs a model. SceneState.time is the clip time that is shown.
const PlaybackState *session_get_playback_state(const Session *session);

bool session_is_z_up(const Session *session);

// Starts to build the raycaster's BVH, which the first ray would otherwise do.
void session_build_bvh(Session *session, bool wait);

// ---- The camera ----

// Valid until the next session_restart.
const tripod_rig *session_get_rig(const Session *session);
const tripod_controller *session_get_controller(const Session *session); // the active one
tripod_pose session_get_pose(const Session *session);
const Bindings *session_get_bindings(const Session *session);
bool session_is_pointer_captured(const Session *session);

// Returns the 1-based number of the bookmark that was last added or visited, or 0.
size_t session_get_bookmark_index(const Session *session, size_t *count);

// Returns to time 0 with a new rig on the same scene. `controller`, unless it is nullptr, is borrowed and
// stands in for SessionOptions.controller until the next restart.
[[nodiscard]] bool session_restart(Session *session, const char *controller, Error *error);

// Merges into the config file, as it is on disk now, those parameters of the active controller that differ
// from what this session last read from that file or saved to it. Fails if SessionDesc.config has no path.
[[nodiscard]] bool session_save_parameters(Session *session, size_t *saved_count, Error *error);

// ---- Events, scripts and recording ----

// Events must come in order of time; an EVENT_FRAME advances to a frame. Fails if the event names something
// that does not exist, or if a controller has faulted.
[[nodiscard]] bool session_send(Session *session, const Event *event, Error *error);

// Validates the names in the borrowed script and applies its starting state. Call it at time 0. Frame k is at
// k / rate; a `rate` of 0 means a recording's own frames, or else 60. For a recording, the controller and the
// parameters that the options name stay in force throughout.
[[nodiscard]] bool session_play(Session *session, const Script *script, double rate, Error *error);

typedef enum StepResult : uint8_t { STEP_FAILED, STEP_FRAME, STEP_END } StepResult;

typedef struct SessionFrame {
    double time;
    tripod_pose pose;
    // Wall-clock time spent since the previous frame.
    double input_seconds;      // in the script and the bindings
    double animation_seconds;  // in posing the scene
    double controller_seconds; // in the rig and its controllers, rays included
    double isolation_seconds;  // in messages to and from plugin processes
} SessionFrame;

// Plays the script up to its next frame.
[[nodiscard]] StepResult session_step(Session *session, SessionFrame *frame, Error *error);

// INFINITY after the last frame.
double session_get_next_frame_time(const Session *session);

// Writes all later events to the borrowed recorder, which may be nullptr. Call session_restart next, so that
// the recording has the starting state.
void session_record(Session *session, Recorder *recorder);

// ---- Plugins ----

// Adds the controllers in the plugin directories now.
void session_discover_plugins(Session *session);

// Discovers them in the background, and reloads plugins when their files change. Do not restart after this.
[[nodiscard]] bool session_watch_plugins(Session *session, Error *error);
void session_update_plugins(Session *session);
