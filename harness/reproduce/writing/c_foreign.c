#include "c_foreign.h"

#include "matching.h"

#include <stdio.h>
#include <string.h>

// clang-format off
static const char heap[] =
    "/* A dma-buf from the kernel's heap. */\n"
    "struct shared {\n"
    "    int fd;\n"
    "    size_t size;\n"
    "};\n"
    "\n"
    "static struct shared heap_dma_buf(size_t size)\n"
    "{\n"
    "    struct dma_heap_allocation_data request = { .len = size, .fd_flags = O_RDWR };\n"
    "    need(ioctl(open(\"/dev/dma_heap/system\", O_RDONLY), DMA_HEAP_IOCTL_ALLOC, &request), \"the dma-buf heap\");\n"
    "    return (struct shared){ request.fd, size };\n"
    "}\n"
    "\n"
    "static inline void copy_shared(struct shared shared, const void *from, void *to)\n"
    "{\n"
    "    void *mapped = mmap(NULL, shared.size, PROT_READ | PROT_WRITE, MAP_SHARED, shared.fd, 0);\n"
    "    ioctl(shared.fd, DMA_BUF_IOCTL_SYNC, &(struct dma_buf_sync){ DMA_BUF_SYNC_START | DMA_BUF_SYNC_RW });\n"
    "    memcpy(from ? mapped : to, from ? from : mapped, shared.size);\n"
    "    ioctl(shared.fd, DMA_BUF_IOCTL_SYNC, &(struct dma_buf_sync){ DMA_BUF_SYNC_END | DMA_BUF_SYNC_RW });\n"
    "    munmap(mapped, shared.size);\n"
    "}\n\n";

static const char vulkan_start[] =
    "/* Vulkan is the other side. It is opened here, so that nothing more is linked. */\n"
    "static PFN_vkGetInstanceProcAddr find_vulkan;\n"
    "static VkInstance vk_instance;\n"
    "static VkPhysicalDevice vk_gpu;\n"
    "static VkDevice vk_device;\n"
    "#define VK(name) ((PFN_##name)find_vulkan(vk_instance, #name))\n"
    "#define INFO(type, name, ...) &(type){ .sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__ }\n"
    "\n"
    "static void start_vulkan(cl_device_id device, int needs_dma_bufs)\n"
    "{\n"
    "    find_vulkan = (PFN_vkGetInstanceProcAddr)dlsym(dlopen(\"libvulkan.so.1\", RTLD_NOW), \"vkGetInstanceProcAddr\");\n"
    "    need(!find_vulkan, \"libvulkan.so.1\");\n"
    "    need(VK(vkCreateInstance)(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo =\n"
    "        INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1)), NULL, &vk_instance), \"Vulkan\");\n"
    "    unsigned char uuid[16] = { 0 };\n"
    "    clGetDeviceInfo(device, 0x106A /* CL_DEVICE_UUID_KHR */, sizeof uuid, uuid, NULL);\n"
    "    VkPhysicalDevice all[64];\n"
    "    uint32_t count = 64;\n"
    "    for (VK(vkEnumeratePhysicalDevices)(vk_instance, &count, all); count-- > 0;) {\n"
    "        VkPhysicalDeviceIDProperties *ids = INFO(VkPhysicalDeviceIDProperties, PHYSICAL_DEVICE_ID_PROPERTIES);\n"
    "        VK(vkGetPhysicalDeviceProperties2)(all[count],\n"
    "            INFO(VkPhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2, .pNext = ids));\n"
    "        vk_gpu = memcmp(ids->deviceUUID, uuid, sizeof uuid) ? vk_gpu : all[count];\n"
    "    }\n"
    "    need(!vk_gpu, \"finding the device in Vulkan\");\n"
    "    const char *names[] = { \"VK_KHR_external_memory_fd\", \"VK_EXT_external_memory_dma_buf\" };\n"
    "    need(VK(vkCreateDevice)(vk_gpu, INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,\n"
    "        .pQueueCreateInfos = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,\n"
    "        .pQueuePriorities = &(float){ 1 }), .enabledExtensionCount = 1 + needs_dma_bufs,\n"
    "        .ppEnabledExtensionNames = names), NULL, &vk_device), \"vkCreateDevice\");\n"
    "}\n\n";

static const char vulkan_buffers[] =
    "struct shared {\n"
    "    int fd;\n"
    "    size_t size;\n"
    "    VkBuffer buffer;\n"
    "    VkDeviceMemory memory;\n"
    "};\n"
    "\n"
    "/* Without a handle type, it is memory that the host can map. */\n"
    "static struct shared vulkan_buffer(size_t size, VkExternalMemoryHandleTypeFlagBits type)\n"
    "{\n"
    "    struct shared made = { -1, size };\n"
    "    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;\n"
    "    void *external = INFO(VkExternalMemoryBufferCreateInfo, EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = type);\n"
    "    need(VK(vkCreateBuffer)(vk_device, INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .pNext = type ? external : NULL,\n"
    "        .size = size, .usage = usage), NULL, &made.buffer), \"vkCreateBuffer\");\n"
    "    VkMemoryRequirements needs;\n"
    "    VkPhysicalDeviceMemoryProperties kinds;\n"
    "    VK(vkGetBufferMemoryRequirements)(vk_device, made.buffer, &needs);\n"
    "    VK(vkGetPhysicalDeviceMemoryProperties)(vk_gpu, &kinds);\n"
    "    uint32_t kind = 0, wanted = type ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT\n"
    "                                     : VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;\n"
    "    while (kind < 31 && (!(needs.memoryTypeBits >> kind & 1) || (~kinds.memoryTypes[kind].propertyFlags & wanted)))\n"
    "        kind++;\n"
    "    void *exportable = INFO(VkExportMemoryAllocateInfo, EXPORT_MEMORY_ALLOCATE_INFO, .handleTypes = type);\n"
    "    need(VK(vkAllocateMemory)(vk_device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .memoryTypeIndex = kind,\n"
    "        .pNext = type ? exportable : NULL, .allocationSize = needs.size), NULL, &made.memory), \"vkAllocateMemory\");\n"
    "    need(VK(vkBindBufferMemory)(vk_device, made.buffer, made.memory, 0), \"vkBindBufferMemory\");\n"
    "    if (type)\n"
    "        need(VK(vkGetMemoryFdKHR)(vk_device, INFO(VkMemoryGetFdInfoKHR, MEMORY_GET_FD_INFO_KHR,\n"
    "            .memory = made.memory, .handleType = type), &made.fd), \"vkGetMemoryFdKHR\");\n"
    "    return made;\n"
    "}\n\n";

static const char vulkan_copies[] =
    "static void hand_over(VkCommandBuffer commands, VkBuffer buffer, uint32_t from, uint32_t to)\n"
    "{\n"
    "    VkAccessFlags all = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;\n"
    "    VK(vkCmdPipelineBarrier)(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,\n"
    "        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0,\n"
    "        1, INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = all, .dstAccessMask = all),\n"
    "        1, INFO(VkBufferMemoryBarrier, BUFFER_MEMORY_BARRIER, .srcAccessMask = all, .dstAccessMask = all,\n"
    "        .srcQueueFamilyIndex = from, .dstQueueFamilyIndex = to, .buffer = buffer, .size = VK_WHOLE_SIZE), 0, NULL);\n"
    "}\n"
    "\n"
    "/* From or to the host, whichever pointer is not NULL. */\n"
    "static void copy_shared(struct shared shared, const void *from, void *to)\n"
    "{\n"
    "    struct shared staging = vulkan_buffer(shared.size, 0);\n"
    "    void *mapped;\n"
    "    VkCommandPool pool;\n"
    "    VkCommandBuffer commands;\n"
    "    VkQueue queue;\n"
    "    need(VK(vkMapMemory)(vk_device, staging.memory, 0, VK_WHOLE_SIZE, 0, &mapped), \"vkMapMemory\");\n"
    "    if (from)\n"
    "        memcpy(mapped, from, shared.size);\n"
    "    VK(vkCreateCommandPool)(vk_device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL, &pool);\n"
    "    VK(vkAllocateCommandBuffers)(vk_device, INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,\n"
    "        .commandPool = pool, .commandBufferCount = 1), &commands);\n"
    "    VK(vkBeginCommandBuffer)(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO));\n"
    "    hand_over(commands, shared.buffer, VK_QUEUE_FAMILY_EXTERNAL, 0);\n"
    "    VK(vkCmdCopyBuffer)(commands, (from ? staging : shared).buffer, (from ? shared : staging).buffer, 1,\n"
    "        &(VkBufferCopy){ .size = shared.size });\n"
    "    hand_over(commands, shared.buffer, 0, VK_QUEUE_FAMILY_EXTERNAL);\n"
    "    VK(vkEndCommandBuffer)(commands);\n"
    "    VK(vkGetDeviceQueue)(vk_device, 0, 0, &queue);\n"
    "    need(VK(vkQueueSubmit)(queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1,\n"
    "        .pCommandBuffers = &commands), VK_NULL_HANDLE), \"vkQueueSubmit\");\n"
    "    need(VK(vkQueueWaitIdle)(queue), \"vkQueueWaitIdle\");\n"
    "    if (to)\n"
    "        memcpy(to, mapped, shared.size);\n"
    "}\n\n";
// clang-format on

/* Gives whether it was new. */
static bool define_once(struct c_program *program, const char *key, const char *text)
{
    bool is_new = string_map_add_new(&program->counts, key);
    buffer_add_string(&program->top, is_new ? text : "");
    return is_new;
}

static bool is_from_heap(const struct note *memory)
{
    return starts_with(memory->name, "heap");
}

static void write_memory(struct c_program *program, const struct note *note, struct object *object)
{
    const char *name = c_new_name(program, "shared");
    bool is_dma_buf = strings_equal(note->name, "vulkan_dma_buf");
    snprintf(object->name, sizeof object->name, "%s.fd", name);
    if (string_map_find(&program->counts, is_from_heap(note) ? "Vulkan" : "the heap"))
        c_obstacle(program, "the test takes memory both from Vulkan and from the kernel's heap");
    if (is_from_heap(note)) {
        define_once(program, "the heap", heap);
        c_line(program, "struct shared %s = heap_dma_buf(%s);", name, c_number(program, note->size));
        return;
    }
    if (define_once(program, "Vulkan", vulkan_start))
        c_line(program, "start_vulkan(%s, %d);", program->device, is_dma_buf);
    define_once(program, "Vulkan's buffers", vulkan_buffers);
    c_line(program, "struct shared %s = vulkan_buffer(%s, VK_EXTERNAL_MEMORY_HANDLE_TYPE_%s);", name,
           c_number(program, note->size), is_dma_buf ? "DMA_BUF_BIT_EXT" : "OPAQUE_FD_BIT");
}

static void write_use(struct c_program *program, size_t index, const struct object *object)
{
    const struct note *note = note_at(program->symptoms, index);
    const char *name = c_string(program, "%.*s", (int)strcspn(object->name, "."), object->name);
    const char *host = c_object(program, note->address, index);
    bool is_vulkan = !is_from_heap(note_at(program->symptoms, object->born));
    if (note->kind == NOTE_FOREIGN_RELEASE) {
        if (is_vulkan)
            c_line(program, "VK(vkFreeMemory)(vk_device, %s.memory, NULL);", name);
        c_line(program, "close(%s);", object->name);
    } else if (host) {
        if (is_vulkan)
            define_once(program, "Vulkan's copies", vulkan_copies);
        c_line(program, note->kind == NOTE_FOREIGN_STORE ? "copy_shared(%s, %s, NULL);" : "copy_shared(%s, NULL, %s);",
               name, host);
    }
}

const char *c_descriptor(struct c_program *program, int64_t number, size_t index)
{
    enum { HIGHEST_OPEN = 1 << 20 };
    const struct object *object = descriptor_at(&program->symptoms->objects, number, index);
    if (object && *object->name)
        return object->name;
    if (number > 0 && number < HIGHEST_OPEN && !takes_a_descriptor((cl_ulong)number))
        c_obstacle(program, "the test passes a file descriptor that comes from outside the recorded calls");
    return c_string(program, "%d", (int)number);
}

void c_foreign_note(struct c_program *program, size_t index)
{
    const struct note *note = note_at(program->symptoms, index);
    const struct objects *objects = &program->symptoms->objects;
    bool is_copy = note->kind == NOTE_DESCRIPTOR_COPY;
    bool gives = is_copy || note->kind == NOTE_FOREIGN_MEMORY;
    struct object *object = descriptor_at(objects, is_copy ? (int64_t)note->size : note->number, index + gives);
    if (!object) {
        c_obstacle(program, "it rests on a file descriptor that no recorded call gave");
    } else if (is_copy) {
        snprintf(object->name, sizeof object->name, "%s", c_new_name(program, "fd"));
        c_line(program, "int %s = dup(%s);", object->name, c_descriptor(program, note->number, index));
    } else if (note->kind == NOTE_DESCRIPTOR_CLOSED) {
        c_line(program, "compare(\"The file descriptor is open\", fcntl(%s, F_GETFD) != -1, 0);", object->name);
    } else if (gives) {
        write_memory(program, note, object);
    } else if (strings_equal(object->noun, "shared")) {
        write_use(program, index, object);
    }
}
