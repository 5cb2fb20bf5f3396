#include "fuzz.h"
#include "protocol_loading.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error = {};
    SceneState *scene = read_protocol_bytes(bytes, size, &error);
    if (scene ? !play_all_clips(scene) : error.code == ERROR_NONE)
        abort();
    scene_state_destroy(scene);
    return 0;
}
