// The ordered list of controllers, and access to their parameters.
#include "dispatch.h"
#include "rig_state.h"
#include "update.h"

#include <stdlib.h>
#include <string.h>

// These names sort first, so that no other plugin changes their number keys. The built-in controllers lead.
static const char *const STANDARD_NAMES[] = {"orbit", "fps", "focus", "arcball", "map", "path", "walk"};
static constexpr int STANDARD_NAME_COUNT = sizeof STANDARD_NAMES / sizeof *STANDARD_NAMES;
static constexpr uint32_t BUILTIN_COUNT = 3;

// Requires a valid descriptor whose name is unused, or used only at `replaced_index`. Sets `rig->message` on
// failure.
[[nodiscard]] static ControllerInstance *create_instance(tripod_rig *rig, const tripod_controller *controller,
                                                         int32_t replaced_index) {
    if (!tripod_controller_valid(controller, &rig->message))
        return nullptr;
    int32_t existing_index = tripod_rig_find(rig, controller->name);
    if (existing_index >= 0 && existing_index != replaced_index) {
        error_text_set(&rig->message, "a controller named '%s' already exists; rename one", controller->name);
        return nullptr;
    }
    ControllerInstance *instance = controller_instance_create(controller);
    if (!instance)
        error_text_set(&rig->message, "out of memory");
    return instance;
}

static int get_sort_rank(const char *name) {
    int rank = 0;
    while (rank < STANDARD_NAME_COUNT && strcmp(name, STANDARD_NAMES[rank]) != 0)
        rank++;
    return rank;
}

static int compare_instances(const void *a, const void *b) {
    const char *name_a = (*(ControllerInstance *const *)a)->controller->name;
    const char *name_b = (*(ControllerInstance *const *)b)->controller->name;
    int rank_difference = get_sort_rank(name_a) - get_sort_rank(name_b);
    return rank_difference != 0 ? rank_difference : strcmp(name_a, name_b);
}

static void sort_instances(tripod_rig *rig) {
    const char *active_name = rig_get_active_instance(rig)->controller->name;
    qsort(rig->instances, rig->instance_count, sizeof(ControllerInstance *), compare_instances);
    rig->active_index = (uint32_t)tripod_rig_find(rig, active_name);
}

const char *tripod_rig_add(tripod_rig *rig, const tripod_controller *controller) {
    ControllerInstance **instances =
        realloc(rig->instances, (rig->instance_count + 1) * sizeof(ControllerInstance *));
    if (!instances)
        return "out of memory";
    rig->instances = instances;
    ControllerInstance *instance = create_instance(rig, controller, -1);
    if (!instance)
        return rig->message.text;
    instances[rig->instance_count++] = instance;
    sort_instances(rig);
    return nullptr;
}

const char *tripod_rig_replace(tripod_rig *rig, uint32_t index, const tripod_controller *controller) {
    if (index < BUILTIN_COUNT || index >= rig->instance_count) {
        error_text_set(&rig->message, "index %u is not that of a controller from tripod_rig_add", index);
        return rig->message.text;
    }
    ControllerInstance *previous = rig->instances[index];
    ControllerInstance *instance = create_instance(rig, controller, (int32_t)index);
    if (!instance)
        return rig->message.text;
    controller_instance_inherit_parameters(instance, previous);

    // The previous code stays unless the new code completes a step.
    bool should_resume = previous == rig->faulted_instance;
    if ((previous->is_running || should_resume) &&
        rig_dispatch_step(rig, instance, &(tripod_step){.kind = TRIPOD_STEP_ADOPT}) & TRIPOD_FAILED) {
        controller_instance_destroy(instance);
        return rig->message.text;
    }
    rig->instances[index] = instance;
    if (should_resume) {
        rig->faulted_instance = nullptr;
        rig_activate_controller(rig, index);
    } else if (index == rig->active_index && !rig->is_in_transition) {
        rig->input.actions = 0;
        rig_reset_pose(rig, tripod_rig_pose(rig));
    }
    if (controller_instance_inherit_state(instance, previous) && index == rig->active_index)
        rig->is_controller_moving = true; // the restored state may describe a motion in progress
    controller_instance_destroy(previous);
    sort_instances(rig);
    return nullptr;
}

uint32_t tripod_rig_count(const tripod_rig *rig) {
    return rig->instance_count;
}

uint32_t tripod_rig_active(const tripod_rig *rig) {
    return rig->active_index;
}

int32_t tripod_rig_find(const tripod_rig *rig, const char *name) {
    for (uint32_t i = 0; i < rig->instance_count; i++)
        if (strcmp(rig->instances[i]->controller->name, name) == 0)
            return (int32_t)i;
    return -1;
}

const tripod_controller *tripod_rig_controller(const tripod_rig *rig, uint32_t index) {
    return &rig->instances[index]->descriptor;
}

int32_t tripod_rig_find_parameter(const tripod_rig *rig, uint32_t controller, const char *key) {
    return controller < rig->instance_count
               ? controller_instance_find_parameter(rig->instances[controller], key)
               : -1;
}

double tripod_rig_parameter(const tripod_rig *rig, uint32_t controller, uint32_t parameter) {
    return rig->instances[controller]->values[parameter];
}

bool tripod_rig_set_parameter(tripod_rig *rig, uint32_t controller, uint32_t parameter, double value) {
    return controller < rig->instance_count &&
           controller_instance_set_parameter(rig->instances[controller], parameter, value);
}
