#include "base/text.h"
#include "commands.h"

#include <errno.h>
#include <glib.h>

static const struct {
    const char *name;
    Command *run;
} commands[] = {
    {"check", command_check}, {"list", command_list},       {"new", command_new},
    {"info", command_info},   {"render", command_render},   {"replay", command_replay},
    {"bench", command_bench}, {"compare", command_compare},
};

// Returns the command that `argument` is a likely typo of, unless it looks like a flag or a path, or names a
// file.
static const char *find_misspelled_command(const char *argument) {
    const char *names[G_N_ELEMENTS(commands)];
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i].name;
    bool is_bare_name =
        argument[0] != '-' && !strpbrk(argument, "./") && !g_file_test(argument, G_FILE_TEST_EXISTS);
    return is_bare_name ? text_find_closest_match(argument, names, G_N_ELEMENTS(names)) : nullptr;
}

static Status run_command(int argc, char **argv) {
    if (argc < 2)
        return command_window(argc, argv);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            static char program_name[32];
            g_snprintf(program_name, sizeof program_name, "tripod %s", commands[i].name);
            argv[1] = program_name;
            return commands[i].run(argc - 1, argv + 1);
        }
    }
    if (strcmp(argv[1], "help") == 0)
        return command_window(2, (char *[]){argv[0], "--help", nullptr});
    const char *closest = find_misspelled_command(argv[1]);
    if (closest)
        cli_exit_with_usage_error("there is no command or file '%s'; did you mean '%s'?", argv[1], closest);
    return command_window(argc, argv);
}

int main(int argc, char **argv) {
    Status status = run_command(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_print_message("cannot write to standard output: %s", g_strerror(errno));
        return STATUS_FAILED;
    }
    return status;
}
