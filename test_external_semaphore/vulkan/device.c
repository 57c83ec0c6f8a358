#include "device.h"

#include <stdio.h>
#include <string.h>

#if defined(_WIN32)
#define VULKAN_LIBRARY "vulkan-1.dll"
#elif defined(__ANDROID__)
#define VULKAN_LIBRARY "libvulkan.so"
#else
#define VULKAN_LIBRARY "libvulkan.so.1"
#endif

#define NEEDS_VULKAN "needs Vulkan as the other side, but "

/* Starting Vulkan is expensive, so a worker keeps the outcome for the device that it last served. */
static struct {
    cl_device_id owner;
    struct vulkan vulkan;
    char obstacle[200];
    bool closes_at_end;
} kept;

VkResult vulkan_returned(VkResult result)
{
    call_leave();
    return result;
}

static void close_vulkan(MAYBE_UNUSED void *argument)
{
    call_enter("vkDestroyInstance");
    if (kept.vulkan.device)
        kept.vulkan.vkDestroyDevice(kept.vulkan.device, NULL);
    if (kept.vulkan.instance && kept.vulkan.vkDestroyInstance)
        kept.vulkan.vkDestroyInstance(kept.vulkan.instance, NULL);
    call_leave();
    kept.vulkan = (struct vulkan){ 0 };
}

/* These give NULL, or why Vulkan cannot be the other env. */

static const char *create_instance(struct vulkan *vulkan)
{
    PFN_vkGetInstanceProcAddr find =
        (PFN_vkGetInstanceProcAddr)library_function(VULKAN_LIBRARY, "vkGetInstanceProcAddr");
    struct {
        PFN_vkCreateInstance vkCreateInstance;
    } loader = { find ? (PFN_vkCreateInstance)find(NULL, "vkCreateInstance") : NULL };
    if (!loader.vkCreateInstance)
        return VULKAN_LIBRARY " was not found";
    const VkApplicationInfo application = { .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .pApplicationName = "clconform",
                                            .apiVersion = VK_API_VERSION_1_1 };
    const VkInstanceCreateInfo info = { .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application };
    VkInstance instance = VK_NULL_HANDLE;
    VkResult result = VULKAN_CALL(&loader, vkCreateInstance, &info, NULL, &instance);
    if (result != VK_SUCCESS)
        return text("no Vulkan 1.1 driver started (VkResult %d)", result);
    vulkan->instance = instance;

    bool complete = true;
#define LOAD(name) vulkan->name = (PFN_##name)find(instance, #name);
#define REQUIRE(name) LOAD(name) complete = complete && vulkan->name;
    VULKAN_CORE_FUNCTIONS(REQUIRE)
    VULKAN_EXTENSION_FUNCTIONS(LOAD)
    return complete ? NULL : "the Vulkan loader is older than 1.1";
}

static bool has_uuid(cl_device_id device, cl_uint query, const uint8_t *uuid)
{
    struct answer answer;
    return record_has_answer(device_record(device), query) &&
           record_answer(device_record(device), query, &answer) == CL_SUCCESS && answer.size == VK_UUID_SIZE &&
           memcmp(answer.bytes, uuid, VK_UUID_SIZE) == 0;
}

VkExternalSemaphoreFeatureFlags semaphore_features(const struct vulkan *vulkan, VkPhysicalDevice device,
                                                   VkExternalSemaphoreHandleTypeFlagBits type)
{
    const VkPhysicalDeviceExternalSemaphoreInfo info = { .sType =
                                                             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
                                                         .handleType = type };
    VkExternalSemaphoreProperties properties = { .sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES };
    vulkan->vkGetPhysicalDeviceExternalSemaphoreProperties(device, &info, &properties);
    return properties.externalSemaphoreFeatures;
}

/* From worst to best. */
enum match { NO_MATCH, HAS_SYNC_FDS, SAME_DEVICE, SAME_DRIVER };

static enum match match_of(const struct vulkan *vulkan, VkPhysicalDevice candidate, cl_device_id device)
{
    VkPhysicalDeviceIDProperties ids = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES };
    VkPhysicalDeviceProperties2 properties = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &ids };
    vulkan->vkGetPhysicalDeviceProperties(candidate, &properties.properties);
    if (properties.properties.apiVersion < VK_API_VERSION_1_1)
        return NO_MATCH;
    vulkan->vkGetPhysicalDeviceProperties2(candidate, &properties);
    if (has_uuid(device, CL_DEVICE_UUID_KHR, ids.deviceUUID))
        return has_uuid(device, CL_DRIVER_UUID_KHR, ids.driverUUID) ? SAME_DRIVER : SAME_DEVICE;
    return semaphore_features(vulkan, candidate, VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT) ? HAS_SYNC_FDS
                                                                                                : NO_MATCH;
}

static const char *choose_device(struct vulkan *vulkan, cl_device_id device)
{
    uint32_t count = 0;
    if (VULKAN_CALL(vulkan, vkEnumeratePhysicalDevices, vulkan->instance, &count, NULL) != VK_SUCCESS)
        count = 0;
    VkPhysicalDevice *candidates = scratch((count + 1) * sizeof(VkPhysicalDevice));
    if (VULKAN_CALL(vulkan, vkEnumeratePhysicalDevices, vulkan->instance, &count, candidates) < VK_SUCCESS)
        count = 0;
    enum match best = NO_MATCH;
    for (uint32_t i = 0; i < count; i++) {
        enum match match = match_of(vulkan, candidates[i], device);
        if (match > best) {
            best = match;
            vulkan->physical_device = candidates[i];
        }
    }
    if (best == NO_MATCH)
        return text("none of the %u Vulkan devices has this device's UUID, or sync fds", count);
    static const char *const matches[] = { [HAS_SYNC_FDS] = "another device UUID",
                                           [SAME_DEVICE] = "another driver UUID",
                                           [SAME_DRIVER] = "the same driver UUID" };
    VkPhysicalDeviceProperties properties;
    vulkan->vkGetPhysicalDeviceProperties(vulkan->physical_device, &properties);
    log_info("Vulkan device %s, with %s", quoted(properties.deviceName), matches[best]);
    vulkan->is_same_device = best >= SAME_DEVICE;
    vulkan->is_same_driver = best == SAME_DRIVER;
    return NULL;
}

static const char *choose_queue_family(struct vulkan *vulkan)
{
    uint32_t count = 0;
    vulkan->vkGetPhysicalDeviceQueueFamilyProperties(vulkan->physical_device, &count, NULL);
    VkQueueFamilyProperties *families = scratch((count + 1) * sizeof *families);
    vulkan->vkGetPhysicalDeviceQueueFamilyProperties(vulkan->physical_device, &count, families);
    for (vulkan->queue_family = 0; vulkan->queue_family < count; vulkan->queue_family++) {
        if (families[vulkan->queue_family].queueFlags &
            (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT))
            return NULL;
    }
    return "the Vulkan device has no queue that can copy";
}

static const char *create_device(struct vulkan *vulkan)
{
    const struct {
        const char *name;
        bool *present;
    } wanted[] = {
        { VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME, &vulkan->has_semaphore_fds },
        { VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, &vulkan->has_memory_fds },
        { VK_EXT_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_NAME, &vulkan->has_dma_bufs },
        { VK_EXT_QUEUE_FAMILY_FOREIGN_EXTENSION_NAME, &vulkan->has_foreign_queues },
    };
    uint32_t count = 0;
    if (VULKAN_CALL(vulkan, vkEnumerateDeviceExtensionProperties, vulkan->physical_device, NULL, &count, NULL) < 0)
        count = 0;
    VkExtensionProperties *offered = scratch((count + 1) * sizeof *offered);
    if (VULKAN_CALL(vulkan, vkEnumerateDeviceExtensionProperties, vulkan->physical_device, NULL, &count, offered) < 0)
        count = 0;

    const char *names[ARRAY_COUNT(wanted)];
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = { .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                            .queueFamilyIndex = vulkan->queue_family,
                                            .queueCount = 1,
                                            .pQueuePriorities = &priority };
    VkDeviceCreateInfo info = { .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .ppEnabledExtensionNames = names };
    for (size_t i = 0; i < ARRAY_COUNT(wanted); i++) {
        for (uint32_t j = 0; j < count; j++)
            *wanted[i].present |= strcmp(offered[j].extensionName, wanted[i].name) == 0;
        if (*wanted[i].present)
            names[info.enabledExtensionCount++] = wanted[i].name;
    }
    VkDevice device = VK_NULL_HANDLE;
    VkResult result = VULKAN_CALL(vulkan, vkCreateDevice, vulkan->physical_device, &info, NULL, &device);
    if (result != VK_SUCCESS)
        return text("the Vulkan device did not start (VkResult %d)", result);
    vulkan->device = device;
    vulkan->vkGetDeviceQueue(device, vulkan->queue_family, 0, &vulkan->queue);
    return NULL;
}

static const char *start(struct vulkan *vulkan, cl_device_id device)
{
    const char *obstacle = create_instance(vulkan);
    if (!obstacle)
        obstacle = choose_device(vulkan, device);
    if (!obstacle)
        obstacle = choose_queue_family(vulkan);
    return obstacle ? obstacle : create_device(vulkan);
}

struct test_outcome open_vulkan(cl_device_id device, bool needs_same_device, const struct vulkan **vulkan)
{
    if (needs_same_device && !record_has_answer(device_record(device), CL_DEVICE_UUID_KHR))
        return SKIPPED(NEEDS_VULKAN "the device has no UUID to find it by");
    if (!kept.closes_at_end)
        on_worker_end(close_vulkan, NULL);
    kept.closes_at_end = true;
    if (kept.owner != device) {
        close_vulkan(NULL);
        const char *obstacle = start(&kept.vulkan, device);
        snprintf(kept.obstacle, sizeof kept.obstacle, "%s", obstacle ? obstacle : "");
        kept.owner = device;
    }
    *vulkan = &kept.vulkan;
    if (kept.obstacle[0])
        return SKIPPED(NEEDS_VULKAN "%s", kept.obstacle);
    return needs_same_device && !kept.vulkan.is_same_device
               ? SKIPPED(NEEDS_VULKAN "no Vulkan device has this device's UUID")
               : OUTCOME_OK;
}

VkResult vulkan_submit(const struct vulkan *vulkan, const struct vulkan_semaphore *wait, VkCommandBuffer commands,
                       const struct vulkan_semaphore *signal)
{
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo info = { .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .waitSemaphoreCount = wait ? 1 : 0,
                                .pWaitSemaphores = wait ? &wait->handle : NULL,
                                .pWaitDstStageMask = &stage,
                                .commandBufferCount = commands ? 1 : 0,
                                .pCommandBuffers = &commands,
                                .signalSemaphoreCount = signal ? 1 : 0,
                                .pSignalSemaphores = signal ? &signal->handle : NULL };
    return VULKAN_CALL(vulkan, vkQueueSubmit, vulkan->queue, 1, &info, VK_NULL_HANDLE);
}

VkResult vulkan_finish(const struct vulkan *vulkan)
{
    return VULKAN_CALL(vulkan, vkQueueWaitIdle, vulkan->queue);
}
