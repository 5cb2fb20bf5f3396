// Reads glTF from memory, in this process.
#pragma once

#include "formats/gltf/gltf_importer.h"
#include "protocol_loading.h"

static inline SceneState *read_gltf_bytes(const void *bytes, size_t size, Error *error) {
    ModelRequest request = {.path = "/nonexistent/model.gltf"};
    g_auto(LoadContext) context = {};
    if (!load_context_init(&context, &request, byte_source_from_memory(bytes, size), error) ||
        !import_gltf(&context, nullptr))
        return nullptr;
    scene_remove_failed_textures(context.asset);
    return scene_state_create(g_steal_pointer(&context.asset), error);
}
