// Every Vulkan call of the renderer that can fail: CALL(name, timing, fault bits, parameter types...).
// A fault is injected BEFORE the call, which is then skipped, or AFTER it, since a failed wait or present
// still has its effect.
#pragma once

#define FALLIBLE_CALLS(CALL)                                                                                 \
    CALL(vkCreateInstance, BEFORE, MEMORY, const VkInstanceCreateInfo *, Allocator, VkInstance *)            \
    CALL(vkEnumeratePhysicalDevices, BEFORE, MEMORY, VkInstance, uint32_t *, VkPhysicalDevice *)             \
    CALL(vkEnumerateDeviceExtensionProperties, BEFORE, MEMORY, VkPhysicalDevice, const char *, uint32_t *,   \
         VkExtensionProperties *)                                                                            \
    CALL(vkCreateDevice, BEFORE, MEMORY | DEVICE, VkPhysicalDevice, const VkDeviceCreateInfo *, Allocator,   \
         VkDevice *)                                                                                         \
    CALL(vkGetPhysicalDeviceSurfaceSupportKHR, BEFORE, MEMORY | SURFACE, VkPhysicalDevice, uint32_t,         \
         VkSurfaceKHR, VkBool32 *)                                                                           \
    CALL(vkGetPhysicalDeviceSurfaceFormatsKHR, BEFORE, MEMORY | SURFACE, VkPhysicalDevice, VkSurfaceKHR,     \
         uint32_t *, VkSurfaceFormatKHR *)                                                                   \
    CALL(vkGetPhysicalDeviceSurfacePresentModesKHR, BEFORE, MEMORY | SURFACE, VkPhysicalDevice,              \
         VkSurfaceKHR, uint32_t *, VkPresentModeKHR *)                                                       \
    CALL(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, BEFORE, MEMORY | SURFACE, VkPhysicalDevice,              \
         VkSurfaceKHR, VkSurfaceCapabilitiesKHR *)                                                           \
    CALL(vkCreateSwapchainKHR, BEFORE, MEMORY | DEVICE | SURFACE, VkDevice,                                  \
         const VkSwapchainCreateInfoKHR *, Allocator, VkSwapchainKHR *)                                      \
    CALL(vkGetSwapchainImagesKHR, BEFORE, MEMORY, VkDevice, VkSwapchainKHR, uint32_t *, VkImage *)           \
    CALL(vkAcquireNextImageKHR, BEFORE, MEMORY | DEVICE | SURFACE | OUTDATED | TIMEOUT, VkDevice,            \
         VkSwapchainKHR, uint64_t, VkSemaphore, VkFence, uint32_t *)                                         \
    CALL(vkQueuePresentKHR, AFTER, MEMORY | DEVICE | SURFACE | OUTDATED, VkQueue, const VkPresentInfoKHR *)  \
    CALL(vkQueueSubmit2, BEFORE, MEMORY | DEVICE, VkQueue, uint32_t, const VkSubmitInfo2 *, VkFence)         \
    CALL(vkWaitForFences, AFTER, MEMORY | DEVICE, VkDevice, uint32_t, const VkFence *, VkBool32, uint64_t)   \
    CALL(vkDeviceWaitIdle, AFTER, MEMORY | DEVICE, VkDevice)                                                 \
    CALL(vkGetQueryPoolResults, AFTER, MEMORY | DEVICE, VkDevice, VkQueryPool, uint32_t, uint32_t, size_t,   \
         void *, VkDeviceSize, VkQueryResultFlags)                                                           \
    CALL(vkResetFences, BEFORE, MEMORY, VkDevice, uint32_t, const VkFence *)                                 \
    CALL(vkResetCommandPool, BEFORE, MEMORY, VkDevice, VkCommandPool, VkCommandPoolResetFlags)               \
    CALL(vkBeginCommandBuffer, BEFORE, MEMORY, VkCommandBuffer, const VkCommandBufferBeginInfo *)            \
    CALL(vkEndCommandBuffer, AFTER, MEMORY, VkCommandBuffer)                                                 \
    CALL(vkAllocateCommandBuffers, BEFORE, MEMORY, VkDevice, const VkCommandBufferAllocateInfo *,            \
         VkCommandBuffer *)                                                                                  \
    CALL(vkAllocateDescriptorSets, BEFORE, MEMORY, VkDevice, const VkDescriptorSetAllocateInfo *,            \
         VkDescriptorSet *)                                                                                  \
    CALL(vkAllocateMemory, BEFORE, MEMORY, VkDevice, const VkMemoryAllocateInfo *, Allocator,                \
         VkDeviceMemory *)                                                                                   \
    CALL(vkMapMemory, BEFORE, MEMORY, VkDevice, VkDeviceMemory, VkDeviceSize, VkDeviceSize,                  \
         VkMemoryMapFlags, void **)                                                                          \
    CALL(vkInvalidateMappedMemoryRanges, BEFORE, MEMORY, VkDevice, uint32_t, const VkMappedMemoryRange *)    \
    CALL(vkBindBufferMemory, BEFORE, MEMORY, VkDevice, VkBuffer, VkDeviceMemory, VkDeviceSize)               \
    CALL(vkBindImageMemory, BEFORE, MEMORY, VkDevice, VkImage, VkDeviceMemory, VkDeviceSize)                 \
    CALL(vkCreateGraphicsPipelines, BEFORE, MEMORY, VkDevice, VkPipelineCache, uint32_t,                     \
         const VkGraphicsPipelineCreateInfo *, Allocator, VkPipeline *)                                      \
    CREATE_CALL(CALL, Buffer)                                                                                \
    CREATE_CALL(CALL, CommandPool)                                                                           \
    CREATE_CALL(CALL, DescriptorPool)                                                                        \
    CREATE_CALL(CALL, DescriptorSetLayout)                                                                   \
    CREATE_CALL(CALL, Fence)                                                                                 \
    CREATE_CALL(CALL, Image)                                                                                 \
    CREATE_CALL(CALL, ImageView)                                                                             \
    CREATE_CALL(CALL, PipelineLayout)                                                                        \
    CREATE_CALL(CALL, QueryPool)                                                                             \
    CREATE_CALL(CALL, Sampler)                                                                               \
    CREATE_CALL(CALL, Semaphore)                                                                             \
    CREATE_CALL(CALL, ShaderModule)

#define CREATE_CALL(CALL, Object)                                                                            \
    CALL(vkCreate##Object, BEFORE, MEMORY, VkDevice, const Vk##Object##CreateInfo *, Allocator, Vk##Object *)

// Names the parameters of a list of types p1, p2..., and lists those names.
#define PARAMETERS(...) SELECT_NINTH(__VA_ARGS__, P8, P7, P6, P5, P4, P3, P2, P1, _)(__VA_ARGS__)
#define ARGUMENTS(...) SELECT_NINTH(__VA_ARGS__, (A8), (A7), (A6), (A5), (A4), (A3), (A2), (p1), _)
#define SELECT_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define P1(Type) Type p1
#define P2(Type, ...) Type p2, P1(__VA_ARGS__)
#define P3(Type, ...) Type p3, P2(__VA_ARGS__)
#define P4(Type, ...) Type p4, P3(__VA_ARGS__)
#define P5(Type, ...) Type p5, P4(__VA_ARGS__)
#define P6(Type, ...) Type p6, P5(__VA_ARGS__)
#define P7(Type, ...) Type p7, P6(__VA_ARGS__)
#define P8(Type, ...) Type p8, P7(__VA_ARGS__)
#define A2 p2, p1
#define A3 p3, A2
#define A4 p4, A3
#define A5 p5, A4
#define A6 p6, A5
#define A7 p7, A6
#define A8 p8, A7
