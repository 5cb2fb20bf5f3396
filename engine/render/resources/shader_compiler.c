#include "render/resources/shader_compiler.h"

#include "base/file_guard.h"

#include "shared.h"

#include <shaderc/shaderc.h>

static constexpr size_t MAX_INCLUDE_DEPTH = 16;

// Release 1.0.0 did not state its interface version.
static constexpr guint64 UNSTATED_INTERFACE_VERSION = 1;

// The caller frees the text with g_free.
static char *read_source(const char *path, Error *error) {
    g_autoptr(GError) read_error = nullptr;
    char *text = nullptr;
    if (file_guard_add_input(path, "a shader's source", error) &&
        !g_file_get_contents(path, &text, nullptr, &read_error))
        error_set(error, "%s; --shaders takes a copy of tripod's shaders directory", read_error->message);
    return text;
}

static bool check_interface_version(const char *directory, Error *error) {
    g_autofree char *path = g_build_filename(directory, "shared.h", nullptr);
    g_autofree char *source = read_source(path, error);
    if (!source)
        return false;
    static const char DEFINITION[] = "#define SHADER_INTERFACE_VERSION";
    const char *definition = strstr(source, DEFINITION);
    guint64 version = definition ? g_ascii_strtoull(definition + strlen(DEFINITION), nullptr, 10)
                                 : UNSTATED_INTERFACE_VERSION;
    return version == SHADER_INTERFACE_VERSION ||
           FAIL(error,
                "%s has shader interface version %" G_GUINT64_FORMAT ", but this tripod requires version %d: "
                "copy its shaders directory again and reapply your edits",
                path, version, SHADER_INTERFACE_VERSION);
}

// For shaderc, a result with an empty name is a failure, and its content is the message.
static shaderc_include_result *resolve_include(void *directory, const char *name, [[maybe_unused]] int type,
                                               [[maybe_unused]] const char *including_path, size_t depth) {
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    Error error;
    char *text = nullptr;
    if (depth <= MAX_INCLUDE_DEPTH)
        text = read_source(path, &error);
    else
        error_set(&error, "the include depth exceeds %zu", MAX_INCLUDE_DEPTH);
    shaderc_include_result *result = g_new0(shaderc_include_result, 1);
    result->source_name = g_strdup(text ? path : "");
    result->source_name_length = strlen(result->source_name);
    result->content = text ? text : g_strdup(error.message);
    result->content_length = strlen(result->content);
    return result;
}

static void release_include([[maybe_unused]] void *directory, shaderc_include_result *result) {
    g_free((char *)result->source_name);
    g_free((char *)result->content);
    g_free(result);
}

static GBytes *compile_file(shaderc_compiler_t compiler, shaderc_compile_options_t options, const char *path,
                            ShaderStage stage, Error *error) {
    g_autofree char *source = read_source(path, error);
    if (!source)
        return nullptr;
    shaderc_shader_kind kind = stage == SHADER_STAGE_VERTEX ? shaderc_vertex_shader : shaderc_fragment_shader;
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv(compiler, source, strlen(source), kind, path, "main", options);
    GBytes *spirv = nullptr;
    if (!result) {
        error_set(error, "out of memory while compiling %s", path);
    } else if (shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success) {
        spirv = g_bytes_new(shaderc_result_get_bytes(result), shaderc_result_get_length(result));
    } else {
        error_set(error, "%s", shaderc_result_get_error_message(result));
        g_strchomp(error->message);
    }
    shaderc_result_release(result);
    return spirv;
}

static bool compile_directory(shaderc_compiler_t compiler, shaderc_compile_options_t options,
                              const char *directory, Shaders *shaders, Error *error) {
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                           shaderc_env_version_vulkan_1_2);
    shaderc_compile_options_set_include_callbacks(options, resolve_include, release_include,
                                                  (void *)directory);
    for (Program program = 0; program < PROGRAM_COUNT; program++) {
        for (ShaderStage stage = 0; stage < SHADER_STAGE_COUNT; stage++) {
            g_autofree char *name = g_strconcat(program_get_name(program),
                                                stage == SHADER_STAGE_VERTEX ? ".vert" : ".frag", nullptr);
            g_autofree char *path = g_build_filename(directory, name, nullptr);
            shaders->spirv[program][stage] = compile_file(compiler, options, path, stage, error);
            if (!shaders->spirv[program][stage])
                return false;
        }
    }
    return true;
}

bool shaders_init_from_directory(Shaders *shaders, const char *directory, Error *error) {
    *shaders = (Shaders){};
    if (!check_interface_version(directory, error))
        return false;
    shaderc_compiler_t compiler = shaderc_compiler_initialize();
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    bool ok = compiler && options ? compile_directory(compiler, options, directory, shaders, error)
                                  : FAIL(error, "the shader compiler failed to initialise");
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    if (!ok)
        shaders_deinit(shaders);
    return ok;
}
