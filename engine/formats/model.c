#include "formats/model.h"

#include "formats/common/model_limits.h"
#include "formats/format_detection.h"
#include "formats/importer/importer_process.h"
#include "formats/las/las_reader.h"
#include "formats/obj/obj_reader.h"
#include "formats/off/off_reader.h"
#include "formats/ply/ply_reader.h"
#include "formats/stl/stl_reader.h"
#include "formats/xyz/xyz_reader.h"

#include <inttypes.h>
#include <malloc.h>

// The other formats are read in the importer process.
static bool (*const NATIVE_READERS[MODEL_FORMAT_COUNT])(LoadContext *context) = {
    [MODEL_FORMAT_OBJ] = obj_read, [MODEL_FORMAT_STL] = stl_read, [MODEL_FORMAT_PLY] = ply_read,
    [MODEL_FORMAT_OFF] = off_read, [MODEL_FORMAT_LAS] = las_read, [MODEL_FORMAT_XYZ] = xyz_read,
    [MODEL_FORMAT_PTS] = pts_read,
};

// Scanners write the same colours to the vertices and to a texture, and their product would be too dark.
static void remove_colors_of_textured_meshes(SceneAsset *asset) {
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        Mesh *mesh = &asset->meshes[i];
        if (mesh->uvs[0] && asset->materials[mesh->material].textures[TEXTURE_SLOT_BASE_COLOR].used)
            g_clear_pointer(&mesh->colors, free);
    }
}

static bool check_instanced_primitive_counts(const SceneAsset *asset, Error *error) {
    uint64_t counts[TOPOLOGY_COUNT] = {};
    for (uint32_t i = 0; i < asset->attachment_count; i++) {
        const Mesh *mesh = &asset->meshes[asset->attachments[i].mesh];
        counts[mesh->topology] += mesh_get_primitive_count(mesh);
    }
    for (PrimitiveTopology topology = 0; topology < TOPOLOGY_COUNT; topology++)
        if (counts[topology] > MAX_INSTANCED_PRIMITIVE_COUNT)
            return FAIL(error, "the instances total %" PRIu64 " %s; the maximum is %u", counts[topology],
                        topology_get_name(topology), MAX_INSTANCED_PRIMITIVE_COUNT);
    return true;
}

static bool read_asset(LoadContext *context) {
    ModelFormat format;
    if (!detect_model_format(context->request->path, &context->source, &format, context->error))
        return false;
    if (NATIVE_READERS[format]) {
        if (!NATIVE_READERS[format](context))
            return false;
        remove_colors_of_textured_meshes(context->asset);
    } else if (!importer_read_model(context, model_format_get_extension(format))) {
        return false;
    }
    return check_instanced_primitive_counts(context->asset, context->error) &&
           load_context_report_progress(context, 1);
}

SceneState *model_read(const ModelRequest *request, ByteSource source, Error *error) {
    g_auto(LoadContext) context = {};
    if (!load_context_init(&context, request, source, error) || !read_asset(&context))
        return nullptr;
    return scene_state_create(g_steal_pointer(&context.asset), error);
}

SceneState *model_load(const ModelRequest *request, Error *error) {
    ByteSource source;
    SceneState *scene =
        byte_source_open(&source, request->path, error) ? model_read(request, source, error) : nullptr;
    if (!scene)
        error_prepend(error, "%s: ", request->path);
    // Returns the scratch memory to the system; otherwise it would add to the renderer's peak.
    malloc_trim(0); // NOLINT(bugprone-unused-return-value): the result is not an error status
    return scene;
}
