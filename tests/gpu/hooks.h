// Interposes a test's functions between the engine and the Vulkan loader, through volk's function pointers.
#pragma once

#include <stddef.h>
#include <volk.h>

typedef struct Hook {
    const char *name;
    PFN_vkVoidFunction replacement;
    void *original; // the address of a function pointer, which receives the loader's function
} Hook;

// Begins the definition of hook_vkName, which may call real_vkName.
#define DEFINE_HOOK(Result, name, ...)                                                                       \
    static PFN_##name real_##name;                                                                           \
    static VKAPI_ATTR Result VKAPI_CALL hook_##name(__VA_ARGS__)

// The Hook for a function from DEFINE_HOOK.
#define HOOK(name) {#name, (PFN_vkVoidFunction)hook_##name, &real_##name}

// Replaces the installed hooks, for instances that are created afterwards. Borrows the array.
void hooks_install(const Hook *hooks, size_t count);
