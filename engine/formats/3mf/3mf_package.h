// The zip archive of a 3MF file, whose entries are called parts.
#pragma once

#include "formats/common/load_context.h"

typedef struct Package3mf Package3mf;

// Reads the directory of the context's source.
[[nodiscard]] Package3mf *package_3mf_create(LoadContext *context);
void package_3mf_destroy(Package3mf *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Package3mf, package_3mf_destroy)

// Returns the archive's name for the part at `path`, or nullptr. A part has one such pointer, which lives as
// long as the package. Case, percent-encoding and a leading slash do not matter.
const char *package_3mf_find_part(const Package3mf *package, const char *path);

// Opens a part by a result of package_3mf_find_part, and closes the previous one. Fails if the parts opened
// so far exceed the limit on decompressed size.
[[nodiscard]] bool package_3mf_open_part(Package3mf *package, const char *name, uint64_t *size);

// Reads the next `size` bytes of the open part, and verifies its checksum at the end.
[[nodiscard]] bool package_3mf_read(Package3mf *package, void *bytes, size_t size);
