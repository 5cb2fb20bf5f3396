#include "gpu/physical_device.h"

#include "gpu/instance.h"

static constexpr uint32_t MAX_QUEUE_FAMILIES = 16;
static constexpr VkQueueFlags REQUIRED_QUEUE_FLAGS = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;

static const struct {
    const char *name;
    int rank;
} DEVICE_TYPES[] = {
    [VK_PHYSICAL_DEVICE_TYPE_OTHER] = {"other", 1},
    [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = {"integrated", 3},
    [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = {"discrete", 4},
    [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = {"virtual", 2},
    [VK_PHYSICAL_DEVICE_TYPE_CPU] = {"cpu", 0},
};

// Returns the number of families that have the REQUIRED_QUEUE_FLAGS.
static uint32_t list_queue_families(VkPhysicalDevice device, QueueFamily families[MAX_QUEUE_FAMILIES]) {
    VkQueueFamilyProperties properties[MAX_QUEUE_FAMILIES];
    uint32_t total_count = MAX_QUEUE_FAMILIES, count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &total_count, properties);
    for (uint32_t i = 0; i < total_count; i++)
        if ((properties[i].queueFlags & REQUIRED_QUEUE_FLAGS) == REQUIRED_QUEUE_FLAGS)
            families[count++] = (QueueFamily){i, properties[i].timestampValidBits};
    return count;
}

bool physical_device_find_queue_family(const PhysicalDevice *device, VkSurfaceKHR surface,
                                       QueueFamily *family, Error *error) {
    if (device->info.unusable)
        return FAIL(error, "%s: " GPU_DRIVER_HINT, device->info.unusable);
    QueueFamily families[MAX_QUEUE_FAMILIES];
    uint32_t count = list_queue_families(device->handle, families);
    for (uint32_t i = 0; i < count; i++) {
        *family = families[i];
        VkBool32 can_present = VK_TRUE;
        if (surface && !GPU_CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(device->handle, family->index, surface,
                                                                       &can_present),
                                  error))
            return false;
        if (can_present)
            return true;
    }
    return FAIL(error, "it cannot present to this display");
}

static PhysicalDevice describe_device(VkPhysicalDevice handle) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(handle, &properties);
    size_t type = properties.deviceType < G_N_ELEMENTS(DEVICE_TYPES) ? properties.deviceType : 0;
    PhysicalDevice device = {.handle = handle, .info.kind = DEVICE_TYPES[type].name};
    DeviceInfo *info = &device.info;
    uint32_t version = properties.apiVersion;
    g_strlcpy(info->name, properties.deviceName, sizeof info->name);
    g_snprintf(info->vulkan, sizeof info->vulkan, "%u.%u.%u", VK_API_VERSION_MAJOR(version),
               VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
    if (version < VK_API_VERSION_1_3) {
        info->unusable = "it lacks Vulkan 1.3";
    } else {
        // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): driverID is an output
        VkPhysicalDeviceDriverProperties driver = {.sType =
                                                       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
        vkGetPhysicalDeviceProperties2(
            handle, &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                                   .pNext = &driver});
        g_snprintf(info->driver, sizeof info->driver, "%s %s", driver.driverName, driver.driverInfo);
        if (list_queue_families(handle, (QueueFamily[MAX_QUEUE_FAMILIES]){}) == 0)
            info->unusable = "it has no graphics queue";
    }
    // An unusable device keeps its type's position, so that the user learns why a slower one replaces it.
    device.rank = 2 * DEVICE_TYPES[type].rank + !info->unusable;
    return device;
}

static bool list_devices(VkInstance instance, PhysicalDeviceList *list, Error *error) {
    VkPhysicalDevice handles[DEVICE_LIST_MAX];
    list->count = DEVICE_LIST_MAX;
    VkResult result = vkEnumeratePhysicalDevices(instance, &list->count, handles);
    // The loader reports drivers that have no hardware as an initialisation failure.
    if (result == VK_ERROR_INITIALIZATION_FAILED || list->count == 0)
        return FAIL(error, "no Vulkan device was found: " GPU_DRIVER_HINT);
    if (!gpu_check_result(result, "vkEnumeratePhysicalDevices", error))
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        list->devices[i] = describe_device(handles[i]);
    return true;
}

bool gpu_enumerate_devices(DeviceInfo devices[DEVICE_LIST_MAX], size_t *count, Error *error) {
    GpuInstance instance = {};
    PhysicalDeviceList list;
    bool ok = gpu_instance_init(&instance, nullptr, error) && list_devices(instance.handle, &list, error);
    *count = ok ? list.count : 0;
    for (size_t i = 0; i < *count; i++)
        devices[i] = list.devices[i].info;
    gpu_instance_deinit(&instance);
    return ok;
}

static bool matches_selector(const PhysicalDevice *device, uint32_t index, const char *selector) {
    guint64 selected_index;
    if (g_ascii_string_to_unsigned(selector, 10, 0, DEVICE_LIST_MAX, &selected_index, nullptr))
        return selected_index == index;
    return strcasestr(device->info.name, selector) != nullptr;
}

bool physical_device_list_candidates(VkInstance instance, const char *selector,
                                     PhysicalDeviceList *candidates, Error *error) {
    PhysicalDeviceList all;
    if (!list_devices(instance, &all, error))
        return false;
    candidates->count = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        if (selector && !matches_selector(&all.devices[i], i, selector))
            continue;
        // A stable insertion sort: the loader's order breaks ties.
        uint32_t slot = candidates->count++;
        for (; slot > 0 && candidates->devices[slot - 1].rank < all.devices[i].rank; slot--)
            candidates->devices[slot] = candidates->devices[slot - 1];
        candidates->devices[slot] = all.devices[i];
    }
    return candidates->count > 0 ||
           FAIL(error, "no Vulkan device matches '%s': 'tripod list' shows their numbers and names",
                selector);
}
