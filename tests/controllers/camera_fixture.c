#include "camera_fixture.h"

#include <stdio.h>

static const char *const bundled_plugin_paths[] = {"plugins/arcball.so", "plugins/map.so", "plugins/path.so",
                                                   "plugins/walk.so"};
static Plugin *bundled_plugins[ARRAY_LENGTH(bundled_plugin_paths)];

Plugin *load_built_plugin(const char *relative_path, bool in_process) {
    char path[4096];
    ErrorText error;
    snprintf(path, sizeof path, "%s/%s", BUILD_DIR, relative_path);
    Plugin *plugin = plugin_load(
        &(PluginDesc){.path = path, .helper_path = BUILD_DIR "/tripod-plugin-host", .in_process = in_process},
        &error);
    if (!plugin)
        print_error("%s: %s\n", relative_path, error.text);
    require(plugin);
    return plugin;
}

void fixture_init(RigHarness *harness, const char *name, const RigHarnessDesc *desc) {
    RigHarnessDesc orbit_desc = desc ? *desc : (RigHarnessDesc){};
    orbit_desc.name = "orbit";
    require(rig_harness_init(harness, &orbit_desc));
    for (size_t i = 0; i < ARRAY_LENGTH(bundled_plugin_paths); i++) {
        if (!bundled_plugins[i])
            bundled_plugins[i] = load_built_plugin(bundled_plugin_paths[i], true);
        assert_null(tripod_rig_add(harness->rig, plugin_get_controller(bundled_plugins[i])));
    }
    switch_controller(harness, name);
}

void fixture_deinit(RigHarness *harness) {
    rig_harness_deinit(harness);
    assert_string_equal(harness->fault.text, "");
}

int unload_bundled_plugins(void **) {
    for (size_t i = 0; i < ARRAY_LENGTH(bundled_plugin_paths); i++)
        plugin_unload(bundled_plugins[i]);
    return 0;
}

void switch_controller(RigHarness *harness, const char *name) {
    int32_t index = tripod_rig_find(harness->rig, name);
    require(index >= 0);
    rig_harness_send_event(harness, (tripod_event){.kind = TRIPOD_EVENT_SWITCH, .code = (uint32_t)index});
}

void send_simple_event(RigHarness *harness, tripod_event_kind kind) {
    rig_harness_send_event(harness, (tripod_event){.kind = kind});
}

void set_modifiers(RigHarness *harness, uint32_t modifiers) {
    rig_harness_send_event(harness, (tripod_event){.kind = TRIPOD_EVENT_MODIFIERS, .code = modifiers});
}

void send_double_click(RigHarness *harness) {
    rig_harness_drag_pointer(harness, LEFT, 0, 0);
    rig_harness_advance_time(harness, 0.1);
    rig_harness_drag_pointer(harness, LEFT, 0, 0);
}

const char *get_active_name(const RigHarness *harness) {
    return tripod_rig_controller(harness->rig, tripod_rig_active(harness->rig))->name;
}

tripod_pose get_pose(const RigHarness *harness) {
    return tripod_rig_pose(harness->rig);
}

tripod_pose advance_until_settled(RigHarness *harness) {
    return rig_harness_advance_time(harness, 3);
}

tripod_pose make_look_at_pose(const RigHarness *harness, tripod_vec3 eye, tripod_vec3 target) {
    tripod_pose pose;
    require(tripod_pose_start(&harness->scene, 1, &(tripod_start){.eye = &eye, .target = &target}, &pose));
    return pose;
}

double get_azimuth(tripod_pose pose) {
    tripod_vec3 right = tripod_pose_right(&pose);
    return atan2(-right.z, right.x) / TRIPOD_RADIANS;
}

static tripod_vec2 project_point(const RigHarness *harness, tripod_vec3 point) {
    tripod_pose pose = get_pose(harness);
    tripod_vec2 pixel;
    require(tripod_pose_project(&pose, harness->viewport, point, &pixel));
    return pixel;
}

double measure_pixel_error(const RigHarness *harness, tripod_vec3 point, tripod_vec2 pixel) {
    tripod_vec2 projected = project_point(harness, point);
    return hypot(projected.x - pixel.x, projected.y - pixel.y);
}

tripod_vec2 move_pointer_to_point(RigHarness *harness, tripod_vec3 point) {
    tripod_vec2 pixel = project_point(harness, point);
    rig_harness_move_pointer(harness, pixel.x, pixel.y);
    return pixel;
}
