// Creation and destruction of a rig, and its scene.
#include "host_services.h"
#include "rig_state.h"
#include "update.h"

#include "builtin/builtin.h"

#include <stdlib.h>

tripod_rig *tripod_rig_create(const tripod_rig_services *services) {
    tripod_rig *rig = calloc(1, sizeof *rig);
    if (!rig)
        return nullptr;
    if (services)
        rig->services = *services;
    rig_init_host(rig);
    rig->viewport = (tripod_vec2){1280, 720};
    rig->frame_time_budget = MAX_FRAME_DURATION;
    if (tripod_rig_add(rig, &tripod_orbit) || tripod_rig_add(rig, &tripod_fps) ||
        tripod_rig_add(rig, &tripod_focus) ||
        !controller_instance_start(rig_get_active_instance(rig), &rig->host)) {
        tripod_rig_destroy(rig);
        return nullptr;
    }

    tripod_scene cube = {.min = {-1, -1, -1}, .max = {1, 1, 1}};
    tripod_pose_start(&cube, rig->viewport.x / rig->viewport.y, &(tripod_start){}, &rig->home);
    rig->smoother.displayed = rig->home;
    tripod_rig_set_scene(rig, &cube, &rig->home);
    return rig;
}

void tripod_rig_destroy(tripod_rig *rig) {
    if (!rig)
        return;
    for (uint32_t i = 0; i < rig->instance_count; i++)
        controller_instance_destroy(rig->instances[i]);
    free(rig->instances);
    free(rig->bookmarks);
    free(rig);
}

void tripod_rig_set_scene(tripod_rig *rig, const tripod_scene *scene, const tripod_pose *home) {
    rig->scene = *scene;
    rig->host.min = scene->min;
    rig->host.max = scene->max;
    rig->host.up = tripod_scene_up(scene);
    rig->host.radius = tripod_scene_radius(scene);
    if (tripod_pose_valid(home))
        rig->home = *home;
    rig_reset_pose(rig, tripod_rig_pose(rig));
}
