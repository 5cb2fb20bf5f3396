// The importer protocol: error codes, and the validation of each record.
#include "check.h"
#include "formats/common/model_limits.h"
#include "formats/importer/protocol.h"
#include "formats/importer/protocol_reader.h"
#include "formats/importer/protocol_writer.h"
#include "protocol_loading.h"

static constexpr MeshRecord TRIANGLE_RECORD = {.vertex_count = 3, .index_count = 3, .attribute_mask = 1};

static Error read_records(const GString *records) {
    Error error = {};
    SceneState *scene = read_protocol_bytes(records->str, records->len, &error);
    assert_int_equal(scene != nullptr, error.code == ERROR_NONE);
    assert_true(!scene || play_all_clips(scene));
    scene_state_destroy(scene);
    return error;
}

static void append_uint32(GString *records, uint32_t value) {
    g_string_append_len(records, (const char *)&value, sizeof value);
}

static void append_record(GString *records, RecordType type, const void *payload, size_t size) {
    append_uint32(records, type);
    g_string_append_len(records, payload, (gssize)size);
}

static void append_array(GString *records, SceneArray array, const void *elements, uint32_t count) {
    append_record(records, RECORD_ARRAY, &(ArrayRecord){array, count}, sizeof(ArrayRecord));
    g_string_append_len(records, elements, (gssize)(count * SCENE_ARRAYS[array].element_size));
}

static void append_node(GString *records, uint32_t parent) {
    append_array(records, SCENE_ARRAY_NODES, &(SceneNode){.transform = AFFINE_IDENTITY, .parent = parent}, 1);
}

static void append_end(GString *records) {
    append_record(records, RECORD_END, &(EndRecord){}, sizeof(EndRecord));
}

static void append_mesh(GString *records, MeshRecord record, uint32_t last_index) {
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    append_record(records, RECORD_MESH, &record, sizeof record);
    g_string_append_len(records, (const char *)positions, sizeof positions);
    g_string_append_len(records, (const char *)(uint32_t[]){0, 1, last_index}, sizeof(uint32_t[3]));
}

// One material, one mesh and one node.
static GString *create_valid_records() {
    GString *records = g_string_new(nullptr);
    Material material = material_get_default();
    append_record(records, RECORD_MATERIAL, &material, sizeof material);
    append_mesh(records, TRIANGLE_RECORD, 2);
    append_node(records, NO_INDEX);
    append_array(records, SCENE_ARRAY_ATTACHMENTS, &(MeshAttachment){0, 0, NO_INDEX, NO_INDEX}, 1);
    return records;
}

// Frees `records`.
static void assert_rejected(GString *records, const char *expected_text) {
    append_end(records);
    Error error = read_records(records);
    g_string_free(records, TRUE);
    assert_contains(error.message, expected_text);
    assert_int_equal(error.code, ERROR_FAILED);
}

static void assert_record_rejected(RecordType type, const void *payload, size_t size,
                                   const char *expected_text) {
    GString *records = create_valid_records();
    append_record(records, type, payload, size);
    assert_rejected(records, expected_text);
}

TEST(valid_records_are_accepted_and_every_prefix_is_rejected) {
    g_autoptr(GString) records = create_valid_records();
    append_end(records);
    assert_int_equal(read_records(records).code, ERROR_NONE);
    while (records->len > 0)
        assert_int_equal(read_records(g_string_truncate(records, records->len - 1)).code, ERROR_FAILED);
}

static Error transfer_error(ErrorCode code) {
    g_autofree char *bytes = nullptr;
    size_t size;
    FILE *output = open_memstream(&bytes, &size);
    require(output);
    bool is_written = protocol_write_error(output, &(Error){code, "the cause"});
    require(fclose(output) == 0 && is_written);
    g_autoptr(GString) records = g_string_new_len(bytes, (gssize)size);
    return read_records(records);
}

TEST(import_error_codes_are_preserved) {
    const ErrorCode codes[] = {ERROR_FAILED, ERROR_CANCELLED, ERROR_OUT_OF_MEMORY};
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
        Error error = transfer_error(codes[i]);
        assert_int_equal(error.code, codes[i]);
        assert_string_equal(error.message, "the cause");
    }
    assert_int_equal(transfer_error(ERROR_NONE).code, ERROR_FAILED);
    assert_int_equal(transfer_error(ERROR_DEVICE_LOST).code, ERROR_FAILED);
}

TEST(parent_must_precede_child) {
    GString *records = create_valid_records();
    append_node(records, 1);
    assert_rejected(records, "nodes[1].parent is 1; it must be below 1");
}

TEST(node_depth_is_limited) {
    GString *records = create_valid_records();
    for (int parent = 0; parent <= MAX_NODE_DEPTH; parent++)
        append_node(records, parent);
    assert_rejected(records, "depth is 1001; the maximum is 1000");
}

static void assert_array_rejected(SceneArray array, const void *elements, uint32_t count,
                                  const char *expected_text) {
    GString *records = create_valid_records();
    append_array(records, array, elements, count);
    assert_rejected(records, expected_text);
}

TEST(names_must_be_sanitized_and_terminated) {
    assert_array_rejected(SCENE_ARRAY_NAMES, "ok\0\x1B[0m", 8, "offset 4 is not sanitised");
    assert_array_rejected(SCENE_ARRAY_NAMES, "a\xFF", 3, "offset 1 is not sanitised");
    assert_array_rejected(SCENE_ARRAY_NAMES, "abc", 3, "without a NUL");
}

TEST(array_counts_and_unit_are_checked) {
    assert_record_rejected(RECORD_ARRAY, &(ArrayRecord){SCENE_ARRAY_NODES, 2'000'001}, sizeof(ArrayRecord),
                           "2000001 nodes; the maximum is 2000000");
    assert_record_rejected(RECORD_ARRAY, &(ArrayRecord){SCENE_ARRAY_COUNT, 0}, sizeof(ArrayRecord),
                           "array is");
    assert_record_rejected(RECORD_END, &(EndRecord){.unit_meters = NAN}, sizeof(EndRecord), "unit_meters is");
}

TEST(attachment_indices_are_checked) {
    assert_array_rejected(SCENE_ARRAY_ATTACHMENTS, &(MeshAttachment){.node = 1}, 1,
                          "attachments[1].node is 1");
    assert_array_rejected(SCENE_ARRAY_ATTACHMENTS, &(MeshAttachment){.mesh = 1}, 1, "mesh 1 is out of range");
}

TEST(mesh_fields_are_checked) {
    const struct {
        size_t field_offset;
        uint32_t value;
        const char *expected_text;
    } cases[] = {
        {offsetof(MeshRecord, topology), TOPOLOGY_COUNT, "topology is 3"},
        {offsetof(MeshRecord, topology), TOPOLOGY_POINTS, "index_count 3 is invalid for points"},
        {offsetof(MeshRecord, vertex_count), 0, "no positions"},
        {offsetof(MeshRecord, vertex_count), UINT32_MAX, "vertex_count is 4294967295"},
        {offsetof(MeshRecord, index_count), 2, "index_count 2 is invalid for triangles"},
        {offsetof(MeshRecord, attribute_mask), 2, "no positions"},
        {offsetof(MeshRecord, attribute_mask), 1 << VERTEX_ATTRIBUTE_COUNT | 1, "attribute_mask is"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        MeshRecord record = TRIANGLE_RECORD;
        memcpy((char *)&record + cases[i].field_offset, &cases[i].value, sizeof(uint32_t));
        assert_record_rejected(RECORD_MESH, &record, sizeof record, cases[i].expected_text);
    }
    GString *records = create_valid_records();
    append_mesh(records, TRIANGLE_RECORD, 3);
    assert_rejected(records, "index 3 is out of range (vertex_count is 3)");
    MeshRecord record = TRIANGLE_RECORD;
    record.material = 12;
    records = create_valid_records();
    append_mesh(records, record, 2);
    assert_rejected(records, "material 12 is out of range (material_count is 1)");
}

TEST(material_texture_and_string_fields_are_checked) {
    Material material = material_get_default();
    material.textures[TEXTURE_SLOT_NORMAL].uv_set = UV_SET_COUNT;
    assert_record_rejected(RECORD_MATERIAL, &material, sizeof material, "uv_set is 2");
    memset(&material.unlit, 7, 1);
    assert_record_rejected(RECORD_MATERIAL, &material, sizeof material, "unlit is 7");
    assert_record_rejected(RECORD_TEXTURE, &(TextureRecord){1, MAX_TEXTURE_DIMENSION + 1},
                           sizeof(TextureRecord), "height is 16385");
    assert_record_rejected(RECORD_DEPENDENCY, &(uint32_t){MAX_PROTOCOL_STRING_LENGTH + 1}, sizeof(uint32_t),
                           "length is 4096");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_records_are_accepted_and_every_prefix_is_rejected),
        cmocka_unit_test(import_error_codes_are_preserved),
        cmocka_unit_test(parent_must_precede_child),
        cmocka_unit_test(node_depth_is_limited),
        cmocka_unit_test(names_must_be_sanitized_and_terminated),
        cmocka_unit_test(array_counts_and_unit_are_checked),
        cmocka_unit_test(attachment_indices_are_checked),
        cmocka_unit_test(mesh_fields_are_checked),
        cmocka_unit_test(material_texture_and_string_fields_are_checked),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
