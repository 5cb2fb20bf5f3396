#include "benchmark/result_metadata.h"

#include "base/json_text.h"
#include "bench/json_builder.h"
#include "bench/report_text.h"
#include "session/selector.h"

#include <inttypes.h>

// Release 1.0.0 omits this --background from `settings`, because it was the default for every model.
static constexpr uint32_t UNRECORDED_BACKGROUND = 0x767676;

[[gnu::format(printf, 3, 4)]] static void set_string(json_t **object, const char *key, const char *format,
                                                     ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_set_member(object, key, json_create_sanitized_string(text));
}

// Joins the values of a repeatable flag with spaces. Does nothing if `count` is 0.
static void set_string_list(json_t **object, const char *key, const char *const *values, size_t count) {
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? " " : "", values[i]);
    if (count > 0)
        set_string(object, key, "%s", text->str);
}

static void set_visibility(json_t **settings, const VisibilityOptions *visibility, bool isolates) {
    const char *patterns[MAX_VISIBILITY_RULE_COUNT] = {};
    size_t count = 0;
    for (size_t i = 0; i < visibility->rule_count; i++)
        if (visibility->rules[i].isolates == isolates)
            patterns[count++] = visibility->rules[i].pattern;
    set_string_list(settings, isolates ? "isolate" : "hide", patterns, count);
}

// The model is at the start of the path.
static void set_playback(json_t **settings, const BenchModel *model) {
    const SceneState *scene = bench_model_get_scene(model);
    uint32_t variant = document_get_playback_state(model->document)->variant;
    if (scene->clip != NO_INDEX) {
        g_autofree char *selector = selector_format(scene->asset, SELECTOR_CLIP, scene->clip);
        set_string(settings, "animation", "%s", selector);
        set_string(settings, "time", "%.15g", scene->time);
    }
    if (variant != NO_INDEX) {
        g_autofree char *selector = selector_format(scene->asset, SELECTOR_VARIANT, variant);
        set_string(settings, "variant", "%s", selector);
    }
}

static json_t *describe_settings(const BenchScenario *scenario, const Renderer *renderer, const View *view) {
    const BenchConfig *config = scenario->config;
    json_t *settings = json_object();
    set_string(&settings, "size", "%" PRIu32 "x%" PRIu32, view->width, view->height);
    set_string(&settings, "samples", "%" PRIu32, renderer_get_sample_count(renderer, view));
    set_string(&settings, "detail", "%s", detail_names[view->detail]);
    set_string(&settings, "style", "%s", style_names[view->shading_mode]);
    set_string(&settings, "present", "%s",
               config->has_window ? renderer_get_present_mode(renderer) : "offscreen");
    set_string(&settings, "controller", "%s", session_get_controller(scenario->session)->name);

    // The rest are omitted at their defaults.
    set_string_list(&settings, "set", config->session.settings, config->session.setting_count);
    set_string_list(&settings, "plugin", config->session.plugins, config->session.plugin_count);
    set_visibility(&settings, &config->session.scene.visibility, false);
    set_visibility(&settings, &config->session.scene.visibility, true);
    set_playback(&settings, scenario->model);
    if (config->session.in_process)
        set_string(&settings, "in-process", "on");
    if (view->grid)
        set_string(&settings, "grid", "on");
    if (config->image.has_background && view->background != UNRECORDED_BACKGROUND)
        set_string(&settings, "background", "%06" PRIx32, view->background);
    if (config->image.shaders)
        set_string(&settings, "shaders", "%s", config->image.shaders);
    if (config->no_timestamps)
        set_string(&settings, "timestamps", "off");
    return settings;
}

static json_t *describe_model(const BenchModel *model) {
    tripod_vec3 min = model->bounds.min, max = model->bounds.max;
    json_t *object = json_object();
    set_string(&object, "name", "%s", model->path ? model->path : "the cube");
    set_string(&object, "hash", "%s", model->hash);
    set_string(&object, "bounds", "%g,%g,%g to %g,%g,%g", min.x, min.y, min.z, max.x, max.y, max.z);
    return object;
}

static json_t *describe_path(const BenchScenario *scenario, const View *view) {
    const char *names[] = {[PATH_ORBIT] = "one orbit",
                           [PATH_TOUR] = "the built-in tour",
                           [PATH_SCRIPT] = scenario->config->script_path};
    g_autofree char *hash =
        compute_path_hash(&(PathDesc){.kind = scenario->path_kind,
                                      .frame_count = scenario->frame_count,
                                      .rate = scenario->rate,
                                      .z_up = view->z_up,
                                      .timeline = &session_get_playback_state(scenario->session)->timeline,
                                      .options = &scenario->camera_options,
                                      .controller = session_get_controller(scenario->session)->name,
                                      .script = scenario->script});
    json_t *object = json_object();
    set_string(&object, "name", "%s, %zu frame%s", names[scenario->path_kind], scenario->frame_count,
               get_plural_suffix(scenario->frame_count));
    set_string(&object, "hash", "%s", hash);
    return object;
}

json_t *create_result_metadata(const BenchScenario *scenario, const Renderer *renderer, const View *view) {
    const DeviceInfo *device = renderer_get_device_info(renderer);
    json_t *metadata = json_object();
    set_string(&metadata, "version", "%s", TRIPOD_VERSION);
    set_string(&metadata, "device", "%s", device->name);
    set_string(&metadata, "driver", "%s", device->driver);
    set_string(&metadata, "vulkan", "%s", device->vulkan);
    json_set_member(&metadata, "model", describe_model(scenario->model));
    json_set_member(&metadata, "path", describe_path(scenario, view));
    json_set_member(&metadata, "settings", describe_settings(scenario, renderer, view));
    return metadata;
}

bool add_views_hash(BenchResult *result, const BenchScenario *scenario, Error *error) {
    g_autofree char *hash = compute_views_hash(result, &scenario->camera_model->bounds);
    return json_object_set_new(json_object_get(result->metadata, "path"), "views", json_string(hash)) == 0 ||
           FAIL_WITH_CODE(error, ERROR_OUT_OF_MEMORY, "out of memory");
}
