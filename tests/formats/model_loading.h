// Loads models in tests. Each function fails the test unless the scene is valid.
#pragma once

#include "check.h"
#include "math/affine.h"
#include "scene/statistics.h"
#include "scene_invariants.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SceneState, scene_state_destroy)

#define FILES TESTS_DIR "/formats/files/"

static inline SceneState *require_valid_scene(SceneState *scene, const Error *error) {
    if (!scene)
        print_error("%s\n", error->message);
    require(scene && is_scene_valid(scene));
    return scene;
}

static inline SceneState *load_file(const char *path) {
    Error error;
    return require_valid_scene(
        model_load(&(ModelRequest){.path = path, .importer_directory = BUILD_DIR}, &error), &error);
}

static inline SceneState *load_bytes(const char *name, const void *bytes, size_t size) {
    Error error;
    return require_valid_scene(read_bytes(name, bytes, size, &error), &error);
}

static inline SceneState *load_text(const char *name, const char *text) {
    return load_bytes(name, text, strlen(text));
}

#define assert_color(color, red, green, blue)                                                                \
    assert_int_equal((color).r << 16 | (color).g << 8 | (color).b, (red) << 16 | (green) << 8 | (blue))
