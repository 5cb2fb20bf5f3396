#include "rig_harness.h"

static double get_component(tripod_vec3 vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

// Updates `distance` and `normal` if the ray hits a face of the box before `distance`.
static void intersect_box(const HarnessBox *box, const tripod_ray *ray, double *distance,
                          tripod_vec3 *normal) {
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        double direction = get_component(ray->direction, axis);
        if (direction == 0)
            continue;
        double t = (get_component(face % 2 ? box->max : box->min, axis) - get_component(ray->origin, axis)) /
                   direction;
        tripod_vec3 point = tripod_vec3_along(ray->origin, ray->direction, t);
        bool is_hit = t >= 0 && t < *distance;
        for (int other_axis = 0; other_axis < 3; other_axis++)
            is_hit &= other_axis == axis ||
                      (get_component(point, other_axis) >= get_component(box->min, other_axis) &&
                       get_component(point, other_axis) <= get_component(box->max, other_axis));
        if (is_hit) {
            *distance = t;
            *normal = (tripod_vec3){axis == 0, axis == 1, axis == 2};
        }
    }
}

static bool cast_ray(void *context, const tripod_ray *ray, double *distance, tripod_vec3 *normal) {
    const RigHarness *harness = context;
    *distance = INFINITY;
    for (size_t i = 0; i < harness->desc.box_count; i++)
        intersect_box(&harness->desc.boxes[i], ray, distance, normal);
    return isfinite(*distance);
}

static void record_fault(void *context, tripod_notice kind, const char *text) {
    RigHarness *harness = context;
    if (kind == TRIPOD_NOTICE_FAULT && !harness->fault.text[0])
        error_text_set(&harness->fault, "%s", text);
}

static tripod_scene compute_scene_bounds(const RigHarnessDesc *desc) {
    tripod_scene scene = {desc->boxes[0].min, desc->boxes[0].max, desc->z_up};
    for (const HarnessBox *box = desc->boxes; box < desc->boxes + desc->box_count; box++) {
        scene.min = (tripod_vec3){fmin(scene.min.x, box->min.x), fmin(scene.min.y, box->min.y),
                                  fmin(scene.min.z, box->min.z)};
        scene.max = (tripod_vec3){fmax(scene.max.x, box->max.x), fmax(scene.max.y, box->max.y),
                                  fmax(scene.max.z, box->max.z)};
    }
    return scene;
}

bool rig_harness_init(RigHarness *harness, const RigHarnessDesc *desc) {
    static const HarnessBox cube = {{-1, -1, -1}, {1, 1, 1}};
    *harness = (RigHarness){.desc = *desc, .viewport = {1000, 800}};
    if (!desc->boxes) {
        harness->desc.boxes = &cube;
        harness->desc.box_count = 1;
    }
    harness->desc.frame_rate = desc->frame_rate > 0 ? desc->frame_rate : 60;
    harness->scene = compute_scene_bounds(&harness->desc);
    harness->radius = tripod_scene_radius(&harness->scene);
    tripod_pose_start(&harness->scene, harness->viewport.x / harness->viewport.y, &(tripod_start){},
                      &harness->home);

    harness->rig = tripod_rig_create(&(tripod_rig_services){harness, cast_ray, record_fault});
    const char *error_message = !harness->rig  ? "out of memory"
                                : desc->plugin ? tripod_rig_add(harness->rig, desc->plugin)
                                               : nullptr;
    if (error_message) {
        record_fault(harness, TRIPOD_NOTICE_FAULT, error_message);
        return false;
    }
    tripod_rig_set_scene(harness->rig, &harness->scene, &harness->home);
    rig_harness_send_event(harness,
                           (tripod_event){.kind = TRIPOD_EVENT_VIEWPORT, .point = harness->viewport});
    rig_harness_set_pose(harness, harness->home);
    rig_harness_move_pointer(harness, harness->viewport.x / 2, harness->viewport.y / 2);

    int32_t index =
        tripod_rig_find(harness->rig, desc->plugin && !desc->name ? desc->plugin->name : desc->name);
    if (index < 0)
        record_fault(harness, TRIPOD_NOTICE_FAULT, "no controller has the requested name");
    rig_harness_send_event(harness, (tripod_event){.kind = TRIPOD_EVENT_SWITCH, .code = (uint32_t)index});
    return !harness->fault.text[0];
}

void rig_harness_deinit(RigHarness *harness) {
    tripod_rig_destroy(harness->rig);
    harness->rig = nullptr;
}

void rig_harness_send_event(RigHarness *harness, tripod_event event) {
    event.time = harness->time;
    tripod_rig_send(harness->rig, &event);
}

void rig_harness_move_pointer(RigHarness *harness, double x, double y) {
    harness->pointer = (tripod_vec2){x, y};
    rig_harness_send_event(harness, (tripod_event){.kind = TRIPOD_EVENT_POINTER, .point = harness->pointer});
}

void rig_harness_set_button(RigHarness *harness, uint32_t button, bool is_pressed) {
    rig_harness_send_event(harness,
                           (tripod_event){.kind = TRIPOD_EVENT_BUTTON, .code = button, .on = is_pressed});
}

void rig_harness_drag_pointer(RigHarness *harness, uint32_t button, double delta_x, double delta_y) {
    rig_harness_set_button(harness, button, true);
    rig_harness_move_pointer(harness, harness->pointer.x + delta_x, harness->pointer.y + delta_y);
    rig_harness_set_button(harness, button, false);
}

void rig_harness_scroll_wheel(RigHarness *harness, double notches) {
    rig_harness_send_event(harness, (tripod_event){.kind = TRIPOD_EVENT_WHEEL, .value = notches});
}

void rig_harness_set_key(RigHarness *harness, tripod_axis axis, bool is_pressed) {
    rig_harness_send_event(
        harness, (tripod_event){.kind = TRIPOD_EVENT_KEY, .code = axis, .value = 1, .on = is_pressed});
}

void rig_harness_trigger_action(RigHarness *harness, uint32_t action) {
    rig_harness_send_event(harness, (tripod_event){.kind = TRIPOD_EVENT_ACTION, .code = action, .on = true});
    rig_harness_send_event(harness, (tripod_event){.kind = TRIPOD_EVENT_ACTION, .code = action});
}

void rig_harness_set_pose(RigHarness *harness, tripod_pose pose) {
    rig_harness_send_event(harness, (tripod_event){.kind = TRIPOD_EVENT_JUMP, .pose = pose});
}

bool rig_harness_set_parameter(RigHarness *harness, const char *key, double value) {
    uint32_t active_index = tripod_rig_active(harness->rig);
    return tripod_rig_set_parameter(harness->rig, active_index,
                                    (uint32_t)tripod_rig_find_parameter(harness->rig, active_index, key),
                                    value);
}

tripod_pose rig_harness_advance_time(RigHarness *harness, double seconds) {
    double start_time = harness->time;
    for (long frame = 1; (double)frame < seconds * harness->desc.frame_rate - 1e-6; frame++)
        tripod_rig_frame(harness->rig, start_time + (double)frame / harness->desc.frame_rate);
    harness->time = start_time + seconds;
    return tripod_rig_frame(harness->rig, harness->time);
}

tripod_pose rig_harness_make_view(const RigHarness *harness, double azimuth, double elevation) {
    tripod_vec3 eye =
        tripod_vec3_along(tripod_vec3_mix(harness->scene.min, harness->scene.max, 0.5),
                          tripod_scene_direction(&harness->scene, azimuth, elevation), 3 * harness->radius);
    tripod_pose pose;
    tripod_pose_start(&harness->scene, 1, &(tripod_start){.eye = &eye}, &pose);
    return pose;
}

double compute_rotation_angle(const tripod_pose *from, const tripod_pose *to) {
    return tripod_vec3_length(
        tripod_quat_to_turn(tripod_quat_multiply(to->orientation, tripod_quat_inverse(from->orientation))));
}

void rig_harness_add_bookmarks(RigHarness *harness) {
    const tripod_pose poses[] = {rig_harness_make_view(harness, 100, 10),
                                 rig_harness_make_view(harness, 200, 50),
                                 rig_harness_make_view(harness, 290, 20)};
    if (!tripod_rig_set_bookmarks(harness->rig, poses, sizeof poses / sizeof *poses))
        record_fault(harness, TRIPOD_NOTICE_FAULT, "out of memory");
}
