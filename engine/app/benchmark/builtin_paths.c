#include "benchmark/builtin_paths.h"

#include "input/keys.h"

#include <glib.h>
#include <tripod/framing.h>
#include <tripod/helpers.h>

static double get_frame_time(size_t frame, size_t frame_count) {
    double rate = (double)frame_count / BUILTIN_PATH_SECONDS;
    return (double)frame / rate;
}

static void append_event(GString *text, Event event) {
    g_autofree char *line = script_format_event(&event);
    g_string_append(text, line);
}

static Script *finish_script(GString *text, size_t frame_count, Error *error) {
    append_event(text, (Event){.time = get_frame_time(frame_count - 1, frame_count), .kind = EVENT_END});
    return script_parse("the built-in path", text->str, text->len, error);
}

Script *create_orbit_script(size_t frame_count, const tripod_pose *start_pose, bool z_up, Error *error) {
    g_autoptr(GString) text = g_string_new(nullptr);
    tripod_vec3 up = tripod_scene_up(&(tripod_scene){.z_up = z_up});
    for (size_t frame = 0; frame < frame_count; frame++) {
        Event jump = {.time = get_frame_time(frame, frame_count), .kind = EVENT_JUMP, .pose = *start_pose};
        double degrees = 360.0 * (double)frame / (double)frame_count;
        tripod_pose_rotate(&jump.pose, tripod_pose_target(start_pose), tripod_quat_about(up, degrees));
        append_event(text, jump);
    }
    return finish_script(text, frame_count, error);
}

static constexpr size_t TICKS_PER_SEGMENT = 15; // each tick has input events
static constexpr Key NO_KEY = KEY_COUNT;

typedef struct TourSegment {
    Key held_key;
    tripod_vec2 cursor_delta; // as a fraction of the viewport
    double scroll_notches;
} TourSegment;

static const TourSegment tour_segments[] = {
    {KEY_P, {-0.1, 0}, 0},         {MOUSE_LEFT, {0.15, 0.05}, 0}, {MOUSE_RIGHT, {-0.05, -0.05}, 0},
    {NO_KEY, {0, 0}, 2},           {KEY_W, {0.05, 0}, 0},         {KEY_D, {0, 0.05}, 0},
    {MOUSE_LEFT, {-0.2, -0.1}, 0}, {KEY_S, {0.1, 0}, -2},
};

Script *create_tour_script(size_t frame_count, tripod_vec2 viewport_size, Error *error) {
    constexpr size_t TICK_COUNT = G_N_ELEMENTS(tour_segments) * TICKS_PER_SEGMENT;
    g_autoptr(GString) text = g_string_new(nullptr);
    tripod_vec2 cursor = {viewport_size.x / 2, viewport_size.y / 2};
    for (size_t tick = 0; tick < TICK_COUNT; tick++) {
        const TourSegment *segment = &tour_segments[tick / TICKS_PER_SEGMENT];
        double time = BUILTIN_PATH_SECONDS * (double)tick / (double)TICK_COUNT;
        if (time > get_frame_time(frame_count - 1, frame_count))
            break;
        cursor.x += segment->cursor_delta.x * viewport_size.x / TICKS_PER_SEGMENT;
        cursor.y += segment->cursor_delta.y * viewport_size.y / TICKS_PER_SEGMENT;
        append_event(text, (Event){.time = time, .kind = EVENT_CURSOR, .point = cursor});
        double notches = segment->scroll_notches / TICKS_PER_SEGMENT;
        if (notches != 0)
            append_event(text, (Event){.time = time, .kind = EVENT_SCROLL, .value = notches});
        if (segment->held_key != NO_KEY && tick % TICKS_PER_SEGMENT == 0)
            append_event(text, (Event){.time = time, .kind = EVENT_PRESS, .code = segment->held_key});
        if (segment->held_key != NO_KEY && tick % TICKS_PER_SEGMENT == TICKS_PER_SEGMENT - 1)
            append_event(text, (Event){.time = time, .kind = EVENT_RELEASE, .code = segment->held_key});
    }
    return finish_script(text, frame_count, error);
}
