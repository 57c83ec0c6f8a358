/* The Vulkan device that stands opposite an OpenCL device. */
#ifndef EXTERNAL_SEMAPHORE_VULKAN_DEVICE_H
#define EXTERNAL_SEMAPHORE_VULKAN_DEVICE_H

#include "testlib.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#define VULKAN_CORE_FUNCTIONS(X)                      \
    X(vkAllocateCommandBuffers)                       \
    X(vkAllocateMemory)                               \
    X(vkBeginCommandBuffer)                           \
    X(vkBindBufferMemory)                             \
    X(vkBindImageMemory)                              \
    X(vkCmdCopyBuffer)                                \
    X(vkCmdPipelineBarrier)                           \
    X(vkCreateBuffer)                                 \
    X(vkCreateCommandPool)                            \
    X(vkCreateDevice)                                 \
    X(vkCreateImage)                                  \
    X(vkCreateSemaphore)                              \
    X(vkDestroyBuffer)                                \
    X(vkDestroyCommandPool)                           \
    X(vkDestroyDevice)                                \
    X(vkDestroyImage)                                 \
    X(vkDestroyInstance)                              \
    X(vkDestroySemaphore)                             \
    X(vkEndCommandBuffer)                             \
    X(vkEnumerateDeviceExtensionProperties)           \
    X(vkEnumeratePhysicalDevices)                     \
    X(vkFreeMemory)                                   \
    X(vkGetBufferMemoryRequirements)                  \
    X(vkGetDeviceQueue)                               \
    X(vkGetImageMemoryRequirements)                   \
    X(vkGetPhysicalDeviceExternalBufferProperties)    \
    X(vkGetPhysicalDeviceExternalSemaphoreProperties) \
    X(vkGetPhysicalDeviceImageFormatProperties2)      \
    X(vkGetPhysicalDeviceMemoryProperties)            \
    X(vkGetPhysicalDeviceProperties)                  \
    X(vkGetPhysicalDeviceProperties2)                 \
    X(vkGetPhysicalDeviceQueueFamilyProperties)       \
    X(vkMapMemory)                                    \
    X(vkQueueSubmit)                                  \
    X(vkQueueWaitIdle)

/* Callable only where the device has their extension. */
#define VULKAN_EXTENSION_FUNCTIONS(X) X(vkGetMemoryFdKHR) X(vkGetSemaphoreFdKHR) X(vkImportSemaphoreFdKHR)

struct vulkan {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
    bool is_same_device; /* by their UUIDs */
    bool is_same_driver;
    bool has_semaphore_fds;
    bool has_memory_fds;
    bool has_dma_bufs;
    bool has_foreign_queues;
#define VULKAN_POINTER(name) PFN_##name name;
    VULKAN_CORE_FUNCTIONS(VULKAN_POINTER)
    VULKAN_EXTENSION_FUNCTIONS(VULKAN_POINTER)
#undef VULKAN_POINTER
};

/* Calls a function that gives a VkResult, so that a crash or a hang in it is not pinned on OpenCL. */
#define VULKAN_CALL(vulkan, name, ...) (call_enter(#name), vulkan_returned((vulkan)->name(__VA_ARGS__)))
VkResult vulkan_returned(VkResult result);

/* Vulkan promises an opaque handle only to the same driver UUID, yet drivers of one maker may share them across two. So
   there, a handle is tried first, and a refusal is no finding. */
#define ANOTHER_DRIVER "the Vulkan device has another driver UUID, and an opaque handle did not pass between the two"

/* A sync fd passes between any two devices. For all else, `needs_same_device` skips unless the device UUIDs match.
   The device is kept for the worker's later tests. */
struct test_outcome open_vulkan(cl_device_id device, bool needs_same_device, const struct vulkan **vulkan);
VkExternalSemaphoreFeatureFlags semaphore_features(const struct vulkan *vulkan, VkPhysicalDevice device,
                                                   VkExternalSemaphoreHandleTypeFlagBits type);

/* The semaphore of a Vulkan party. */
struct vulkan_semaphore {
    const struct vulkan *vulkan;
    VkSemaphore handle;
};

/* Any of the three may be null. */
VkResult vulkan_submit(const struct vulkan *vulkan, const struct vulkan_semaphore *wait, VkCommandBuffer commands,
                       const struct vulkan_semaphore *signal);
VkResult vulkan_finish(const struct vulkan *vulkan);

#endif
