/* External memory. The driver works on a private copy, which an acquire fills and a release writes back, so a test
   that left either out would fail here. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "reference.h"
#include "stand_ins/identity.h"

enum { DEVICE_LIST = 0x2051, WIN32_NAME = 0x2069, ALIGNMENT = 4096, RGBA_BYTES = 4 };
#define HOST_FLAGS ((cl_mem_flags)(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR))

static struct import {
    cl_mem memory;
    cl_context context;
    cl_mem_flags flags;
    cl_properties *properties;
    size_t properties_size;
    cl_properties type;
    struct devices devices;
    int fd;
    size_t size;
    void *shared;
    void *private;
    bool is_image;
    bool acquired;
    unsigned releases;
    struct import *next;
} * imports;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct import *find_import(cl_mem memory)
{
    pthread_mutex_lock(&lock);
    struct import *import = imports;
    while (import && import->memory != memory)
        import = import->next;
    pthread_mutex_unlock(&lock);
    return import;
}

static void CL_CALLBACK forget_import(cl_mem memory, void *data)
{
    (void)memory;
    struct import *import = data;
    pthread_mutex_lock(&lock);
    struct import **link = &imports;
    while (*link != import)
        link = &(*link)->next;
    *link = import->next;
    pthread_mutex_unlock(&lock);
    munmap(import->shared, import->size);
    close(import->fd);
    free(import->private);
    free(import->properties);
    free(import);
}

static bool is_handle_type(cl_properties name)
{
    return (name >= CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR && name <= CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR) ||
           name == WIN32_NAME;
}

static bool concerns_import(const cl_properties *properties)
{
    return properties && (properties[0] == DEVICE_LIST || is_handle_type(properties[0]));
}

static cl_int read_properties(const cl_properties *properties, struct import *import)
{
    size_t at = 0;
    bool listed = false;
    while (properties[at]) {
        cl_properties name = properties[at++];
        if (name == DEVICE_LIST && !listed) {
            listed = true;
            at += read_devices(properties + at, &import->devices);
        } else if (is_handle_type(name) && !import->type) {
            import->type = name;
            import->fd = (int)properties[at++];
        } else if (is_handle_type(name) && name != import->type) {
            return refusal("two_memory_handles_code", CL_INVALID_PROPERTY);
        } else if (name != DEVICE_LIST && !is_handle_type(name) && does("unknown_memory_property_ignored")) {
            at++;
        } else {
            return CL_INVALID_PROPERTY;
        }
    }
    if (properties[0] == DEVICE_LIST && import->type && does("memory_handle_must_come_first"))
        return CL_INVALID_PROPERTY;
    import->properties_size = (at + 1) * sizeof *properties;
    return import->type ? CL_SUCCESS : refusal("device_list_alone_code", CL_INVALID_PROPERTY);
}

static cl_int check_import(const cl_properties *properties, const void *host_pointer, struct import *import)
{
    struct devices present = devices_of(import->context);
    if (present.count == 0)
        return CL_INVALID_CONTEXT;
    import->devices = present;
    cl_int error = read_properties(properties, import);
    if (error != CL_SUCCESS)
        return error;
    for (size_t i = 0; i < import->devices.count; i++) {
        cl_device_id device = import->devices.items[i];
        if (!has_device(present, device) && !does("memory_for_foreign_device"))
            return CL_INVALID_DEVICE;
        if (!device_lists(device, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, import->type) &&
            !(i > 0 && does("only_first_device_must_import")))
            return CL_INVALID_DEVICE;
    }
    if ((import->flags & HOST_FLAGS) && !(!host_pointer && does("import_with_alloc_host_ptr")))
        return CL_INVALID_VALUE;
    if (host_pointer && !does("import_with_host_pointer"))
        return CL_INVALID_HOST_PTR;
    if (import->size == 0)
        return refusal("import_of_size_zero_code", CL_INVALID_BUFFER_SIZE);
    struct stat file;
    if (fstat(import->fd, &file) != 0 || (size_t)file.st_size < import->size)
        return refusal("closed_memory_fd_code", CL_INVALID_PROPERTY);
    return import->is_image && does("image_import_refused") ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static cl_mem create_object(struct import *import, const cl_image_format *format, const cl_image_desc *shape,
                            cl_int *error)
{
    cl_mem_flags flags = (import->flags & ~HOST_FLAGS) | CL_MEM_USE_HOST_PTR;
    import->shared = mmap(NULL, import->size, PROT_READ | PROT_WRITE, MAP_SHARED, import->fd, 0);
    if (import->shared == MAP_FAILED || posix_memalign(&import->private, ALIGNMENT, import->size) != 0)
        layer_fail("cannot map", "imported memory");
    memset(import->private, 0, import->size);
    cl_mem memory = shape ? driver.clCreateImage(import->context, flags, format, shape, import->private, error)
                          : driver.clCreateBuffer(import->context, flags, import->size, import->private, error);
    if (!memory) {
        munmap(import->shared, import->size);
        free(import->private);
    }
    return memory;
}

static cl_mem import_object(struct import wanted, const cl_properties *properties, const void *host_pointer,
                            const cl_image_format *format, const cl_image_desc *shape, cl_int *error_ret)
{
    cl_int error = check_import(properties, host_pointer, &wanted);
    if (error == CL_SUCCESS && imports && imports->context == wanted.context && does("second_import_gives_the_first")) {
        close(wanted.fd);
        wanted.memory = imports->memory;
        driver.clRetainMemObject(wanted.memory);
    } else if (error == CL_SUCCESS && (wanted.memory = create_object(&wanted, format, shape, &error))) {
        wanted.properties = copy_of(properties, wanted.properties_size);
        struct import *import = copy_of(&wanted, sizeof wanted);
        driver.clSetMemObjectDestructorCallback(import->memory, forget_import, import);
        pthread_mutex_lock(&lock);
        import->next = imports;
        imports = import;
        pthread_mutex_unlock(&lock);
    }
    if (error_ret)
        *error_ret = error;
    if (error == CL_INVALID_HOST_PTR && does("refused_memory_fd_closed"))
        close(wanted.fd);
    static cl_ulong rubbish;
    return error == CL_INVALID_HOST_PTR && does("refused_import_gives_object") ? (cl_mem)(void *)&rubbish
                                                                               : wanted.memory;
}

static cl_mem CL_API_CALL create_buffer(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                        size_t size, void *host_pointer, cl_int *error)
{
    if (!concerns_import(properties))
        return below.clCreateBufferWithProperties(context, properties, flags, size, host_pointer, error);
    return import_object((struct import){ .context = context, .flags = flags, .size = size }, properties, host_pointer,
                         NULL, NULL, error);
}

/* Only two-dimensional images of four bytes a pixel can be imported. */
static cl_mem CL_API_CALL create_image(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                       const cl_image_format *format, const cl_image_desc *given, void *host_pointer,
                                       cl_int *error)
{
    if (!concerns_import(properties) || !given || given->image_type != CL_MEM_OBJECT_IMAGE2D)
        return below.clCreateImageWithProperties(context, properties, flags, format, given, host_pointer, error);
    cl_image_desc shape = *given;
    if (shape.image_row_pitch == 0 || does("image_pitch_ignored"))
        shape.image_row_pitch = shape.image_width * RGBA_BYTES;
    struct import wanted = {
        .context = context, .flags = flags, .size = shape.image_row_pitch * shape.image_height, .is_image = true
    };
    return import_object(wanted, properties, host_pointer, format, &shape, error);
}

static cl_int CL_API_CALL object_info(cl_mem memory, cl_mem_info query, size_t size, void *value, size_t *size_ret)
{
    const struct import *import = find_import(memory);
    if (import && query == CL_MEM_PROPERTIES && !does("memory_properties_forgotten"))
        return give_answer(import->properties, import->properties_size, size, value, size_ret);
    if (import && query == CL_MEM_FLAGS)
        return give_answer(&import->flags, sizeof import->flags, size, value, size_ret);
    if (import && query == CL_MEM_HOST_PTR && !does("import_shows_its_mapping"))
        return give_answer(&(void *){ NULL }, sizeof(void *), size, value, size_ret);
    return below.clGetMemObjectInfo(memory, query, size, value, size_ret);
}

static bool is_freed_by_exporter(const struct import *import)
{
    struct stat file;
    return fstat(import->fd, &file) == 0 && (file.st_mode & 0777U) == FREED_MEMORY_MODE;
}

static void acquire_one(void *memory)
{
    struct import *import = find_import(memory);
    if (import->acquired)
        undefined_behaviour("an acquire of memory that is acquired");
    import->acquired = true;
    if ((import->releases > 0 && does("memory_copied_once")) ||
        (import->next && import->next->context != import->context && does("other_context_gets_private_memory")))
        return;
    if ((is_freed_by_exporter(import) && does("memory_dies_with_exporter")) ||
        (import->is_image && does("image_cleared_by_acquire")))
        memset(import->shared, 0, import->size);
    memcpy(import->private, import->shared, import->size);
}

static void release_one(void *memory)
{
    enum { RARELY = 900 };
    struct import *import = find_import(memory);
    if (!import->acquired)
        undefined_behaviour("a release of memory that is not acquired");
    import->acquired = false;
    if (++import->releases != RARELY || !does("release_lost_rarely"))
        memcpy(import->shared, import->private, import->size - (does("release_loses_last_byte") ? 1 : 0));
}

static void drop_object(void *memory)
{
    driver.clReleaseMemObject(memory);
}

static cl_int enqueue(struct enqueuing call, cl_uint count, const cl_mem *objects, void (*action)(void *memory))
{
    cl_int error = check_enqueuing(&call);
    if (error != CL_SUCCESS)
        return error;
    if (count == 0 && !objects && does("empty_acquire_refused"))
        return CL_INVALID_VALUE;
    if (count == 0 ? objects && !does("acquire_takes_list_without_count") : !objects)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        const struct import *import = find_import(objects[i]);
        if (!import)
            return objects[i] && does("ordinary_buffer_acquired") ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
        if (import->context != call.context ||
            (!has_device(import->devices, call.device) && !does("memory_acquired_on_any_device")))
            return CL_INVALID_COMMAND_QUEUE;
        if (call.device != import->devices.items[0] && does("memory_for_first_device_only"))
            return CL_INVALID_COMMAND_QUEUE;
    }
    if (count > 1 && does(action == acquire_one ? "acquire_forgets_last_object" : "release_forgets_last_object"))
        count--;
    for (cl_uint i = 0; i < count; i++)
        driver.clRetainMemObject(objects[i]);
    return submit_command(call, count, objects, action, drop_object);
}

static cl_int CL_API_CALL enqueue_acquire(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                          cl_uint event_count, const cl_event *events, cl_event *event)
{
    const cl_command_type type = CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR;
    return enqueue((struct enqueuing){ type, queue, event_count, events, event, NULL, NULL }, count, objects,
                   acquire_one);
}

static cl_int CL_API_CALL enqueue_release(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                          cl_uint event_count, const cl_event *events, cl_event *event)
{
    const cl_command_type type = CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR;
    return enqueue((struct enqueuing){ type, queue, event_count, events, event, NULL, NULL }, count, objects,
                   release_one);
}

static cl_int CL_API_CALL write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                       size_t size, const void *data, cl_uint event_count, const cl_event *events,
                                       cl_event *event)
{
    if (find_import(buffer) && does("write_to_imported_memory_crashes"))
        crash();
    return below.clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, data, event_count, events, event);
}

void install_memory(void)
{
    HOOK(clCreateBufferWithProperties, create_buffer);
    HOOK(clCreateImageWithProperties, create_image);
    HOOK(clGetMemObjectInfo, object_info);
    HOOK(clEnqueueWriteBuffer, write_buffer);
    SUPPLY(clEnqueueAcquireExternalMemObjectsKHR, enqueue_acquire);
    SUPPLY(clEnqueueReleaseExternalMemObjectsKHR, enqueue_release);
}
