// tripod-import: runs the glTF and 3MF readers, assimp and the image decoders for the viewer, and writes the
// records of protocol.h.
//
//     tripod-import model EXTENSION PATH
//     tripod-import images PATH ALPHA_PATH...
//
// The process handles one file, so it frees memory only to lower its peak, and exits without cleanup.
#include "formats/3ds/3ds_importer.h"
#include "formats/3mf/3mf_importer.h"
#include "formats/collada/collada_importer.h"
#include "formats/fbx/fbx_importer.h"
#include "formats/gltf/gltf_importer.h"
#include "formats/importer/image_decoder.h"
#include "formats/importer/protocol_writer.h"
#include "formats/importer/resource_limits.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

// A failed write means that the viewer has exited.
static void write_progress(void *output, double fraction) {
    if (!protocol_write_progress(output, fraction))
        _exit(EXIT_FAILURE);
}

static bool import_gltf_to_output(LoadContext *context) {
    return import_gltf(context, context->request->context);
}

static bool import_model(LoadContext *context, const char *extension) {
    static const struct {
        const char *extension;
        bool (*import_model)(LoadContext *context);
    } IMPORTERS[] = {
        {"gltf", import_gltf_to_output},
        {"glb", import_gltf_to_output},
        {"fbx", import_fbx},
        {"dae", import_collada},
        {"3mf", import_3mf},
        {"3ds", import_3ds},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(IMPORTERS); i++)
        if (strcmp(IMPORTERS[i].extension, extension) == 0)
            return byte_source_open(&context->source, context->request->path, context->error) &&
                   IMPORTERS[i].import_model(context);
    return FAIL(context->error, "there is no importer for the extension '%s'", extension);
}

int main(int argc, char **argv) {
    bool is_model = argc == 4 && strcmp(argv[1], "model") == 0;
    if (!is_model && (argc < 4 || strcmp(argv[1], "images") != 0)) {
        fputs("tripod-import is an internal program, which tripod starts when needed\n", stderr);
        return 2;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    resource_limits_init();
    // Anything that a library prints must stay out of the records.
    int output_descriptor = dup(STDOUT_FILENO);
    FILE *output = output_descriptor >= 0 ? fdopen(output_descriptor, "wb") : nullptr;
    static char buffer[1 << 18];
    if (!output || setvbuf(output, buffer, _IOFBF, sizeof buffer) != 0 ||
        dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        _exit(EXIT_FAILURE);

    Error error = {};
    ModelRequest request = {.path = argv[3], .on_progress = write_progress, .context = output};
    LoadContext context;
    bool ok =
        load_context_init(&context, &request, (ByteSource){}, &error) &&
        (is_model ? import_model(&context, argv[2])
                  : decode_images_to_output(
                        &context, (ImageSources){.paths = argv + 2, .texture_count = (size_t)(argc - 2) / 2},
                        output));
    bool is_written = ok ? protocol_write_asset(output, context.asset) : protocol_write_error(output, &error);
    _exit(is_written ? EXIT_SUCCESS : EXIT_FAILURE);
}
