// The first four bytes are the count and the stride, each minus one, the mode and the filter. The rest is the
// stream.
#include "formats/gltf/meshopt_decoder.h"
#include "fuzz.h"

#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const MODES[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const FILTERS[] = {"", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"};
    if (size < 4)
        return 0;
    MeshoptStream stream = {bytes + 4,
                            size - 4,
                            bytes[0] + 1u,
                            bytes[1] + 1u,
                            MODES[bytes[2] % G_N_ELEMENTS(MODES)],
                            FILTERS[bytes[3] % G_N_ELEMENTS(FILTERS)]};
    g_autofree uint8_t *result = g_malloc(stream.count * stream.stride);
    Error error = {};
    if (!meshopt_stream_decode(&stream, result, &error) && error.code == ERROR_NONE)
        g_abort();
    return 0;
}
