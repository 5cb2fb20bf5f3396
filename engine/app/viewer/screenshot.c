#include "viewer/screenshot.h"

#include "base/file_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

static constexpr size_t MAX_STEM_LENGTH = 200;

// Creates the file exclusively, so that two windows cannot choose the same name.
[[nodiscard]] static char *reserve_file_name(const char *model_name, Error *error) {
    const char *extension = strrchr(model_name, '.');
    size_t length =
        extension && extension > model_name ? (size_t)(extension - model_name) : strlen(model_name);
    for (unsigned number = 1;; number++) {
        g_autofree char *name =
            g_strdup_printf("%.*s-%03u.png", (int)MIN(length, MAX_STEM_LENGTH), model_name, number);
        if (file_guard_contains(name)) // such as a texture that is missing
            continue;
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            close(descriptor);
            return g_steal_pointer(&name);
        }
        if (errno != EEXIST) {
            error_set(error, "cannot create %s in the working directory: %s", name, g_strerror(errno));
            return nullptr;
        }
    }
}

char *screenshot_save(const HostImage *image, const char *model_name, Error *error) {
    g_autofree char *name = reserve_file_name(model_name, error);
    if (!name || host_image_save_png(image, name, error))
        return g_steal_pointer(&name);
    unlink(name);
    return nullptr;
}
