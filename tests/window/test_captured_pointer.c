// Models an X server: the pointer is confined to the window, and GLFW warps it to the centre after each
// event.
#include "check.h"
#include "window/captured_pointer.h"

#include <tripod/helpers.h>

static constexpr tripod_vec2 WINDOW_ORIGIN = {300, 200};
static constexpr tripod_vec2 WINDOW_SIZE = {800, 600};

static void send_raw_event(CapturedPointer *pointer, tripod_vec2 raw_value, double window_x,
                           double window_y) {
    tripod_vec2 confined = {tripod_clamp(floor(window_x), 0, WINDOW_SIZE.x - 1),
                            tripod_clamp(floor(window_y), 0, WINDOW_SIZE.y - 1)};
    PointerLocation location = {
        .screen_position = {WINDOW_ORIGIN.x + confined.x, WINDOW_ORIGIN.y + confined.y},
        .window_position = confined,
        .window_size = WINDOW_SIZE};
    captured_pointer_apply_motion(pointer, raw_value, &location);
}

static void move_mouse(CapturedPointer *pointer, double x, double y, double acceleration) {
    send_raw_event(pointer, (tripod_vec2){x, y}, WINDOW_SIZE.x / 2 + x * acceleration,
                   WINDOW_SIZE.y / 2 + y * acceleration);
}

static void move_absolute(CapturedPointer *pointer, double screen_x, double screen_y,
                          double units_per_pixel) {
    send_raw_event(pointer, (tripod_vec2){screen_x * units_per_pixel, screen_y * units_per_pixel},
                   screen_x - WINDOW_ORIGIN.x, screen_y - WINDOW_ORIGIN.y);
}

static void assert_position(const CapturedPointer *pointer, double x, double y) {
    assert_near(pointer->position.x, x, 0);
    assert_near(pointer->position.y, y, 0);
}

TEST(relative_motion_is_summed_without_bound) {
    const double steps[] = {-3000, -40, 0, 1, 40, 250, 3000}, accelerations[] = {0.3, 1, 3};
    for (size_t x = 0; x < 7; x++)
        for (size_t y = 0; y < 7; y++)
            for (size_t a = 0; a < 3; a++) {
                CapturedPointer pointer = {};
                for (int i = 0; i < 100; i++)
                    move_mouse(&pointer, steps[x], steps[y], accelerations[a]);
                assert_position(&pointer, 100 * steps[x], 100 * steps[y]);
            }
}

TEST(absolute_motion_is_differenced_in_pixels) {
    const double units_per_pixel[] = {1, 32767.0 / 1920, 65535.0 / 1280};
    for (size_t i = 0; i < 3; i++) {
        CapturedPointer pointer = {};
        move_absolute(&pointer, 500, 400, units_per_pixel[i]);
        assert_position(&pointer, 0, 0);
        move_absolute(&pointer, 502, 400, units_per_pixel[i]);
        move_absolute(&pointer, 504, 397, units_per_pixel[i]);
        assert_position(&pointer, 4, -3);
    }
}

TEST(absolute_motion_stops_at_window_edges) {
    CapturedPointer pointer = {};
    move_absolute(&pointer, 500, 400, 1);
    move_absolute(&pointer, 100, 50, 1);
    assert_position(&pointer, -200, -200);
    move_absolute(&pointer, 0, 0, 1);
    move_absolute(&pointer, 1500, 1000, 1);
    assert_position(&pointer, 599, 399);
    move_absolute(&pointer, 500, 400, 1);
    assert_position(&pointer, 0, 0);
}

TEST(absolute_motion_may_omit_an_axis_or_its_location) {
    CapturedPointer pointer = {};
    move_absolute(&pointer, 500, 400, 1);
    send_raw_event(&pointer, (tripod_vec2){505, 0}, 205, 200);
    captured_pointer_apply_motion(&pointer, (tripod_vec2){507, 400}, nullptr);
    move_absolute(&pointer, 510, 400, 1);
    assert_position(&pointer, 10, 0);
}

TEST(devices_may_alternate) {
    CapturedPointer pointer = {};
    move_absolute(&pointer, 500, 400, 1);
    move_absolute(&pointer, 502, 400, 1);
    move_mouse(&pointer, 10, 5, 1);
    move_absolute(&pointer, 900, 700, 1);
    move_absolute(&pointer, 900, 701, 1);
    assert_position(&pointer, 12, 6);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(relative_motion_is_summed_without_bound),
        cmocka_unit_test(absolute_motion_is_differenced_in_pixels),
        cmocka_unit_test(absolute_motion_stops_at_window_edges),
        cmocka_unit_test(absolute_motion_may_omit_an_axis_or_its_location),
        cmocka_unit_test(devices_may_alternate),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
