// A test controller. Each wheel step moves the camera right, after the delay, exit or log message that its
// parameters request.
#include <tripod/helpers.h>

#include <time.h>
#include <unistd.h>

enum { PARAMETER_SLEEP, PARAMETER_EXIT, PARAMETER_LOG };

static const tripod_parameter parameters[] = {
    [PARAMETER_SLEEP] = {"sleep", "Sleep", 0, 0, 0.9, "s", TRIPOD_NUMBER},
    [PARAMETER_EXIT] = {"exit", "Exit", 0, 0, 1, nullptr, TRIPOD_TOGGLE},
    [PARAMETER_LOG] = {"log", "Log", 0, 0, 1, nullptr, TRIPOD_TOGGLE},
    {0},
};

static uint32_t hitch_step(void *, tripod_step *step) {
    if (step->kind != TRIPOD_STEP_WHEEL)
        return 0;
    if (step->parameters[PARAMETER_EXIT] > 0)
        _exit(7);
    if (step->parameters[PARAMETER_LOG] > 0)
        step->host->log(step->host, "the wheel turned");
    nanosleep(&(struct timespec){.tv_nsec = (long)(step->parameters[PARAMETER_SLEEP] * 1e9)}, nullptr);
    tripod_pose_move(&step->pose, 0.1 * step->notches, 0, 0);
    return TRIPOD_UNEASED;
}

const tripod_controller tripod_plugin = {
    .abi_version = TRIPOD_ABI_VERSION,
    .size = sizeof(tripod_controller),
    .name = "hitch",
    .parameters = parameters,
    .step = hitch_step,
};
