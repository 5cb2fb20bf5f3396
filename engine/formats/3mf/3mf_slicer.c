#include "formats/3mf/3mf_slicer.h"

#include "base/array.h"
#include "formats/3mf/3mf_xml.h"
#include "scene/scene_builder.h"

typedef struct SettingsReader {
    SlicerSettings *settings;
    Error *error;
    SlicerObject *object; // the open one, or nullptr
    SlicerVolume *volume; // the same
} SettingsReader;

static void destroy_object(void *object) {
    free(((SlicerObject *)object)->volumes);
    g_free(object);
}

static VolumeType parse_volume_type(const char *name) {
    static const char *const NEGATIVE_TYPES[] = {"negative_part", "NegativeVolume", nullptr};
    static const char *const MODIFIER_TYPES[] = {"modifier_part",
                                                 "support_blocker",
                                                 "support_enforcer",
                                                 "ParameterModifier",
                                                 "SupportBlocker",
                                                 "SupportEnforcer",
                                                 nullptr};
    return g_strv_contains(NEGATIVE_TYPES, name)   ? VOLUME_NEGATIVE
           : g_strv_contains(MODIFIER_TYPES, name) ? VOLUME_MODIFIER
                                                   : VOLUME_PART;
}

static void read_metadata(SettingsReader *reader, const char *key, const char *value) {
    SlicerVolume *volume = reader->volume;
    if (strcmp(key, "name") == 0)
        *(volume ? &volume->name : &reader->object->name) =
            g_string_chunk_insert(reader->settings->names, value);
    else if (volume && (strcmp(key, "volume_type") == 0 || strcmp(key, "part_type") == 0))
        volume->type = parse_volume_type(value);
    else if (volume && volume->type == VOLUME_PART && strcmp(key, "modifier") == 0 && *value == '1')
        volume->type = VOLUME_MODIFIER;
}

static bool start_element(void *user_data, const char *name, XmlAttributes attributes) {
    SettingsReader *reader = user_data;
    SlicerObject *object = reader->object;
    if (strcmp(name, "object") == 0) {
        reader->object = g_new0(SlicerObject, 1);
        reader->volume = nullptr;
        g_hash_table_insert(reader->settings->objects, GUINT_TO_POINTER(xml_get_index(attributes, "id")),
                            reader->object);
    } else if (object && (strcmp(name, "part") == 0 || strcmp(name, "volume") == 0)) {
        if (!array_reserve(&object->volumes, &object->volume_capacity, object->volume_count + 1,
                           sizeof(SlicerVolume), reader->error))
            return false;
        reader->volume = &object->volumes[object->volume_count++];
        *reader->volume =
            (SlicerVolume){.type = parse_volume_type(xml_get_attribute(attributes, "subtype", "")),
                           .object_id = xml_get_index(attributes, "id"),
                           .first_triangle = xml_get_index(attributes, "firstid"),
                           .last_triangle = xml_get_index(attributes, "lastid")};
    } else if (object && strcmp(name, "metadata") == 0) {
        read_metadata(reader, xml_get_attribute(attributes, "key", ""),
                      xml_get_attribute(attributes, "value", ""));
    }
    return true;
}

static void end_element(void *user_data, const char *name, [[maybe_unused]] const char *text) {
    SettingsReader *reader = user_data;
    if (strcmp(name, "part") == 0 || strcmp(name, "volume") == 0)
        reader->volume = nullptr;
    else if (strcmp(name, "object") == 0)
        reader->object = nullptr;
}

void slicer_settings_init(SlicerSettings *settings, LoadContext *context, Package3mf *package) {
    static const char *const PATHS[] = {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config",
                                        "Metadata/SuperSlicer_model.config"};
    *settings = (SlicerSettings){g_hash_table_new_full(nullptr, nullptr, nullptr, destroy_object),
                                 g_string_chunk_new(1024)};
    for (size_t i = 0; i < G_N_ELEMENTS(PATHS) && g_hash_table_size(settings->objects) == 0; i++) {
        const char *part_name = package_3mf_find_part(package, PATHS[i]);
        SettingsReader reader = {.settings = settings, .error = context->error};
        if (part_name &&
            !xml_parse_part(context, package, part_name, (XmlHandler){&reader, start_element, end_element}))
            scene_asset_add_warning(context->asset, "%s; the slicer's modifiers may be drawn as parts",
                                    context->error->message);
    }
}

void slicer_settings_deinit(SlicerSettings *settings) {
    g_hash_table_unref(settings->objects);
    g_string_chunk_free(settings->names);
}

const SlicerObject *slicer_settings_get_object(const SlicerSettings *settings, uint32_t object_id) {
    static const SlicerObject DEFAULT_OBJECT = {};
    const SlicerObject *object = g_hash_table_lookup(settings->objects, GUINT_TO_POINTER(object_id));
    return object ? object : &DEFAULT_OBJECT;
}
