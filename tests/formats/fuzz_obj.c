// The bytes after the first form feed in the input are the model's material library.
#include "fuzz.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const uint8_t *separator = memchr(bytes, '\f', size);
    if (!separator)
        return fuzz_reader("/nonexistent/model.obj", bytes, size);
    g_autofree char *directory = g_dir_make_tmp("tripod-fuzz-XXXXXX", nullptr);
    g_autofree char *model_path = g_build_filename(directory, "model.obj", nullptr);
    g_autofree char *library_path = g_build_filename(directory, "model.mtl", nullptr);
    if (!directory ||
        !g_file_set_contents_full(library_path, (const char *)separator + 1, bytes + size - separator - 1,
                                  G_FILE_SET_CONTENTS_NONE, 0600, nullptr))
        abort();
    fuzz_reader(model_path, bytes, (size_t)(separator - bytes));
    remove(library_path);
    remove(directory);
    return 0;
}
