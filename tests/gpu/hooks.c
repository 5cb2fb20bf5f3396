#include "hooks.h"

#include "check.h"

static PFN_vkGetInstanceProcAddr real_get_function;
static const Hook *installed_hooks;
static size_t installed_count;

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_hooked_function(VkInstance instance, const char *name) {
    PFN_vkVoidFunction function = real_get_function(instance, name);
    for (size_t i = 0; function && i < installed_count; i++) {
        if (strcmp(installed_hooks[i].name, name) == 0) {
            memcpy(installed_hooks[i].original, &function, sizeof function);
            return installed_hooks[i].replacement;
        }
    }
    return function;
}

void hooks_install(const Hook *hooks, size_t count) {
    if (!real_get_function) {
        require(volkInitialize() == VK_SUCCESS);
        real_get_function = vkGetInstanceProcAddr;
    }
    installed_hooks = hooks;
    installed_count = count;
    volkInitializeCustom(get_hooked_function);
}
