#include "image_options.h"

#include "cli.h"
#include "scene/albedo.h"

#include <glib.h>

// The models' backgrounds are tinted, so no lit grey surface can match either.
static constexpr uint32_t CUBE_BACKGROUND = 0x767676;
static constexpr uint32_t DARK_BACKGROUND = 0x1B2433;
static constexpr uint32_t LIGHT_BACKGROUND = 0xBFCEE0;

enum {
    OPTION_SAMPLES = 0x500,
    OPTION_BACKGROUND,
    OPTION_DETAIL,
    OPTION_STYLE,
    OPTION_GRID,
    OPTION_DEVICE,
    OPTION_SHADERS
};

const char *const detail_names[] = {"auto", "full", "plain", nullptr};
const char *const style_names[] = {"shaded", "edges", "wireframe", nullptr};

static const struct argp_option flags[] = {
    {"samples", OPTION_SAMPLES, "N", 0, "Samples a pixel; 1 turns anti-aliasing off", 0},
    {"background", OPTION_BACKGROUND, "RRGGBB", 0,
     "The background colour, or 'none' for a transparent PNG. The default contrasts with the model", 0},
    {"detail", OPTION_DETAIL, "LEVEL", 0,
     "'auto' drops detail under a pixel (LOD), 'full' culls only what is invisible, 'plain' culls nothing",
     0},
    {"style", OPTION_STYLE, "STYLE", 0, "'shaded', 'edges' or 'wireframe'", 0},
    {"grid", OPTION_GRID, nullptr, 0, "Show the ground grid", 0},
    {"device", OPTION_DEVICE, "NAME", 0, "A Vulkan device's number, or part of its name", 0},
    {"shaders", OPTION_SHADERS, "DIR", 0,
     "Compile the shaders in DIR, and in a window again when one is saved", 0},
    {},
};

static void parse_background(ImageOptions *options, const char *value) {
    options->view_defaults.transparent = g_ascii_strcasecmp(value, "none") == 0;
    const char *digits = value + (*value == '#');
    if (options->view_defaults.transparent)
        return;
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6)
        cli_exit_with_usage_error("--background takes six hex digits, such as 20242c, or 'none', not '%s'",
                                  value);
    options->has_background = true;
    options->view_defaults.background = (uint32_t)g_ascii_strtoull(digits, nullptr, 16);
}

static error_t parse_flag(int key, char *value, struct argp_state *state) {
    ImageOptions *options = state->input;
    switch (key) {
    case OPTION_SAMPLES:
        options->view_defaults.samples =
            1u << cli_parse_choice("--samples", value, (const char *[]){"1", "2", "4", "8", "16", nullptr});
        break;
    case OPTION_BACKGROUND: parse_background(options, value); break;
    case OPTION_DETAIL:
        options->view_defaults.detail = cli_parse_choice("--detail", value, detail_names);
        break;
    case OPTION_STYLE:
        options->view_defaults.shading_mode = cli_parse_choice("--style", value, style_names);
        break;
    case OPTION_GRID: options->view_defaults.grid = true; break;
    case OPTION_DEVICE: options->device = value; break;
    case OPTION_SHADERS: options->shaders = value; break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

const struct argp image_options_parser = {.options = flags, .parser = parse_flag};

ImageOptions image_options_get_defaults(Detail detail) {
    return (ImageOptions){.view_defaults = {.detail = detail}};
}

uint32_t image_options_get_background(const ImageOptions *options, const SceneState *scene) {
    if (options->has_background)
        return options->view_defaults.background;
    if (scene && scene->asset->is_default_cube)
        return CUBE_BACKGROUND;
    return scene && scene_is_mostly_dark(scene) ? LIGHT_BACKGROUND : DARK_BACKGROUND;
}

View image_options_get_view(const ImageOptions *options, const SceneState *scene) {
    View view = options->view_defaults;
    view.background = image_options_get_background(options, scene);
    return view;
}

Renderer *image_options_create_renderer(const ImageOptions *options, RendererDesc desc, Error *error) {
    desc.device = options->device;
    Renderer *renderer = renderer_create(&desc, error);
    if (renderer && options->shaders && !renderer_load_shaders(renderer, options->shaders, error))
        g_clear_pointer(&renderer, renderer_destroy);
    return renderer;
}
