// The SPIR-V of every shader.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum Program : uint32_t { PROGRAM_SURFACE, PROGRAM_GRID, PROGRAM_OVERLAY, PROGRAM_COUNT } Program;
typedef enum ShaderStage { SHADER_STAGE_VERTEX, SHADER_STAGE_FRAGMENT, SHADER_STAGE_COUNT } ShaderStage;

typedef struct Shaders {
    GBytes *spirv[PROGRAM_COUNT][SHADER_STAGE_COUNT];
} Shaders;

// The base name of the program's source files.
const char *program_get_name(Program program);

void shaders_init_embedded(Shaders *shaders);
void shaders_deinit(Shaders *shaders);
