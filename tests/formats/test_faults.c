// A load that is cancelled, whose file is truncated meanwhile, or whose importer process fails.
#include "model_loading.h"
#include "temporary_directory.h"

#include <errno.h>
#include <sys/wait.h>

#define LARGE_MODEL "large.obj"
#define IMPORTED_MODEL FILES "mirrored.gltf"
#define TEXTURED_MODEL FILES "spaced name.obj"

// A RECORD_PROGRESS of 0.9.
#define REPORT_PROGRESS_AND_HANG "printf 'pirt\\315\\314\\314\\314\\314\\314\\354?'; exec sleep 1000"

typedef struct ObservedLoad {
    atomic_bool cancel;
    double fraction;
    int report_count;
    Error error;
} ObservedLoad;

typedef void ProgressCallback(void *context, double fraction);

static void write_large_model() {
    g_autoptr(GString) text = g_string_new("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    g_string_append_printf(text, "%*s", 2000000, "");
    for (size_t i = 100; i < text->len; i += 100)
        text->str[i] = '\n';
    write_file(LARGE_MODEL, text->str, -1);
}

static void write_mock_importer(const char *commands) {
    g_autofree char *script = g_strconcat("#!/bin/sh\nulimit -c 0\n", commands, "\n", nullptr);
    write_file("tripod-import", script, -1);
}

static SceneState *load_observed(ObservedLoad *load, const char *path, ProgressCallback *on_progress) {
    SceneState *scene =
        model_load(&(ModelRequest){path, ".", &load->cancel, on_progress, load}, &load->error);
    assert_true(waitpid(-1, nullptr, WNOHANG) < 0 && errno == ECHILD); // no importer process remains
    return scene;
}

// Returns the number of progress reports.
static int assert_load_fails(const char *path, ProgressCallback *on_progress, ErrorCode expected_code,
                             const char *expected_text) {
    ObservedLoad load = {};
    assert_null(load_observed(&load, path, on_progress));
    assert_true(g_str_has_prefix(load.error.message, path));
    assert_contains(load.error.message, expected_text);
    assert_int_equal(load.error.code, expected_code);
    return load.report_count;
}

static void count_report(void *context, double fraction) {
    ObservedLoad *load = context;
    assert_true(fraction > load->fraction);
    load->fraction = fraction;
    load->report_count++;
}

static void cancel_load(void *context, double fraction) {
    count_report(context, fraction);
    ((ObservedLoad *)context)->cancel = true;
}

static void truncate_large_model(void *, double) {
    assert_int_equal(truncate(LARGE_MODEL, 10), 0);
}

TEST(progress_increases_to_one) {
    write_large_model();
    ObservedLoad load = {};
    g_autoptr(SceneState) scene = load_observed(&load, LARGE_MODEL, count_report);
    assert_non_null(scene);
    assert_between(load.report_count, 10, 100);
    assert_near(load.fraction, 1, 0);
}

TEST(cancellation_stops_reader_immediately) {
    write_large_model();
    assert_int_equal(assert_load_fails(LARGE_MODEL, cancel_load, ERROR_CANCELLED, "cancelled"), 1);
}

TEST(truncation_during_load_is_reported) {
    write_large_model();
    assert_load_fails(LARGE_MODEL, truncate_large_model, ERROR_FAILED, "truncated during the load");
}

TEST(cancellation_kills_unresponsive_importer) {
    write_mock_importer(REPORT_PROGRESS_AND_HANG);
    assert_load_fails(IMPORTED_MODEL, cancel_load, ERROR_CANCELLED, "cancelled");
    assert_load_fails(TEXTURED_MODEL, cancel_load, ERROR_CANCELLED, "cancelled");
}

TEST(importer_termination_cause_is_reported) {
    assert_load_fails(IMPORTED_MODEL, nullptr, ERROR_FAILED, "cannot start the importer");
    const char *cases[][2] = {{"kill -SEGV $$", "crashed"},
                              {"kill -XCPU $$", "CPU time limit"},
                              {"exit 7", "status 7"},
                              {"echo nonsense", "invalid record"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_mock_importer(cases[i][0]);
        assert_load_fails(IMPORTED_MODEL, nullptr, ERROR_FAILED, cases[i][1]);
    }
}

TEST(image_decoder_crash_keeps_geometry_and_dependencies) {
    write_mock_importer("kill -SEGV $$");
    g_autoptr(SceneState) scene = load_observed(&(ObservedLoad){}, TEXTURED_MODEL, nullptr);
    require(scene && scene->asset->warning_count == 1);
    assert_contains(scene->asset->warnings[0], "crashed");
    assert_false(scene->asset->materials[0].textures[TEXTURE_SLOT_BASE_COLOR].used);
    assert_int_equal(scene->asset->dependency_count, 2);
}

int main() {
    const struct CMUnitTest tests[] = {
        TEST_IN_TEMPORARY_DIRECTORY(progress_increases_to_one),
        TEST_IN_TEMPORARY_DIRECTORY(cancellation_stops_reader_immediately),
        TEST_IN_TEMPORARY_DIRECTORY(truncation_during_load_is_reported),
        TEST_IN_TEMPORARY_DIRECTORY(cancellation_kills_unresponsive_importer),
        TEST_IN_TEMPORARY_DIRECTORY(importer_termination_cause_is_reported),
        TEST_IN_TEMPORARY_DIRECTORY(image_decoder_crash_keeps_geometry_and_dependencies),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
