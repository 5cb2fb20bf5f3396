// Converts cameras and KHR_lights_punctual lights. Several nodes may use one, and each use gets a copy.
#pragma once

#include "formats/gltf/gltf_nodes.h"

#define GLTF_LIGHTS_PATH "extensions/KHR_lights_punctual/lights"

// The copies are in the file's order: those of element I are [first_copies[I], first_copies[I + 1]).
typedef struct GltfComponents {
    uint32_t *first_copies;
    uint32_t count; // in the file
} GltfComponents;

// Release `first_copies` with free(), even after a failure.
[[nodiscard]] bool gltf_read_cameras(GltfComponents *cameras, const GltfNodes *nodes);
[[nodiscard]] bool gltf_read_lights(GltfComponents *lights, const GltfNodes *nodes);
