/* Imports of memory that must fail, each as a buffer and as an image. */
#include "support/descriptors.h"
#include "support/memory.h"

RULE(external_memory_list_needs_handle, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "A device list without an external handle fails with CL_INVALID_PROPERTY.",
     .binds = "cl_khr_external_memory 0.9.1 and later", .subjects_were_split = true);
RULE(external_memory_bad_property_refused, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import with an unknown or a repeated property fails with CL_INVALID_PROPERTY.",
     .subjects_were_split = true);
RULE(external_memory_one_handle, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import with handles of two types fails with CL_INVALID_PROPERTY.",
     .binds = "cl_khr_external_memory 1.0.1 and later", .subjects_were_split = true);
RULE(external_memory_host_flags_refused, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import with CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR or CL_MEM_COPY_HOST_PTR fails with "
             "CL_INVALID_VALUE.",
     .subjects_were_split = true);
RULE(external_memory_host_pointer_refused, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import with a host pointer fails with CL_INVALID_HOST_PTR.", .subjects_were_split = true);
RULE(external_memory_ordinary_errors, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import refuses a NULL context and a size of 0, as any creation does.", .subjects_were_split = true);
RULE(external_memory_bad_device_refused, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import for a device that is outside the context, or cannot import the type, fails with "
             "CL_INVALID_DEVICE.",
     .subjects_were_split = true);
RULE(external_memory_bad_handle_refused, .level = SHOULD, .spec = "api#clCreateBufferWithProperties",
     .text = "A handle type that the device does not list, or a file descriptor that is not open, is refused.",
     .subjects_were_split = true);
RULE(external_memory_refused_is_null, .level = MUST, .spec = "api#clCreateBufferWithProperties",
     .text = "An import that fails gives NULL.");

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

static cl_int try_bad_import(struct import import, int fd, struct bad_import bad)
{
    int copies[MOST_PROPERTIES];
    for (size_t i = 0; i < MOST_PROPERTIES; i++) {
        copies[i] = bad.properties[i] == FD ? fd_copy(fd) : -1;
        if (bad.properties[i] == FD)
            bad.properties[i] = (cl_properties)copies[i];
    }
    cl_int error = NO_CODE_STORED;
    import.properties = bad.properties;
    cl_mem memory = try_import(import, &error);
    for (size_t i = 0; i < MOST_PROPERTIES && error != CL_SUCCESS; i++)
        close_refused_fd(import_function(import), copies[i]);
    if (error != CL_SUCCESS)
        check_that(external_memory_refused_is_null, import_function(import), !memory,
                   text("NULL for %s", bad.situation), "an object with the error");
    return error;
}

static void check_refused(struct test_env env, int fd, struct bad_import bad)
{
    /* Small enough to fit the allocation in any layout. */
    static const cl_image_desc image = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                         .image_width = IMAGE_SIDE / 4,
                                         .image_height = IMAGE_SIDE / 4 };
    for (int as_image = 0; as_image <= (!bad.buffer_only && has_images(env)); as_image++) {
        const struct import import = { .context = env.context,
                                       .flags = CL_MEM_READ_WRITE | bad.flags,
                                       .host_pointer = bad.host_pointer ? scratch(ALLOCATION_BYTES) : NULL,
                                       .size = bad.buffer_only ? 0 : ALLOCATION_BYTES,
                                       .image = as_image ? &image : NULL };
        expect_error_by(bad.rule, import_function(import), bad.situation, try_bad_import(import, fd, bad), bad.codes[0],
                        bad.codes[1], bad.codes[2]);
    }
}

TEST(memory_unusable_handles, IMPORTS_MEMORY, .summary = "Imports without a usable handle are refused")
{
    static const cl_uint types[] = {
        OPAQUE_MEMORY,
        DMA_BUF,
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR,
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR,
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_NAME_KHR,
    };
    if (revision_reaches(device, EXTERNAL_MEMORY, CL_MAKE_VERSION(0U, 9U, 1U)))
        check_refused(test_env, -1,
                      (struct bad_import){ &rule_external_memory_list_needs_handle,
                                           "a device list alone",
                                           { DEVICE_LIST(device) },
                                           .codes = { CL_INVALID_PROPERTY } });
    for (size_t i = 0; i < ARRAY_COUNT(types); i++) {
        bool is_fd = types[i] == OPAQUE_MEMORY || types[i] == DMA_BUF;
        bool listed = imports_memory(device, types[i]);
        if (is_fd || !listed)
            check_refused(
                test_env, -1,
                (struct bad_import){ &rule_external_memory_bad_handle_refused,
                                     text("%s %s", listed ? "a closed" : "an unlisted", memory_type_text(types[i])),
                                     { types[i], is_fd ? CLOSED_FD : 0 },
                                     .codes = { CL_INVALID_PROPERTY, CL_INVALID_VALUE, CL_INVALID_DEVICE } });
    }
    return TEST_PASS;
}

TEST(memory_import_errors, IMPORTS_MEMORY, .cost = 1,
     .summary = "Imports refuse invalid properties, flags and host pointers")
{
    struct allocation *allocation = NULL;
    cl_mem memory;
    test_error(any_allocation(test_env, &allocation), ALLOCATING);
    test_error(import_memory(import_of(context, allocation, NULL), &memory), "a valid import");
    const cl_uint type = allocation->type;
    const struct rule *bad_property = &rule_external_memory_bad_property_refused;
    const struct rule *host_flags = &rule_external_memory_host_flags_refused;
    const struct bad_import cases[] = {
        { bad_property, "an unknown property", { type, FD, UNKNOWN_TOKEN, 1 }, .codes = { CL_INVALID_PROPERTY } },
        { bad_property, "two handles of one type", { type, FD, type, FD }, .codes = { CL_INVALID_PROPERTY } },
        { bad_property,
          "the device list twice",
          { type, FD, DEVICE_LIST(device), DEVICE_LIST(device) },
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
        check_refused(test_env, allocation->fd, cases[i]);
    check_refused(
        (struct test_env){ .device = device }, allocation->fd,
        (struct bad_import){
            &rule_external_memory_ordinary_errors, "a NULL context", { type, FD }, .codes = { CL_INVALID_CONTEXT } });

    /* The second fd is of the wrong kind, too, and no one code is named for that. */
    const cl_uint other = type == DMA_BUF ? OPAQUE_MEMORY : DMA_BUF;
    if (imports_memory(device, other) && revision_reaches(device, EXTERNAL_MEMORY, AMENDED_REVISION))
        check_refused(test_env, allocation->fd,
                      (struct bad_import){ &rule_external_memory_one_handle,
                                           "handles of two types",
                                           { type, FD, other, FD },
                                           .codes = { CL_INVALID_PROPERTY, CL_INVALID_VALUE } });
    return TEST_PASS;
}

TEST(memory_import_two_devices, IMPORTS_MEMORY, .cost = 1,
     .summary = "Imports refuse devices that are foreign or unable")
{
    const struct rule *rule = &rule_external_memory_bad_device_refused;
    struct test_env pair[2];
    struct allocation *allocation = NULL;
    cl_mem memory;
    test_error(in_two_device_context(device, EXTERNAL_MEMORY, pair), "creating a context of two devices");
    test_error(any_allocation(test_env, &allocation), ALLOCATING);
    const cl_uint type = allocation->type;
    test_error(import_memory(import_of(pair[0].context, allocation, device), &memory), "a valid import");
    check_refused(test_env, allocation->fd,
                  (struct bad_import){ rule,
                                       "a device outside the context",
                                       { type, FD, DEVICE_LIST(pair[1].device) },
                                       .codes = { CL_INVALID_DEVICE, CL_INVALID_PROPERTY } });
    if (imports_memory(pair[1].device, type))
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
