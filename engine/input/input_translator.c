#include "input/input_translator.h"

#include <string.h>
#include <tripod/helpers.h>
#include <tripod/rig.h>

static unsigned get_held_modifiers(const InputTranslator *translator) {
    unsigned modifiers = 0;
    for (Key key = KEY_LEFT_SHIFT; key <= KEY_RIGHT_ALT; key++)
        modifiers |= translator->is_pressed[key] ? key_get_modifier(key) : 0;
    return modifiers;
}

static bool is_action_held_by_any_key(const InputTranslator *translator, Action action) {
    for (Key key = 0; key < KEY_COUNT; key++)
        if (translator->is_pressed[key] && translator->pressed_actions[key] == action)
            return true;
    return false;
}

static void translate_key(InputTranslator *translator, const tripod_controller *controller,
                          const Event *event, TranslatedEvents *output) {
    Key key = event->code;
    bool is_press = event->kind == EVENT_PRESS;
    if (!is_press && !translator->is_pressed[key])
        return;
    unsigned modifiers = get_held_modifiers(translator);
    if (is_press)
        translator->pressed_actions[key] =
            bindings_resolve(translator->bindings, controller, (Chord){key, modifiers});
    translator->is_pressed[key] = is_press;
    if (key_get_modifier(key))
        output->items[output->count++] =
            (Event){.time = event->time, .kind = EVENT_MODIFIERS, .code = get_held_modifiers(translator)};

    Action action = translator->pressed_actions[key];
    if (action < action_get_count(controller) &&
        (is_press || (action_is_held(action) && !is_action_held_by_any_key(translator, action)))) {
        output->name = action_get_name(action, controller);
        output->items[output->count++] =
            (Event){.time = event->time, .kind = EVENT_ACTION, .text = output->name.text, .code = is_press};
    }
}

// The factor that remaps a deflection from [dead_zone, 1] to [0, 1].
static double compute_dead_zone_scale(const InputTranslator *translator, double deflection) {
    double dead_zone = translator->dead_zone;
    return deflection > dead_zone ? (fmin(deflection, 1) - dead_zone) / (1 - dead_zone) / deflection : 0;
}

static void append_stick_event(TranslatedEvents *output, double time, tripod_axis axis, double value) {
    output->items[output->count++] = (Event){.time = time, .kind = EVENT_STICK, .code = axis, .value = value};
}

// The dead zone is radial, so a stick does not snap to its axes.
static void translate_axis(InputTranslator *translator, const Event *event, TranslatedEvents *output) {
    const double *axes = translator->axes;
    Axis axis = event->code;
    translator->axes[axis] = tripod_clamp(event->value, axis >= AXIS_LEFT_TRIGGER ? 0 : -1, 1);
    if (axis >= AXIS_LEFT_TRIGGER) {
        double vertical = axes[AXIS_RIGHT_TRIGGER] - axes[AXIS_LEFT_TRIGGER];
        append_stick_event(output, event->time, TRIPOD_AXIS_MOVE_Y,
                           vertical * compute_dead_zone_scale(translator, fabs(vertical)));
        return;
    }
    bool is_left_stick = axis <= AXIS_LEFT_Y;
    double x = axes[is_left_stick ? AXIS_LEFT_X : AXIS_RIGHT_X],
           y = axes[is_left_stick ? AXIS_LEFT_Y : AXIS_RIGHT_Y];
    double scale = compute_dead_zone_scale(translator, hypot(x, y));
    append_stick_event(output, event->time, is_left_stick ? TRIPOD_AXIS_MOVE_X : TRIPOD_AXIS_LOOK_X,
                       x * scale);
    append_stick_event(output, event->time, is_left_stick ? TRIPOD_AXIS_MOVE_Z : TRIPOD_AXIS_LOOK_Y,
                       (is_left_stick ? -y : y) * scale);
}

void input_translator_translate(InputTranslator *translator, const tripod_controller *controller,
                                const Event *event, TranslatedEvents *output) {
    output->count = 0;
    if (event->kind == EVENT_PRESS || event->kind == EVENT_RELEASE)
        translate_key(translator, controller, event, output);
    else if (event->kind == EVENT_AXIS)
        translate_axis(translator, event, output);
    else
        output->items[output->count++] = *event;

    if (event->kind == EVENT_FOCUS && !event->code) // another window will receive the releases
        *translator = (InputTranslator){.bindings = translator->bindings, .dead_zone = translator->dead_zone};
}
