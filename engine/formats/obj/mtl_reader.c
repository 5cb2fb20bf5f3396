#include "formats/obj/mtl_reader.h"

#include "formats/common/material_conversion.h"
#include "formats/common/stream.h"
#include "formats/obj/line_continuation.h"
#include "math/srgb.h"
#include "scene/scene_builder.h"

// The statements of one `newmtl` block that can be applied only at its end.
typedef struct MaterialDefinition {
    Material *material; // nullptr if the model does not use it
    char *image_names[TEXTURE_SLOT_COUNT], *alpha_image_name;
    double dissolve, transparency, roughness; // NaN until specified
} MaterialDefinition;

typedef struct MtlReader {
    LoadContext *context;
    const MaterialReferences *references;
    ImageList *images;
    GHashTable *defined_names, *library_paths; // sets of strings
    GRegex *library_name_pattern;              // created on first use
    const char *library_path;
    MaterialDefinition definition;
} MtlReader;

static bool is_map_keyword(Token keyword) {
    static const char *const KEYWORDS[] = {"bump", "norm", "disp", "decal", "refl", nullptr};
    return token_has_prefix(keyword, "map_") ? !token_equals(keyword, "map_aat")
                                             : token_equals_any(keyword, KEYWORDS);
}

bool mtl_is_property_keyword(Token keyword) {
    static const char *const KEYWORDS[] = {"ka", "kd",  "ks",    "ke",     "km",        "kt",   "tf", "tr",
                                           "d",  "ns",  "ni",    "illum",  "sharpness", "pr",   "pm", "ps",
                                           "pc", "pcr", "aniso", "anisor", "map_aat",   nullptr};
    return is_map_keyword(keyword) || token_equals_any(keyword, KEYWORDS);
}

static bool bind_image(MtlReader *reader, TextureSlot slot) {
    LoadContext *context = reader->context;
    const MaterialDefinition *definition = &reader->definition;
    Material *material = definition->material;
    g_autofree char *path = nullptr, *alpha_path = nullptr;
    if (!resolve_image_path(context, reader->library_path, definition->image_names[slot], &path))
        return false;
    if (!path) {
        if (slot == TEXTURE_SLOT_EMISSIVE)
            memset(material->emissive, 0, sizeof material->emissive);
        return true;
    }
    if (slot == TEXTURE_SLOT_BASE_COLOR && definition->alpha_image_name &&
        !resolve_image_path(context, reader->library_path, definition->alpha_image_name, &alpha_path))
        return false;
    if (alpha_path && material->alpha_mode == ALPHA_OPAQUE)
        material->alpha_mode = ALPHA_MASK;
    return image_list_bind(reader->images, &material->textures[slot], path, alpha_path, context->error);
}

static bool apply_definition(MtlReader *reader) {
    const MaterialDefinition *definition = &reader->definition;
    Material *material = definition->material;
    material_set_opacity(material,
                         isnan(definition->dissolve) ? 1 - definition->transparency : definition->dissolve);
    if (!isnan(definition->roughness))
        material->roughness = (float)CLAMP(definition->roughness, 0, 1);
    for (TextureSlot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        if (definition->image_names[slot] && !bind_image(reader, slot))
            return false;
    // With a texture, a grey Kd is the exporter's default and not a tint: 0.8 in Blender, 0.588 in 3ds Max.
    float *color = material->base_color;
    if (material->textures[TEXTURE_SLOT_BASE_COLOR].used && color[0] == color[1] && color[1] == color[2])
        color[0] = color[1] = color[2] = 1;
    material_reset_black_texture_factors(material);
    return true;
}

static void clear_definition(MaterialDefinition *definition) {
    for (TextureSlot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        g_free(definition->image_names[slot]);
    g_free(definition->alpha_image_name);
    *definition = (MaterialDefinition){};
}

static bool end_definition(MtlReader *reader) {
    bool ok = !reader->definition.material || apply_definition(reader);
    clear_definition(&reader->definition);
    return ok;
}

// The first definition of a name takes precedence.
static void begin_definition(MtlReader *reader, Stream *stream) {
    g_autofree char *name = stream_read_name(stream);
    const uint32_t *index = g_hash_table_lookup(reader->references->material_indices, name);
    if (!index || !g_hash_table_add(reader->defined_names, g_steal_pointer(&name)))
        return;
    Material *material = &reader->context->asset->materials[*index];
    *material = material_get_default();
    reader->definition =
        (MaterialDefinition){.material = material, .dissolve = NAN, .transparency = NAN, .roughness = NAN};
}

// A single number is a grey. Spectral and CIE XYZ colours are ignored.
static void read_color(Stream *stream, float linear_rgb[3]) {
    double value = 0;
    for (int i = 0; i < 3; i++) {
        if (!stream_try_read_number(stream, &value) && i == 0)
            return;
        linear_rgb[i] = srgb_to_linear(value);
    }
}

static void read_texture_option(Stream *stream, Token option, TextureBinding *binding,
                                float *bump_multiplier) {
    constexpr double MAX_MAGNITUDE = 1e30;
    bool is_scale = token_equals(option, "-s"), is_offset = token_equals(option, "-o");
    int max_count = is_scale || is_offset || token_equals(option, "-t") ? 3
                    : token_equals(option, "-mm")                       ? 2
                                                                        : 1;
    double values[3] = {};
    int count = 0;
    while (count < max_count && stream_try_read_number(stream, &values[count]) &&
           fabs(values[count]) < MAX_MAGNITUDE)
        count++;
    Token keyword_value = count == 0 ? stream_read_token(stream) : (Token){};
    for (int axis = 0; (is_scale || is_offset) && axis < MIN(count, 2); axis++)
        (is_scale ? binding->transform.scale : binding->transform.offset)[axis] = (float)values[axis];
    if (token_equals(option, "-bm") && count > 0 && bump_multiplier)
        *bump_multiplier = (float)values[0];
    if (token_equals(option, "-clamp") && token_equals(keyword_value, "on"))
        binding->address_modes[0] = binding->address_modes[1] = ADDRESS_MODE_CLAMP;
}

// Reads options, then a file name that may contain spaces. `bump_multiplier` may be nullptr.
static void read_texture_statement(Stream *stream, TextureBinding *binding, char **image_name,
                                   float *bump_multiplier) {
    static const char *const OPTIONS[] = {"-blendu", "-blendv",     "-bm",      "-boost", "-cc",
                                          "-clamp",  "-colorspace", "-imfchan", "-mm",    "-o",
                                          "-s",      "-t",          "-texres",  "-type",  nullptr};
    *binding = material_get_default().textures[0];
    Token token = stream_read_token(stream);
    for (; token_equals_any(token, OPTIONS); token = stream_read_token(stream))
        read_texture_option(stream, token, binding, bump_multiplier);
    texture_binding_flip_v(binding);
    stream->cursor = token.start;
    g_free(*image_name);
    *image_name = token.length > 0 ? stream_read_name(stream) : nullptr;
}

static void read_texture_slot(MaterialDefinition *definition, Stream *stream, TextureSlot slot) {
    Material *material = definition->material;
    read_texture_statement(stream, &material->textures[slot], &definition->image_names[slot],
                           slot == TEXTURE_SLOT_NORMAL ? &material->normal_scale : nullptr);
}

static void set_scalar_property(MaterialDefinition *definition, Token keyword, double value) {
    if (token_equals(keyword, "d"))
        definition->dissolve = value;
    else if (token_equals(keyword, "tr"))
        definition->transparency = value;
    else if (token_equals(keyword, "ns"))
        definition->material->roughness = convert_shininess_to_roughness(value);
    else if (token_equals(keyword, "pr"))
        definition->roughness = value;
    else if (token_equals(keyword, "pm"))
        definition->material->metallic = (float)CLAMP(value, 0, 1);
}

static void read_property(MaterialDefinition *definition, Stream *stream, Token keyword) {
    static const char *const NORMAL_MAP_KEYWORDS[] = {"norm", "map_bump", "bump", nullptr};
    double value;
    if (token_equals(keyword, "kd"))
        read_color(stream, definition->material->base_color);
    else if (token_equals(keyword, "ke"))
        read_color(stream, definition->material->emissive);
    else if (token_equals(keyword, "map_kd"))
        read_texture_slot(definition, stream, TEXTURE_SLOT_BASE_COLOR);
    else if (token_equals(keyword, "map_ke"))
        read_texture_slot(definition, stream, TEXTURE_SLOT_EMISSIVE);
    else if (token_equals_any(keyword, NORMAL_MAP_KEYWORDS))
        read_texture_slot(definition, stream, TEXTURE_SLOT_NORMAL);
    else if (token_equals(keyword, "map_d"))
        read_texture_statement(stream, &(TextureBinding){}, &definition->alpha_image_name, nullptr);
    else if (stream_try_read_number(stream, &value) && isfinite(value))
        set_scalar_property(definition, keyword, value);
}

// Leaves the stream where it was.
static bool add_map_dependency(MtlReader *reader, Stream *stream) {
    LoadContext *context = reader->context;
    const char *arguments = stream->cursor;
    g_autofree char *name = nullptr, *path = nullptr;
    read_texture_statement(stream, &(TextureBinding){}, &name, nullptr);
    stream->cursor = arguments;
    return !name ||
           file_resolver_resolve(&context->resolver, reader->library_path, name, &path, context->error);
}

static bool read_statements(MtlReader *reader, Stream *stream) {
    while (stream_advance_line(stream)) {
        Token keyword = stream_read_token(stream);
        if (stream_skip_byte_order_mark(stream, keyword))
            keyword = stream_read_token(stream);
        if (is_map_keyword(keyword) && !add_map_dependency(reader, stream))
            return false;
        if (token_equals(keyword, "newmtl")) {
            if (!end_definition(reader))
                return false;
            begin_definition(reader, stream);
        } else if (reader->definition.material) {
            read_property(&reader->definition, stream, keyword);
        }
    }
    return end_definition(reader);
}

static bool read_library(MtlReader *reader, const char *path) {
    if (!g_hash_table_add(reader->library_paths, g_strdup(path)))
        return true;
    LoadContext *context = reader->context;
    reader->library_path = path;
    ByteSource source = {};
    g_auto(Stream) stream = stream_open(context, &source);
    stream.line_filter = join_continued_lines;
    stream.has_failed =
        !byte_source_open(&source, path, context->error) || !byte_source_decode_text(&source, context->error);
    bool ok = read_statements(reader, &stream);
    if (ok && stream.has_failed)
        scene_asset_add_warning(context->asset, "cannot read the material file %s: %s", path,
                                context->error->message);
    byte_source_close(&source);
    return ok && load_context_check_cancellation(context);
}

static bool read_inline_library(MtlReader *reader) {
    const GString *text = reader->references->inline_library;
    ByteSource source = byte_source_from_memory(text->str, text->len);
    g_auto(Stream) stream = stream_open(reader->context, &source);
    reader->library_path = reader->context->request->path;
    return read_statements(reader, &stream) && !stream.has_failed;
}

static bool read_library_by_name(MtlReader *reader, const char *name, bool warns_if_missing) {
    LoadContext *context = reader->context;
    g_autofree char *path = nullptr;
    if (!file_resolver_resolve(&context->resolver, context->request->path, name, &path, context->error))
        return false;
    if (!path && warns_if_missing)
        scene_asset_add_warning(context->asset, "the material file '%s' is missing; put it beside the model",
                                name);
    return !path || read_library(reader, path);
}

// The argument of mtllib is either one name that contains spaces, or several names.
static bool read_mtllib_argument(MtlReader *reader, const char *argument) {
    LoadContext *context = reader->context;
    g_autofree char *path = file_resolver_find(&context->resolver, context->request->path, argument);
    if (path)
        return file_resolver_add_dependency(&context->resolver, path, context->error) &&
               read_library(reader, path);
    if (!reader->library_name_pattern)
        reader->library_name_pattern =
            g_regex_new("\"([^\"]+)\"|(\\S.*?(?:\\.(?i)mtl(?=\\s)|$))", G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    for (g_regex_match(reader->library_name_pattern, argument, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr)) {
        g_autofree char *name = g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);
        if (!read_library_by_name(reader, name, true))
            return false;
    }
    return true;
}

// A model and its library are often renamed together, which leaves the mtllib statement stale.
static bool read_library_with_model_stem(MtlReader *reader) {
    g_autofree char *stem = g_path_get_basename(reader->context->request->path);
    char *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    g_autofree char *name = g_strconcat(stem, ".mtl", nullptr);
    return read_library_by_name(reader, name, false);
}

static void warn_about_undefined_materials(const MtlReader *reader) {
    static const char *const PLACEHOLDER_NAMES[] = {"", "default", "none", "(null)", nullptr};
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, reader->references->material_indices);
    for (void *name; g_hash_table_iter_next(&iterator, &name, nullptr);)
        if (!token_equals_any((Token){name, strlen(name)}, PLACEHOLDER_NAMES) &&
            !g_hash_table_contains(reader->defined_names, name))
            scene_asset_add_warning(reader->context->asset, "no material file defines '%s'",
                                    (const char *)name);
}

static bool read_libraries(MtlReader *reader) {
    const GPtrArray *arguments = reader->references->mtllib_arguments;
    for (guint i = 0; i < arguments->len; i++)
        if (!load_context_check_cancellation(reader->context) ||
            !read_mtllib_argument(reader, arguments->pdata[i]))
            return false;
    GHashTable *indices = reader->references->material_indices;
    bool uses_named_material = g_hash_table_size(indices) > (guint)g_hash_table_contains(indices, "");
    if (uses_named_material && reader->references->inline_library->len == 0 &&
        g_hash_table_size(reader->library_paths) == 0 && !read_library_with_model_stem(reader))
        return false;
    if (g_hash_table_size(reader->library_paths) > 0 || arguments->len == 0)
        warn_about_undefined_materials(reader);
    return true;
}

bool mtl_read_libraries(LoadContext *context, const MaterialReferences *references, ImageList *images) {
    MtlReader reader = {.context = context,
                        .references = references,
                        .images = images,
                        .defined_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                        .library_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
    bool ok = read_inline_library(&reader) && read_libraries(&reader);
    clear_definition(&reader.definition);
    g_hash_table_unref(reader.defined_names);
    g_hash_table_unref(reader.library_paths);
    g_clear_pointer(&reader.library_name_pattern, g_regex_unref);
    return ok;
}
