#include "gpu/swapchain.h"

// An interactive resize can outdate several swapchains in a row.
static constexpr int MAX_ACQUIRE_ATTEMPTS = 4;

// A hidden window may never release an image, and the program must stay responsive.
static constexpr uint64_t ACQUIRE_TIMEOUT_NANOSECONDS = 250'000'000;

// One is on the screen, one may be queued, and one is being drawn.
static constexpr uint32_t PREFERRED_IMAGE_COUNT = 3;

static constexpr VkImageUsageFlags IMAGE_USAGE =
    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

// Drivers report an unusable surface with assorted codes. All get the recovery of a lost surface.
static bool check_surface_result(VkResult result, const char *call, Error *error) {
    if (gpu_check_result(result, call, error))
        return true;
    if (error->code == ERROR_FAILED)
        error->code = ERROR_SURFACE_LOST;
    return false;
}

static bool query_surface(const Gpu *gpu, VkSurfaceCapabilitiesKHR *surface, Error *error) {
    return check_surface_result(
        vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical_device, gpu->surface, surface),
        "vkGetPhysicalDeviceSurfaceCapabilitiesKHR", error);
}

bool swapchain_init(const Gpu *gpu, Swapchain *swapchain, Error *error) {
    VkSurfaceCapabilitiesKHR surface;
    VkSurfaceFormatKHR formats[128];
    uint32_t format_count = G_N_ELEMENTS(formats);
    if (!query_surface(gpu, &surface, error) ||
        !GPU_CHECK(
            vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical_device, gpu->surface, &format_count, formats),
            error))
        return false;
    if (IMAGE_USAGE & ~surface.supportedUsageFlags)
        return FAIL(error, "its swapchain images on this display cannot be a transfer destination");
    // With an sRGB format, blending is linear and the hardware encodes the result once.
    for (uint32_t i = 0; i < format_count; i++) {
        if (formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (formats[i].format == VK_FORMAT_B8G8R8A8_SRGB || formats[i].format == VK_FORMAT_R8G8B8A8_SRGB)) {
            swapchain->format = formats[i];
            return true;
        }
    }
    return FAIL(error, "the display offers no 8-bit sRGB format: set it to 24-bit colour");
}

bool swapchain_set_present_mode(const Gpu *gpu, Swapchain *swapchain, PresentMode mode, Error *error) {
    VkPresentModeKHR modes[16];
    uint32_t mode_count = G_N_ELEMENTS(modes);
    if (!GPU_CHECK(
            vkGetPhysicalDeviceSurfacePresentModesKHR(gpu->physical_device, gpu->surface, &mode_count, modes),
            error))
        return false;
    bool has_immediate = false, has_mailbox = false;
    for (uint32_t i = 0; i < mode_count; i++) {
        has_immediate |= modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR;
        has_mailbox |= modes[i] == VK_PRESENT_MODE_MAILBOX_KHR;
    }
    if (mode == PRESENT_FASTEST)
        mode = has_immediate ? PRESENT_IMMEDIATE : has_mailbox ? PRESENT_MAILBOX : PRESENT_FIFO;
    swapchain->present_mode = mode == PRESENT_IMMEDIATE ? VK_PRESENT_MODE_IMMEDIATE_KHR
                              : mode == PRESENT_MAILBOX ? VK_PRESENT_MODE_MAILBOX_KHR
                                                        : VK_PRESENT_MODE_FIFO_KHR;
    if ((mode == PRESENT_IMMEDIATE && !has_immediate) || (mode == PRESENT_MAILBOX && !has_mailbox))
        return FAIL(error, "this display has no %s present mode: use fifo",
                    swapchain_get_present_mode_name(swapchain));
    return true;
}

const char *swapchain_get_present_mode_name(const Swapchain *swapchain) {
    static const char *const NAMES[] = {
        [VK_PRESENT_MODE_IMMEDIATE_KHR] = "immediate",
        [VK_PRESENT_MODE_MAILBOX_KHR] = "mailbox",
        [VK_PRESENT_MODE_FIFO_KHR] = "fifo",
    };
    return NAMES[swapchain->present_mode];
}

// Keeps the format and the present mode, so that it also serves recreation.
void swapchain_deinit(Gpu *gpu, Swapchain *swapchain) {
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        GPU_RELEASE(gpu, IMAGE_VIEW, swapchain->images[i].image.view);
        GPU_RELEASE(gpu, SEMAPHORE, swapchain->images[i].semaphores.acquired);
        GPU_RELEASE(gpu, SEMAPHORE, swapchain->images[i].semaphores.rendered);
    }
    g_free(swapchain->images);
    GPU_RELEASE(gpu, SEMAPHORE, swapchain->next_acquire_semaphore);
    GPU_RELEASE(gpu, SWAPCHAIN_KHR, swapchain->handle);
    *swapchain = (Swapchain){.format = swapchain->format, .present_mode = swapchain->present_mode};
}

static bool create_semaphore(const Gpu *gpu, VkSemaphore *semaphore, Error *error) {
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return GPU_CHECK(vkCreateSemaphore(gpu->device, &info, nullptr, semaphore), error);
}

static bool init_images(const Gpu *gpu, Swapchain *swapchain, VkExtent2D size, Error *error) {
    uint32_t count;
    if (!GPU_CHECK(vkGetSwapchainImagesKHR(gpu->device, swapchain->handle, &count, nullptr), error))
        return false;
    g_autofree VkImage *handles = g_new(VkImage, count);
    if (!GPU_CHECK(vkGetSwapchainImagesKHR(gpu->device, swapchain->handle, &count, handles), error))
        return false;
    swapchain->images = g_new0(SwapchainImage, count);
    swapchain->image_count = count;
    for (uint32_t i = 0; i < count; i++) {
        SwapchainImage *entry = &swapchain->images[i];
        entry->image = (GpuImage){
            .handle = handles[i], .aspect = VK_IMAGE_ASPECT_COLOR_BIT, .size = size, .level_count = 1};
        if (!gpu_image_create_view(gpu, &entry->image, swapchain->format.format, error) ||
            !create_semaphore(gpu, &entry->semaphores.acquired, error) ||
            !create_semaphore(gpu, &entry->semaphores.rendered, error))
            return false;
    }
    return create_semaphore(gpu, &swapchain->next_acquire_semaphore, error);
}

static VkExtent2D select_image_size(const VkSurfaceCapabilitiesKHR *surface, VkExtent2D window_size) {
    if (surface->currentExtent.width != UINT32_MAX)
        return surface->currentExtent;
    // On Wayland, the swapchain determines the window's size.
    return (VkExtent2D){
        CLAMP(window_size.width, surface->minImageExtent.width, surface->maxImageExtent.width),
        CLAMP(window_size.height, surface->minImageExtent.height, surface->maxImageExtent.height)};
}

// Leaves `handle` null if the surface has no area, or has already changed again.
static bool recreate_images(Gpu *gpu, Swapchain *swapchain, VkExtent2D window_size, Error *error) {
    VkSurfaceCapabilitiesKHR surface;
    if (!gpu_queue_wait_idle(&gpu->queue, error) || !query_surface(gpu, &surface, error))
        return false;
    uint32_t max_image_count = surface.maxImageCount ? surface.maxImageCount : UINT32_MAX;
    VkCompositeAlphaFlagsKHR alpha_modes = surface.supportedCompositeAlpha;
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = gpu->surface,
        .minImageCount = CLAMP(PREFERRED_IMAGE_COUNT, surface.minImageCount, max_image_count),
        .imageFormat = swapchain->format.format,
        .imageColorSpace = swapchain->format.colorSpace,
        .imageExtent = select_image_size(&surface, window_size),
        .imageArrayLayers = 1,
        .imageUsage = IMAGE_USAGE,
        .preTransform = surface.currentTransform,
        .compositeAlpha = alpha_modes & -alpha_modes, // the lowest bit, which is OPAQUE if that is supported
        .presentMode = swapchain->present_mode,
        .clipped = VK_TRUE,
        .oldSwapchain = swapchain->handle,
    };
    if (!gpu_check_target_size(gpu, info.imageExtent, error))
        return false;

    bool has_area = info.imageExtent.width && info.imageExtent.height;
    VkSwapchainKHR handle = VK_NULL_HANDLE;
    VkResult result = has_area ? vkCreateSwapchainKHR(gpu->device, &info, nullptr, &handle) : VK_SUCCESS;
    bool is_outdated = result == VK_ERROR_OUT_OF_DATE_KHR; // some drivers return it during a resize
    if (!is_outdated && !check_surface_result(result, "vkCreateSwapchainKHR", error))
        return false;
    swapchain_deinit(gpu, swapchain);
    swapchain->handle = is_outdated ? VK_NULL_HANDLE : handle;
    swapchain->needs_redraw = is_outdated;
    swapchain->window_size = window_size;
    return !swapchain->handle || init_images(gpu, swapchain, info.imageExtent, error);
}

static void set_acquired_image(Swapchain *swapchain, SwapchainImage *image) {
    VkSemaphore unused_semaphore = image->semaphores.acquired;
    image->semaphores.acquired = swapchain->next_acquire_semaphore;
    swapchain->next_acquire_semaphore = unused_semaphore;
    swapchain->acquired_image = image;
    image->image.state = IMAGE_PRESENT;
}

bool swapchain_acquire(Gpu *gpu, Swapchain *swapchain, VkExtent2D window_size, Error *error) {
    if (swapchain->acquired_image) { // its frame was discarded, along with the transitions that it recorded
        swapchain->acquired_image->image.state = IMAGE_PRESENT;
        swapchain->needs_redraw = !extent_equals(window_size, swapchain->window_size);
        return true;
    }
    swapchain->needs_redraw = false;
    for (int attempt = 0; attempt < MAX_ACQUIRE_ATTEMPTS; attempt++) {
        bool is_current =
            swapchain->handle && !swapchain->is_stale && extent_equals(window_size, swapchain->window_size);
        if (!is_current && !recreate_images(gpu, swapchain, window_size, error))
            return false;
        if (!swapchain->handle)
            return true;
        uint32_t index;
        VkResult result = vkAcquireNextImageKHR(gpu->device, swapchain->handle, ACQUIRE_TIMEOUT_NANOSECONDS,
                                                swapchain->next_acquire_semaphore, VK_NULL_HANDLE, &index);
        if (result == VK_TIMEOUT || result == VK_NOT_READY)
            break;
        // SUBOPTIMAL returns an image, which is drawn and presented before the recreation.
        swapchain->is_stale = result != VK_SUCCESS;
        if (result >= VK_SUCCESS)
            set_acquired_image(swapchain, &swapchain->images[index]);
        if (result != VK_ERROR_OUT_OF_DATE_KHR)
            return check_surface_result(result, "vkAcquireNextImageKHR", error);
    }
    swapchain->needs_redraw = true;
    return true;
}

bool swapchain_present(Gpu *gpu, Swapchain *swapchain, Error *error) {
    const SwapchainImage *image = g_steal_pointer(&swapchain->acquired_image);
    // A blocking present cannot be cancelled, so the wait happens here. Recreation reclaims the image.
    if (gpu->capabilities.has_blocking_present && gpu->queue.cancel_flag &&
        !gpu_queue_wait(&gpu->queue, gpu->queue.submitted_serial, error)) {
        swapchain->is_stale = true;
        return false;
    }
    VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &image->semaphores.rendered,
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &(uint32_t){(uint32_t)(image - swapchain->images)},
    };
    VkResult result = vkQueuePresentKHR(gpu->queue.handle, &info);
    bool is_outdated = result == VK_ERROR_OUT_OF_DATE_KHR;
    swapchain->is_stale |= result != VK_SUCCESS;
    swapchain->needs_redraw |= is_outdated;
    return is_outdated || check_surface_result(result, "vkQueuePresentKHR", error);
}
