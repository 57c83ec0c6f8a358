/* Memory that Vulkan exports, writes and reads. */
#include "support/memory.h"
#include "device.h"
#include "support/descriptors.h"

#include <string.h>

enum direction { UPLOAD, DOWNLOAD };

#define BUFFER_USAGE (VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)
#define IMAGE_USAGE (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_STORAGE_BIT)
#define IMAGE_FORMAT VK_FORMAT_R8G8B8A8_UINT

#define VULKAN_TRY(result)         \
    do {                           \
        VkResult code_ = (result); \
        if (code_ != VK_SUCCESS)   \
            return code_;          \
    } while (0)

struct resource {
    VkBuffer buffer;
    VkImage image;
    VkDeviceMemory memory;
};

/* The host reaches the shared memory through a staging buffer, which has a half for each direction. */
struct exporter {
    const struct vulkan *vulkan;
    VkExternalMemoryHandleTypeFlagBits handle_type;
    uint32_t other_queues; /* the family that stands for OpenCL's */
    struct resource shared;
    struct resource staging;
    unsigned char *mapped;
    VkCommandPool pool;
    VkCommandBuffer copies[2];
};

static struct test_outcome outcome(VkResult result, const char *doing)
{
    return result == VK_SUCCESS ? OUTCOME_OK : SKIPPED("Vulkan failed at %s, with VkResult %d", doing, result);
}

static VkResult allocate(const struct vulkan *vulkan, VkMemoryRequirements needs, VkMemoryPropertyFlags wanted,
                         const void *more, VkDeviceMemory *memory)
{
    VkPhysicalDeviceMemoryProperties properties;
    vulkan->vkGetPhysicalDeviceMemoryProperties(vulkan->physical_device, &properties);
    VkMemoryAllocateInfo info = { .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .pNext = more,
                                  .allocationSize = needs.size };
    for (; info.memoryTypeIndex < properties.memoryTypeCount; info.memoryTypeIndex++) {
        if ((needs.memoryTypeBits >> info.memoryTypeIndex & 1U) &&
            (properties.memoryTypes[info.memoryTypeIndex].propertyFlags & wanted) == wanted)
            return VULKAN_CALL(vulkan, vkAllocateMemory, vulkan->device, &info, NULL, memory);
    }
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

static VkResult create_buffer(const struct vulkan *vulkan, VkDeviceSize size, const void *more, VkBuffer *buffer,
                              VkMemoryRequirements *needs)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .pNext = more, .size = size, .usage = BUFFER_USAGE
    };
    VULKAN_TRY(VULKAN_CALL(vulkan, vkCreateBuffer, vulkan->device, &info, NULL, buffer));
    vulkan->vkGetBufferMemoryRequirements(vulkan->device, *buffer, needs);
    return VK_SUCCESS;
}

static VkResult create_shared_image(struct exporter *exporter, VkMemoryRequirements *needs)
{
    const struct vulkan *vulkan = exporter->vulkan;
    const VkExternalMemoryImageCreateInfo external = { .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                       .handleTypes = exporter->handle_type };
    const VkImageCreateInfo info = { .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .pNext = &external,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = IMAGE_FORMAT,
                                     .extent = { IMAGE_SIDE, IMAGE_SIDE, 1 },
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .tiling = VK_IMAGE_TILING_OPTIMAL,
                                     .usage = IMAGE_USAGE };
    VULKAN_TRY(VULKAN_CALL(vulkan, vkCreateImage, vulkan->device, &info, NULL, &exporter->shared.image));
    vulkan->vkGetImageMemoryRequirements(vulkan->device, exporter->shared.image, needs);
    return VK_SUCCESS;
}

static VkExternalMemoryFeatureFlags features_of(const struct exporter *exporter, enum layout layout)
{
    const struct vulkan *vulkan = exporter->vulkan;
    if (layout == LINEAR) {
        const VkPhysicalDeviceExternalBufferInfo info = { .sType =
                                                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
                                                          .usage = BUFFER_USAGE,
                                                          .handleType = exporter->handle_type };
        VkExternalBufferProperties properties = { .sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES };
        vulkan->vkGetPhysicalDeviceExternalBufferProperties(vulkan->physical_device, &info, &properties);
        return properties.externalMemoryProperties.externalMemoryFeatures;
    }
    const VkPhysicalDeviceExternalImageFormatInfo external = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO, .handleType = exporter->handle_type
    };
    const VkPhysicalDeviceImageFormatInfo2 info = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
                                                    .pNext = &external,
                                                    .format = IMAGE_FORMAT,
                                                    .type = VK_IMAGE_TYPE_2D,
                                                    .tiling = VK_IMAGE_TILING_OPTIMAL,
                                                    .usage = IMAGE_USAGE };
    VkExternalImageFormatProperties found = { .sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES };
    VkImageFormatProperties2 properties = { .sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2, .pNext = &found };
    VkResult result =
        VULKAN_CALL(vulkan, vkGetPhysicalDeviceImageFormatProperties2, vulkan->physical_device, &info, &properties);
    return result == VK_SUCCESS ? found.externalMemoryProperties.externalMemoryFeatures : 0;
}

static VkResult create_shared(struct exporter *exporter, enum layout layout, bool dedicated, int *fd)
{
    const struct vulkan *vulkan = exporter->vulkan;
    struct resource *shared = &exporter->shared;
    const VkExternalMemoryBufferCreateInfo external = { .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                        .handleTypes = exporter->handle_type };
    VkMemoryRequirements needs;
    VULKAN_TRY(layout == LINEAR ? create_buffer(vulkan, ALLOCATION_BYTES, &external, &shared->buffer, &needs)
                                : create_shared_image(exporter, &needs));
    const VkMemoryDedicatedAllocateInfo owner = { .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                  .image = shared->image,
                                                  .buffer = shared->buffer };
    const VkExportMemoryAllocateInfo exportable = { .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                                    .pNext = dedicated ? &owner : NULL,
                                                    .handleTypes = exporter->handle_type };
    VULKAN_TRY(allocate(vulkan, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &exportable, &shared->memory));
    VULKAN_TRY(layout == LINEAR
                   ? VULKAN_CALL(vulkan, vkBindBufferMemory, vulkan->device, shared->buffer, shared->memory, 0)
                   : VULKAN_CALL(vulkan, vkBindImageMemory, vulkan->device, shared->image, shared->memory, 0));
    const VkMemoryGetFdInfoKHR info = { .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                        .memory = shared->memory,
                                        .handleType = exporter->handle_type };
    return VULKAN_CALL(vulkan, vkGetMemoryFdKHR, vulkan->device, &info, fd);
}

/* Takes the shared buffer from OpenCL before a copy, or hands it back afterwards. */
static void record_handover(const struct exporter *exporter, VkCommandBuffer commands, bool taking)
{
    const VkAccessFlags copying = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    const uint32_t own = exporter->vulkan->queue_family;
    const VkBufferMemoryBarrier ownership = { .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                              .srcAccessMask = taking ? 0 : copying,
                                              .dstAccessMask = taking ? copying : 0,
                                              .srcQueueFamilyIndex = taking ? exporter->other_queues : own,
                                              .dstQueueFamilyIndex = taking ? own : exporter->other_queues,
                                              .buffer = exporter->shared.buffer,
                                              .size = VK_WHOLE_SIZE };
    const VkMemoryBarrier to_host = { .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                      .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_HOST_READ_BIT };
    exporter->vulkan->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 1, &ownership, 0, NULL);
    if (!taking)
        exporter->vulkan->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                                               1, &to_host, 0, NULL, 0, NULL);
}

static VkResult record_copy(const struct exporter *exporter, enum direction direction)
{
    const struct vulkan *vulkan = exporter->vulkan;
    VkCommandBuffer commands = exporter->copies[direction];
    const VkCommandBufferBeginInfo info = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO };
    const VkBufferCopy region = { .dstOffset = direction == UPLOAD ? 0 : ALLOCATION_BYTES, .size = ALLOCATION_BYTES };
    const struct resource *from = direction == UPLOAD ? &exporter->staging : &exporter->shared;
    const struct resource *to = direction == UPLOAD ? &exporter->shared : &exporter->staging;
    VULKAN_TRY(VULKAN_CALL(vulkan, vkBeginCommandBuffer, commands, &info));
    record_handover(exporter, commands, true);
    vulkan->vkCmdCopyBuffer(commands, from->buffer, to->buffer, 1, &region);
    record_handover(exporter, commands, false);
    return VULKAN_CALL(vulkan, vkEndCommandBuffer, commands);
}

static VkResult prepare_copies(struct exporter *exporter)
{
    const struct vulkan *vulkan = exporter->vulkan;
    struct resource *staging = &exporter->staging;
    VkMemoryRequirements needs;
    void *mapped = NULL;
    VULKAN_TRY(create_buffer(vulkan, 2 * ALLOCATION_BYTES, NULL, &staging->buffer, &needs));
    /* Cached memory is far quicker to read, and not every device has it. */
    const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    if (allocate(vulkan, needs, visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, NULL, &staging->memory) != VK_SUCCESS)
        VULKAN_TRY(allocate(vulkan, needs, visible, NULL, &staging->memory));
    VULKAN_TRY(VULKAN_CALL(vulkan, vkBindBufferMemory, vulkan->device, staging->buffer, staging->memory, 0));
    VULKAN_TRY(VULKAN_CALL(vulkan, vkMapMemory, vulkan->device, staging->memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    exporter->mapped = mapped;

    const VkCommandPoolCreateInfo pool = { .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .queueFamilyIndex = vulkan->queue_family };
    VULKAN_TRY(VULKAN_CALL(vulkan, vkCreateCommandPool, vulkan->device, &pool, NULL, &exporter->pool));
    const VkCommandBufferAllocateInfo info = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = exporter->pool,
                                               .commandBufferCount = ARRAY_COUNT(exporter->copies) };
    VULKAN_TRY(VULKAN_CALL(vulkan, vkAllocateCommandBuffers, vulkan->device, &info, exporter->copies));
    VULKAN_TRY(record_copy(exporter, UPLOAD));
    return record_copy(exporter, DOWNLOAD);
}

static struct test_outcome store(struct allocation *self, const cl_uint *words, const void *signal)
{
    const struct exporter *exporter = self->state;
    memcpy(exporter->mapped, words, ALLOCATION_BYTES);
    note_foreign_store(self->fd, words, ALLOCATION_BYTES);
    VkResult result = vulkan_submit(exporter->vulkan, NULL, exporter->copies[UPLOAD], signal);
    return outcome(result == VK_SUCCESS && !signal ? vulkan_finish(exporter->vulkan) : result, "writing memory");
}

static struct test_outcome load(struct allocation *self, cl_uint *words, const void *wait)
{
    const struct exporter *exporter = self->state;
    VkResult result = vulkan_submit(exporter->vulkan, wait, exporter->copies[DOWNLOAD], NULL);
    TRY(outcome(result == VK_SUCCESS ? vulkan_finish(exporter->vulkan) : result, "reading memory"));
    memcpy(words, exporter->mapped + ALLOCATION_BYTES, ALLOCATION_BYTES);
    note_foreign_load(self->fd, words, ALLOCATION_BYTES);
    return OUTCOME_OK;
}

static void destroy_resource(const struct vulkan *vulkan, struct resource resource)
{
    vulkan->vkDestroyBuffer(vulkan->device, resource.buffer, NULL);
    vulkan->vkDestroyImage(vulkan->device, resource.image, NULL);
    vulkan->vkFreeMemory(vulkan->device, resource.memory, NULL);
}

static void release(void *argument)
{
    struct allocation *self = argument;
    struct exporter *exporter = self->state;
    const struct vulkan *vulkan = exporter->vulkan;
    vulkan_finish(vulkan);
    vulkan->vkDestroyCommandPool(vulkan->device, exporter->pool, NULL);
    destroy_resource(vulkan, exporter->shared);
    destroy_resource(vulkan, exporter->staging);
    note_foreign_release(self->fd);
    fd_close(self->fd);
    self->fd = -1;
    *exporter = (struct exporter){ .vulkan = vulkan };
}

static struct test_outcome export_memory(cl_device_id device, cl_uint type, enum layout layout,
                                         struct allocation **allocation)
{
    struct exporter *exporter = scratch(sizeof *exporter);
    TRY(open_vulkan(device, true, &exporter->vulkan));
    const struct vulkan *vulkan = exporter->vulkan;
    bool dma_buf = type == DMA_BUF;
    exporter->handle_type =
        dma_buf ? VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT : VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    VkExternalMemoryFeatureFlags features =
        vulkan->has_memory_fds && (!dma_buf || vulkan->has_dma_bufs) ? features_of(exporter, layout) : 0;
    if (!(features & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT))
        return SKIPPED("the Vulkan device does not export %s as %s", layout == LINEAR ? "buffers" : "images",
                       dma_buf ? "dma-bufs" : "opaque fds");

    /* The external family is that of the same driver. */
    bool is_foreign = dma_buf && !vulkan->is_same_driver;
    if (is_foreign && !vulkan->has_foreign_queues)
        return SKIPPED(
            "the Vulkan device has another driver UUID, and lacks " VK_EXT_QUEUE_FAMILY_FOREIGN_EXTENSION_NAME);
    exporter->other_queues = is_foreign ? VK_QUEUE_FAMILY_FOREIGN_EXT : VK_QUEUE_FAMILY_EXTERNAL;

    *allocation = scratch(sizeof **allocation);
    **allocation = (struct allocation){
        .type = type, .fd = -1, .store = store, .load = load, .release = release, .state = exporter
    };
    release_later(release, *allocation);
    bool dedicated = features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT;
    TRY(outcome(create_shared(exporter, layout, dedicated, &(*allocation)->fd), "exporting memory"));
    if (layout == LINEAR)
        note_foreign_memory((*allocation)->fd, dma_buf ? VULKAN_DMA_BUFFER : VULKAN_OPAQUE_BUFFER, ALLOCATION_BYTES);
    return layout == LINEAR ? outcome(prepare_copies(exporter), "preparing copies") : OUTCOME_OK;
}

struct test_outcome vulkan_allocation(struct test_env env, cl_uint type, enum layout layout,
                                      struct allocation **allocation)
{
    const struct vulkan *vulkan = NULL;
    TRY(open_vulkan(env.device, true, &vulkan));
    if (type == OPAQUE_MEMORY && !vulkan->is_same_driver) {
        cl_int error = CL_SUCCESS;
        TRY(export_memory(env.device, type, LINEAR, allocation));
        struct import first = import_of(env.context, *allocation, NULL);
        if (!try_import(first, &error)) {
            fd_close((int)first.properties[1]);
            return SKIPPED(ANOTHER_DRIVER ": %s", error_text(error));
        }
    }
    return export_memory(env.device, type, layout, allocation);
}
