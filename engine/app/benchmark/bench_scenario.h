// The workload of one configuration: a model to draw, a camera, and the script that drives the camera.
#pragma once

#include "benchmark/bench_model.h"
#include "benchmark/bench_options.h"
#include "benchmark/workload_hash.h"
#include "session/session.h"

typedef struct BenchScenario {
    const BenchConfig *config;
    const BenchModel *model;        // the one that is drawn
    const BenchModel *camera_model; // the one that the camera is fitted to and casts rays at
    BenchModel owned_model;         // zero if both are borrowed from the baseline
    size_t synced_rule_count;       // how many of the session's visibility rules `model` reflects

    PlaybackState own_playback; // the starting state of `model`, if that is not `camera_model`
    tripod_scene start_bounds;  // what the starting view frames

    SessionOptions camera_options;
    Session *session;
    PathKind path_kind;
    Script *script;
    double rate; // as for session_play
    size_t frame_count;
    View base_view; // all but the pose and the up axis
} BenchScenario;

// `baseline` is A if this is B of --vs, and otherwise nullptr. B's camera then has A's model, visible nodes,
// starting bounds and viewport, so that the views differ only if B's flags change the camera or the path
// itself.
//
// `config` and `baseline` must outlive the scenario. Call bench_scenario_deinit even after a failure.
[[nodiscard]] bool bench_scenario_init(BenchScenario *scenario, const BenchConfig *config,
                                       const BenchScenario *baseline, Error *error);

// Accepts a zeroed scenario.
void bench_scenario_deinit(BenchScenario *scenario);

// Restarts the path with `controller`, or with the configuration's for nullptr, and returns the first view.
[[nodiscard]] bool bench_scenario_rewind(BenchScenario *scenario, const char *controller, View *view,
                                         Error *error);

// Poses the model as in `frame` of the path.
[[nodiscard]] bool bench_scenario_pose_model(BenchScenario *scenario, const char *controller, size_t frame,
                                             Error *error);

// Advances the camera by one frame, and updates the `view` that bench_scenario_rewind returned.
[[nodiscard]] StepResult bench_scenario_step(BenchScenario *scenario, View *view, SessionFrame *frame,
                                             Error *error);
