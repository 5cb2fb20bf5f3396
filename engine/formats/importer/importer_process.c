#include "formats/importer/importer_process.h"

#include "formats/importer/protocol_reader.h"
#include "scene/scene_builder.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

static constexpr int CANCELLATION_POLL_MILLISECONDS = 20;
static constexpr int PIPE_CAPACITY = 1 << 20;

typedef struct ImporterProcess {
    LoadContext *context;
    GPid pid;
    int pipe;
    bool has_closed_pipe;
    char buffer[1 << 14]; // saves a system call for each small record
    size_t buffer_begin, buffer_end;
} ImporterProcess;

// Waits for at least one byte. Returns the number read, or 0 on cancellation or at the end of the pipe.
static size_t read_pipe(ImporterProcess *process, void *bytes, size_t max_size) {
    while (load_context_check_cancellation(process->context)) {
        ssize_t count = read(process->pipe, bytes, max_size);
        if (count > 0)
            return (size_t)count;
        process->has_closed_pipe = count == 0 || (errno != EAGAIN && errno != EINTR);
        if (process->has_closed_pipe)
            break;
        poll(&(struct pollfd){.fd = process->pipe, .events = POLLIN}, 1, CANCELLATION_POLL_MILLISECONDS);
    }
    return 0;
}

static bool read_buffered(void *user_data, void *bytes, size_t size) {
    ImporterProcess *process = user_data;
    for (char *cursor = bytes, *end = cursor + size; cursor < end;) {
        size_t count, remaining_size = (size_t)(end - cursor);
        if (process->buffer_begin == process->buffer_end && remaining_size >= sizeof process->buffer) {
            count = read_pipe(process, cursor, remaining_size);
        } else {
            if (process->buffer_begin == process->buffer_end) {
                process->buffer_begin = 0;
                process->buffer_end = read_pipe(process, process->buffer, sizeof process->buffer);
            }
            count = MIN(remaining_size, process->buffer_end - process->buffer_begin);
            memcpy(cursor, process->buffer + process->buffer_begin, count);
            process->buffer_begin += count;
        }
        if (count == 0)
            return false;
        cursor += count;
    }
    return true;
}

static bool start_process(ImporterProcess *process, char **command) {
    g_autoptr(GError) spawn_error = nullptr;
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): GSpawnFlags is a bit mask
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CLOEXEC_PIPES |
                        G_SPAWN_STDERR_TO_DEV_NULL;
    return g_spawn_async_with_pipes(nullptr, command, nullptr, flags, nullptr, nullptr, &process->pid,
                                    nullptr, &process->pipe, nullptr, &spawn_error) ||
           FAIL(process->context->error, "cannot start the importer: %s; build or install tripod again",
                spawn_error->message);
}

static bool configure_pipe(const ImporterProcess *process) {
    fcntl(process->pipe, F_SETPIPE_SZ, PIPE_CAPACITY); // only an optimisation
    return fcntl(process->pipe, F_SETFL, O_NONBLOCK) == 0 ||
           FAIL(process->context->error, "cannot make the importer's pipe non-blocking: %s",
                g_strerror(errno));
}

// Returns the wait status.
static int stop_process(const ImporterProcess *process) {
    close(process->pipe);
    kill(process->pid, SIGKILL); // a process that is already exiting keeps its own status
    int status = 0;
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
        ;
    return status;
}

static void set_early_exit_error(Error *error, int status) {
    error_set(error, "; the file is probably corrupt, so export it again");
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        error_prepend(error, "the importer exceeded its CPU time limit for a file of this size");
    else if (WIFSIGNALED(status))
        error_prepend(error, "the importer crashed (%s)", g_strsignal(WTERMSIG(status)));
    else
        error_prepend(error, "the importer exited early with status %d", WEXITSTATUS(status));
}

static bool run_importer(LoadContext *context, const char *subcommand, const char *const *arguments,
                         size_t argument_count) {
    g_autofree char *program =
        g_build_filename(context->request->importer_directory, "tripod-import", nullptr);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, subcommand, nullptr);
    for (size_t i = 0; i < argument_count; i++)
        g_strv_builder_add(builder, arguments[i]);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    ImporterProcess process = {.context = context};
    bool ok = start_process(&process, command);
    if (ok) {
        ok = configure_pipe(&process) &&
             protocol_read_asset(context, (ProtocolInput){read_buffered, &process});
        int status = stop_process(&process);
        if (process.has_closed_pipe)
            set_early_exit_error(context->error, status);
    }
    scene_remove_failed_textures(context->asset);
    return ok;
}

bool importer_read_model(LoadContext *context, const char *extension) {
    return run_importer(context, "model", (const char *[]){extension, context->request->path}, 2);
}

bool importer_decode_images(LoadContext *context, const ImageList *images) {
    const GPtrArray *paths = images->paths;
    if (!paths || run_importer(context, "images", (const char *const *)paths->pdata, paths->len))
        return true;
    if (context->error->code == ERROR_CANCELLED)
        return false;
    scene_asset_add_warning(context->asset, "the textures are skipped: %s", context->error->message);
    return true;
}
