/* Vulkan as a party to a shared semaphore. */
#include "device.h"
#include "support/descriptors.h"
#include "support/party.h"

static VkExternalSemaphoreHandleTypeFlagBits handle_type(cl_uint type)
{
    return type == SYNC_FD ? VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT
                           : VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
}

/* May run twice. */
static void destroy(void *argument)
{
    struct vulkan_semaphore *semaphore = argument;
    if (semaphore->handle && vulkan_finish(semaphore->vulkan) == VK_SUCCESS)
        semaphore->vulkan->vkDestroySemaphore(semaphore->vulkan->device, semaphore->handle, NULL);
    semaphore->handle = VK_NULL_HANDLE;
}

static VkSemaphore handle_of(const struct request *request)
{
    return ((const struct vulkan_semaphore *)request->semaphore)->handle;
}

static VkResult create(const struct vulkan *vulkan, struct request *request)
{
    const VkExportSemaphoreCreateInfo exportable = { .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                                     .handleTypes = handle_type(request->type) };
    const VkSemaphoreCreateInfo info = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                         .pNext = request->action == CREATE_EXPORTABLE ? &exportable : NULL };
    struct vulkan_semaphore *semaphore = request->semaphore = scratch(sizeof *semaphore);
    semaphore->vulkan = vulkan;
    VkResult result = VULKAN_CALL(vulkan, vkCreateSemaphore, vulkan->device, &info, NULL, &semaphore->handle);
    if (result == VK_SUCCESS)
        release_later(destroy, semaphore);
    return result;
}

static VkResult import(const struct vulkan *vulkan, struct request *request)
{
    VkResult result = create(vulkan, request);
    const VkImportSemaphoreFdInfoKHR info = { .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
                                              .semaphore = handle_of(request),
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
                                           .semaphore = handle_of(request),
                                           .handleType = handle_type(request->type) };
    return VULKAN_CALL(vulkan, vkGetSemaphoreFdKHR, vulkan->device, &info, &request->fd);
}

static VkResult run(const struct vulkan *vulkan, const struct vulkan_semaphore *wait,
                    const struct vulkan_semaphore *signal)
{
    VkResult result = vulkan_submit(vulkan, wait, VK_NULL_HANDLE, signal);
    return result == VK_SUCCESS ? vulkan_finish(vulkan) : result;
}

static void perform(const struct party *party, struct request *request)
{
    const struct vulkan *vulkan = party->state;
    switch (request->action) {
    case CREATE_EXPORTABLE:
        request->error = create(vulkan, request);
        break;
    case EXPORT:
        request->error = export(vulkan, request);
        break;
    case IMPORT:
    case REIMPORT:
        request->error = import(vulkan, request);
        break;
    case DESTROY:
        destroy(request->semaphore);
        break;
    case READ_PAYLOAD:
    case BEGIN_SIGNAL: /* Vulkan allows no submitted work to depend on the host. */
        break;
    case END_SIGNAL:
        request->error = run(vulkan, NULL, request->semaphore);
        break;
    case AWAIT:
        request->error = run(vulkan, request->semaphore, NULL);
        break;
    }
}

static struct test_outcome try_passing(struct party exporter, struct party importer)
{
    struct end end;
    struct request request = { .action = IMPORT, .type = OPAQUE_FD };
    TRY(new_exportable(exporter, OPAQUE_FD, &end));
    TRY(export_fd(&end, &request.fd));
    importer.perform(&importer, &request);
    return request.error == 0 ? OUTCOME_OK : SKIPPED(ANOTHER_DRIVER);
}

struct test_outcome vulkan_party(struct test_env env, cl_uint type, bool exports, struct party *party)
{
    const struct vulkan *vulkan = NULL;
    TRY(open_vulkan(env.device, type != SYNC_FD, &vulkan));
    if (!vulkan->has_semaphore_fds ||
        !(semaphore_features(vulkan, vulkan->physical_device, handle_type(type)) &
          (exports ? VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT : VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT)))
        return SKIPPED("the Vulkan device does not %s %s", exports ? "export" : "import", semaphore_type_text(type));
    *party = (struct party){
        .kind = VULKAN_PARTY, .name = "Vulkan", .perform = perform, .env = env, .state = (void *)vulkan
    };
    /* A peer has no context, and its test has tried already. */
    if (type != OPAQUE_FD || vulkan->is_same_driver || !env.context)
        return OUTCOME_OK;
    struct party opencl;
    TRY(opencl_party(env, "OpenCL", &opencl));
    return exports ? try_passing(*party, opencl) : try_passing(opencl, *party);
}
