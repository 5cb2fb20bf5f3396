// The session module without engine/app: no flags, model files or GPU.
#include "session/session.h"
#include "session/viewport.h"
#include "temporary_directory.h"

#include <tripod/helpers.h>

static const char config_path[] = "config.ini";

static SceneState *load_cube(const char *, Error *error) {
    return scene_state_create_cube(error);
}

static void ignore_notice(void *, bool, const char *) {
}

static void fail_on_log(void *, const char *text) {
    fail_msg("%s", text);
}

static void fail_on_rig_notice(void *, tripod_notice, const char *text) {
    fail_msg("%s", text);
}

static Session *create_session(SessionOptions options, const Config *config) {
    options.width = 400;
    options.height = 300;
    Error error;
    Session *session = session_create(
        &options,
        &(SessionDesc){
            .config = config, .load_scene = load_cube, .on_notice = ignore_notice, .on_log = fail_on_log},
        &error);
    require(session);
    return session;
}

static Document *create_cube_document() {
    Error error;
    SceneState *scene = scene_state_create_cube(&error);
    Document *document = scene ? document_create(scene, &error) : nullptr;
    require(document);
    return document;
}

static void set_parameter(Session *session, const char *name, double value) {
    Error error;
    require(session_send(session, &(Event){.kind = EVENT_SET, .text = name, .value = value}, &error));
}

static size_t save_parameters(Session *session) {
    Error error;
    size_t saved_count;
    require(session_save_parameters(session, &saved_count, &error));
    return saved_count;
}

TEST(save_merges_only_changed_parameters_into_current_file) {
    write_file(config_path,
               "[all]\nflight_time = 1\n[orbit]\nsensitivity = 0.5\nturn_speed = 50\nmax_yaw = 999\n");
    Config *config = config_read(config_path);
    Session *session = create_session((SessionOptions){}, config);

    const char *edited = "[all]\nflight_time = 2\n[orbit]\nsensitivity = 0.7\nzoom_step = 0.6";
    write_file(config_path, edited);
    assert_int_equal(save_parameters(session), 0);
    assert_file_equals(config_path, edited);

    set_parameter(session, "orbit.damping", 0.25);
    assert_int_equal(save_parameters(session), 1);
    assert_file_equals(
        config_path, "[all]\nflight_time = 2\n[orbit]\nsensitivity = 0.7\nzoom_step = 0.6\ndamping = 0.25\n");

    // A saved parameter no longer counts as changed.
    write_file(config_path, "[orbit]\ndamping = 0.5\nsensitivity = 0.7\n");
    set_parameter(session, "orbit.sensitivity", 0.3);
    assert_int_equal(save_parameters(session), 1);
    assert_file_equals(config_path, "[orbit]\ndamping = 0.5\nsensitivity = 0.3\n");
    session_destroy(session);
    config_destroy(config);
}

TEST(viewports_on_one_document_move_independently) {
    Error error;
    Document *document = create_cube_document();
    Viewport *viewports[2];
    for (size_t i = 0; i < G_N_ELEMENTS(viewports); i++) {
        viewports[i] =
            viewport_create(&(ViewportDesc){.size = {400, 400}, .on_notice = fail_on_rig_notice}, &error);
        require(viewports[i]);
        viewport_set_document(viewports[i], document);
        tripod_pose pose = {.eye = {0, 0, 5 + 5 * (double)i}, .orientation.w = 1, .distance = 1, .fov = 45};
        viewport_send(viewports[i], (tripod_event){.kind = TRIPOD_EVENT_JUMP, .pose = pose});
        viewport_apply_input(viewports[i], &(Event){.kind = EVENT_SIZE, .point = {400, 400}});
        viewport_apply_input(viewports[i], &(Event){.kind = EVENT_CURSOR, .point = {200, 200}});
    }
    for (size_t i = 0; i < G_N_ELEMENTS(viewports); i++) {
        viewport_send(viewports[i], (tripod_event){.kind = TRIPOD_EVENT_PICK_PIVOT});
        assert_near(tripod_rig_pose(viewports[i]->rig).distance, 4 + 5 * (double)i,
                    1e-9); // to the face at z = 1
        viewport_destroy(viewports[i]);
    }
    document_destroy(document);
}

TEST(sessions_borrow_one_document) {
    Error error;
    Document *document = create_cube_document();
    Session *first = create_session((SessionOptions){}, nullptr);
    Session *second = create_session((SessionOptions){.controller = "fps", .fov = 20}, nullptr);
    require(session_use_document(first, document, &error) && session_use_document(second, document, &error));
    assert_ptr_equal(session_get_scene(first), session_get_scene(second));
    assert_true(session_get_pose(second).distance > session_get_pose(first).distance);
    session_destroy(first);
    assert_true(session_restart(second, nullptr, &error));
    assert_string_equal(session_get_controller(second)->name, "fps");
    session_destroy(second);
    document_destroy(document);
}

TEST(restart_controller_overrides_recording) {
    Error error;
    const char text[] = "0 switch orbit\n0 start\n1 switch fps\n2 frame\n";
    Script *script = script_parse("recording", text, strlen(text), &error);
    Session *session = create_session((SessionOptions){}, nullptr);
    require(script && session_open(session, nullptr, &error));
    const char *cases[][2] = {{"focus", "focus"}, {nullptr, "fps"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        SessionFrame frame;
        require(session_restart(session, cases[i][0], &error) && session_play(session, script, 0, &error));
        assert_int_equal(session_step(session, &frame, &error), STEP_FRAME);
        assert_string_equal(session_get_controller(session)->name, cases[i][1]);
    }
    session_destroy(session);
    script_destroy(script);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(save_merges_only_changed_parameters_into_current_file),
        cmocka_unit_test(viewports_on_one_document_move_independently),
        cmocka_unit_test(sessions_borrow_one_document),
        cmocka_unit_test(restart_controller_overrides_recording),
    };
    return cmocka_run_group_tests(tests, enter_temporary_directory, remove_temporary_directory);
}
