#include "formats/stl/stl_reader.h"

#include "formats/common/material_conversion.h"
#include "formats/mesh_builder/mesh_assembly.h"
#include "formats/stl/stl_binary.h"
#include "formats/stl/stl_layout.h"
#include "formats/stl/stl_text.h"
#include "scene/scene_builder.h"

// Binary files often start with "solid" too. They are recognised by their size or, if that is wrong, by their
// NUL bytes. A text source is left decoded.
static bool detect_text(ByteSource *source, bool *is_text, Error *error) {
    char prefix[512] = {};
    size_t size = MIN(source->size, sizeof prefix - 1);
    *is_text = false;
    if (!byte_source_read(source, 0, prefix, size, error))
        return false;
    if (stl_matches_binary_size(prefix, source->size))
        return true;
    ByteSource undecoded = *source;
    if (!byte_source_decode_text(source, error))
        return false;
    size = MIN(source->size, size);
    if (!byte_source_read(source, 0, prefix, size, error))
        return false;
    prefix[size] = '\0';
    *is_text = strlen(prefix) == size &&
               (strcasestr(prefix, "solid") || strcasestr(prefix, "facet") || is_comment_start(prefix));
    // Text may be padded with NULs, in the solid's name or at the end. A binary title may contain any
    // keyword.
    for (size_t offset = STL_TITLE_SIZE; offset < size; offset += strlen(prefix + offset) + 1)
        *is_text |= strcasestr(prefix + offset, "endfacet") != nullptr;
    if (!*is_text && !source->decoded_text) // a byte order mark is part of a binary title
        *source = undecoded;
    return true;
}

bool stl_read(LoadContext *context) {
    bool is_text;
    g_auto(PartTable) parts = {};
    g_auto(MeshBuilder) builder = {};
    g_auto(Stream) stream = stream_open(context, &context->source);
    if (!detect_text(&context->source, &is_text, context->error) || !part_table_init(&parts, context) ||
        !mesh_builder_init(&builder, context))
        return false;
    context->asset->z_up = true; // the convention of CAD and printing tools
    builder.parts = &parts;
    if (!is_text)
        part_table_intern_submesh(&parts, (Submesh){.node = ROOT_NODE});
    return (is_text ? stl_read_text : stl_read_binary)(&stream, &builder) &&
           scene_asset_add_material(context->asset, material_get_fallback(mesh_builder_has_colors(&builder)),
                                    context->error) &&
           assemble_meshes(&builder);
}
