#include "session_flags.h"

#include "base/text.h"
#include "cli.h"

#include <glib.h>
#include <tripod/helpers.h>

static constexpr uint32_t DEFAULT_WIDTH = 1280;
static constexpr uint32_t DEFAULT_HEIGHT = 720;
static constexpr double MAX_CLIP_TIME = 1e7; // seconds

enum {
    FLAG_CONTROLLER = 0x200,
    FLAG_PLUGIN,
    FLAG_IN_PROCESS,
    FLAG_SET,
    FLAG_EYE,
    FLAG_TARGET,
    FLAG_FOV,
    FLAG_ROLL,
    FLAG_ORTHOGRAPHIC,
    FLAG_UP,
    FLAG_SIZE,
    FLAG_HIDE,
    FLAG_ISOLATE,
    FLAG_ANIMATION,
    FLAG_TIME,
    FLAG_VARIANT,
};

// Returns the index for another occurrence of a repeatable flag.
static size_t allocate_index(const char *flag, size_t *count, size_t max_count) {
    if (*count == max_count)
        cli_exit_with_usage_error("%s can be given %zu times at most", flag, max_count);
    return (*count)++;
}

// ---- The scene ----

static const struct argp_option scene_flags[] = {
    {0, 0, 0, 0, "Scene (tripod info lists the animations and variants, and with --tree the nodes):", 19},
    {"animation", FLAG_ANIMATION, "NAME|INDEX|none", 0,
     "The clip, which loops (default: the first in the window, otherwise the rest pose)", 0},
    {"time", FLAG_TIME, "SECONDS", 0, "The clip's time at the first frame; alone, it selects the first clip",
     0},
    {"variant", FLAG_VARIANT, "NAME", 0, "A glTF material variant", 0},
    {"hide", FLAG_HIDE, "NODE", 0, "Hide each subtree with this name, path or #INDEX; repeatable", 0},
    {"isolate", FLAG_ISOLATE, "NODE", 0, "Hide everything else; repeatable", 0},
    {},
};

static void add_visibility_rule(VisibilityOptions *options, VisibilityRule rule) {
    options->rules[allocate_index("--hide and --isolate", &options->rule_count, MAX_VISIBILITY_RULE_COUNT)] =
        rule;
}

static error_t parse_scene_flag(int key, char *value, struct argp_state *state) {
    SceneOptions *options = state->input;
    switch (key) {
    case FLAG_HIDE:
    case FLAG_ISOLATE:
        add_visibility_rule(&options->visibility, (VisibilityRule){value, .isolates = key == FLAG_ISOLATE});
        break;
    case FLAG_ANIMATION: options->playback.clip = value; break;
    case FLAG_TIME:
        options->playback.time = cli_parse_number("--time", value, -MAX_CLIP_TIME, MAX_CLIP_TIME);
        options->playback.has_time = true;
        break;
    case FLAG_VARIANT: options->playback.variant = value; break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

const struct argp scene_flags_parser = {.options = scene_flags, .parser = parse_scene_flag};

// ---- The camera and its starting view ----

static const struct argp_option camera_flags[] = {
    {0, 0, 0, 0, "Camera:", 20},
    {"controller", FLAG_CONTROLLER, "NAME", 0,
     "The initial controller (default orbit); it stays active throughout a recording", 0},
    {"plugin", FLAG_PLUGIN, "FILE", 0, "Load a controller from a .so, .c or .cpp file", 0},
    {"in-process", FLAG_IN_PROCESS, 0, 0, "Run plugins inside tripod, for debuggers", 0},
    {"set", FLAG_SET, "NAME.KEY=VALUE", 0, "Set a parameter; without NAME, every controller's", 0},
    {0, 0, 0, 0, "Starting view, in the model's own coordinates:", 21},
    {"eye", FLAG_EYE, "X,Y,Z", 0, "The camera position (default: fitted)", 0},
    {"target", FLAG_TARGET, "X,Y,Z", 0, "The point to look at (default: the centre)", 0},
    {"fov", FLAG_FOV, "DEGREES", 0, "Vertical field of view (default 45)", 0},
    {"roll", FLAG_ROLL, "DEGREES", 0, "Rotate clockwise about the view direction", 0},
    {"orthographic", FLAG_ORTHOGRAPHIC, 0, 0, "Use an orthographic projection", 0},
    {"up", FLAG_UP, "y|z", 0, "The world's up axis (default: the file's, or y)", 0},
    {"size", FLAG_SIZE, "WxH", 0, "Size of the view (default 1280x720)", 0},
    {},
};

static tripod_vec3 parse_point(const char *flag, const char *value) {
    char **parts = g_strsplit(value, ",", 4);
    tripod_vec3 point;
    bool is_valid = g_strv_length(parts) == 3 && text_parse_number(g_strstrip(parts[0]), &point.x) &&
                    text_parse_number(g_strstrip(parts[1]), &point.y) &&
                    text_parse_number(g_strstrip(parts[2]), &point.z);
    g_strfreev(parts);
    if (!is_valid)
        cli_exit_with_usage_error("%s takes three numbers, as in 1,2.5,-3, not '%s'", flag, value);
    return point;
}

static void parse_size(const char *value, SessionOptions *options) {
    char **parts = g_strsplit_set(value, "xX", 3);
    guint64 width, height;
    bool is_valid = g_strv_length(parts) == 2 &&
                    g_ascii_string_to_unsigned(parts[0], 10, 1, MAX_IMAGE_DIMENSION, &width, nullptr) &&
                    g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_IMAGE_DIMENSION, &height, nullptr);
    g_strfreev(parts);
    if (!is_valid)
        cli_exit_with_usage_error("--size takes a width and a height from 1 to %u, as in 1280x720, not '%s'",
                                  MAX_IMAGE_DIMENSION, value);
    options->width = (uint32_t)width;
    options->height = (uint32_t)height;
    options->has_size = true;
}

static error_t parse_camera_flag(int key, char *value, struct argp_state *state) {
    SessionOptions *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->scene;
        options->width = DEFAULT_WIDTH;
        options->height = DEFAULT_HEIGHT;
        break;
    case FLAG_CONTROLLER: options->controller = value; break;
    case FLAG_PLUGIN:
        options->plugins[allocate_index("--plugin", &options->plugin_count, MAX_PLUGIN_OPTION_COUNT)] = value;
        break;
    case FLAG_IN_PROCESS: options->in_process = true; break;
    case FLAG_SET:
        options->settings[allocate_index("--set", &options->setting_count, MAX_SETTING_OPTION_COUNT)] = value;
        break;
    case FLAG_EYE:
        options->eye = parse_point("--eye", value);
        options->has_eye = true;
        break;
    case FLAG_TARGET:
        options->target = parse_point("--target", value);
        options->has_target = true;
        break;
    case FLAG_FOV: options->fov = cli_parse_number("--fov", value, 0.001, 179); break;
    case FLAG_ROLL: options->roll = cli_parse_number("--roll", value, -360, 360); break;
    case FLAG_ORTHOGRAPHIC: options->orthographic = true; break;
    case FLAG_UP:
        options->up = UP_Y + cli_parse_choice("--up", value, (const char *[]){"y", "z", nullptr});
        break;
    case FLAG_SIZE: parse_size(value, options); break;
    case ARGP_KEY_END:
        if (options->has_eye && options->has_target &&
            tripod_vec3_distance(options->eye, options->target) == 0)
            cli_exit_with_usage_error("--eye and --target are the same point; move one of them");
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

const struct argp session_flags_parser = {.options = camera_flags,
                                          .parser = parse_camera_flag,
                                          .children =
                                              (const struct argp_child[]){{.argp = &scene_flags_parser}, {}}};
