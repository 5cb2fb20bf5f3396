#include "session/viewport.h"

#include "base/clock.h"

#include <math.h>

static bool cast_ray(void *context, const tripod_ray *ray, double *distance, tripod_vec3 *normal) {
    const Viewport *viewport = context;
    tripod_pose pose = tripod_rig_pose(viewport->rig);
    Ray query = {ray->origin, ray->direction, INFINITY, ray_tolerance_from_view(&pose, viewport->size.y)};
    RayHit hit;
    if (!viewport->document || !document_cast_ray(viewport->document, query, &hit))
        return false;
    *distance = hit.distance;
    *normal = hit.normal;
    return true;
}

static void forward_notice(void *context, tripod_notice kind, const char *text) {
    const Viewport *viewport = context;
    viewport->desc.on_notice(viewport->desc.context, kind, text);
}

Viewport *viewport_create(const ViewportDesc *desc, Error *error) {
    Viewport *viewport = g_new(Viewport, 1);
    tripod_rig *rig = tripod_rig_create(
        &(tripod_rig_services){.context = viewport, .cast_ray = cast_ray, .notice = forward_notice});
    if (!rig) {
        g_free(viewport);
        error_set_code(error, ERROR_OUT_OF_MEMORY, "out of memory for the camera rig");
        return nullptr;
    }
    *viewport = (Viewport){.desc = *desc,
                           .rig = rig,
                           .size = desc->size,
                           .home = tripod_rig_pose(rig),
                           .bookmarks = g_array_new(FALSE, FALSE, sizeof(tripod_pose)),
                           .bookmark_up_axes = g_array_new(FALSE, FALSE, sizeof(UpAxis))};
    return viewport;
}

void viewport_destroy(Viewport *viewport) {
    if (!viewport)
        return;
    tripod_rig_destroy(viewport->rig);
    g_array_unref(viewport->bookmarks);
    g_array_unref(viewport->bookmark_up_axes);
    g_free(viewport);
}

const tripod_controller *viewport_get_controller(const Viewport *viewport) {
    return tripod_rig_controller(viewport->rig, tripod_rig_active(viewport->rig));
}

// ---- The scene ----

static void update_rig_scene(Viewport *viewport) {
    tripod_scene bounds = document_get_bounds(viewport->document, viewport->z_up);
    tripod_rig_set_scene(viewport->rig, &bounds, &viewport->home);
}

void viewport_set_document(Viewport *viewport, Document *document) {
    viewport->document = document;
    update_rig_scene(viewport);
}

void viewport_set_z_up(Viewport *viewport, bool z_up) {
    viewport->z_up = z_up;
    update_rig_scene(viewport);
}

void viewport_set_home(Viewport *viewport, const tripod_pose *home) {
    viewport->home = *home;
    update_rig_scene(viewport);
}

// ---- Input ----

void viewport_send(Viewport *viewport, tripod_event event) {
    double start_time = clock_get_seconds();
    event.time = viewport->time;
    tripod_rig_send(viewport->rig, &event);
    viewport->rig_seconds += clock_get_seconds() - start_time;
}

void viewport_advance_to_frame(Viewport *viewport) {
    double start_time = clock_get_seconds();
    tripod_rig_frame(viewport->rig, viewport->time);
    viewport->rig_seconds += clock_get_seconds() - start_time;
}

static void set_pointer_captured(Viewport *viewport, bool is_captured) {
    if (is_captured != viewport->is_pointer_captured)
        viewport_send(viewport, (tripod_event){.kind = TRIPOD_EVENT_CAPTURE, .on = is_captured});
    viewport->is_pointer_captured = is_captured;
}

void viewport_apply_input(Viewport *viewport, const Event *event) {
    tripod_event rig_event = {
        .point = event->point, .value = event->value, .code = event->code, .on = event->code};
    switch (event->kind) {
    case EVENT_SIZE: rig_event.kind = TRIPOD_EVENT_VIEWPORT; break;
    case EVENT_CURSOR: rig_event.kind = TRIPOD_EVENT_POINTER; break;
    case EVENT_SCROLL: rig_event.kind = TRIPOD_EVENT_WHEEL; break;
    case EVENT_FOCUS: rig_event.kind = TRIPOD_EVENT_FOCUS; break;
    case EVENT_MODIFIERS: rig_event.kind = TRIPOD_EVENT_MODIFIERS; break;
    case EVENT_STICK: rig_event.kind = TRIPOD_EVENT_STICK; break;
    default: return;
    }
    viewport_send(viewport, rig_event);
    if (event->kind == EVENT_FOCUS && !event->code)
        set_pointer_captured(viewport, false);
    if (event->kind == EVENT_SIZE && event->point.x >= 1 && event->point.y >= 1) // as the rig requires
        viewport->size = event->point;
}

// ---- Actions ----

void viewport_set_action_held(Viewport *viewport, Action action, bool is_held) {
    tripod_event event = {.kind = TRIPOD_EVENT_KEY, .on = is_held};
    if (action >= ACTION_COUNT) {
        event.kind = TRIPOD_EVENT_ACTION;
        event.code = action - ACTION_COUNT;
    } else if (action <= ACTION_DRAG_RIGHT) {
        event.kind = TRIPOD_EVENT_BUTTON;
        event.code = TRIPOD_BUTTON_LEFT << (action - ACTION_DRAG_LEFT);
    } else {
        event.code = (action - ACTION_MOVE_LEFT) / 2;
        event.value = (action - ACTION_MOVE_LEFT) % 2 ? 1 : -1;
    }
    viewport_send(viewport, event);
}

static void view_along_axis(Viewport *viewport, Action action) {
    unsigned axis = (action - ACTION_VIEW_X) / 2;
    double sign = (action - ACTION_VIEW_X) % 2 ? -1 : 1;
    tripod_vec3 direction = {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
    viewport_send(viewport, (tripod_event){.kind = TRIPOD_EVENT_VIEW_FROM, .direction = direction});
}

void viewport_perform_view_action(Viewport *viewport, Action action) {
    switch (action) {
    case ACTION_HOME: viewport_send(viewport, (tripod_event){.kind = TRIPOD_EVENT_HOME}); break;
    case ACTION_ISOMETRIC: viewport_send(viewport, (tripod_event){.kind = TRIPOD_EVENT_ISOMETRIC}); break;
    case ACTION_ORTHOGRAPHIC:
        viewport_send(viewport, (tripod_event){.kind = TRIPOD_EVENT_ORTHOGRAPHIC});
        break;
    case ACTION_CAPTURE_POINTER: set_pointer_captured(viewport, !viewport->is_pointer_captured); break;
    case ACTION_RELEASE_POINTER: set_pointer_captured(viewport, false); break;
    default:
        if (action >= ACTION_VIEW_X && action <= ACTION_VIEW_MINUS_Z)
            view_along_axis(viewport, action);
    }
}

tripod_pose viewport_compute_fit(Viewport *viewport, bool fits_bounding_box) {
    // An event that changes nothing advances the rig to `time`, which may move its destination.
    viewport_send(viewport, (tripod_event){.kind = TRIPOD_EVENT_WHEEL, .value = 0});
    tripod_pose pose = tripod_rig_get_destination(viewport->rig);
    tripod_scene bounds = document_get_bounds(viewport->document, viewport->z_up);
    double aspect = viewport->size.x / viewport->size.y;
    if (fits_bounding_box)
        tripod_pose_fit(&pose, &bounds, aspect);
    else
        document_fit_pose(viewport->document, &pose, nullptr, aspect);
    return pose;
}
