/* Just enough of a Vulkan loader and device to be the other side of the reference implementation. A submission runs
   inside vkQueueSubmit. Objects are heap blocks, so the sanitizers see a handle that leaks or is used too late. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "identity.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters): the signatures are Vulkan's */

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define OBJECT(handle) ((struct object *)(uintptr_t)(handle))
#define HANDLE(type, object) ((type)(uintptr_t)(object))

/* Every kind of object, each with the fields that it needs. */
struct object {
    int fd;    /* a semaphore's payload, or a memory's file; or -1 */
    int fence; /* a sync fd that was imported for the next wait; or -1 */
    size_t size;
    unsigned char *mapped;
    struct object *memory;    /* of a buffer */
    struct object *from, *to; /* of a command buffer's one copy */
    VkBufferCopy region;
    struct object *next_in_pool;
};

/* The first device is a decoy, so that taking it fails. */
static char physical_devices[2];

static struct object *new_object(void)
{
    struct object *object = calloc(1, sizeof *object);
    if (!object)
        abort();
    object->fd = object->fence = -1;
    return object;
}

static void free_object(struct object *object)
{
    if (!object)
        return;
    free_object(object->next_in_pool);
    if (object->mapped) {
        munmap(object->mapped, object->size);
        fchmod(object->fd, FREED_MEMORY_MODE);
    }
    if (object->fd != -1)
        close(object->fd);
    if (object->fence != -1)
        close(object->fence);
    free(object);
}

static VkResult give_list(const void *items, uint32_t count, size_t item_size, uint32_t *room, void *out)
{
    if (out && *room < count)
        return VK_INCOMPLETE;
    if (out)
        memcpy(out, items, count * item_size);
    *room = count;
    return VK_SUCCESS;
}

#define DESTRUCTOR(name, type)                                                          \
    static void name(VkDevice device, type object, const VkAllocationCallbacks *unused) \
    {                                                                                   \
        free_object(OBJECT(object));                                                    \
    }
DESTRUCTOR(vkDestroyBuffer, VkBuffer)
DESTRUCTOR(vkDestroyImage, VkImage)
DESTRUCTOR(vkDestroySemaphore, VkSemaphore)
DESTRUCTOR(vkDestroyCommandPool, VkCommandPool)
DESTRUCTOR(vkFreeMemory, VkDeviceMemory)

static VkResult vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *unused, VkInstance *out)
{
    *out = HANDLE(VkInstance, new_object());
    return VK_SUCCESS;
}

static void vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *unused)
{
    free_object(OBJECT(instance));
}

static VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *out)
{
    const void *devices[] = { &physical_devices[0], &physical_devices[1] };
    return give_list(devices, COUNT(devices), sizeof(void *), count, out);
}

static bool is_decoy(VkPhysicalDevice device)
{
    return (void *)device == &physical_devices[0];
}

static void vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *out)
{
    *out = (VkPhysicalDeviceProperties){ .apiVersion = VK_API_VERSION_1_1, .deviceName = "stand-in for Vulkan" };
}

static void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *out)
{
    VkPhysicalDeviceIDProperties *ids = out->pNext;
    vkGetPhysicalDeviceProperties(device, &out->properties);
    memcpy(ids->deviceUUID, is_decoy(device) ? "some other device" : STAND_IN_DEVICE_UUID, VK_UUID_SIZE);
    memcpy(ids->driverUUID, STAND_IN_DRIVER_UUID, VK_UUID_SIZE); /* NOLINT(bugprone-not-null-terminated-result) */
}

static void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t *count,
                                                     VkQueueFamilyProperties *out)
{
    give_list(&(VkQueueFamilyProperties){ .queueFlags = VK_QUEUE_TRANSFER_BIT, .queueCount = 1 }, 1, sizeof *out, count,
              out);
}

static void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *out)
{
    *out = (VkPhysicalDeviceMemoryProperties){ .memoryTypeCount = 1 };
    out->memoryTypes[0].propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
}

static VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char *layer, uint32_t *count,
                                                     VkExtensionProperties *out)
{
    static const VkExtensionProperties extensions[] = { { VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME, 1 },
                                                        { VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, 1 },
                                                        { VK_EXT_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_NAME, 1 },
                                                        { VK_EXT_QUEUE_FAMILY_FOREIGN_EXTENSION_NAME, 1 } };
    return give_list(extensions, COUNT(extensions), sizeof *out, count, out);
}

static void vkGetPhysicalDeviceExternalSemaphoreProperties(VkPhysicalDevice device,
                                                           const VkPhysicalDeviceExternalSemaphoreInfo *info,
                                                           VkExternalSemaphoreProperties *out)
{
    out->externalSemaphoreFeatures =
        is_decoy(device) ? 0
                         : VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT;
}

static void vkGetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice device,
                                                        const VkPhysicalDeviceExternalBufferInfo *info,
                                                        VkExternalBufferProperties *out)
{
    out->externalMemoryProperties.externalMemoryFeatures = VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
}

static VkResult vkGetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice device,
                                                          const VkPhysicalDeviceImageFormatInfo2 *info,
                                                          VkImageFormatProperties2 *out)
{
    VkExternalImageFormatProperties *external = out->pNext;
    external->externalMemoryProperties.externalMemoryFeatures =
        VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT;
    return VK_SUCCESS;
}

static VkResult vkCreateDevice(VkPhysicalDevice device, const VkDeviceCreateInfo *info,
                               const VkAllocationCallbacks *unused, VkDevice *out)
{
    if (is_decoy(device))
        return VK_ERROR_INITIALIZATION_FAILED;
    *out = HANDLE(VkDevice, new_object());
    return VK_SUCCESS;
}

static void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *unused)
{
    free_object(OBJECT(device));
}

static void vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out)
{
    *out = HANDLE(VkQueue, device);
}

static VkResult vkCreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                  const VkAllocationCallbacks *unused, VkSemaphore *out)
{
    *out = HANDLE(VkSemaphore, new_object());
    OBJECT(*out)->fd = eventfd(0, EFD_CLOEXEC);
    return VK_SUCCESS;
}

static void wait_for(struct object *semaphore)
{
    eventfd_t count = 0;
    struct pollfd watched = { .fd = semaphore->fence, .events = POLLIN };
    if (semaphore->fence == -1) {
        eventfd_read(semaphore->fd, &count);
        return;
    }
    while (poll(&watched, 1, -1) == -1)
        continue;
    close(semaphore->fence);
    semaphore->fence = -1;
}

static VkResult vkGetSemaphoreFdKHR(VkDevice device, const VkSemaphoreGetFdInfoKHR *info, int *fd)
{
    bool is_sync = info->handleType == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT;
    if (is_sync)
        wait_for(OBJECT(info->semaphore));
    *fd = is_sync ? eventfd(1, EFD_CLOEXEC) : fcntl(OBJECT(info->semaphore)->fd, F_DUPFD_CLOEXEC, 0);
    return VK_SUCCESS;
}

static VkResult vkImportSemaphoreFdKHR(VkDevice device, const VkImportSemaphoreFdInfoKHR *info)
{
    bool is_sync = info->handleType == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT;
    int fd = is_sync && info->fd == -1 ? eventfd(1, EFD_CLOEXEC) : info->fd;
    int *slot = is_sync ? &OBJECT(info->semaphore)->fence : &OBJECT(info->semaphore)->fd;
    if (!is_eventfd(fd))
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    if (*slot != -1)
        close(*slot);
    *slot = fd;
    return VK_SUCCESS;
}

static VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *unused,
                               VkBuffer *out)
{
    *out = HANDLE(VkBuffer, new_object());
    OBJECT(*out)->size = (size_t)info->size;
    return VK_SUCCESS;
}

static VkResult vkCreateImage(VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *unused,
                              VkImage *out)
{
    *out = HANDLE(VkImage, new_object());
    OBJECT(*out)->size = info->extent.width * info->extent.height * sizeof(uint32_t);
    return VK_SUCCESS;
}

#define RESOURCE_FUNCTIONS(kind)                                                                                     \
    static void vkGet##kind##MemoryRequirements(VkDevice device, Vk##kind resource, VkMemoryRequirements *out)       \
    {                                                                                                                \
        *out = (VkMemoryRequirements){ .size = OBJECT(resource)->size, .alignment = 1, .memoryTypeBits = 1 };        \
    }                                                                                                                \
    static VkResult vkBind##kind##Memory(VkDevice device, Vk##kind resource, VkDeviceMemory memory, VkDeviceSize at) \
    {                                                                                                                \
        OBJECT(resource)->memory = OBJECT(memory);                                                                   \
        return VK_SUCCESS;                                                                                           \
    }
RESOURCE_FUNCTIONS(Buffer)
RESOURCE_FUNCTIONS(Image)

static VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *unused,
                                 VkDeviceMemory *out)
{
    struct object *memory = new_object();
    memory->size = (size_t)info->allocationSize;
    memory->fd = memfd_create("Vulkan stand-in", MFD_CLOEXEC);
    if (ftruncate(memory->fd, (off_t)memory->size) != 0)
        abort();
    memory->mapped = mmap(NULL, memory->size, PROT_READ | PROT_WRITE, MAP_SHARED, memory->fd, 0);
    *out = HANDLE(VkDeviceMemory, memory);
    return VK_SUCCESS;
}

static VkResult vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                            VkMemoryMapFlags flags, void **out)
{
    *out = OBJECT(memory)->mapped + offset;
    return VK_SUCCESS;
}

static VkResult vkGetMemoryFdKHR(VkDevice device, const VkMemoryGetFdInfoKHR *info, int *fd)
{
    *fd = fcntl(OBJECT(info->memory)->fd, F_DUPFD_CLOEXEC, 0);
    return VK_SUCCESS;
}

static VkResult vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                    const VkAllocationCallbacks *unused, VkCommandPool *out)
{
    *out = HANDLE(VkCommandPool, new_object());
    return VK_SUCCESS;
}

static VkResult vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *out)
{
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        out[i] = HANDLE(VkCommandBuffer, new_object());
        OBJECT(out[i])->next_in_pool = OBJECT(info->commandPool)->next_in_pool;
        OBJECT(info->commandPool)->next_in_pool = OBJECT(out[i]);
    }
    return VK_SUCCESS;
}

static VkResult vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    OBJECT(commands)->from = NULL;
    return VK_SUCCESS;
}

static void vkCmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after,
                                 VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
                                 uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                                 const VkImageMemoryBarrier *images)
{
    /* Lets a self-test see which family a buffer was handed to. */
    if (buffer_count > 0 && buffers[0].dstQueueFamilyIndex == VK_QUEUE_FAMILY_FOREIGN_EXT)
        fputs("Vulkan stand-in: handing a buffer to a foreign queue\n", stderr);
}

static void vkCmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                            const VkBufferCopy *regions)
{
    OBJECT(commands)->from = OBJECT(from);
    OBJECT(commands)->to = OBJECT(to);
    OBJECT(commands)->region = regions[0];
}

static VkResult vkEndCommandBuffer(VkCommandBuffer commands)
{
    return OBJECT(commands)->from ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

static VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
    for (const VkSubmitInfo *batch = batches; batch < batches + count; batch++) {
        for (uint32_t i = 0; i < batch->waitSemaphoreCount; i++)
            wait_for(OBJECT(batch->pWaitSemaphores[i]));
        for (uint32_t i = 0; i < batch->commandBufferCount; i++) {
            const struct object *copy = OBJECT(batch->pCommandBuffers[i]);
            memcpy(copy->to->memory->mapped + copy->region.dstOffset,
                   copy->from->memory->mapped + copy->region.srcOffset, (size_t)copy->region.size);
        }
        for (uint32_t i = 0; i < batch->signalSemaphoreCount; i++)
            eventfd_write(OBJECT(batch->pSignalSemaphores[i])->fd, 1);
    }
    return VK_SUCCESS;
}

static VkResult vkQueueWaitIdle(VkQueue queue)
{
    return VK_SUCCESS;
}

/* The assignment makes the compiler check each signature. */
#define OFFER(function)               \
    if (strcmp(name, #function) == 0) \
        return (PFN_vkVoidFunction)(PFN_##function){ function };

__attribute__((visibility("default"))) PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name);
PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
    OFFER(vkAllocateCommandBuffers)
    OFFER(vkAllocateMemory)
    OFFER(vkBeginCommandBuffer)
    OFFER(vkBindBufferMemory)
    OFFER(vkBindImageMemory)
    OFFER(vkCmdCopyBuffer)
    OFFER(vkCmdPipelineBarrier)
    OFFER(vkCreateBuffer)
    OFFER(vkCreateCommandPool)
    OFFER(vkCreateDevice)
    OFFER(vkCreateImage)
    OFFER(vkCreateInstance)
    OFFER(vkCreateSemaphore)
    OFFER(vkDestroyBuffer)
    OFFER(vkDestroyCommandPool)
    OFFER(vkDestroyDevice)
    OFFER(vkDestroyImage)
    OFFER(vkDestroyInstance)
    OFFER(vkDestroySemaphore)
    OFFER(vkEndCommandBuffer)
    OFFER(vkEnumerateDeviceExtensionProperties)
    OFFER(vkEnumeratePhysicalDevices)
    OFFER(vkFreeMemory)
    OFFER(vkGetBufferMemoryRequirements)
    OFFER(vkGetDeviceQueue)
    OFFER(vkGetImageMemoryRequirements)
    OFFER(vkGetMemoryFdKHR)
    OFFER(vkGetPhysicalDeviceExternalBufferProperties)
    OFFER(vkGetPhysicalDeviceExternalSemaphoreProperties)
    OFFER(vkGetPhysicalDeviceImageFormatProperties2)
    OFFER(vkGetPhysicalDeviceMemoryProperties)
    OFFER(vkGetPhysicalDeviceProperties)
    OFFER(vkGetPhysicalDeviceProperties2)
    OFFER(vkGetPhysicalDeviceQueueFamilyProperties)
    OFFER(vkGetSemaphoreFdKHR)
    OFFER(vkImportSemaphoreFdKHR)
    OFFER(vkMapMemory)
    OFFER(vkQueueSubmit)
    OFFER(vkQueueWaitIdle)
    return NULL;
}
/* NOLINTEND(misc-unused-parameters) */
