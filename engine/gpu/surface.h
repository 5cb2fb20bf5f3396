// The window system's side of presentation. The caller supplies it, so this module does not depend on GLFW.
#pragma once

#include <stdint.h>
#include <volk.h>

typedef struct SurfaceSource {
    const char *const *extensions; // the instance extensions that `create` requires
    uint32_t extension_count;
    // Called again after each device rebuild. This module destroys the surface.
    VkResult (*create)(void *context, VkInstance instance, VkSurfaceKHR *surface);
    void *context;
} SurfaceSource;

// PRESENT_FASTEST is the first that the surface supports of immediate, mailbox and FIFO.
typedef enum PresentMode { PRESENT_FIFO, PRESENT_MAILBOX, PRESENT_IMMEDIATE, PRESENT_FASTEST } PresentMode;
