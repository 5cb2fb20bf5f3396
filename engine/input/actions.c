#include "input/actions.h"

#include "input/name_lookup.h"

#include <glib.h>

#define ACTION_DESCRIPTOR(id, name, keys) {name, nullptr, keys},
static const tripod_action built_in_actions[] = {FOR_EACH_ACTION(ACTION_DESCRIPTOR)};

Action action_get_count(const tripod_controller *controller) {
    Action count = ACTION_COUNT;
    while (controller && controller->actions[count - ACTION_COUNT].name)
        count++;
    return count;
}

ActionName action_get_name(Action action, const tripod_controller *controller) {
    ActionName name;
    if (action < ACTION_COUNT)
        g_strlcpy(name.text, built_in_actions[action].name, sizeof name.text);
    else
        g_snprintf(name.text, sizeof name.text, "%s.%s", controller->name,
                   controller->actions[action - ACTION_COUNT].name);
    return name;
}

bool action_parse(const char *name, const tripod_controller *controller, Action *action, Error *error) {
    ActionName controller_action_names[TRIPOD_MAX_ACTIONS];
    const char *names[ACTION_NONE];
    Action count = action_get_count(controller);
    for (Action candidate = 0; candidate < count; candidate++) {
        if (candidate >= ACTION_COUNT)
            controller_action_names[candidate - ACTION_COUNT] = action_get_name(candidate, controller);
        names[candidate] = candidate < ACTION_COUNT ? built_in_actions[candidate].name
                                                    : controller_action_names[candidate - ACTION_COUNT].text;
    }
    size_t index;
    bool is_found = lookup_name("action", name, names, count, &index, error);
    *action = is_found ? (Action)index : ACTION_NONE;
    return is_found;
}

const char *action_get_default_keys(Action action, const tripod_controller *controller) {
    const char *keys =
        (action < ACTION_COUNT ? &built_in_actions[action] : &controller->actions[action - ACTION_COUNT])
            ->key;
    return keys ? keys : "";
}
