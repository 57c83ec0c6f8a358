/* Vulkan as a party to a shared semaphore. */
#include "device.h"
#include "support/descriptors.h"
#include "support/owned.h"
#include "support/party.h"

static VkExternalSemaphoreHandleTypeFlagBits handle_type(cl_uint type)
{
    return type == SYNC_FD ? VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT
                           : VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
}

static cl_int destroy(void *owner, uint64_t semaphore)
{
    const struct vulkan *vulkan = owner;
    VkResult result = vulkan_finish(vulkan);
    vulkan->vkDestroySemaphore(vulkan->device, VULKAN_SEMAPHORE(semaphore), NULL);
    return result;
}

static VkResult create(struct party *party, struct request *request)
{
    const struct vulkan *vulkan = party->state;
    const VkExportSemaphoreCreateInfo exportable = { .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                                     .handleTypes = handle_type(request->type) };
    const VkSemaphoreCreateInfo info = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                         .pNext = request->action == CREATE_EXPORTABLE ? &exportable : NULL };
    VkSemaphore semaphore = VK_NULL_HANDLE;
    VkResult result = VULKAN_CALL(vulkan, vkCreateSemaphore, vulkan->device, &info, NULL, &semaphore);
    request->semaphore = (uint64_t)semaphore;
    if (result == VK_SUCCESS)
        own_handle(destroy, party->state, request->semaphore);
    return result;
}

static VkResult import(struct party *party, struct request *request)
{
    const struct vulkan *vulkan = party->state;
    VkResult result = create(party, request);
    const VkImportSemaphoreFdInfoKHR info = { .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
                                              .semaphore = VULKAN_SEMAPHORE(request->semaphore),
                                              .flags = request->type == SYNC_FD ? VK_SEMAPHORE_IMPORT_TEMPORARY_BIT : 0,
                                              .handleType = handle_type(request->type),
                                              .fd = request->fd };
    if (result == VK_SUCCESS)
        result = VULKAN_CALL(vulkan, vkImportSemaphoreFdKHR, vulkan->device, &info);
    if (result != VK_SUCCESS)
        fd_close(request->fd);
    return result;
}

static VkResult export(const struct vulkan *vulkan, struct request *request)
{
    const VkSemaphoreGetFdInfoKHR info = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                           .semaphore = VULKAN_SEMAPHORE(request->semaphore),
                                           .handleType = handle_type(request->type) };
    return VULKAN_CALL(vulkan, vkGetSemaphoreFdKHR, vulkan->device, &info, &request->fd);
}

static VkResult run(const struct vulkan *vulkan, VkSemaphore wait, VkSemaphore signal)
{
    VkResult result = vulkan_submit(vulkan, wait, VK_NULL_HANDLE, signal);
    return result == VK_SUCCESS ? vulkan_finish(vulkan) : result;
}

static void perform(struct party *party, struct request *request)
{
    const struct vulkan *vulkan = party->state;
    VkSemaphore semaphore = VULKAN_SEMAPHORE(request->semaphore);
    switch (request->action) {
    case CREATE_EXPORTABLE:
        request->error = create(party, request);
        break;
    case EXPORT:
        request->error = export(vulkan, request);
        break;
    case IMPORT:
    case REIMPORT:
        request->error = import(party, request);
        break;
    case DESTROY:
        request->error = destroy_handle(destroy, request->semaphore);
        break;
    case READ_PAYLOAD:
    case BEGIN_SIGNAL: /* Vulkan allows no submitted work to depend on the host. */
        break;
    case END_SIGNAL:
        request->error = run(vulkan, VK_NULL_HANDLE, semaphore);
        break;
    case AWAIT:
        request->error = run(vulkan, semaphore, VK_NULL_HANDLE);
        break;
    }
}

static int try_passing(struct party *exporter, struct party *importer)
{
    struct end end;
    struct request request = { .action = IMPORT, .type = OPAQUE_FD };
    test_step(new_exportable(exporter, OPAQUE_FD, &end));
    test_step(export_fd(&end, &request.fd));
    importer->perform(importer, &request);
    return request.error == 0 ? TEST_PASS : skip_test(ANOTHER_DRIVER);
}

int vulkan_party(struct side side, cl_uint type, bool exports, struct party **party)
{
    const struct vulkan *vulkan = NULL;
    test_step(open_vulkan(side.device, &vulkan));
    const VkPhysicalDeviceExternalSemaphoreInfo info = { .sType =
                                                             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
                                                         .handleType = handle_type(type) };
    VkExternalSemaphoreProperties properties = { .sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES };
    if (vulkan->has_semaphore_fds)
        vulkan->vkGetPhysicalDeviceExternalSemaphoreProperties(vulkan->physical_device, &info, &properties);
    if (!(properties.externalSemaphoreFeatures &
          (exports ? VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT : VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT)))
        return skip_test("the Vulkan device does not %s %s", exports ? "export" : "import", semaphore_type_text(type));
    *party = scratch(sizeof **party);
    **party = (struct party){
        .kind = VULKAN_PARTY, .name = "Vulkan", .perform = perform, .side = side, .state = (void *)vulkan
    };
    /* A peer has no context, and its test has tried already. */
    if (type != OPAQUE_FD || vulkan->is_same_driver || !side.context)
        return TEST_PASS;
    struct party *opencl = NULL;
    test_step(opencl_party(side, "OpenCL", &opencl));
    return exports ? try_passing(*party, opencl) : try_passing(opencl, *party);
}
