#pragma once

#include "scene_invariants.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// Any input must give a valid scene or an error message.
static inline int fuzz_reader(const char *path, const uint8_t *bytes, size_t size) {
    Error error = {};
    SceneState *scene = read_bytes(path, bytes, size, &error);
    if (scene ? !is_scene_valid(scene) : !error.message[0])
        abort();
    scene_state_destroy(scene);
    return 0;
}
