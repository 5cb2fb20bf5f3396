// tripod new: creates a plugin project from the template.
#include "commands.h"
#include "session/plugins/compiler.h"

#include "base/files.h"
#include "rig/descriptor.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <tripod/rig.h>

static error_t parse_option(int key, char *value, struct argp_state *state) {
    const char **directory = state->input;
    if (key == ARGP_KEY_NO_ARGS)
        cli_exit_with_usage_error("name the controller, as in: tripod new my-camera");
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    if (*directory)
        cli_exit_with_usage_error("new takes one name, and '%s' is a second", value);
    *directory = value;
    return 0;
}

[[nodiscard]] static bool validate_name(const char *name, Error *error) {
    if (!tripod_name_valid(name) || name[0] == '-')
        return FAIL_WITH_CODE(
            error, ERROR_INVALID_ARGUMENT,
            "'%s' is not a valid controller name; use up to %d letters, digits, '_' and '-', as in my-camera",
            name, TRIPOD_MAX_NAME);
    tripod_rig *rig = tripod_rig_create(nullptr);
    bool is_builtin = rig && tripod_rig_find(rig, name) >= 0;
    tripod_rig_destroy(rig);
    return !is_builtin || FAIL_WITH_CODE(error, ERROR_INVALID_ARGUMENT,
                                         "'%s' is a built-in controller; choose another name", name);
}

[[nodiscard]] static bool instantiate_template(const char *template_name, const char *path, const char *name,
                                               Error *error) {
    g_autofree char *template_path =
        g_build_filename(get_executable_directory(), "template", template_name, nullptr);
    g_autofree char *contents = nullptr;
    g_autoptr(GError) glib_error = nullptr;
    if (!g_file_get_contents(template_path, &contents, nullptr, &glib_error))
        return FAIL(error, "%s; build or install tripod again", glib_error->message);

    g_autofree char *include_directory = compiler_get_include_directory();
    g_autoptr(GString) text = g_string_new(contents);
    g_string_replace(text, "my-camera", name, 0);
    g_string_replace(text, "@INCLUDE_DIRECTORY@", include_directory, 0);
    return file_write(path, text->str, text->len, error);
}

Status command_new(int argc, char **argv) {
    static const struct argp parser = {
        .parser = parse_option,
        .args_doc = "NAME",
        .doc =
            "Creates the directory NAME, with a working camera controller called NAME and its CMake file."};
    const char *directory = nullptr;
    cli_parse(&parser, argc, argv, &directory);

    Error error;
    g_autofree char *name = g_path_get_basename(directory);
    if (!validate_name(name, &error))
        cli_exit_with_usage_error("%s", error.message);
    if (g_mkdir(directory, 0777) != 0) {
        cli_print_message("cannot create the directory %s: %s", directory,
                          errno == EEXIST ? "it already exists; choose another name" : g_strerror(errno));
        return STATUS_FAILED;
    }

    g_autofree char *source_name = g_strconcat(name, ".c", nullptr);
    g_autofree char *source_path = g_build_filename(directory, source_name, nullptr);
    g_autofree char *cmake_path = g_build_filename(directory, "CMakeLists.txt", nullptr);
    if (!instantiate_template("camera.c", source_path, name, &error) ||
        !instantiate_template("CMakeLists.txt.in", cmake_path, name, &error)) {
        g_unlink(source_path);
        g_rmdir(directory);
        return cli_report_error(&error);
    }

    g_autofree char *source_argument =
        tripod_name_valid(directory) ? g_strdup(source_path) : g_shell_quote(source_path);
    cli_print_message(
        "wrote %s. Run this, then edit and save the file:\n  tripod --plugin %s --controller %s", source_path,
        source_argument, name);
    return STATUS_OK;
}
