#include "formats/3mf/3mf_importer.h"

#include "base/array.h"
#include "formats/3mf/3mf_scene.h"
#include "formats/common/image_list.h"
#include "formats/common/model_limits.h"
#include "formats/importer/image_decoder.h"
#include "formats/importer/resource_limits.h"

static constexpr uint64_t MEMORY_BYTES_PER_NODE = 256;

// A part that cannot be read leaves `image` empty, which the decoder reports as a warning.
static bool read_image(const MaterialCache *materials, const char *part_name, EncodedImage *image) {
    uint64_t size;
    if (!package_3mf_open_part(materials->package, part_name, &size))
        return false;
    g_autofree uint8_t *bytes = array_create(size, 1, materials->context->error);
    if (!bytes)
        return false;
    if (package_3mf_read(materials->package, bytes, size))
        *image = (EncodedImage){g_steal_pointer(&bytes), size};
    return true;
}

static bool add_textures(const MaterialCache *materials) {
    LoadContext *context = materials->context;
    size_t count = materials->texture_count;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree EncodedImage *images = array_create_zeroed(count, sizeof *images, context->error);
    bool ok = images != nullptr;
    for (size_t i = 0; ok && i < count; i++) {
        g_ptr_array_add(paths, g_strdup_printf("%c%zu", EMBEDDED_IMAGE_PREFIX, i));
        g_ptr_array_add(paths, g_strdup(""));
        ok = read_image(materials, materials->textures[i].part_name, &images[i]);
    }
    ok = ok && decode_images(context, (ImageSources){(char *const *)paths->pdata, count, images, count});
    for (size_t i = 0; images && i < count; i++) {
        free((uint8_t *)images[i].bytes);
        if (ok)
            texture_source_apply_background(&materials->textures[i], &context->asset->textures[i]);
    }
    return ok;
}

bool import_3mf(LoadContext *context) {
    // Nested components let a small file have any number of nodes.
    resource_limits_raise(context->source.size * MEMORY_BYTES_PER_FILE_BYTE +
                          MAX_NODE_COUNT * MEMORY_BYTES_PER_NODE);
    g_autoptr(Package3mf) package = package_3mf_create(context);
    MaterialCache materials = {.context = context, .package = package};
    bool ok = package && convert_3mf_scene(&materials) && add_textures(&materials);
    material_cache_deinit(&materials);
    return ok;
}
