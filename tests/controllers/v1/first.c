// Built against the copy of the version 1 header beside it. Neither file may ever change: a plugin that was
// built then must load now. It copies what it is given into the pose, so a field that moves shows.
#include <tripod/controller.h>

static const tripod_parameter parameters[] = {
    {"one", "One", 1, 0, 1, "", TRIPOD_TOGGLE}, {"lift", "Lift", 3, 1, 9, "m", TRIPOD_LOGARITHMIC}, {0}};
static const tripod_action actions[] = {{"rest", "Rest", "r"}, {"look", "Look", "t"}, {0}};
static const tripod_hint hints[] = {{"Lift", TRIPOD_USES_WHEEL, TRIPOD_ALT}, {0}};

// Rays fall in a row that starts beside the cube and ends on it. The lengths of those that land, added up.
static double rain(const tripod_host *host) {
    enum { DROPS = 300 };
    tripod_ray rays[DROPS];
    tripod_hit hits[DROPS];
    for (int i = 0; i < DROPS; i++)
        rays[i] = (tripod_ray){{-1.995 + 0.01 * i, 2 + i, 0}, {0, -1, 0}};
    host->cast_rays(host, rays, DROPS, hits);
    double total = 0;
    for (int i = 0; i < DROPS; i++)
        total += hits[i].distance < 1e300 ? hits[i].distance : 0;
    return total;
}

static uint32_t first_step(void *state, tripod_step *step) {
    if (state) // it asks for none
        return TRIPOD_FAILED;
    const tripod_host *host = step->host;
    tripod_ray down = {{0, 10, 0}, {0, -1, 0}};
    tripod_hit hit;
    if (step->kind == TRIPOD_STEP_WHEEL && step->modifiers == TRIPOD_ALT &&
        host->cast_ray(host, &down, &hit)) {
        step->pose.eye = (tripod_vec3){step->pointer.x / step->viewport.x, hit.distance + step->parameters[1],
                                       step->notches * host->max.z + step->move.z};
        step->pose.distance = host->radius;
    }
    if (step->kind == TRIPOD_STEP_ACTION && step->action == 1 && step->actions == 2)
        host->bookmark(host, host->bookmark_count - 1, &step->pose);
    if (step->kind == TRIPOD_STEP_ACTION && step->action == 0)
        step->pose.distance = rain(host);
    return TRIPOD_UNEASED;
}

const tripod_controller tripod_plugin = {
    TRIPOD_ABI_VERSION,
    sizeof(tripod_controller),
    "first",
    "From version 1",
    parameters,
    actions,
    hints,
    TRIPOD_FIRST_PERSON,
    0,
    first_step,
    0,
    0,
    0,
};
