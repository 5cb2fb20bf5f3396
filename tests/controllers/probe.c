// A controller for the tests. The environment variable PROBE_FAULT selects a fault; most occur on a wheel
// step. A notch moves the eye along +X by an amount that depends on VERSION, `gain` and the accumulated
// notches.
#include <tripod/helpers.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static tripod_parameter parameters[] = {{"gain", "Gain", 1, 0, 10, NULL, TRIPOD_NUMBER},
                                        {"version", "Version", VERSION, 0, 10, NULL, TRIPOD_NUMBER},
                                        {0}};

typedef struct Probe {
    double notches;
    bool is_moving;
} Probe;

static bool is_fault_enabled(const char *fault) {
    const char *enabled_fault = getenv("PROBE_FAULT");
    return enabled_fault && strcmp(enabled_fault, fault) == 0;
}

static void raise_segmentation_fault(void) {
    signal(SIGSEGV, SIG_DFL); // bypasses any installed handler
    raise(SIGSEGV);
}

__attribute__((constructor)) static void inject_load_faults(void) {
    if (is_fault_enabled("crash-on-load"))
        raise_segmentation_fault();
    if (is_fault_enabled("descriptor"))
        parameters[0].initial = 11;
    if (is_fault_enabled("print"))
        puts("probe is loading");
}

static bool probe_init(void *state, const tripod_controller *controller, const tripod_host *host) {
    (void)state;
    (void)controller;
    if (is_fault_enabled("init"))
        host->log(host, "no joystick");
    return !is_fault_enabled("init");
}

static void inject_faults(Probe *probe, tripod_step *step) {
    if (is_fault_enabled("crash"))
        raise_segmentation_fault();
    if (is_fault_enabled("exit"))
        _exit(7);
    if (is_fault_enabled("hang") && fputs("probe is hanging\n", stderr) >= 0)
        for (;;)
            pause();
    while (is_fault_enabled("spin") && clock() < CLOCKS_PER_SEC) // ends before the call's timeout
        continue;
    if (is_fault_enabled("nan") || (is_fault_enabled("extreme") && fabs(step->notches) > 100))
        step->pose.eye.y = NAN;
    if (is_fault_enabled("invalid"))
        step->pose.distance = -1;
    if (is_fault_enabled("random"))
        step->pose.eye.y += 1e-12 * getpid();
    if (is_fault_enabled("slow") && step->notches == 0.2)
        nanosleep(&(struct timespec){.tv_nsec = 1100000}, NULL);
    if (is_fault_enabled("crawl"))
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    if (is_fault_enabled("sleep"))
        nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    if (is_fault_enabled("short-sleep"))
        nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
    if (is_fault_enabled("compute"))
        for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 5;)
            continue;
    if (is_fault_enabled("rays"))
        tripod_step_grab(step);
    if (is_fault_enabled("stop")) {
        char pid[16];
        snprintf(pid, sizeof pid, "%d", getpid());
        step->host->log(step->host, pid);
        step->host->log(step->host, ""); // flushes the previous line
        raise(SIGSTOP);
    }
    if (is_fault_enabled("print"))
        puts("probe is printing");
    probe->is_moving = is_fault_enabled("restless");
}

static uint32_t probe_step(void *state, tripod_step *step) {
    Probe *probe = state;
    if (step->kind == TRIPOD_STEP_ADOPT) {
        probe->is_moving = false;
        step->pose.eye.y += is_fault_enabled("jump");
    } else if (step->kind == TRIPOD_STEP_WHEEL) {
        probe->notches += step->notches;
        step->pose.eye.x += VERSION * step->parameters[0] * step->notches * tanh(probe->notches);
        inject_faults(probe, step);
    } else if (step->kind == TRIPOD_STEP_MOTION && is_fault_enabled("snap")) {
        step->pose.orientation = tripod_look_along(tripod_pose_forward(&step->pose), step->host->up);
    } else if (step->kind == TRIPOD_STEP_TIME && is_fault_enabled("per-frame")) {
        step->pose.eye.x += 1e-3 * step->move.x;
    }
    return probe->is_moving ? TRIPOD_MOVING : 0;
}

static uint32_t save_state(void *state, void *bytes) {
    *(double *)bytes = ((Probe *)state)->notches;
    return sizeof(double);
}

static void restore_state(void *state, const void *bytes, uint32_t size) {
    ((Probe *)state)->notches = size == sizeof(double) ? *(const double *)bytes : NAN;
}

static const void *get_extension(const char *name) {
    static const tripod_handover handover = {save_state, restore_state};
    return strcmp(name, TRIPOD_HANDOVER) == 0 ? &handover : NULL;
}

const tripod_controller tripod_plugin = {
    .abi_version = ABI,
    .size = sizeof(tripod_controller),
    .name = "probe",
    .parameters = parameters,
    .state_size = sizeof(Probe),
    .step = probe_step,
    .init = probe_init,
    .extension = get_extension,
};
