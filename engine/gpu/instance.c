#include "gpu/instance.h"

#include <stdio.h>
#include <stdlib.h>

// Enumerating once into a generous array halves the time that the loader spends opening drivers.
static constexpr uint32_t MAX_EXTENSIONS = 1024;

GArray *gpu_enumerate_extensions(VkPhysicalDevice device, Error *error) {
    uint32_t count = MAX_EXTENSIONS;
    g_autoptr(GArray) extensions = g_array_sized_new(FALSE, FALSE, sizeof(VkExtensionProperties), count);
    VkExtensionProperties *properties = &g_array_index(extensions, VkExtensionProperties, 0);
    if (!(device ? GPU_CHECK(vkEnumerateDeviceExtensionProperties(device, nullptr, &count, properties), error)
                 : GPU_CHECK(vkEnumerateInstanceExtensionProperties(nullptr, &count, properties), error)))
        return nullptr;
    return g_array_set_size(g_steal_pointer(&extensions), count);
}

bool gpu_has_extension(const GArray *extensions, const char *name) {
    for (guint i = 0; i < extensions->len; i++)
        if (strcmp(g_array_index(extensions, VkExtensionProperties, i).extensionName, name) == 0)
            return true;
    return false;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL
abort_on_message([[maybe_unused]] VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                 [[maybe_unused]] VkDebugUtilsMessageTypeFlagsEXT type,
                 const VkDebugUtilsMessengerCallbackDataEXT *data, [[maybe_unused]] void *context) {
    fprintf(stderr, "tripod: Vulkan validation: %s\n", data->pMessage);
    abort();
}

static bool create_messenger(GpuInstance *instance, Error *error) {
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = abort_on_message,
    };
    return GPU_CHECK(vkCreateDebugUtilsMessengerEXT(instance->handle, &info, nullptr, &instance->messenger),
                     error);
}

static VkResult create_instance(GpuInstance *instance, const SurfaceSource *surface, const GArray *available,
                                bool validate) {
    g_autoptr(GPtrArray) extensions = g_ptr_array_new();
    for (uint32_t i = 0; surface && i < surface->extension_count; i++)
        g_ptr_array_add(extensions, (void *)surface->extensions[i]);
    // Without portability enumeration, layered drivers such as MoltenVK are not listed.
    bool has_portability = gpu_has_extension(available, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    if (has_portability)
        g_ptr_array_add(extensions, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    instance->has_debug_utils = validate || gpu_has_extension(available, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (instance->has_debug_utils)
        g_ptr_array_add(extensions, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (validate)
        g_ptr_array_add(extensions, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    VkValidationFeaturesEXT validation = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures =
            (VkValidationFeatureEnableEXT[]){VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT},
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &validation : nullptr,
        .flags = has_portability ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "tripod",
                                                 .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = validate,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = extensions->len,
        .ppEnabledExtensionNames = (const char **)extensions->pdata,
    };
    VkInstance handle; // undefined after a failure
    VkResult result = vkCreateInstance(&info, nullptr, &handle);
    instance->handle = result == VK_SUCCESS ? handle : VK_NULL_HANDLE;
    return result;
}

bool gpu_instance_init(GpuInstance *instance, const SurfaceSource *surface, Error *error) {
    if (!vkGetInstanceProcAddr && volkInitialize() != VK_SUCCESS)
        return FAIL(error, "the Vulkan loader is missing: install libvulkan1");
    g_autoptr(GArray) available = gpu_enumerate_extensions(VK_NULL_HANDLE, error);
    if (!available)
        return false;

    bool validate = getenv("TRIPOD_VALIDATE") != nullptr;
    VkResult result = create_instance(instance, surface, available, validate);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return FAIL(error, "no Vulkan driver was found: " GPU_DRIVER_HINT);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        return FAIL(error, "TRIPOD_VALIDATE needs the validation layer: install vulkan-validationlayers");
    if (!gpu_check_result(result, "vkCreateInstance", error))
        return false;
    volkLoadInstance(instance->handle);
    return !validate || create_messenger(instance, error);
}

void gpu_instance_deinit(GpuInstance *instance) {
    if (instance->messenger)
        vkDestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, nullptr);
    if (instance->handle)
        vkDestroyInstance(instance->handle, nullptr);
    *instance = (GpuInstance){};
}
