#include "render/resources/shaders.h"

alignas(uint32_t) static const uint8_t SURFACE_VERTEX[] = {
#embed "surface.vert.spv"
};
alignas(uint32_t) static const uint8_t SURFACE_FRAGMENT[] = {
#embed "surface.frag.spv"
};
alignas(uint32_t) static const uint8_t GRID_VERTEX[] = {
#embed "grid.vert.spv"
};
alignas(uint32_t) static const uint8_t GRID_FRAGMENT[] = {
#embed "grid.frag.spv"
};
alignas(uint32_t) static const uint8_t OVERLAY_VERTEX[] = {
#embed "overlay.vert.spv"
};
alignas(uint32_t) static const uint8_t OVERLAY_FRAGMENT[] = {
#embed "overlay.frag.spv"
};

const char *program_get_name(Program program) {
    static const char *const NAMES[PROGRAM_COUNT] = {
        [PROGRAM_SURFACE] = "surface", [PROGRAM_GRID] = "grid", [PROGRAM_OVERLAY] = "overlay"};
    return NAMES[program];
}

#define WRAP_ARRAY(array) g_bytes_new_static(array, sizeof(array))

void shaders_init_embedded(Shaders *shaders) {
    *shaders = (Shaders){{
        [PROGRAM_SURFACE] = {WRAP_ARRAY(SURFACE_VERTEX), WRAP_ARRAY(SURFACE_FRAGMENT)},
        [PROGRAM_GRID] = {WRAP_ARRAY(GRID_VERTEX), WRAP_ARRAY(GRID_FRAGMENT)},
        [PROGRAM_OVERLAY] = {WRAP_ARRAY(OVERLAY_VERTEX), WRAP_ARRAY(OVERLAY_FRAGMENT)},
    }};
}

void shaders_deinit(Shaders *shaders) {
    for (Program program = 0; program < PROGRAM_COUNT; program++)
        for (ShaderStage stage = 0; stage < SHADER_STAGE_COUNT; stage++)
            g_clear_pointer(&shaders->spirv[program][stage], g_bytes_unref);
}
