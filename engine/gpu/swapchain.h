#pragma once

#include "gpu/frame.h"
#include "gpu/image.h"

typedef struct SwapchainImage {
    GpuImage image;
    // These belong to the image, not to a frame: only acquiring the image again proves that its previous
    // submission and presentation have stopped waiting on them.
    PresentSemaphores semaphores;
} SwapchainImage;

typedef struct Swapchain {
    VkSwapchainKHR handle;
    VkSurfaceFormatKHR format;
    VkPresentModeKHR present_mode;
    VkExtent2D window_size; // as last requested; the images may differ during a resize
    SwapchainImage *images;
    uint32_t image_count;
    VkSemaphore next_acquire_semaphore; // swapped with the acquired image's
    SwapchainImage *acquired_image;     // between acquisition and presentation; otherwise nullptr
    bool is_stale;                      // the surface has changed since the images were created
    bool needs_redraw;                  // the last frame was not presented
} Swapchain;

// Selects the format, and fails if the device cannot render to the surface. The first acquisition creates the
// images.
[[nodiscard]] bool swapchain_init(const Gpu *gpu, Swapchain *swapchain, Error *error);

// The device must be idle.
void swapchain_deinit(Gpu *gpu, Swapchain *swapchain);

// Call it before the first acquisition. Fails if the surface lacks the mode.
[[nodiscard]] bool swapchain_set_present_mode(const Gpu *gpu, Swapchain *swapchain, PresentMode mode,
                                              Error *error);
const char *swapchain_get_present_mode_name(const Swapchain *swapchain);

// Sets `acquired_image`, unless it is still set, and first recreates the images if the window has changed.
// It stays nullptr while the surface has no area, or with `needs_redraw` if the caller should retry.
[[nodiscard]] bool swapchain_acquire(Gpu *gpu, Swapchain *swapchain, VkExtent2D window_size, Error *error);

// Presents `acquired_image`, after a submission with its semaphores.
[[nodiscard]] bool swapchain_present(Gpu *gpu, Swapchain *swapchain, Error *error);
