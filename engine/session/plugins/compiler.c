#include "session/plugins/compiler.h"

#include "session/plugins/make_rule.h"
#include "session/plugins/subprocess.h"

#include "base/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>

typedef struct Language {
    const char *name, *environment_variable, *default_compiler;
    const char *error_flags[4]; // for warnings that would otherwise become faults at run time
} Language;

// Returns nullptr unless `path` is a source file.
static const Language *find_language(const char *path) {
    static const Language c = {"C",
                               "CC",
                               "cc",
                               {"-Werror=return-type", "-Werror=implicit-function-declaration",
                                "-Werror=incompatible-pointer-types"}};
    static const Language cpp = {"C++", "CXX", "c++", {"-Werror=return-type"}};
    if (g_str_has_suffix(path, ".c"))
        return &c;
    return g_str_has_suffix(path, ".cpp") || g_str_has_suffix(path, ".cc") ? &cpp : nullptr;
}

bool compiler_accepts_file(const char *path) {
    return find_language(path) != nullptr;
}

char *compiler_get_include_directory() {
    g_autofree char *link = g_build_filename(get_executable_directory(), "include", nullptr);
    char *resolved = realpath(link, nullptr);
    return resolved ? resolved : g_steal_pointer(&link);
}

// Appends `mode_flags`, which ends with nullptr, to the common arguments, and runs the compiler.
[[nodiscard]] static bool run_compiler(const CompileRequest *request, const char **mode_flags,
                                       GString *output, int *wait_status, Error *error) {
    // $CC may have several words, as in "ccache gcc". They are split without a shell.
    const Language *language = find_language(request->source_path);
    const char *compiler = g_getenv(language->environment_variable);
    g_auto(GStrv) compiler_words = nullptr;
    if (!g_shell_parse_argv(compiler && *compiler ? compiler : language->default_compiler, nullptr,
                            &compiler_words, nullptr))
        return FAIL(error, "%s is '%s', which is not a command; set it to a %s compiler",
                    language->environment_variable, compiler, language->name);

    g_autofree char *include_directory = compiler_get_include_directory();
    // A path that starts with '-' or '@' would be parsed as an option.
    g_autofree char *source_argument =
        g_strconcat(strchr("-@", request->source_path[0]) ? "./" : "", request->source_path, nullptr);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)compiler_words);
    g_strv_builder_addv(builder, (const char **)language->error_flags);
    // With DWARF 5, addr2line 2.40 can attribute a line of a header to the main file.
    g_strv_builder_add_many(builder, "-fPIC", "-O2", "-gdwarf-4", "-ffp-contract=off", "-I",
                            include_directory, "-MT", "plugin", "-MF", request->dependency_path,
                            source_argument, nullptr);
    g_strv_builder_addv(builder, mode_flags);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    if (subprocess_run(arguments, &request->cancel, output, wait_status, error))
        return true;
    g_autofree char *cause = g_strdup(error->message);
    return error->code != ERROR_CANCELLED && FAIL(error, "%s; install a %s compiler, or name one in %s",
                                                  cause, language->name, language->environment_variable);
}

static void read_dependencies(const CompileRequest *request) {
    g_autofree char *rule = nullptr;
    if (g_file_get_contents(request->dependency_path, &rule, nullptr, nullptr))
        make_rule_parse_prerequisites(rule, request->dependencies);
}

// A failed compile need not write dependencies, so this runs the preprocessor alone. -MG lists a missing
// header as the #include spells it, and it is most likely to be created relative to the source file.
static void scan_dependencies(const CompileRequest *request) {
    g_autoptr(GString) output = g_string_new(nullptr);
    int wait_status;
    if (!run_compiler(request, (const char *[]){"-MM", "-MG", nullptr}, output, &wait_status, &(Error){}))
        return;
    read_dependencies(request);
    g_autofree char *source_directory = g_path_get_dirname(request->source_path);
    for (guint i = 0, count = request->dependencies->len; i < count; i++) {
        const char *path = request->dependencies->pdata[i];
        if (!g_path_is_absolute(path) && !g_file_test(path, G_FILE_TEST_EXISTS))
            g_ptr_array_add(request->dependencies, g_build_filename(source_directory, path, nullptr));
    }
}

// Returns the first line with "error:", or else the first line.
static char *copy_first_diagnostic(const char *output) {
    const char *start = strstr(output, "error:");
    while (start && start > output && start[-1] != '\n')
        start--;
    start = start ? start : output;
    return g_strndup(start, strcspn(start, "\n"));
}

bool compiler_build_library(const CompileRequest *request, Error *error) {
    if (g_access(request->source_path, R_OK) != 0)
        return FAIL(error, "%s", g_strerror(errno));
    if (!g_file_test(request->source_path, G_FILE_TEST_IS_REGULAR))
        return FAIL(error, "not a file");
    g_autoptr(GString) output = g_string_new(nullptr);
    int wait_status;
    if (!run_compiler(request,
                      (const char *[]){"-MMD", "-shared", "-o", request->library_path, "-lm", nullptr},
                      output, &wait_status, error))
        return false;
    g_autoptr(GError) glib_error = nullptr;
    if (g_spawn_check_wait_status(wait_status, &glib_error)) {
        read_dependencies(request);
        return true;
    }
    scan_dependencies(request);
    g_autofree char *diagnostic = copy_first_diagnostic(g_strchomp(output->str));
    return FAIL(error, "it does not compile: %s\n%s", *diagnostic ? diagnostic : glib_error->message,
                output->str);
}
