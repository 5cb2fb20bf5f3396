// tripod replay: runs an input script and prints the pose at each frame.
#include "base/file_guard.h"
#include "commands.h"
#include "load.h"
#include "pose_table.h"
#include "session_flags.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct ReplayOptions {
    SessionOptions session;
    const char *script_path, *model_path;
    double rate;
} ReplayOptions;

enum { FLAG_RATE = 0x100 };

static const struct argp_option flags[] = {
    {"rate", FLAG_RATE, "HZ", 0, "Frames per second (default 60, or a recording's own frames)", 0},
    {},
};

static error_t parse_flag(int key, char *value, struct argp_state *state) {
    ReplayOptions *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &options->session; break;
    case FLAG_RATE: options->rate = cli_parse_number("--rate", value, 0.001, 1e6); break;
    case ARGP_KEY_ARG:
        if (state->arg_num > 1)
            cli_exit_with_usage_error("replay takes a script and one model; unexpected argument '%s'", value);
        *(state->arg_num == 0 ? &options->script_path : &options->model_path) = value;
        break;
    case ARGP_KEY_NO_ARGS: cli_exit_with_usage_error("name a script: tripod replay SCRIPT [MODEL]");
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp parser = {
    .options = flags,
    .parser = parse_flag,
    .args_doc = "SCRIPT [MODEL]",
    .doc = "Runs an input script and prints the camera's pose at each frame, as CSV. Needs no GPU.\v"
           "A script has one event per line, as seconds, an event and its arguments:\n"
           "  0    size 1000 800\n"
           "  0    cursor 500 400\n"
           "  0.1  press mouse-left\n"
           "  0.2  cursor 700 400\n"
           "  0.3  release mouse-left\n"
           "  0.5  scroll 1\n"
           "  1    switch fps\n"
           "  2    end\n"
           "tripod --record FILE writes one from the window.",
    .children = (const struct argp_child[]){{.argp = &session_flags_parser}, {}},
};

// Nothing here borrows the scene, so a script may open any model.
static bool accept_scene(void *, const SceneState *, Error *) {
    return true;
}

static bool print_poses(Session *session, FILE *table, Error *error) {
    fputs(POSE_TABLE_HEADER, table);
    pose_table_write_row(table, 0, session);
    SessionFrame frame;
    StepResult step = STEP_END;
    while (!ferror(table) && (step = session_step(session, &frame, error)) == STEP_FRAME)
        pose_table_write_row(table, frame.time, session);
    return step != STEP_FAILED;
}

static bool replay_script(const ReplayOptions *options, FILE *table, Error *error) {
    // The shell may have redirected standard output to the script or the model.
    g_autofree char *table_path = g_strdup_printf("/dev/fd/%d", fileno(table));
    Session *session =
        file_guard_add_output(table_path, "standard output", error)
            ? create_command_session(&options->session, (SessionDesc){.on_scene = accept_scene}, error)
            : nullptr;
    if (!session)
        return false;
    Script *script = script_read(options->script_path, error);
    if (script)
        session_discover_plugins(session);
    bool is_replayed = script && session_open(session, options->model_path, error) &&
                       session_play(session, script, options->rate, error) &&
                       print_poses(session, table, error);
    session_destroy(session);
    script_destroy(script);
    return is_replayed;
}

// Returns a private stream on standard output, and redirects whatever an in-process plugin prints to standard
// error.
static FILE *detach_standard_output(Error *error) {
    int descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    FILE *table = descriptor >= 0 ? fdopen(descriptor, "w") : nullptr;
    if (table)
        dup2(STDERR_FILENO, STDOUT_FILENO); // it fails only if standard error is closed
    else
        error_set(error, "cannot write to standard output: %s", g_strerror(errno));
    return table;
}

Status command_replay(int argc, char **argv) {
    ReplayOptions options = {};
    cli_parse(&parser, argc, argv, &options);

    Error error;
    FILE *table = detach_standard_output(&error);
    if (!table)
        return cli_report_error(&error);
    bool is_replayed = replay_script(&options, table, &error);
    return pose_table_close(table, "standard output", &error) && is_replayed ? STATUS_OK
                                                                             : cli_report_error(&error);
}
