/* What the extensions need to know about a memory object. */
#include <stdatomic.h>

#include "extensions.h"

struct mark {
    cl_mem object;
    void *data;
    const struct mark *next;
};

void mark_memory(struct marks *marks, cl_mem object, void *data)
{
    driver.clRetainMemObject(object);
    struct mark *mark = copy_of(&(struct mark){ object, data, marks->newest }, sizeof *mark);
    while (!atomic_compare_exchange_weak(&marks->newest, &mark->next, mark)) {
    }
}

void *mark_of(struct marks *marks, cl_mem object)
{
    const struct mark *mark = marks->newest;
    while (mark && mark->object != object)
        mark = mark->next;
    return mark ? mark->data : NULL;
}

cl_context context_of(cl_mem object)
{
    cl_context context = NULL;
    driver.clGetMemObjectInfo(object, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    return context;
}

cl_mem parent_of(cl_mem object)
{
    cl_mem parent = NULL;
    driver.clGetMemObjectInfo(object, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    return parent;
}

void *storage_of(cl_mem buffer)
{
    cl_context context = context_of(buffer);
    cl_command_queue queue = driver.clCreateCommandQueue(context, devices_of(context).items[0], 0, NULL);
    void *storage = driver.clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, NULL);
    driver.clEnqueueUnmapMemObject(queue, buffer, storage, 0, NULL, NULL);
    driver.clFinish(queue);
    driver.clReleaseCommandQueue(queue);
    return storage;
}
