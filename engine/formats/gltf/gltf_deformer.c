#include "formats/gltf/gltf_deformer.h"

#include "base/array.h"
#include "formats/common/model_limits.h"
#include "scene/scene_builder.h"

static constexpr uint32_t INFLUENCES_PER_SET = 4;

typedef struct AttributeName {
    char text[24];
} AttributeName;

static AttributeName make_attribute_name(const char *semantic, uint32_t set) {
    AttributeName name;
    g_snprintf(name.text, sizeof name.text, "%s_%u", semantic, set);
    return name;
}

static bool read_set_values(const GltfPrimitive *primitive, const char *semantic, uint32_t set,
                            float *values) {
    AttributeName name = make_attribute_name(semantic, set);
    g_auto(GltfAccessor) accessor = {};
    if (!gltf_primitive_open_attribute(primitive, name.text, INFLUENCES_PER_SET, INFLUENCES_PER_SET,
                                       &accessor))
        return false;
    accessor.is_normalized = strcmp(semantic, "WEIGHTS") == 0; // the sets may have different types
    return gltf_accessor_read_floats(&accessor, primitive->first_vertex, primitive->vertex_count, values) ||
           FAIL_IN(primitive->buffers->document->error, "%s: ", name.text);
}

// Fills one set's columns of `influences`, which has `row_length` elements for each vertex.
static bool read_influence_set(const GltfPrimitive *primitive, uint32_t set, JointInfluence *influences,
                               size_t row_length) {
    Error *error = primitive->buffers->document->error;
    size_t count = (size_t)primitive->vertex_count * INFLUENCES_PER_SET;
    g_autofree float *joints = array_create(count, sizeof(float), error);
    g_autofree float *weights = array_create(count, sizeof(float), error);
    if (!joints || !weights || !read_set_values(primitive, "JOINTS", set, joints) ||
        !read_set_values(primitive, "WEIGHTS", set, weights))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (weights[i] <= 0) // exporters pad with any joint
            continue;
        if (joints[i] < 0 || joints[i] > UINT16_MAX)
            return FAIL(error, "JOINTS_%u has the joint %g; it must be in [0, %d]", set, joints[i],
                        UINT16_MAX);
        influences[i / INFLUENCES_PER_SET * row_length + set * INFLUENCES_PER_SET + i % INFLUENCES_PER_SET] =
            (JointInfluence){(uint32_t)joints[i], weights[i]};
    }
    return true;
}

// Moves the non-zero weights to the front, makes their sum 1, and returns their number. A vertex without any
// follows joint 0.
static uint32_t normalize_influences(JointInfluence *row, uint32_t row_length) {
    uint32_t count = 0;
    double sum = 0;
    for (uint32_t i = 0; i < row_length; i++) {
        JointInfluence influence = row[i];
        row[i] = (JointInfluence){};
        if (influence.weight > 0)
            row[count++] = influence;
        sum += influence.weight;
    }
    for (uint32_t i = 0; i < count; i++)
        row[i].weight = (float)(row[i].weight / sum);
    if (count == 0)
        row[count++].weight = 1;
    return count;
}

static bool read_influences(const GltfPrimitive *primitive, Deformer *deformer) {
    GltfDocument *document = primitive->buffers->document;
    uint32_t set_count = 0;
    while (set_count <= MAX_JOINT_SET_COUNT &&
           gltf_primitive_find_attribute(primitive, make_attribute_name("JOINTS", set_count).text) &&
           gltf_primitive_find_attribute(primitive, make_attribute_name("WEIGHTS", set_count).text))
        set_count++;
    if (set_count == 0)
        return true;
    if (set_count > MAX_JOINT_SET_COUNT)
        return FAIL(document->error, "the number of JOINTS attributes exceeds the maximum of %u",
                    MAX_JOINT_SET_COUNT);
    size_t row_length = set_count * INFLUENCES_PER_SET, count = row_length * primitive->vertex_count;
    if (!gltf_add_decoded_size(document, count * sizeof(JointInfluence)))
        return false;
    g_autofree JointInfluence *influences = array_create_zeroed(count, sizeof *influences, document->error);
    bool ok = influences != nullptr;
    for (uint32_t set = 0; ok && set < set_count; set++)
        ok = read_influence_set(primitive, set, influences, row_length);
    for (size_t i = 0; ok && i < count; i++)
        deformer->joint_count = MAX(deformer->joint_count, influences[i].joint + 1);
    for (size_t first = 0; ok && first < count; first += row_length) {
        uint32_t used_count = normalize_influences(influences + first, (uint32_t)row_length);
        deformer->influences_per_vertex = MAX(deformer->influences_per_vertex, used_count);
    }
    deformer->first_influence = document->asset->influence_count;
    for (size_t first = 0; ok && first < count; first += row_length)
        ok = scene_asset_append(document->asset, SCENE_ARRAY_INFLUENCES, influences + first,
                                deformer->influences_per_vertex, document->error);
    return ok;
}

static bool read_target_deltas(const GltfPrimitive *primitive, const JsonValue *target, const char *name,
                               vec3s *deltas) {
    const JsonValue *index = json_get_member(target, name);
    if (!index)
        return memset(deltas, 0, primitive->vertex_count * sizeof *deltas);
    g_auto(GltfAccessor) accessor = {};
    return gltf_accessor_init(&accessor, primitive->buffers, index, name) &&
           gltf_accessor_check_shape(&accessor, name, 3, 3,
                                     primitive->first_vertex + primitive->vertex_count) &&
           gltf_accessor_read_floats(&accessor, primitive->first_vertex, primitive->vertex_count,
                                     (float *)deltas);
}

static bool read_deltas(const GltfPrimitive *primitive, const JsonValue *targets, const char *name,
                        uint32_t *first_delta) {
    GltfDocument *document = primitive->buffers->document;
    uint64_t count = (uint64_t)targets->length * primitive->vertex_count;
    *first_delta = document->asset->morph_delta_count;
    vec3s *deltas =
        gltf_add_decoded_size(document, count * sizeof *deltas)
            ? scene_asset_extend_array(document->asset, SCENE_ARRAY_MORPH_DELTAS, count, document->error)
            : nullptr;
    for (size_t i = 0; deltas && i < targets->length; i++)
        if (!read_target_deltas(primitive, &targets->children[i], name, deltas + i * primitive->vertex_count))
            return FAIL_IN(document->error, "targets[%zu]: ", i);
    return deltas != nullptr;
}

static bool read_morph_targets(const GltfPrimitive *primitive, Deformer *deformer) {
    const JsonValue *targets = json_get_member(primitive->json, "targets");
    deformer->morph_target_count = json_get_length(targets);
    if (deformer->morph_target_count > MAX_MORPH_TARGET_COUNT)
        return FAIL(primitive->buffers->document->error, "it has %u targets; the maximum is %u",
                    deformer->morph_target_count, MAX_MORPH_TARGET_COUNT);
    bool has_normals = false;
    for (uint32_t i = 0; i < deformer->morph_target_count; i++)
        has_normals |=
            json_get_member(json_get_element(targets, i), "NORMAL") && !deformer->recomputes_normals;
    return deformer->morph_target_count == 0 ||
           (read_deltas(primitive, targets, "POSITION", &deformer->first_position_delta) &&
            (!has_normals || read_deltas(primitive, targets, "NORMAL", &deformer->first_normal_delta)));
}

bool gltf_read_deformer(const GltfPrimitive *primitive, bool reads_influences, bool reads_morph_targets,
                        uint32_t *deformer_index) {
    GltfDocument *document = primitive->buffers->document;
    Deformer deformer = {.vertex_count = primitive->vertex_count,
                         .first_normal_delta = NO_INDEX,
                         .recomputes_normals = !gltf_primitive_find_attribute(primitive, "NORMAL")};
    if ((reads_influences && !read_influences(primitive, &deformer)) ||
        (reads_morph_targets && !read_morph_targets(primitive, &deformer)))
        return false;
    bool is_empty = deformer.influences_per_vertex == 0 && deformer.morph_target_count == 0;
    *deformer_index = is_empty ? NO_INDEX : document->asset->deformer_count;
    return is_empty ||
           scene_asset_append(document->asset, SCENE_ARRAY_DEFORMERS, &deformer, 1, document->error);
}
