// Fault injection: makes each Vulkan call fail in each way that it may, in a real window.
#include "fallible_calls.h"
#include "fixture.h"

#include "../gpu/hooks.h"
#include "../scene/displaced_sphere.h"
#include "window/window.h"

typedef const VkAllocationCallbacks *Allocator;
typedef enum FaultTiming { BEFORE, AFTER } FaultTiming;
typedef enum FaultBit { MEMORY = 1, DEVICE = 2, SURFACE = 4, OUTDATED = 8, TIMEOUT = 16 } FaultBit;

#define DECLARE_CALL_ID(name, ...) ID_##name,
typedef enum CallId { FALLIBLE_CALLS(DECLARE_CALL_ID) CALL_COUNT } CallId;

typedef struct Fault {
    FaultBit bit;
    VkResult result;
    ErrorCode code;
    const char *message;
} Fault;

static const Fault OUT_OF_MEMORY = {MEMORY, VK_ERROR_OUT_OF_DEVICE_MEMORY, ERROR_OUT_OF_MEMORY,
                                    "out of GPU memory"};
static const Fault DEVICE_LOST = {DEVICE, VK_ERROR_DEVICE_LOST, ERROR_DEVICE_LOST, "the GPU was lost"};
static const Fault SURFACE_LOST = {SURFACE, VK_ERROR_SURFACE_LOST_KHR, ERROR_SURFACE_LOST,
                                   "surface was lost"};
static const Fault *const FAULTS[] = {
    &OUT_OF_MEMORY,
    &DEVICE_LOST,
    &SURFACE_LOST,
    &(const Fault){.bit = OUTDATED, .result = VK_ERROR_OUT_OF_DATE_KHR},
    &(const Fault){.bit = OUTDATED, .result = VK_SUBOPTIMAL_KHR},
    &(const Fault){.bit = TIMEOUT, .result = VK_TIMEOUT},
};

typedef struct Injection {
    const Fault *fault; // nullptr for none
    CallId call;
    unsigned call_number; // from 1
    unsigned call_counts[CALL_COUNT], injected_count;
    bool is_persistent; // every later call fails too
    bool has_presented; // on the current device
} Injection;

static Injection injection;

static bool should_inject_fault(CallId call) {
    unsigned number = ++injection.call_counts[call];
    bool injects =
        injection.fault && call == injection.call &&
        (number == injection.call_number || (injection.is_persistent && number > injection.call_number));
    injection.injected_count += injects;
    if (call == ID_vkCreateDevice || call == ID_vkQueuePresentKHR)
        injection.has_presented = call == ID_vkQueuePresentKHR && !(injects && injection.fault->result < 0);
    return injects;
}

#define DEFINE_FAULT_HOOK(name, timing, fault_bits, ...)                                                     \
    DEFINE_HOOK(VkResult, name, PARAMETERS(__VA_ARGS__)) {                                                   \
        bool injects = should_inject_fault(ID_##name);                                                       \
        if (injects && (timing) == BEFORE && injection.fault->result != VK_SUBOPTIMAL_KHR)                   \
            return injection.fault->result;                                                                  \
        VkResult result = real_##name ARGUMENTS(__VA_ARGS__);                                                \
        return injects ? injection.fault->result : result;                                                   \
    }
FALLIBLE_CALLS(DEFINE_FAULT_HOOK)

// A wait that times out or only polls depends on timing, and would make the call counts vary between runs.
static VKAPI_ATTR VkResult VKAPI_CALL wait_without_timeout(VkDevice device, uint32_t count,
                                                           const VkFence *fences, VkBool32 wait_all,
                                                           [[maybe_unused]] uint64_t timeout) {
    return hook_vkWaitForFences(device, count, fences, wait_all, UINT64_MAX);
}

#define LIST_HOOK(name, ...) HOOK(name),
static Hook hooks[] = {FALLIBLE_CALLS(LIST_HOOK)};
#define LIST_FAULT_BITS(name, timing, fault_bits, ...) fault_bits,
static const int FAULT_BITS[] = {FALLIBLE_CALLS(LIST_FAULT_BITS)};

typedef struct Baseline {
    Window *window;
    SceneState *scene;
    HostImage image;
    char device_name[256];
    unsigned creation_counts[CALL_COUNT], total_counts[CALL_COUNT]; // of the calls without a fault
} Baseline;

static Fixture *create_window_fixture(const Baseline *baseline, Error *error) {
    // Naming the device prevents a fallback to another one.
    return fixture_try_create(
        (RendererDesc){.device = baseline->device_name, .surface = window_get_surface(baseline->window)},
        error);
}

// What the viewer does: shows a model, builds its LODs, refines the view, and takes a screenshot.
static bool run_viewer_scenario(const Baseline *baseline, const Fixture *fixture, HostImage *image,
                                Error *error) {
    Renderer *renderer = fixture->renderer;
    RenderView *render_view = fixture->render_view;
    OverlayShape shape = {
        .center = {9, 9}, .half_size = {4, 4}, .axis = {1, 0}, .texel = {-1, 0}, .color = {255, 0, 0, 255}};
    OverlayBatch overlay = {&shape, 1, (uint8_t[16]){}, 4, 4, 1};
    View view = make_view_from(1, 2, 4);
    if (!renderer_set_scene(renderer, baseline->scene, error) ||
        !renderer_draw_frame(renderer, render_view, &view, &overlay, 0, error) ||
        !renderer_build_lods(renderer, true, error))
        return false;
    for (int i = 0; i < 3; i++) // enough submissions to reuse a fence
        if (!renderer_draw_frame(renderer, render_view, &view, nullptr, 0, error))
            return false;
    for (Refinement next = REFINE_READY; next != REFINE_IDLE;
         next = renderer_refine_view(renderer, render_view, error))
        if (next == REFINE_FAILED ||
            (next == REFINE_READY &&
             !(renderer_draw_frame(renderer, render_view, &view, &overlay, 0, error) &&
               renderer_finish(renderer, error))))
            return false;
    assert_true(injection.has_presented);
    return renderer_capture(renderer, render_view, &view, image, error);
}

static int set_up_baseline(void **state) {
    static Baseline baseline;
    hooks[ID_vkWaitForFences].replacement = (PFN_vkVoidFunction)wait_without_timeout;
    hooks_install(hooks, G_N_ELEMENTS(hooks));
    require_ok(baseline.window =
                   window_open(&(WindowDesc){.title = "faults", .width = 160, .height = 120}, &error));
    baseline.scene = create_sphere_scene(6, false, false, nullptr, 0);
    Fixture *fixture = fixture_create((RendererDesc){.surface = window_get_surface(baseline.window)});
    g_strlcpy(baseline.device_name, renderer_get_device_info(fixture->renderer)->name,
              sizeof baseline.device_name);
    fixture_destroy(fixture);

    injection = (Injection){};
    require_ok(fixture = create_window_fixture(&baseline, &error));
    memcpy(baseline.creation_counts, injection.call_counts, sizeof injection.call_counts);
    require_ok(run_viewer_scenario(&baseline, fixture, &baseline.image, &error));
    memcpy(baseline.total_counts, injection.call_counts, sizeof injection.call_counts);
    fixture_destroy(fixture);
    *state = &baseline;
    return 0;
}

static int tear_down_baseline(void **state) {
    Baseline *baseline = *state;
    host_image_clear(&baseline->image);
    scene_state_destroy(baseline->scene);
    window_close(baseline->window);
    return 0;
}

// Runs `check` for every fault of every function, injected at the first and at the last of its calls in
// (skipped_counts, last_numbers]. TRIPOD_EVERY_FAULT adds all the calls between, which takes minutes.
static void for_each_fault(const Baseline *baseline, const unsigned *skipped_counts,
                           const unsigned *last_numbers, void (*check)(const Baseline *baseline)) {
    for (CallId call = 0; call < CALL_COUNT; call++) {
        for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
            unsigned first = skipped_counts[call] + 1, last = last_numbers[call];
            for (unsigned number = first; number <= last && FAULT_BITS[call] & FAULTS[i]->bit; number++) {
                if (number > first && number < last && !getenv("TRIPOD_EVERY_FAULT"))
                    continue;
                injection = (Injection){.fault = FAULTS[i], .call = call, .call_number = number};
                check(baseline);
                if (injection.injected_count == 0)
                    fail_msg("call %u of %s was not made", number, hooks[call].name);
            }
        }
    }
}

static void check_creation_fails(const Baseline *baseline) {
    Error error;
    assert_null(create_window_fixture(baseline, &error));
    assert_contains(error.message, injection.fault->message);
    assert_int_equal(error.code, injection.fault->code);
}

TEST(fault_during_creation_is_reported) {
    const Baseline *baseline = *state;
    for (CallId call = 0; call < CALL_COUNT; call++)
        if (baseline->total_counts[call] == 0)
            fail_msg("%s is never called", hooks[call].name);
    for_each_fault(baseline, (unsigned[CALL_COUNT]){}, baseline->creation_counts, check_creation_fails);
}

static void check_scenario_succeeds(const Baseline *baseline) {
    Error failure;
    g_auto(HostImage) image = {};
    Fixture *fixture = create_window_fixture(baseline, &failure);
    if (!fixture || !run_viewer_scenario(baseline, fixture, &image, &failure))
        fail_msg("after %d from call %u of %s: %s", injection.fault->result, injection.call_number,
                 hooks[injection.call].name, failure.message);
    require(fixture);
    assert_images_match(&baseline->image, &image, 0);
    assert_string_equal(fixture->notices->str, "");
    fixture_destroy(fixture);
}

TEST(transient_fault_is_recovered) {
    const Baseline *baseline = *state;
    for_each_fault(baseline, baseline->creation_counts, baseline->total_counts, check_scenario_succeeds);
}

TEST(persistent_fault_is_reported) {
    const Baseline *baseline = *state;
    const Injection injections[] = {
        {.call = ID_vkAllocateMemory, .fault = &OUT_OF_MEMORY},
        {.call = ID_vkQueueSubmit2, .fault = &DEVICE_LOST},
        {.call = ID_vkAcquireNextImageKHR, .fault = &SURFACE_LOST},
        {.call = ID_vkWaitForFences, .fault = &DEVICE_LOST},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(injections); i++) {
        for (int is_late = 0; is_late < 2; is_late++) {
            injection = injections[i];
            injection.is_persistent = true;
            injection.call_number = is_late ? baseline->total_counts[injection.call]
                                            : baseline->creation_counts[injection.call] + 1;
            Fixture *fixture;
            require_ok(fixture = create_window_fixture(baseline, &error));
            Error failure;
            assert_false(run_viewer_scenario(baseline, fixture, &(HostImage){}, &failure));
            assert_contains(failure.message, injection.fault->message);
            assert_int_equal(failure.code, injection.fault->code);
            fixture_destroy(fixture);
        }
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fault_during_creation_is_reported),
        cmocka_unit_test(transient_fault_is_recovered),
        cmocka_unit_test(persistent_fault_is_reported),
    };
    return cmocka_run_group_tests(tests, set_up_baseline, tear_down_baseline);
}
