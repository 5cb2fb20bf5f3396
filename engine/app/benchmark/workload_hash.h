// The SHA-256 hashes by which `compare` recognises a model, a camera path and its views. They must be equal
// on other machines and in later releases, so they omit the order of vertices and the last bits of computed
// numbers, and their input must never change. Each returns hexadecimal text; free it with g_free.
#pragma once

#include "bench/bench_result.h"
#include "input/script.h"
#include "scene/scene_state.h"
#include "session/session_options.h"
#include "session/timeline.h"

// The file's bytes, and totals of the scene that stand in for the files that it refers to. `path` is nullptr
// for the cube.
[[nodiscard]] char *compute_model_hash(const char *path, const SceneState *scene, Error *error);

// The values are part of the hash.
typedef enum PathKind : int { PATH_ORBIT = 0, PATH_TOUR = 1, PATH_SCRIPT = 2 } PathKind;

typedef struct PathDesc {
    PathKind kind;
    size_t frame_count;
    double rate;
    bool z_up;
    const Timeline *timeline;      // at the start of the path
    const SessionOptions *options; // of the camera's session
    const char *controller;        // the active one at the start
    const Script *script;
} PathDesc;

// The input that determines the path. It omits the image size, although a fitted view depends on the aspect
// ratio.
char *compute_path_hash(const PathDesc *path);

// The poses of the first run, relative to the `bounds` of the model that the camera moved over.
char *compute_views_hash(const BenchResult *result, const tripod_scene *bounds);
