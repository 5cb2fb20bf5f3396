#include "benchmark/report_output.h"

#include "base/file_guard.h"
#include "base/file_identity.h"
#include "base/files.h"
#include "bench/result_diff.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *flag;
    ReportWriter *write;
} formats[REPORT_FORMAT_COUNT] = {
    [REPORT_JSON] = {"--json", report_write_json},
    [REPORT_CSV] = {"--csv", report_write_csv},
    [REPORT_TRACE] = {"--trace", report_write_trace},
    [REPORT_HTML] = {"--html", report_write_html},
};

double parse_threshold_flag(const char *value) {
    g_autofree char *number = g_strndup(value, strlen(value) - g_str_has_suffix(value, "%"));
    return cli_parse_number("--threshold", number, 0, 1e6) / 100;
}

static bool is_standard_output(const char *path) {
    return g_strcmp0(path, "-") == 0 || g_strcmp0(path, "/dev/stdout") == 0;
}

// A pipe or a device, which file_write writes to and does not replace.
static bool is_special_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

// ---- Before measuring ----

// `bench --json bunny.obj` is a likely mistake, because `info --json bunny.obj` is valid.
static bool is_existing_model(const char *path) {
    return g_regex_match_simple("\\.(obj|stl|ply|gltf|glb|fbx|dae|3mf|off|3ds|las|xyz|pts)$", path,
                                G_REGEX_CASELESS, 0) &&
           g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool register_path(const ReportOutput *output, ReportFormat format, Error *error) {
    const char *path = output->paths[format], *flag = formats[format].flag;
    if (!*path || g_str_has_prefix(path, "--"))
        return FAIL(error, "%s takes the name of the file to write, not '%s'", flag, path);
    if (is_existing_model(path))
        return FAIL(error, "%s would overwrite the model %s; the usage is: tripod bench MODEL %s FILE", flag,
                    path, flag);
    if (!is_standard_output(path))
        return file_guard_add_output(path, flag, error);
    for (ReportFormat earlier = 0; earlier < format; earlier++)
        if (is_standard_output(output->paths[earlier]))
            return FAIL(error, "%s and %s both write to standard output; give one of them a file",
                        formats[earlier].flag, flag);
    return file_guard_add_output("/dev/stdout", flag, error); // the shell may have redirected it to a file
}

// An atomic replacement needs a temporary file in the target's directory. Sets errno on failure.
static bool can_create_temporary_file(const char *path) {
    g_autofree char *target = file_resolve_symlinks(path);
    if (!target)
        return false;
    g_autofree char *temporary_path = g_strconcat(target, ".XXXXXX", nullptr);
    int descriptor = g_mkstemp(temporary_path);
    return descriptor >= 0 && close(descriptor) == 0 && unlink(temporary_path) == 0;
}

static bool check_writable(const char *path, Error *error) {
    if (is_standard_output(path))
        return true;
    if (g_str_has_suffix(path, "/") || g_file_test(path, G_FILE_TEST_IS_DIR))
        return FAIL(error, "cannot write %s: it is a directory; name a file in it", path);
    bool has_permission = access(path, W_OK) == 0 || errno == ENOENT;
    return (has_permission && (is_special_file(path) || can_create_temporary_file(path))) ||
           FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool report_output_reserve(const ReportOutput *output, Error *error) {
    for (ReportFormat format = 0; format < REPORT_FORMAT_COUNT; format++) {
        if (!output->paths[format])
            continue;
        if (!register_path(output, format, error)) {
            error->code = ERROR_INVALID_ARGUMENT;
            return false;
        }
        if (!check_writable(output->paths[format], error))
            return false;
    }
    return true;
}

// ---- After measuring ----

// A signal during file_write would leave its temporary file behind.
static bool write_file_ignoring_signals(const char *path, const char *bytes, size_t size, Error *error) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
    sighandler_t previous_handlers[G_N_ELEMENTS(signals)];
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        previous_handlers[i] = signal(signals[i], SIG_IGN);
    bool success = file_write(path, bytes, size, error);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        signal(signals[i], previous_handlers[i]);
    return success;
}

static bool write_bytes(const char *path, const char *bytes, size_t size, Error *error) {
    if (is_standard_output(path))
        return fwrite(bytes, 1, size, stdout) == size ||
               FAIL(error, "cannot write to standard output: %s", g_strerror(errno));
    // A write to a pipe can block indefinitely, so it stays interruptible.
    return is_special_file(path) ? file_write(path, bytes, size, error)
                                 : write_file_ignoring_signals(path, bytes, size, error);
}

static bool write_report(const char *path, ReportWriter *write, const Report *report, Error *error) {
    char *bytes = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    bool is_formatted = stream && write(stream, report) && !ferror(stream);
    is_formatted = stream && fclose(stream) == 0 && is_formatted;
    bool success = is_formatted
                       ? write_bytes(path, bytes, size, error)
                       : FAIL_WITH_CODE(error, ERROR_OUT_OF_MEMORY, "cannot write %s: out of memory", path);
    free(bytes);
    return success;
}

bool report_output_write_files(const ReportOutput *output, const Report *report) {
    bool success = true;
    for (ReportFormat format = 0; format < REPORT_FORMAT_COUNT; format++) {
        Error error;
        if (output->paths[format] &&
            !write_report(output->paths[format], formats[format].write, report, &error)) {
            cli_report_error(&error);
            success = false;
        }
    }
    return success;
}

FILE *report_output_get_summary_stream(const ReportOutput *output) {
    for (ReportFormat format = 0; format < REPORT_FORMAT_COUNT; format++)
        if (is_standard_output(output->paths[format]))
            return stderr;
    return stdout;
}

Status get_report_status(const Report *report) {
    if (!report->comparison)
        return STATUS_OK;
    if (report->comparison->verdict == VERDICT_TOO_FEW_RUNS ||
        is_second_model_out_of_view(&report->results[0], &report->results[1]))
        return STATUS_FAILED;
    return report->comparison->is_regression ? STATUS_REGRESSION : STATUS_OK;
}
