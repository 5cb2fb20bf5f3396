// Reads importer records from memory, and exercises the resulting scene.
#pragma once

#include "formats/common/image_list.h"
#include "formats/importer/protocol_reader.h"
#include "scene/scene_state.h"

typedef struct MemoryInput {
    const char *cursor;
    size_t remaining_size;
    Error *error;
} MemoryInput;

static inline bool read_memory(void *user_data, void *bytes, size_t size) {
    MemoryInput *input = user_data;
    if (size > input->remaining_size)
        return FAIL(input->error, "end of input");
    memcpy(bytes, input->cursor, size);
    input->cursor += size;
    input->remaining_size -= size;
    return true;
}

static inline SceneState *read_protocol_bytes(const void *bytes, size_t size, Error *error) {
    ModelRequest request = {.path = "model.glb"};
    g_auto(LoadContext) context = {};
    if (!load_context_init(&context, &request, (ByteSource){}, error) ||
        !protocol_read_asset(&context, (ProtocolInput){read_memory, &(MemoryInput){bytes, size, error}}))
        return nullptr;
    scene_remove_failed_textures(context.asset);
    return scene_state_create(g_steal_pointer(&context.asset), error);
}

// Also selects each material variant.
static inline bool play_all_clips(SceneState *scene) {
    constexpr int STEP_COUNT = 4;
    Error error;
    bool ok = true;
    for (uint32_t variant = 0; ok && variant < scene->asset->variant_count; variant++)
        ok = scene_state_set_variant(scene, variant, &error);
    for (uint32_t clip = 0; ok && clip < scene->asset->clip_count; clip++) {
        ok = scene_state_set_clip(scene, clip, 0, &error);
        for (int step = 1; ok && step <= STEP_COUNT; step++)
            scene_state_animate(scene, (double)scene->asset->clips[clip].duration * step / STEP_COUNT);
    }
    return ok && scene_state_set_clip(scene, NO_INDEX, 0, &error);
}
