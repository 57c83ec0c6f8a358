#include "release.h"

#include "clconform/checks.h"
#include "last_calls.h"
#include "os_threads.h"
#include "ownership.h"
#include "state.h"

static void complete_if_open(cl_event event)
{
    cl_int status = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > CL_COMPLETE)
        clSetUserEventStatus(event, CL_COMPLETE);
}

/* All are flushed before any is waited for, since one queue may wait on another. */
static void finish_queued_work(cl_command_queue queue)
{
    struct owned item;
    for (size_t i = 0; owned_at(i, &item); i++)
        if (item.kind == OBJECT_USER_EVENT)
            complete_if_open(item.object);
    run_joins();

    static cl_int(CL_API_CALL *const steps[])(cl_command_queue) = { clFlush, clFinish };
    for (size_t step = 0; step < ARRAY_COUNT(steps); step++) {
        if (queue)
            steps[step](queue);
        for (size_t i = 0; owned_at(i, &item); i++)
            if (item.kind == OBJECT_QUEUE)
                steps[step](item.object);
    }
}

static bool owns_sub_device(void)
{
    struct owned item;
    for (size_t i = 0; owned_at(i, &item); i++)
        if (item.kind == OBJECT_DEVICE || item.kind == OBJECT_DEVICE_EXT)
            return true;
    return false;
}

/* A driver's thread may hold a finished queue a little longer. If it frees the queue after the sub-device, PoCL 7.1
   reads freed memory, and a later test gets the blame. The count may be stale, so the wait is short. */
static void await_last_reference(cl_command_queue queue)
{
    enum { MOST_PAUSES = 100 };
    for (int pauses = 0; pauses < MOST_PAUSES; pauses++) {
        cl_uint count = 1;
        if (clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof count, &count, NULL) != CL_SUCCESS ||
            count <= 1)
            return;
        os_pause(1);
    }
}

static cl_int release(struct owned item)
{
    switch (item.kind) {
    case OBJECT_CONTEXT:
        return clReleaseContext(item.object);
    case OBJECT_QUEUE:
        if (!item.is_retained && owns_sub_device())
            await_last_reference(item.object);
        return clReleaseCommandQueue(item.object);
    case OBJECT_MEMORY:
        return clReleaseMemObject(item.object);
    case OBJECT_SAMPLER:
        return clReleaseSampler(item.object);
    case OBJECT_PROGRAM:
        return clReleaseProgram(item.object);
    case OBJECT_KERNEL:
        return clReleaseKernel(item.object);
    case OBJECT_EVENT:
    case OBJECT_USER_EVENT:
        return clReleaseEvent(item.object);
    case OBJECT_DEVICE:
        return clReleaseDevice(item.object);
    case OBJECT_DEVICE_EXT:
        return clReleaseDeviceEXT(item.object);
    case OBJECT_SEMAPHORE:
        return clReleaseSemaphoreKHR(item.object);
    case OBJECT_COMMAND_BUFFER:
        return clReleaseCommandBufferKHR(item.object);
    case OBJECT_ACCELERATOR:
        return clReleaseAcceleratorINTEL(item.object);
    case OBJECT_SVM:
        clSVMFree(item.context, item.object);
        return CL_SUCCESS;
    case OBJECT_SVM_ARM:
        clSVMFreeARM(item.context, item.object);
        return CL_SUCCESS;
    case OBJECT_UNIFIED_SVM:
        return clSVMFreeWithPropertiesKHR(item.context, NULL, 0, item.object);
    case OBJECT_USM:
        return clMemBlockingFreeINTEL(item.context, item.object);
    default:
        item.release(item.object);
        return CL_SUCCESS;
    }
}

void release_owned(cl_command_queue queue)
{
    run_test_endings();
    finish_queued_work(queue);
    put_command_buffers_last();
    for (struct owned item; next_to_release(&item);) {
        cl_int code = release(item);
        if (code == CL_SUCCESS || code == CL_BLOCKED)
            continue;
        count_check();
        report_failure(&(struct failure){ &rule_call_succeeds, last_call(),
                                          "CL_SUCCESS (releasing what the test acquired)", error_text(code), __FILE__,
                                          __LINE__ },
                       (struct filing){ 0 });
    }
}
