// tripod render: draws one image without a display.
#include "base/file_guard.h"
#include "base/thread_pool.h"
#include "commands.h"
#include "image_options.h"
#include "load.h"
#include "session_flags.h"

#include <glib.h>
#include <stdlib.h>

typedef struct RenderOptions {
    SessionOptions session;
    ImageOptions image;
    const char *model_path, *output_path;
} RenderOptions;

// The renderer is created on a pool thread while the model loads.
typedef struct RendererStartup {
    const ImageOptions *options;
    Renderer *renderer;
    Error error;
} RendererStartup;

static error_t parse_flag(int key, char *value, struct argp_state *state) {
    RenderOptions *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->session;
        state->child_inputs[1] = &options->image;
        return 0;
    case 'o': options->output_path = value; return 0;
    case ARGP_KEY_ARG:
        if (options->model_path)
            cli_exit_with_usage_error(
                "render takes one model, but '%s' is a second; the image is named with -o", value);
        options->model_path = value;
        return 0;
    case ARGP_KEY_END:
        if (!options->output_path)
            cli_exit_with_usage_error("render needs a file to write: add -o OUT.png");
        // This also keeps a typo from overwriting a file of another type.
        const char *extension = strrchr(options->output_path, '.');
        if (extension && !strchr(extension, '/') && g_ascii_strcasecmp(extension, ".png") != 0)
            cli_exit_with_usage_error("render writes PNG, so -o takes a name that ends in .png, not '%s'",
                                      options->output_path);
        return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

static void create_renderer(void *context) {
    RendererStartup *startup = context;
    startup->renderer = image_options_create_renderer(
        startup->options, (RendererDesc){.on_notice = cli_print_log}, &startup->error);
}

static bool render_image(Renderer *renderer, const Session *session, const RenderOptions *options,
                         Error *error) {
    View view = image_options_get_view(&options->image, session_get_scene(session));
    view.pose = session_get_pose(session);
    view.z_up = session_is_z_up(session);
    view.width = options->session.width;
    view.height = options->session.height;
    HostImage image = {};
    // Building LODs costs more than it saves in one frame, so only --detail auto asks for them.
    RenderView *render_view = renderer_create_view(renderer, error);
    bool is_saved = render_view && renderer_set_scene(renderer, session_get_scene(session), error) &&
                    (view.detail != DETAIL_AUTO || renderer_build_lods(renderer, true, error)) &&
                    renderer_capture(renderer, render_view, &view, &image, error) &&
                    host_image_save_png(&image, options->output_path, error);
    free(image.pixels);
    return is_saved;
}

static bool load_and_render(Session *session, const RenderOptions *options, Error *error) {
    RendererStartup startup = {.options = &options->image};
    Task *task = task_start(create_renderer, &startup, TASK_PRIORITY_NORMAL, error);
    if (!task)
        return false;
    bool is_loaded = session_open(session, options->model_path, error);
    task_join(task);
    if (is_loaded && !startup.renderer)
        *error = startup.error;
    bool is_saved = is_loaded && startup.renderer && render_image(startup.renderer, session, options, error);
    renderer_destroy(startup.renderer);
    return is_saved;
}

Status command_render(int argc, char **argv) {
    static const struct argp_option flags[] = {{"output", 'o', "OUT.png", 0, "The image to write", 0}, {}};
    static const struct argp_child children[] = {
        {.argp = &session_flags_parser}, {.argp = &image_options_parser}, {}};
    static const struct argp parser = {.options = flags,
                                       .parser = parse_flag,
                                       .args_doc = "[MODEL] -o OUT.png",
                                       .doc = "Draws a model, or the cube, to an image. It needs no display.",
                                       .children = children};
    RenderOptions options = {.image = image_options_get_defaults(DETAIL_FULL)};
    cli_parse(&parser, argc, argv, &options);

    Error error;
    Session *session = file_guard_add_output(options.output_path, "-o", &error)
                           ? create_command_session(&options.session, (SessionDesc){}, &error)
                           : nullptr;
    if (!session)
        return cli_report_error(&error);
    Status status = load_and_render(session, &options, &error) ? STATUS_OK : cli_report_error(&error);
    session_destroy(session);
    return status;
}
