// Times a step of each controller, counts its allocations, and times a frame of each plugin in isolation.
#include "camera_fixture.h"

#include "host/monotonic_clock.h"
#include "rig/dispatch.h"
#include "rig/rig_state.h"

#include <stdio.h>
#include <time.h>

static unsigned long allocation_count;

#ifndef __SANITIZE_ADDRESS__
// These interpose glibc's own, so they count what any code allocates, plugins and libc included.
void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t nmemb, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *ptr, size_t size) __asm__("__libc_realloc");

void *malloc(size_t size) {
    allocation_count++;
    return glibc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    allocation_count++;
    return glibc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    allocation_count++;
    return glibc_realloc(ptr, size);
}
#endif

static constexpr int BATCH_COUNT = 101;
static constexpr int BATCH_SIZE = 1000;
static constexpr int FRAME_COUNT = 2001;

static int compare_times(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

static double compute_median(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

// Nanoseconds for the controller's own function. Each step undoes the one before, so no limit is reached.
static double measure_step(RigHarness *harness, tripod_step step, unsigned long *step_allocation_count) {
    ControllerInstance *instance = rig_get_active_instance(harness->rig);
    rig_populate_step(harness->rig, instance, &step);
    double times[BATCH_COUNT];
    unsigned long initial_allocation_count = allocation_count;
    for (int batch = 0; batch < BATCH_COUNT; batch++) {
        double start_time = get_monotonic_seconds();
        for (int i = 0; i < BATCH_SIZE; i++) {
            instance->controller->step(instance->state, &step);
            step.motion = (tripod_vec2){-step.motion.x, -step.motion.y};
            step.look = (tripod_vec2){-step.look.x, -step.look.y};
            step.move = tripod_vec3_scale(step.move, -1);
            step.notches = -step.notches;
        }
        times[batch] = (get_monotonic_seconds() - start_time) / BATCH_SIZE * 1e9;
    }
    *step_allocation_count += allocation_count - initial_allocation_count;
    return compute_median(times, BATCH_COUNT);
}

static void press_all_inputs(RigHarness *harness) {
    rig_harness_add_bookmarks(harness);
    rig_harness_trigger_action(harness, 0);
    rig_harness_set_button(harness, LEFT, true);
    for (tripod_axis axis = 0; axis < TRIPOD_AXIS_COUNT; axis++)
        rig_harness_set_key(harness, axis, true);
}

static void print_step_times(const char *name) {
    RigHarness harness;
    fixture_init(&harness, name, nullptr);
    press_all_inputs(&harness);
    unsigned long step_allocation_count = 0;
    double keys = measure_step(&harness, (tripod_step){.kind = TRIPOD_STEP_TIME, .seconds = 1e-3},
                               &step_allocation_count);
    rig_harness_set_pose(&harness, harness.home);
    rig_harness_set_button(&harness, LEFT, true);
    double drag = measure_step(&harness, (tripod_step){.kind = TRIPOD_STEP_MOTION, .motion = {3, 2}},
                               &step_allocation_count);
    double wheel = measure_step(&harness, (tripod_step){.kind = TRIPOD_STEP_WHEEL, .notches = 0.1},
                                &step_allocation_count);
    printf("%-8s %8.0f %8.0f %8.0f %12lu\n", name, drag, wheel, keys, step_allocation_count);
    fixture_deinit(&harness);
}

// Microseconds for a frame with a drag and every key held. The helper blocks between frames, as it
// does while the viewer draws.
static double measure_frame(const char *file, bool in_process) {
    Plugin *plugin = load_built_plugin(file, in_process);
    RigHarness harness;
    require(rig_harness_init(&harness, &(RigHarnessDesc){.plugin = plugin_get_controller(plugin)}));
    press_all_inputs(&harness);
    double times[FRAME_COUNT];
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, nullptr);
        double start_time = get_monotonic_seconds();
        rig_harness_move_pointer(&harness, 500 + frame % 2, 400);
        rig_harness_advance_time(&harness, 1 / 60.0);
        times[frame] = (get_monotonic_seconds() - start_time) * 1e6;
    }
    fixture_deinit(&harness);
    plugin_unload(plugin);
    return compute_median(times, FRAME_COUNT);
}

int main() {
    puts("A step, in ns (median)\n             drag    wheel     keys  allocations");
    FOR_EACH_NAME(name, ALL_CONTROLLER_NAMES)
    print_step_times(name);
    puts("\nA frame of the rig, in us (median)\n                   in process   isolated");
    FOR_EACH_NAME(file, "plugins/arcball.so", "plugins/map.so", "plugins/path.so", "plugins/walk.so")
    printf("%-18s %10.1f %10.1f\n", file, measure_frame(file, true), measure_frame(file, false));
    return unload_bundled_plugins(nullptr);
}
