// Falling back to another device, and the limit on rebuilds. Hooks list the first real device twice: as a
// preferred discrete GPU that has a defect, and as an integrated GPU that works.
#include "fixture.h"

#include "../gpu/hooks.h"
#include "../scene/displaced_sphere.h"
#include "window/window.h"

typedef enum Defect {
    DEFECT_NONE,
    DEFECT_OLD_VULKAN,
    DEFECT_DEVICE_CREATION,
    DEFECT_SURFACE_QUERY,
    DEFECT_NO_PRESENT_SUPPORT,
    DEFECT_NO_FORMAT,
    DEFECT_SWAPCHAIN_CREATION,
    DEFECT_ACQUIRE,
    DEFECT_PRESENT,
    DEFECT_SUBMIT,
    DEFECT_COUNT
} Defect;

static Defect defect;
static bool is_defect_universal; // the second device has it too
static bool fails_geometry_allocation, fails_multisampled_images;
static unsigned device_count; // created so far

static uint64_t preferred_handle; // its address is the mock's VkPhysicalDevice
static VkPhysicalDevice real_device;
static bool is_preferred_in_use;
static Window *window;

static bool is_preferred(VkPhysicalDevice device) {
    return (void *)device == &preferred_handle;
}

static bool has_defect(bool is_preferred_device, Defect expected) {
    return defect == expected && (is_preferred_device || is_defect_universal);
}

DEFINE_HOOK(VkResult, vkEnumeratePhysicalDevices, VkInstance instance, uint32_t *count,
            VkPhysicalDevice *devices) {
    VkResult result = real_vkEnumeratePhysicalDevices(instance, count, devices);
    real_device = devices[0];
    devices[1] = (VkPhysicalDevice)&preferred_handle;
    *count = 2;
    return result;
}

DEFINE_HOOK(void, vkGetPhysicalDeviceProperties, VkPhysicalDevice device,
            VkPhysicalDeviceProperties *properties) {
    real_vkGetPhysicalDeviceProperties(real_device, properties);
    g_strlcpy(properties->deviceName, is_preferred(device) ? "Mock Discrete" : "Mock Integrated",
              sizeof properties->deviceName);
    properties->deviceType =
        is_preferred(device) ? VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU : VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    if (has_defect(is_preferred(device), DEFECT_OLD_VULKAN))
        properties->apiVersion = VK_API_VERSION_1_2;
}

#define DEFINE_QUERY_HOOK(name, Output)                                                                      \
    DEFINE_HOOK(void, name, VkPhysicalDevice, typeof(Output) *output) {                                      \
        real_##name(real_device, output);                                                                    \
    }
DEFINE_QUERY_HOOK(vkGetPhysicalDeviceProperties2, VkPhysicalDeviceProperties2)
DEFINE_QUERY_HOOK(vkGetPhysicalDeviceFeatures, VkPhysicalDeviceFeatures)
DEFINE_QUERY_HOOK(vkGetPhysicalDeviceMemoryProperties, VkPhysicalDeviceMemoryProperties)

DEFINE_HOOK(void, vkGetPhysicalDeviceFormatProperties, VkPhysicalDevice, VkFormat format,
            VkFormatProperties *properties) {
    real_vkGetPhysicalDeviceFormatProperties(real_device, format, properties);
}

DEFINE_HOOK(void, vkGetPhysicalDeviceQueueFamilyProperties, VkPhysicalDevice, uint32_t *count,
            VkQueueFamilyProperties *families) {
    real_vkGetPhysicalDeviceQueueFamilyProperties(real_device, count, families);
}

DEFINE_HOOK(VkResult, vkEnumerateDeviceExtensionProperties, VkPhysicalDevice, const char *layer,
            uint32_t *count, VkExtensionProperties *properties) {
    return real_vkEnumerateDeviceExtensionProperties(real_device, layer, count, properties);
}

DEFINE_HOOK(VkResult, vkGetPhysicalDeviceSurfaceCapabilitiesKHR, VkPhysicalDevice, VkSurfaceKHR surface,
            VkSurfaceCapabilitiesKHR *capabilities) {
    return real_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(real_device, surface, capabilities);
}

DEFINE_HOOK(VkResult, vkGetPhysicalDeviceSurfacePresentModesKHR, VkPhysicalDevice, VkSurfaceKHR surface,
            uint32_t *count, VkPresentModeKHR *modes) {
    return real_vkGetPhysicalDeviceSurfacePresentModesKHR(real_device, surface, count, modes);
}

DEFINE_HOOK(VkResult, vkGetPhysicalDeviceSurfaceSupportKHR, VkPhysicalDevice device, uint32_t family,
            VkSurfaceKHR surface, VkBool32 *is_supported) {
    VkResult result = real_vkGetPhysicalDeviceSurfaceSupportKHR(real_device, family, surface, is_supported);
    *is_supported &= !has_defect(is_preferred(device), DEFECT_NO_PRESENT_SUPPORT);
    return has_defect(is_preferred(device), DEFECT_SURFACE_QUERY) ? VK_ERROR_SURFACE_LOST_KHR : result;
}

DEFINE_HOOK(VkResult, vkGetPhysicalDeviceSurfaceFormatsKHR, VkPhysicalDevice device, VkSurfaceKHR surface,
            uint32_t *count, VkSurfaceFormatKHR *formats) {
    VkResult result = real_vkGetPhysicalDeviceSurfaceFormatsKHR(real_device, surface, count, formats);
    *count *= !has_defect(is_preferred(device), DEFECT_NO_FORMAT);
    return result;
}

DEFINE_HOOK(VkResult, vkCreateDevice, VkPhysicalDevice device, const VkDeviceCreateInfo *info,
            const VkAllocationCallbacks *allocator, VkDevice *created) {
    is_preferred_in_use = is_preferred(device);
    device_count++;
    return has_defect(is_preferred_in_use, DEFECT_DEVICE_CREATION)
               ? VK_ERROR_INITIALIZATION_FAILED
               : real_vkCreateDevice(real_device, info, allocator, created);
}

DEFINE_HOOK(VkResult, vkCreateSwapchainKHR, VkDevice device, const VkSwapchainCreateInfoKHR *info,
            const VkAllocationCallbacks *allocator, VkSwapchainKHR *swapchain) {
    return has_defect(is_preferred_in_use, DEFECT_SWAPCHAIN_CREATION)
               ? VK_ERROR_INITIALIZATION_FAILED
               : real_vkCreateSwapchainKHR(device, info, allocator, swapchain);
}

DEFINE_HOOK(VkResult, vkAcquireNextImageKHR, VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
            VkSemaphore semaphore, VkFence fence, uint32_t *index) {
    return has_defect(is_preferred_in_use, DEFECT_ACQUIRE)
               ? VK_ERROR_SURFACE_LOST_KHR
               : real_vkAcquireNextImageKHR(device, swapchain, timeout, semaphore, fence, index);
}

DEFINE_HOOK(VkResult, vkQueuePresentKHR, VkQueue queue, const VkPresentInfoKHR *info) {
    VkResult result = real_vkQueuePresentKHR(queue, info);
    return has_defect(is_preferred_in_use, DEFECT_PRESENT) ? VK_ERROR_UNKNOWN : result;
}

DEFINE_HOOK(VkResult, vkQueueSubmit2, VkQueue queue, uint32_t count, const VkSubmitInfo2 *submissions,
            VkFence fence) {
    return has_defect(is_preferred_in_use, DEFECT_SUBMIT)
               ? VK_ERROR_DEVICE_LOST
               : real_vkQueueSubmit2(queue, count, submissions, fence);
}

// With `fails_geometry_allocation`, each device has room for one geometry block: the scene's, and not its
// LODs'.
DEFINE_HOOK(VkResult, vkCreateBuffer, VkDevice device, const VkBufferCreateInfo *info,
            const VkAllocationCallbacks *allocator, VkBuffer *buffer) {
    static unsigned full_device_number;
    if (info->usage & VK_BUFFER_USAGE_INDEX_BUFFER_BIT && info->usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT) {
        if (fails_geometry_allocation && full_device_number == device_count)
            return VK_ERROR_OUT_OF_DEVICE_MEMORY;
        full_device_number = device_count;
    }
    return real_vkCreateBuffer(device, info, allocator, buffer);
}

DEFINE_HOOK(VkResult, vkCreateImage, VkDevice device, const VkImageCreateInfo *info,
            const VkAllocationCallbacks *allocator, VkImage *image) {
    return fails_multisampled_images && info->samples > 1
               ? VK_ERROR_OUT_OF_DEVICE_MEMORY
               : real_vkCreateImage(device, info, allocator, image);
}

static int set_up_window(void **) {
    static const Hook HOOKS[] = {
        HOOK(vkEnumeratePhysicalDevices),
        HOOK(vkGetPhysicalDeviceProperties),
        HOOK(vkGetPhysicalDeviceProperties2),
        HOOK(vkGetPhysicalDeviceFeatures),
        HOOK(vkGetPhysicalDeviceMemoryProperties),
        HOOK(vkGetPhysicalDeviceFormatProperties),
        HOOK(vkGetPhysicalDeviceQueueFamilyProperties),
        HOOK(vkEnumerateDeviceExtensionProperties),
        HOOK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR),
        HOOK(vkGetPhysicalDeviceSurfacePresentModesKHR),
        HOOK(vkGetPhysicalDeviceSurfaceSupportKHR),
        HOOK(vkGetPhysicalDeviceSurfaceFormatsKHR),
        HOOK(vkCreateDevice),
        HOOK(vkCreateSwapchainKHR),
        HOOK(vkAcquireNextImageKHR),
        HOOK(vkQueuePresentKHR),
        HOOK(vkQueueSubmit2),
        HOOK(vkCreateBuffer),
        HOOK(vkCreateImage),
    };
    hooks_install(HOOKS, G_N_ELEMENTS(HOOKS));
    require_ok(window = window_open(&(WindowDesc){.title = "recovery", .width = 160, .height = 120}, &error));
    return 0;
}

static int tear_down_window(void **) {
    window_close(window);
    return 0;
}

static int reset_defects(void **) {
    defect = DEFECT_NONE;
    is_defect_universal = fails_geometry_allocation = fails_multisampled_images = false;
    return 0;
}

// Draws until a frame is on the screen, as the viewer does.
static bool present_frame(Fixture *fixture, View view, Error *error) {
    for (int attempt = 0; attempt == 0 || renderer_needs_redraw(fixture->renderer); attempt++) {
        require(attempt < 20);
        if (!renderer_draw_frame(fixture->renderer, fixture->render_view, &view, nullptr, 0, error) ||
            !renderer_finish(fixture->renderer, error))
            return false;
    }
    return true;
}

// Returns nullptr unless the renderer starts and presents a frame.
static Fixture *start_viewer(const char *selector, Error *error) {
    Fixture *fixture =
        fixture_try_create((RendererDesc){.device = selector, .surface = window_get_surface(window)}, error);
    if (fixture && !present_frame(fixture, make_view_from(0, 0, 4), error))
        g_clear_pointer(&fixture, fixture_destroy);
    return fixture;
}

TEST(defective_device_falls_back_with_a_notice) {
    for (defect = DEFECT_NONE; defect < DEFECT_COUNT; defect++) {
        Fixture *fixture;
        require_ok(fixture = start_viewer(nullptr, &error));
        const char *notices = fixture->notices->str;
        assert_string_equal(renderer_get_device_info(fixture->renderer)->name,
                            defect ? "Mock Integrated" : "Mock Discrete");
        if (!g_regex_match_simple(
                defect ? "^cannot use Mock Discrete: [^\n]+; using Mock Integrated instead\n$" : "^$",
                notices, 0, 0))
            fail_msg("defect %d gave the notices \"%s\"", defect, notices);
        fixture_destroy(fixture);
    }
}

TEST(explicit_device_falls_back_only_to_a_matching_one) {
    const Defect defects[] = {DEFECT_DEVICE_CREATION, DEFECT_PRESENT};
    for (size_t i = 0; i < G_N_ELEMENTS(defects); i++) {
        defect = defects[i];
        Error failure;
        assert_null(start_viewer("discrete", &failure));
        assert_contains(failure.message, i == 0 ? "vkCreateDevice" : "vkQueuePresentKHR");
        assert_null(start_viewer("1", &failure));
        Fixture *fixture;
        require_ok(fixture = start_viewer("mock", &error));
        assert_contains(fixture->notices->str, "using Mock Integrated");
        fixture_destroy(fixture);
    }
}

TEST(error_names_every_device_when_none_starts) {
    defect = DEFECT_NO_PRESENT_SUPPORT;
    is_defect_universal = true;
    Error failure;
    assert_null(start_viewer(nullptr, &failure));
    assert_string_equal(failure.message, "cannot use Mock Discrete: it cannot present to this display; "
                                         "cannot use Mock Integrated: it cannot present to this display");
}

TEST(lost_device_that_cannot_restart_falls_back) {
    Fixture *fixture;
    require_ok(fixture = start_viewer(nullptr, &error));
    View view = make_view_from(0, 0, 4);
    g_auto(HostImage) expected =
        capture_scene(fixture, create_sphere_scene(6, false, false, nullptr, 0), view);
    defect = DEFECT_SUBMIT;
    require_ok(renderer_draw_frame(fixture->renderer, fixture->render_view, &view, nullptr, 0, &error));
    defect = DEFECT_DEVICE_CREATION;
    require_ok(renderer_needs_redraw(fixture->renderer) && present_frame(fixture, view, &error));
    assert_contains(fixture->notices->str, "using Mock Integrated");
    g_auto(HostImage) actual = capture_image(fixture, view);
    assert_images_match(&expected, &actual, 0);
    fixture_destroy(fixture);
}

TEST(lods_that_do_not_fit_are_dropped_with_a_notice) {
    Fixture *fixture;
    require_ok(fixture = start_viewer(nullptr, &error));
    View view = with_detail(make_view_from(0, 0, 40), DETAIL_AUTO);
    set_scene(fixture, create_sphere_scene(24, false, false, nullptr, 0));
    fails_geometry_allocation = true;
    build_lods(fixture);
    assert_contains(fixture->notices->str, "drawing without LODs: out of GPU memory");
    require_ok(present_frame(fixture, view, &error));
    unsigned previous_device_count = device_count;
    assert_int_equal(draw_frame(fixture, view).triangle_count, 12 * 24 * 24);
    assert_int_equal(device_count, previous_device_count);
    fixture_destroy(fixture);
}

// The frames between the attempts succeed, which must not reset the count of failures.
TEST(failing_refinement_stops_rebuilding_the_device) {
    Fixture *fixture;
    require_ok(fixture = start_viewer(nullptr, &error));
    View view = make_view_from(0, 0, 4);
    view.samples = 4;
    unsigned previous_device_count = device_count;
    Refinement refinement = REFINE_READY;
    Error failure;
    for (int attempt = 0; refinement == REFINE_READY && attempt < 20; attempt++) {
        require_ok(present_frame(fixture, view, &error));
        fails_multisampled_images = true;
        refinement = renderer_refine_view(fixture->renderer, fixture->render_view, &failure);
        fails_multisampled_images = false;
    }
    assert_int_equal(refinement, REFINE_FAILED);
    assert_int_equal(failure.code, ERROR_OUT_OF_MEMORY);
    assert_int_equal(device_count - previous_device_count, 3);
    fixture_destroy(fixture);
}

TEST(discarded_frame_leaves_swapchain_usable) {
    Fixture *fixture;
    require_ok(fixture = start_viewer(nullptr, &error));
    View view = make_view_from(0, 0, 4), oversized = view;
    oversized.width = 1 << 20;
    unsigned previous_device_count = device_count;
    // More often than the swapchain has images.
    for (int i = 0; i < 10; i++) {
        Error failure;
        require_ok(renderer_begin_frame(fixture->renderer, view.width, view.height, &error));
        assert_false(
            renderer_capture(fixture->renderer, fixture->render_view, &oversized, &(HostImage){}, &failure));
        assert_contains(failure.message, "too large");
        require_ok(renderer_end_frame(fixture->renderer, nullptr, 0, &error) &&
                   renderer_needs_redraw(fixture->renderer));
    }
    draw_frame(fixture, view);
    assert_int_equal(device_count, previous_device_count);
    fixture_destroy(fixture);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(defective_device_falls_back_with_a_notice, reset_defects),
        cmocka_unit_test_setup(explicit_device_falls_back_only_to_a_matching_one, reset_defects),
        cmocka_unit_test_setup(error_names_every_device_when_none_starts, reset_defects),
        cmocka_unit_test_setup(lost_device_that_cannot_restart_falls_back, reset_defects),
        cmocka_unit_test_setup(lods_that_do_not_fit_are_dropped_with_a_notice, reset_defects),
        cmocka_unit_test_setup(failing_refinement_stops_rebuilding_the_device, reset_defects),
        cmocka_unit_test_setup(discarded_frame_leaves_swapchain_usable, reset_defects),
    };
    return cmocka_run_group_tests(tests, set_up_window, tear_down_window);
}
