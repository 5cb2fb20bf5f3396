#include "random_input.h"

static uint32_t draw_integer(uint64_t *seed, uint32_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U; // Knuth's MMIX generator
    return (uint32_t)(*seed >> 33) % limit;
}

static double draw_fraction(uint64_t *seed) {
    return draw_integer(seed, 1025) / 1024.0;
}

// Uniform in [-magnitude, magnitude]. One value in 16 is scaled by 1000, and one in 16 by 1/1000.
static double draw_signed_value(uint64_t *seed, double magnitude) {
    uint32_t scale_class = draw_integer(seed, 16);
    return (2 * draw_fraction(seed) - 1) * magnitude * (scale_class == 0 ? 1e3 : scale_class == 1 ? 1e-3 : 1);
}

static void set_random_parameter(RigHarness *harness, uint64_t *seed) {
    const tripod_parameter *parameters =
        tripod_rig_controller(harness->rig, tripod_rig_active(harness->rig))->parameters;
    uint32_t count = 1;
    while (parameters[count].key)
        count++;
    const tripod_parameter *parameter = &parameters[draw_integer(seed, count)];
    const double values[] = {parameter->min, parameter->max, parameter->initial, parameter->initial};
    rig_harness_set_parameter(harness, parameter->key, values[draw_integer(seed, 4)]);
}

static void send_random_state_change(RigHarness *harness, uint64_t *seed) {
    static const tripod_event_kind kinds[] = {
        TRIPOD_EVENT_HOME,     TRIPOD_EVENT_JUMP,    TRIPOD_EVENT_ORTHOGRAPHIC, TRIPOD_EVENT_PICK_PIVOT,
        TRIPOD_EVENT_VIEWPORT, TRIPOD_EVENT_CAPTURE, TRIPOD_EVENT_FOCUS,        TRIPOD_EVENT_MODIFIERS};
    tripod_event event = {.kind = kinds[draw_integer(seed, sizeof kinds / sizeof *kinds)]};
    event.code = draw_integer(seed, 4);
    event.on = draw_integer(seed, 2);
    event.point.x = 1 + fabs(draw_signed_value(seed, 1000));
    event.point.y = 1 + fabs(draw_signed_value(seed, 1000));
    event.pose = rig_harness_make_view(harness, 45.0 * event.code, 45.0 * draw_integer(seed, 5) - 90);
    rig_harness_send_event(harness, event);
}

// Each number is drawn in its own statement, since the evaluation order of arguments is unspecified.
void rig_harness_send_random_event(RigHarness *harness, uint64_t *seed) {
    bool on = draw_integer(seed, 2);
    uint32_t code = draw_integer(seed, 3 * TRIPOD_AXIS_COUNT);
    double x_value = draw_signed_value(seed, 1), y_value = draw_signed_value(seed, 1);
    switch (draw_integer(seed, 12)) {
    case 0:
    case 1: rig_harness_set_button(harness, 1U << code % 3, on); break;
    case 2: rig_harness_scroll_wheel(harness, 3 * x_value); break;
    case 3:
        rig_harness_send_event(harness, (tripod_event){.kind = TRIPOD_EVENT_KEY,
                                                       .code = code % TRIPOD_AXIS_COUNT,
                                                       .value = x_value,
                                                       .on = on});
        break;
    case 4:
        rig_harness_send_event(harness, (tripod_event){.kind = TRIPOD_EVENT_STICK,
                                                       .code = code % TRIPOD_AXIS_COUNT,
                                                       .value = on * x_value});
        break;
    case 5: rig_harness_trigger_action(harness, on ? 0 : code); break;
    case 6: set_random_parameter(harness, seed); break;
    case 7: send_random_state_change(harness, seed); break;
    default: rig_harness_move_pointer(harness, 500 + 400 * x_value, 400 + 300 * y_value); break;
    }

    static const double time_steps[] = {0, 1e-9, 1e-4, 1e-3, 1 / 60.0, 1 / 60.0, 0.1, 1000};
    harness->time += time_steps[draw_integer(seed, sizeof time_steps / sizeof *time_steps)];
    tripod_rig_frame(harness->rig, harness->time);
}
