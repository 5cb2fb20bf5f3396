// Builds glTF files in tests. JSON is written with single quotes.
#pragma once

#include "formats/gltf/gltf_accessor.h"
#include "gltf_loading.h"
#include "model_loading.h"

// Accessor 0 is the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0). Accessor N is in buffer view N.
typedef struct GltfFixture {
    GString *bytes, *views, *accessors;
    int accessor_count;
} GltfFixture;

#define TRIANGLE_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"

static inline void add_accessor_bytes(GltfFixture *fixture, const char *accessor_members,
                                      const char *view_members, const void *bytes, size_t size) {
    const char *separator = fixture->accessor_count > 0 ? "," : "";
    g_string_append_printf(fixture->views, "%s{%s'buffer':0,'byteOffset':%zu,'byteLength':%zu}", separator,
                           view_members, fixture->bytes->len, size);
    g_string_append_printf(fixture->accessors, "%s{%s,'bufferView':%d}", separator, accessor_members,
                           fixture->accessor_count++);
    g_string_append_len(fixture->bytes, bytes, (gssize)size);
}

static inline void add_typed_accessor(GltfFixture *fixture, const char *type,
                                      GltfComponentType component_type, const void *bytes, size_t size) {
    size_t dimension = g_ascii_isdigit(type[3]) ? type[3] - '0' : 1;
    size_t element_size =
        gltf_get_component_size(component_type) * dimension * (type[0] == 'M' ? dimension : 1);
    g_autofree char *members = g_strdup_printf("'type':'%s','componentType':%u,'count':%zu,'normalized':true",
                                               type, component_type, size / element_size);
    add_accessor_bytes(fixture, members, "", bytes, size);
}

// Integers are normalised.
#define ADD_ACCESSOR(fixture, type, Component, ...)                                                          \
    add_typed_accessor(fixture, type,                                                                        \
                       _Generic((Component){},                                                               \
                           float: GLTF_FLOAT,                                                                \
                           uint8_t: GLTF_UNSIGNED_BYTE,                                                      \
                           int16_t: GLTF_SHORT,                                                              \
                           uint16_t: GLTF_UNSIGNED_SHORT),                                                   \
                       (Component[]){__VA_ARGS__}, sizeof((Component[]){__VA_ARGS__}))

static inline GltfFixture create_fixture() {
    GltfFixture fixture = {g_string_new(nullptr), g_string_new(nullptr), g_string_new(nullptr), 0};
    ADD_ACCESSOR(&fixture, "VEC3", float, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return fixture;
}

// Frees the fixture. `members` are those of the root object.
static inline SceneState *read_fixture(GltfFixture fixture, const char *members, Error *error) {
    g_autoptr(GString) bytes = fixture.bytes, views = fixture.views, accessors = fixture.accessors;
    g_autofree char *data = g_base64_encode((const guchar *)bytes->str, bytes->len);
    g_autofree char *text = g_strdup_printf("{%s,'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu,'uri'"
                                            ":'data:;base64,%s'}],'bufferViews':[%s],'accessors':[%s]}",
                                            members, bytes->len, data, views->str, accessors->str);
    return read_gltf_bytes(g_strdelimit(text, "'", '"'), strlen(text), error);
}

// `expected_warning` is part of the only warning, or nullptr if there must be none.
static inline SceneState *load_fixture(GltfFixture fixture, const char *members,
                                       const char *expected_warning) {
    Error error = {};
    SceneState *scene = read_fixture(fixture, members, &error);
    assert_string_equal(error.message, "");
    require(scene);
    assert_string_equal(
        scene->asset->warning_count > !!expected_warning ? scene->asset->warnings[!!expected_warning] : "",
        "");
    if (expected_warning) {
        require(scene->asset->warning_count == 1);
        assert_contains(scene->asset->warnings[0], expected_warning);
    }
    return scene;
}

static inline void assert_fixture_rejected(GltfFixture fixture, const char *members,
                                           const char *expected_text) {
    Error error = {};
    g_autoptr(SceneState) scene = read_fixture(fixture, members, &error);
    assert_null(scene);
    assert_contains(error.message, expected_text);
}

#define assert_point(point, expected_x, expected_y, expected_z)                                              \
    assert_near(                                                                                             \
        tripod_vec3_length(tripod_vec3_sub(point, (tripod_vec3){expected_x, expected_y, expected_z})), 0,    \
        1e-4)
