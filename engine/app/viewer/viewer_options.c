#include "viewer/viewer_options.h"

#include "cli.h"
#include "input/config.h"
#include "session_flags.h"

enum : int { OPTION_RECORD = 0x100, OPTION_SCRIPT, OPTION_POSES, OPTION_SCALE };

static const struct argp_option flags[] = {
    {nullptr, 0, nullptr, 0, "Window:", 1},
    {"record", OPTION_RECORD, "FILE", 0, "Write the input as a script that replays exactly", 0},
    {"script", OPTION_SCRIPT, "FILE", 0, "Take the input from a script, and close at its end", 0},
    {"poses", OPTION_POSES, "FILE", 0, "Write each frame's pose, as replay prints it", 0},
    {"scale", OPTION_SCALE, "FACTOR", 0, "Size of the overlay (default: the display's)", 0},
    {},
};

static error_t parse_flag(int key, char *value, struct argp_state *state) {
    ViewerOptions *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->session;
        state->child_inputs[1] = &options->image;
        break;
    case OPTION_RECORD: options->record_path = value; break;
    case OPTION_SCRIPT: options->script_path = value; break;
    case OPTION_POSES: options->poses_path = value; break;
    case OPTION_SCALE:
        options->overlay_scale = cli_parse_number("--scale", value, MIN_OVERLAY_SCALE, MAX_OVERLAY_SCALE);
        break;
    case ARGP_KEY_ARGS:
        options->model_paths = state->argv + state->next;
        options->model_count = (size_t)(state->argc - state->next);
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp parser = {
    .options = flags,
    .parser = parse_flag,
    .args_doc = "[MODEL...]\nCOMMAND [ARGUMENT...]",
    .doc = "A 3D viewer whose camera is a plugin. Shows the models in a window, or a cube if there are none. "
           "Press F1 there for the keys.\v"
           "Commands, each with its own --help:\n"
           "  render [MODEL] -o OUT.png   Draw one image, without a display\n"
           "  replay SCRIPT [MODEL]       Run an input script and print the poses\n"
           "  info MODEL                  Describe a model\n"
           "  bench [MODEL]               Measure frame times\n"
           "  compare A.json B.json       Say whether B is faster or slower than A\n"
           "  list                        List the controllers and Vulkan devices\n"
           "  new NAME                    Start a controller of your own\n"
           "  check PLUGIN                Test a controller against the contract\n\n"
           "Exit status: 0 success, 1 failure, 2 wrong usage, 3 a regression.",
    .children =
        (const struct argp_child[]){{.argp = &session_flags_parser}, {.argp = &image_options_parser}, {}},
};

void viewer_options_parse(ViewerOptions *options, int argc, char **argv) {
    *options = (ViewerOptions){.image = image_options_get_defaults(DETAIL_AUTO)};
    cli_parse(&parser, argc, argv, options);
    // A script gives the same poses here as in replay.
    options->session.scene.playback.plays_first_clip = options->session.fits_motion = !options->script_path;
}
