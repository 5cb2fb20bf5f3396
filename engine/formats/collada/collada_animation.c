#include "formats/collada/collada_animation.h"

#include "base/array.h"
#include "formats/collada/collada_curve.h"
#include "formats/collada/collada_nodes.h"
#include "formats/common/animation_builder.h"
#include "scene/scene_builder.h"

#include <inttypes.h>

// Curves and rotations become linear keys at least this close, up to a count for each segment.
static constexpr double SAMPLES_PER_SECOND = 30;
static constexpr double DEGREES_PER_SAMPLE = 10;
static constexpr double MAX_SAMPLES_PER_SEGMENT = 360;

// Of single numbers, over all clips. It bounds the time, which grows with keys times channels.
static constexpr uint64_t MAX_EVALUATION_COUNT = 500'000'000;

typedef struct CurveBinding {
    ColladaCurve curve;
    XmlElement *owner;               // a <node>, or the <source> of a morph's weights
    XmlElement *transform;           // a child of the node; nullptr for weights
    size_t first_value, value_count; // within the transform or the weights
    double *values;                  // where those are, while the owner is sampled
} CurveBinding;

typedef struct ClipConversion {
    ColladaScene *scene;
    AnimationBuilder builder;
    GArray *bindings; // of the current clip
    double start, end;
    uint64_t evaluation_count;
} ClipConversion;

// ---- Channel targets ----

// Parses ".X", "(2)" or "(3)(0)". A matrix is addressed by column, then row, as exporters write it.
static size_t parse_selector(const char *selector) {
    static const char *const MEMBERS[] = {".X", ".Y", ".Z", ".ANGLE"};
    for (size_t i = 0; i < G_N_ELEMENTS(MEMBERS); i++)
        if (g_ascii_strcasecmp(selector, MEMBERS[i]) == 0)
            return i;
    if (*selector != '(')
        return *selector ? SIZE_MAX : 0;
    char *end;
    size_t index = (uint32_t)g_ascii_strtoull(selector + 1, &end, 10);
    return g_str_has_prefix(end, ")(") ? index + 4 * (size_t)(uint32_t)g_ascii_strtoull(end + 2, nullptr, 10)
                                       : index;
}

static XmlElement *find_by_sid(XmlElement *scope, const char *sid) {
    for (int pass = 0; pass < 2; pass++) { // the children take precedence over other descendants
        for (XmlElement *element = xml_find_child(scope, nullptr); element;
             element = pass ? xml_find_descendant(scope, element, nullptr)
                            : xml_find_sibling(element, nullptr)) {
            Token value = xml_find_attribute(element, "sid");
            if (value.start && value.length == strlen(sid) && memcmp(value.start, sid, value.length) == 0)
                return element;
        }
    }
    return nullptr;
}

// `target` is "NODE/SID" or the id of morph weights, and then a selector. Returns the number of values that
// the addressed element has, or 0 if it is not one that can be animated.
static size_t resolve_target(const ColladaScene *scene, char *target, CurveBinding *binding) {
    const ColladaDocument *document = &scene->document;
    char *last_slash = strrchr(target, '/');
    char *selector = last_slash ? last_slash + strcspn(last_slash, ".(") : strchrnul(target, '(');
    binding->first_value = parse_selector(selector);
    *selector = '\0';
    if (!last_slash) {
        XmlElement *array = collada_find_element(document, "float_array", target);
        binding->owner = array ? array->parent : collada_find_element(document, "source", target);
        const MorphWeightRange *range = g_hash_table_lookup(scene->morph_weights, binding->owner);
        return range ? range->count : 0;
    }
    XmlElement *element = collada_find_element(document, "node", strsep(&target, "/"));
    while (target)
        element = find_by_sid(element, strsep(&target, "/"));
    if (!collada_is_transform(element) || !g_hash_table_contains(scene->node_instances, element->parent))
        return 0;
    binding->owner = element->parent;
    binding->transform = element;
    return TRANSFORM_VALUE_COUNT;
}

static bool count_evaluations(ClipConversion *conversion, uint64_t count) {
    conversion->evaluation_count += count;
    return conversion->evaluation_count <= MAX_EVALUATION_COUNT ||
           FAIL(conversion->builder.context->error,
                "sampling the animation takes more than the maximum of %" PRIu64 " values",
                MAX_EVALUATION_COUNT);
}

static bool bind_channels(ClipConversion *conversion, XmlElement *animation) {
    ColladaDocument *document = &conversion->scene->document;
    XML_FOR_EACH_DESCENDANT (channel, animation, "channel") {
        g_autofree char *target = xml_copy_attribute(channel, "target");
        CurveBinding binding = {};
        size_t size = target ? resolve_target(conversion->scene, target, &binding) : 0;
        if (binding.first_value >= size)
            continue;
        bool ok = collada_curve_init(&binding.curve, document,
                                     collada_resolve(document, channel, "source", "sampler")) &&
                  count_evaluations(conversion, binding.curve.times.count);
        if (ok && binding.curve.key_count > 0) {
            binding.value_count = MIN(binding.curve.values.stride, size - binding.first_value);
            g_array_append_val(conversion->bindings, binding);
            continue;
        }
        collada_curve_deinit(&binding.curve);
        if (!ok)
            return false;
        scene_asset_add_warning(document->context->asset,
                                "an animation channel is skipped: its keys are missing or not in order");
    }
    return true;
}

// ---- Sampling ----

// The curves of one owner.
typedef struct Track {
    CurveBinding *bindings;
    size_t binding_count;
    XmlElement **transforms; // of a node
    double *values;          // TRANSFORM_VALUE_COUNT for each transform, or else the weights
    size_t transform_count, value_count;
    GArray *sample_times;
    GArray *key_times, *key_values[3]; // floats; translations, rotations and scales, or else weights
} Track;

static void track_deinit(Track *track) {
    free(track->transforms);
    free(track->values);
    g_array_unref(track->sample_times);
    g_array_unref(track->key_times);
    for (int i = 0; i < 3; i++)
        g_array_unref(track->key_values[i]);
}

static int compare_pointers(const void *a, const void *b) {
    return (*(char *const *)a > *(char *const *)b) - (*(char *const *)a < *(char *const *)b);
}

static bool read_rest_values(const ColladaScene *scene, Track *track) {
    const LoadContext *context = scene->document.context;
    XmlElement *owner = track->bindings->owner;
    const MorphWeightRange *range = g_hash_table_lookup(scene->morph_weights, owner);
    size_t max_count = 0;
    XML_FOR_EACH_CHILD (child, owner, nullptr)
        max_count += !range && collada_is_transform(child);
    track->value_count = range ? range->count : max_count * TRANSFORM_VALUE_COUNT;
    track->values = array_create_zeroed(track->value_count, sizeof(double), context->error);
    track->transforms = array_create(max_count, sizeof(XmlElement *), context->error);
    if (!track->values || !track->transforms)
        return false;
    for (size_t i = 0; range && i < range->count; i++)
        track->values[i] = context->asset->morph_weights[range->first + i];
    XML_FOR_EACH_CHILD (child, owner, nullptr) {
        if (range || !collada_is_transform(child))
            continue;
        xml_parse_numbers(child, track->values + track->transform_count * TRANSFORM_VALUE_COUNT,
                          TRANSFORM_VALUE_COUNT);
        track->transforms[track->transform_count++] = child;
    }
    for (CurveBinding *binding = track->bindings; binding < track->bindings + track->binding_count;
         binding++) {
        XmlElement **transform = bsearch(&binding->transform, track->transforms, track->transform_count,
                                         sizeof(XmlElement *), compare_pointers);
        binding->values = track->values + binding->first_value +
                          (transform ? (size_t)(transform - track->transforms) * TRANSFORM_VALUE_COUNT : 0);
    }
    return true;
}

// The number of linear keys that represent the segment which `key` starts.
static int get_sample_count(const CurveBinding *binding, size_t key) {
    const ColladaCurve *curve = &binding->curve;
    if (key + 1 == curve->key_count || curve->segment_types[key] == SEGMENT_STEP)
        return 1;
    double duration = collada_curve_get_time(curve, key + 1) - collada_curve_get_time(curve, key);
    double count = curve->segment_types[key] == SEGMENT_LINEAR ? 1 : round(duration * SAMPLES_PER_SECOND);
    size_t angle = 3 - binding->first_value;
    if (xml_has_name(binding->transform, "rotate") && angle < binding->value_count) {
        const double *from = curve->values.values + key * curve->values.stride + angle;
        count = fmax(count, ceil(fabs(from[curve->values.stride] - *from) / DEGREES_PER_SAMPLE));
    }
    return (int)fmin(fmax(count, 1), MAX_SAMPLES_PER_SEGMENT);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The times are sorted, and may repeat.
static bool collect_sample_times(ClipConversion *conversion, Track *track) {
    constexpr uint64_t EVALUATIONS_PER_SORTED_TIME = 16;
    g_array_append_vals(track->sample_times, (double[]){conversion->start, conversion->end}, 2);
    for (size_t i = 0; i < track->binding_count; i++) {
        const ColladaCurve *curve = &track->bindings[i].curve;
        for (size_t key = 0; key < curve->key_count; key++) {
            int count = get_sample_count(&track->bindings[i], key);
            double from = collada_curve_get_time(curve, key);
            double to = collada_curve_get_time(curve, MIN(key + 1, curve->key_count - 1));
            if (to < conversion->start || from > conversion->end)
                continue;
            if (!count_evaluations(conversion, EVALUATIONS_PER_SORTED_TIME * (uint64_t)count))
                return false;
            for (int sample = 0; sample < count; sample++) {
                double time = from + (to - from) * sample / count;
                if (time > conversion->start && time < conversion->end)
                    g_array_append_val(track->sample_times, time);
            }
        }
    }
    g_array_sort(track->sample_times, compare_doubles);
    return true;
}

// Returns whether any value has changed. `scratch` has room for all of them.
static bool evaluate_curves(Track *track, double time, bool is_left_limit, double *scratch) {
    size_t size = track->value_count * sizeof(double);
    memcpy(scratch, track->values, size);
    for (const CurveBinding *binding = track->bindings; binding < track->bindings + track->binding_count;
         binding++)
        collada_curve_evaluate(&binding->curve, time, is_left_limit, binding->values, binding->value_count);
    return memcmp(scratch, track->values, size) != 0;
}

static void append_floats(GArray *array, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(array, &(float){(float)values[i]}, 1);
}

static void append_key(Track *track, double time) {
    append_floats(track->key_times, &time, 1);
    if (track->transform_count == 0) {
        append_floats(track->key_values[0], track->values, track->value_count);
        return;
    }
    Affine3d transform = AFFINE_IDENTITY;
    for (size_t i = 0; i < track->transform_count; i++)
        transform = affine_multiply(
            &transform,
            collada_evaluate_transform(track->transforms[i], track->values + i * TRANSFORM_VALUE_COUNT));
    Trs trs = trs_from_affine(&transform);
    append_floats(track->key_values[CHANNEL_TRANSLATION],
                  (double[]){trs.translation.x, trs.translation.y, trs.translation.z}, 3);
    append_floats(track->key_values[CHANNEL_ROTATION],
                  (double[]){trs.rotation.x, trs.rotation.y, trs.rotation.z, trs.rotation.w}, 4);
    append_floats(track->key_values[CHANNEL_SCALE], (double[]){trs.scale.x, trs.scale.y, trs.scale.z}, 3);
}

// A step becomes two keys at the same time.
static bool sample_track(ClipConversion *conversion, Track *track) {
    g_autofree double *scratch =
        array_create(track->value_count, sizeof(double), conversion->builder.context->error);
    uint64_t cost = track->value_count;
    for (size_t i = 0; i < track->binding_count; i++)
        cost += track->bindings[i].value_count;
    const double *times = (const double *)track->sample_times->data;
    for (guint i = 0; scratch && i < track->sample_times->len; i++) {
        if (i > 0 && times[i] == times[i - 1])
            continue;
        if (!count_evaluations(conversion, cost))
            return false;
        evaluate_curves(track, times[i], i > 0, scratch);
        append_key(track, times[i] - conversion->start);
        if (evaluate_curves(track, times[i], false, scratch))
            append_key(track, times[i] - conversion->start);
    }
    return scratch != nullptr;
}

static Keyframes get_keyframes(const Track *track, int array) {
    const GArray *times = track->key_times, *values = track->key_values[array];
    return (Keyframes){(const float *)times->data, (const float *)values->data, times->len,
                       values->len / times->len};
}

static bool add_channels(ClipConversion *conversion, const Track *track) {
    const XmlElement *owner = track->bindings->owner;
    const MorphWeightRange *range = g_hash_table_lookup(conversion->scene->morph_weights, owner);
    if (range)
        return animation_builder_add_channel(&conversion->builder, CHANNEL_MORPH_WEIGHTS, range->first,
                                             get_keyframes(track, 0));
    uint32_t count;
    const uint32_t *nodes = collada_scene_get_node_instances(conversion->scene, owner, &count);
    for (uint32_t i = 0; i < count; i++)
        for (ChannelTarget target = CHANNEL_TRANSLATION; target <= CHANNEL_SCALE; target++)
            if (!count_evaluations(conversion, track->key_values[target]->len) ||
                !animation_builder_add_channel(&conversion->builder, target, nodes[i],
                                               get_keyframes(track, (int)target)))
                return false;
    return true;
}

static bool convert_track(ClipConversion *conversion, CurveBinding *bindings, size_t count) {
    Track track = {.bindings = bindings,
                   .binding_count = count,
                   .sample_times = g_array_new(FALSE, FALSE, sizeof(double)),
                   .key_times = g_array_new(FALSE, FALSE, sizeof(float))};
    for (int i = 0; i < 3; i++)
        track.key_values[i] = g_array_new(FALSE, FALSE, sizeof(float));
    bool ok = read_rest_values(conversion->scene, &track) && collect_sample_times(conversion, &track) &&
              sample_track(conversion, &track) && add_channels(conversion, &track);
    track_deinit(&track);
    return ok;
}

// ---- Clips ----

static int compare_owners(const void *a, const void *b) {
    return compare_pointers(&((const CurveBinding *)a)->owner, &((const CurveBinding *)b)->owner);
}

// Converts the bound channels. `clip` is nullptr for the implicit clip.
static bool convert_clip(ClipConversion *conversion, const XmlElement *clip) {
    GArray *array = conversion->bindings;
    g_array_sort(array, compare_owners);
    CurveBinding *bindings = (CurveBinding *)array->data;
    double first_time = 0, last_time = 0;
    for (guint i = 0; i < array->len; i++) {
        const ColladaCurve *curve = &bindings[i].curve;
        first_time = fmin(first_time, collada_curve_get_time(curve, 0));
        last_time = fmax(last_time, collada_curve_get_time(curve, curve->key_count - 1));
    }
    conversion->start = xml_get_number_attribute(clip, "start", first_time);
    conversion->end = xml_get_number_attribute(clip, "end", last_time);
    if (conversion->end <= conversion->start)
        conversion->end = fmax(last_time, conversion->start);
    for (guint first = 0, end = 0; first < array->len; first = end) {
        while (end < array->len && bindings[end].owner == bindings[first].owner)
            end++;
        if (!convert_track(conversion, bindings + first, end - first))
            return false;
    }
    g_array_set_size(array, 0);
    g_autofree char *name = collada_copy_name(clip);
    return animation_builder_finish_clip(&conversion->builder, name, conversion->end - conversion->start);
}

static bool convert_clips(ClipConversion *conversion) {
    const ColladaDocument *document = &conversion->scene->document;
    XML_FOR_EACH_DESCENDANT (clip, document->root, "animation_clip") {
        XML_FOR_EACH_CHILD (instance, clip, "instance_animation")
            if (!bind_channels(conversion, collada_resolve(document, instance, "url", "animation")))
                return false;
        if (!convert_clip(conversion, clip))
            return false;
    }
    return document->context->asset->clip_count > 0 ||
           (bind_channels(conversion, document->root) && convert_clip(conversion, nullptr));
}

static void deinit_binding(void *binding) {
    collada_curve_deinit(&((CurveBinding *)binding)->curve);
}

bool collada_convert_animation(ColladaScene *scene) {
    g_autoptr(GArray) bindings = g_array_new(FALSE, FALSE, sizeof(CurveBinding));
    g_array_set_clear_func(bindings, deinit_binding);
    ClipConversion conversion = {
        .scene = scene, .builder.context = scene->document.context, .bindings = bindings};
    bool ok = convert_clips(&conversion);
    animation_builder_deinit(&conversion.builder);
    return ok;
}
