// Conversion to UTF-8, and the reader rules that must not depend on the encoding.
#include "base/text_encoding.h"
#include "model_loading.h"
#include "temporary_directory.h"

#define assert_decodes_to(literal, expected) check_decoding(literal, sizeof(literal) - 1, expected)

static void check_decoding(const char *bytes, size_t size, const char *expected) {
    size_t text_size;
    g_autofree char *text = text_decode_bytes(bytes, size, &text_size, &(Error){});
    require(text);
    assert_string_equal(text, expected);
    assert_int_equal(text_size, strlen(expected));
}

TEST(byte_order_mark_selects_encoding) {
    assert_decodes_to("", "");
    assert_decodes_to("\xFF\xFE", "");
    assert_decodes_to("\xEF\xBB\xBFx\u20AC", "x\u20AC");
    assert_decodes_to("\xFF\xFEx\0\xAC\x20\x3D\xD8\x97\xDE", "x\u20AC\U0001F697");
    assert_decodes_to("\xFE\xFF\0x\x20\xAC", "x\u20AC");
    assert_decodes_to("caf\xE9", "caf\xE9");
}

TEST(invalid_utf16_reports_byte_offset) {
    Error error;
    size_t text_size;
    assert_null(text_decode_bytes("\xFF\xFEx\0y", 5, &text_size, &error));
    assert_contains(error.message, "byte 4");
    assert_null(text_decode_bytes("\xFF\xFE\x3D\xD8x\0", 6, &text_size, &error));
    assert_contains(error.message, "byte 2");
}

TEST(windows_1252_is_converted) {
    g_autofree char *text = text_decode_windows_1252("\x80\x80\xE9", &(Error){});
    require(text);
    assert_string_equal(text, "\u20AC\u20AC\u00E9");
    assert_null(text_decode_windows_1252("\x81", &(Error){}));
}

TEST(utf8_file_is_not_copied) {
    write_file("model.obj", "\xEF\xBB\xBFv 0", -1);
    ByteSource source;
    Error error;
    char bytes[4] = {};
    require(byte_source_open(&source, "model.obj", &error) && byte_source_decode_text(&source, &error));
    assert_true(source.is_file && !source.decoded_text && source.size == 3);
    assert_true(byte_source_read(&source, 0, bytes, 3, &error));
    assert_string_equal(bytes, "v 0");
    byte_source_close(&source);
}

// The first name is Shift JIS, whose second byte equals a backslash.
TEST(backslash_attached_to_name_is_literal) {
    const char *names[] = {"\x95\\", "steel\\"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *library = g_strdup_printf("newmtl %s\nKd 1 0 0\n", names[i]);
        g_autofree char *model = g_strdup_printf(
            "  o %s\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl\\\n%s\r\nf 1 2\\\n3\n", names[i], names[i]);
        write_file("model.mtl", library, -1);
        g_autoptr(SceneState) scene = load_text("model.obj", model);
        assert_int_equal(scene->asset->warning_count, 0);
        assert_near(scene_compute_surface_area(scene), 0.5, 0);
        assert_near(scene->asset->materials[0].base_color[1], 0, 0);
    }
}

TEST(binary_stl_title_may_start_with_byte_order_mark) {
    g_autofree char *bytes = nullptr;
    size_t size;
    require(g_file_get_contents(FILES "solid-header.stl", &bytes, &size, nullptr));
    g_strlcpy(bytes, "\xEF\xBB\xBF", size);
    g_autoptr(SceneState) scene = load_bytes("padded.stl", bytes, size + 1);
    assert_near(scene_compute_surface_area(scene), 22, 1e-6);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(byte_order_mark_selects_encoding),
        cmocka_unit_test(invalid_utf16_reports_byte_offset),
        cmocka_unit_test(windows_1252_is_converted),
        TEST_IN_TEMPORARY_DIRECTORY(utf8_file_is_not_copied),
        TEST_IN_TEMPORARY_DIRECTORY(backslash_attached_to_name_is_literal),
        cmocka_unit_test(binary_stl_title_may_start_with_byte_order_mark),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
