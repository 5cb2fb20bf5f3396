// Embeds tripod's cameras in a program: sends events to a rig, and prints its matrices. Valid C11 and C++11.
#include <stdio.h>
#include <string.h>
#include <tripod/projection.h>
#include <tripod/rig.h>

static tripod_event make_event(double time, tripod_event_kind kind) {
    tripod_event event;
    memset(&event, 0, sizeof event);
    event.time = time;
    event.kind = kind;
    return event;
}

static void send_point(tripod_rig *rig, double time, tripod_event_kind kind, double x, double y) {
    tripod_event event = make_event(time, kind);
    event.point.x = x;
    event.point.y = y;
    tripod_rig_send(rig, &event);
}

static void print_matrix(const char *name, const float matrix[16]) {
    printf("%s", name);
    for (int i = 0; i < 16; i++)
        printf(" %.4f", (double)matrix[i]);
    printf("\n");
}

int main(void) {
    const double width = 800, height = 400;
    const tripod_scene scene = {{-1, -1, -1}, {1, 1, 1}, false};
    const tripod_vec3 eye = {0, 0, 5};
    const tripod_start start = {&eye, NULL, 45, TRIPOD_PERSPECTIVE};
    tripod_event jump = make_event(0, TRIPOD_EVENT_JUMP);
    if (!tripod_pose_start(&scene, width / height, &start, &jump.pose))
        return 1;

    tripod_rig *rig = tripod_rig_create(NULL); // with a cast_ray service, zoom and pan track surfaces
    if (!rig)
        return 1;
    tripod_rig_set_scene(rig, &scene, &jump.pose);
    tripod_rig_send(rig, &jump);
    send_point(rig, 0, TRIPOD_EVENT_VIEWPORT, width, height);

    // A left drag of 300 pixels, which orbits by 90 degrees.
    send_point(rig, 0, TRIPOD_EVENT_POINTER, 400, 200);
    tripod_event press = make_event(0.1, TRIPOD_EVENT_BUTTON);
    press.code = TRIPOD_BUTTON_LEFT;
    press.on = true;
    tripod_rig_send(rig, &press);
    send_point(rig, 0.2, TRIPOD_EVENT_POINTER, 700, 200);

    tripod_pose pose = tripod_rig_frame(rig, 1.0); // call it once a frame while tripod_rig_moving is true
    float matrix[16];
    tripod_pose_world_view(&pose, matrix);
    print_matrix("view", matrix);
    tripod_pose_projection(&pose, width / height, 0.1, 100, TRIPOD_CLIP_VULKAN, matrix);
    print_matrix("vulkan", matrix);
    tripod_pose_projection(&pose, width / height, 0.1, 100, TRIPOD_CLIP_OPENGL, matrix);
    print_matrix("opengl", matrix);
    tripod_rig_destroy(rig);
    return 0;
}
