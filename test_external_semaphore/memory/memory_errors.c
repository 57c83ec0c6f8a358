/* Imports of memory that must fail, each as a buffer and as an image. */
#include "support/descriptors.h"
#include "support/memory.h"

RULE(external_memory_list_needs_handle, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "A device list without an external handle fails with CL_INVALID_PROPERTY.",
     .binds = "cl_khr_external_memory 0.9.1 and later");
RULE(external_memory_bad_property_refused, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import with an unknown or a repeated property fails with CL_INVALID_PROPERTY.");
RULE(external_memory_one_handle, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import with handles of two types fails with CL_INVALID_PROPERTY.",
     .binds = "cl_khr_external_memory 1.0.1 and later");
RULE(external_memory_host_flags_refused, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import with CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR or CL_MEM_COPY_HOST_PTR fails with "
             "CL_INVALID_VALUE.");
RULE(external_memory_host_pointer_refused, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import with a host pointer fails with CL_INVALID_HOST_PTR.");
RULE(external_memory_ordinary_errors, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import refuses a NULL context and a size of 0, as any creation does.");
RULE(external_memory_bad_device_refused, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import for a device that is outside the context, or cannot import the type, fails with "
             "CL_INVALID_DEVICE.");
RULE(external_memory_bad_handle_refused, .level = SHOULD, .spec = "api#clCreateBufferWithProperties",
     .text = "A handle type that the device does not list, or a file descriptor that is not open, is refused.");

/* Stands in a list of properties for a new copy of the allocation's fd. */
#define FD ((cl_properties)0xFDFDFDFDFDULL)
#define DEVICE_LIST(device) CL_MEM_DEVICE_HANDLE_LIST_KHR, (uintptr_t)(device), 0

enum { MOST_PROPERTIES = 10 };

struct bad_import {
    const struct rule *rule;
    const char *situation;
    cl_properties properties[MOST_PROPERTIES];
    cl_int codes[3]; /* that all apply, then zeros */
    cl_mem_flags flags;
    bool host_pointer;
    bool buffer_only; /* and of size 0 */
};

static void check_one_refused(cl_context context, int fd, const cl_image_desc *image, struct bad_import bad)
{
    struct import import = { .context = context,
                             .properties = bad.properties,
                             .flags = CL_MEM_READ_WRITE | bad.flags,
                             .host_pointer = bad.host_pointer ? scratch(ALLOCATION_BYTES) : NULL,
                             .size = bad.buffer_only ? 0 : ALLOCATION_BYTES,
                             .image = image };
    if (!step_begin(import_function(import), bad.situation))
        return;
    int copies[MOST_PROPERTIES];
    for (size_t i = 0; i < MOST_PROPERTIES; i++) {
        copies[i] = bad.properties[i] == FD ? fd_copy(fd) : -1;
        if (bad.properties[i] == FD)
            bad.properties[i] = (cl_properties)copies[i];
    }
    cl_int error = CL_SUCCESS;
    try_import(import, &error);
    step_end();
    for (size_t i = 0; i < MOST_PROPERTIES && error != CL_SUCCESS; i++)
        fd_close(copies[i]);
    size_t code_count = 1;
    while (code_count < ARRAY_COUNT(bad.codes) && bad.codes[code_count] != 0)
        code_count++;
    check_error_among(bad.rule, import_function(import), bad.situation, error, bad.codes, code_count, __FILE__,
                      __LINE__);
}

static void check_refused(struct side side, int fd, struct bad_import bad)
{
    /* Small enough to fit the allocation in any layout. */
    static const cl_image_desc image = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                         .image_width = IMAGE_SIDE / 4,
                                         .image_height = IMAGE_SIDE / 4 };
    check_one_refused(side.context, fd, NULL, bad);
    if (!bad.buffer_only && device_fact(side.device, CL_DEVICE_IMAGE_SUPPORT))
        check_one_refused(side.context, fd, &image, bad);
}

static bool imports(cl_device_id device, cl_uint type)
{
    return lists_type(device, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, type);
}

MEMORY_TEST(memory_unusable_handles, .summary = "Imports without a usable handle are refused")
{
    static const cl_uint types[] = {
        OPAQUE_MEMORY,
        DMA_BUF,
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR,
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR,
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_NAME_KHR,
    };
    if (revision_reaches(side.device, EXTERNAL_MEMORY, CL_MAKE_VERSION(0U, 9U, 1U)))
        check_refused(side, -1,
                      (struct bad_import){ &rule_external_memory_list_needs_handle,
                                           "a device list alone",
                                           { DEVICE_LIST(side.device) },
                                           .codes = { CL_INVALID_PROPERTY } });
    for (size_t i = 0; i < ARRAY_COUNT(types); i++) {
        bool is_fd = types[i] == OPAQUE_MEMORY || types[i] == DMA_BUF;
        bool listed = imports(side.device, types[i]);
        if (is_fd || !listed)
            check_refused(
                side, -1,
                (struct bad_import){ &rule_external_memory_bad_handle_refused,
                                     text("%s %s", listed ? "a closed" : "an unlisted", memory_type_text(types[i])),
                                     { types[i], is_fd ? CLOSED_FD : 0 },
                                     .codes = { CL_INVALID_PROPERTY, CL_INVALID_VALUE, CL_INVALID_DEVICE } });
    }
    return TEST_PASS;
}

MEMORY_TEST(memory_import_errors, .cost = 1, .summary = "Imports refuse invalid properties, flags and host pointers")
{
    struct allocation *allocation = NULL;
    test_step(any_allocation(side, &allocation));
    if (!import_memory(import_of(side.context, allocation, NULL)))
        return TEST_FAIL;
    const cl_uint type = allocation->type;
    const struct rule *bad_property = &rule_external_memory_bad_property_refused;
    const struct rule *host_flags = &rule_external_memory_host_flags_refused;
    const struct bad_import cases[] = {
        { bad_property, "an unknown property", { type, FD, UNKNOWN_TOKEN, 1 }, .codes = { CL_INVALID_PROPERTY } },
        { bad_property, "two handles of one type", { type, FD, type, FD }, .codes = { CL_INVALID_PROPERTY } },
        { bad_property,
          "the device list twice",
          { type, FD, DEVICE_LIST(side.device), DEVICE_LIST(side.device) },
          .codes = { CL_INVALID_PROPERTY } },
        { host_flags,
          "CL_MEM_ALLOC_HOST_PTR",
          { type, FD },
          .codes = { CL_INVALID_VALUE },
          .flags = CL_MEM_ALLOC_HOST_PTR },
        /* These two flags break a rule on the pointer as well, whether or not there is one. */
        { host_flags,
          "CL_MEM_USE_HOST_PTR",
          { type, FD },
          .codes = { CL_INVALID_VALUE, CL_INVALID_HOST_PTR },
          .flags = CL_MEM_USE_HOST_PTR,
          .host_pointer = true },
        { host_flags,
          "CL_MEM_COPY_HOST_PTR",
          { type, FD },
          .codes = { CL_INVALID_VALUE, CL_INVALID_HOST_PTR },
          .flags = CL_MEM_COPY_HOST_PTR,
          .host_pointer = true },
        { &rule_external_memory_host_pointer_refused,
          "a host pointer",
          { type, FD },
          .codes = { CL_INVALID_HOST_PTR },
          .host_pointer = true },
        { &rule_external_memory_ordinary_errors,
          "a size of 0",
          { type, FD },
          .codes = { CL_INVALID_BUFFER_SIZE },
          .buffer_only = true },
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++)
        check_refused(side, allocation->fd, cases[i]);
    check_refused(
        (struct side){ .device = side.device }, allocation->fd,
        (struct bad_import){
            &rule_external_memory_ordinary_errors, "a NULL context", { type, FD }, .codes = { CL_INVALID_CONTEXT } });

    /* The second fd is of the wrong kind, too, and no one code is named for that. */
    const cl_uint other = type == DMA_BUF ? OPAQUE_MEMORY : DMA_BUF;
    if (imports(side.device, other) && revision_reaches(side.device, EXTERNAL_MEMORY, AMENDED_REVISION))
        check_refused(side, allocation->fd,
                      (struct bad_import){ &rule_external_memory_one_handle,
                                           "handles of two types",
                                           { type, FD, other, FD },
                                           .codes = { CL_INVALID_PROPERTY, CL_INVALID_VALUE } });
    return TEST_PASS;
}

MEMORY_TEST(memory_import_two_devices, .cost = 1, .summary = "Imports refuse devices that are foreign or unable")
{
    const struct rule *rule = &rule_external_memory_bad_device_refused;
    struct side pair[2];
    struct allocation *allocation = NULL;
    test_step(side_in_two_device_context(side.device, EXTERNAL_MEMORY, pair));
    test_step(any_allocation(side, &allocation));
    const cl_uint type = allocation->type;
    if (!import_memory(import_of(pair[0].context, allocation, side.device)))
        return TEST_FAIL;
    check_refused(side, allocation->fd,
                  (struct bad_import){ rule,
                                       "a device outside the context",
                                       { type, FD, DEVICE_LIST(pair[1].device) },
                                       .codes = { CL_INVALID_DEVICE, CL_INVALID_PROPERTY } });
    if (imports(pair[1].device, type))
        return TEST_PASS;
    check_refused(pair[0], allocation->fd,
                  (struct bad_import){ rule,
                                       "a listed device that cannot import the type",
                                       { type, FD, DEVICE_LIST(pair[1].device) },
                                       .codes = { CL_INVALID_DEVICE, CL_INVALID_PROPERTY } });
    check_refused(pair[0], allocation->fd,
                  (struct bad_import){ rule,
                                       "no list, and a device in the context that cannot import the type",
                                       { type, FD },
                                       .codes = { CL_INVALID_DEVICE } });
    return TEST_PASS;
}
