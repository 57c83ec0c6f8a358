/* The queries and the errors of export and import, for every handle type. */
#include "support/descriptors.h"
#include "support/party.h"
#include "support/queries.h"

RULE(external_semaphore_handle_size, .level = MUST, .spec = "api#clGetSemaphoreHandleForTypeKHR",
     .text = "An export gives the size of its handle, with no buffer and with a larger one.");
RULE(external_semaphore_short_buffer_refused, .level = MUST, .spec = "api#clGetSemaphoreHandleForTypeKHR",
     .text = "An export into a buffer that is too small fails with CL_INVALID_VALUE.",
     .binds = "cl_khr_external_semaphore 1.0.0 and later");
RULE(external_semaphore_unasked_type_refused, .level = MUST, .spec = "api#clGetSemaphoreHandleForTypeKHR",
     .text = "An export of a type that was not asked for at creation fails with CL_INVALID_VALUE.");
RULE(external_semaphore_bad_device_refused, .level = MUST, .spec = "api#clGetSemaphoreHandleForTypeKHR",
     .text = "An export for a NULL device, or one outside the context, fails with CL_INVALID_DEVICE.");
RULE(external_semaphore_one_export_type, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation with more than one export type fails with CL_INVALID_VALUE.",
     .binds = "cl_khr_external_semaphore 1.0.0 and later");
RULE(external_semaphore_reexport_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation with both an imported handle and export types fails with CL_INVALID_OPERATION.",
     .binds = "cl_khr_external_semaphore 1.0.0 and later");
RULE(external_semaphore_one_handle, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation with handles of two types fails with CL_INVALID_PROPERTY.",
     .binds = "cl_khr_external_semaphore 1.0.1 and later");
RULE(external_semaphore_unable_device_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "An import for a listed device that cannot import the type fails with CL_INVALID_DEVICE.",
     .binds = "cl_khr_external_semaphore 1.0.0 and later");
RULE(external_semaphore_unlisted_type_refused, .level = SHOULD, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "A handle type that the device does not list is refused, for import and for export.");
RULE(external_semaphore_bad_handle_refused, .level = SHOULD, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Importing a file descriptor that is not open fails with CL_INVALID_PROPERTY or CL_INVALID_VALUE.");

/* A name has no fixed size. */
static const struct handle_type {
    cl_uint type;
    size_t size;
} handle_types[] = {
    { OPAQUE_FD, sizeof(int) },
    { SYNC_FD, sizeof(int) },
    { CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR, sizeof(void *) },
    { CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR, sizeof(void *) },
    { CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_NAME_KHR, 0 },
    { CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR, sizeof(void *) },
};

static bool is_fd(cl_uint type)
{
    return type == OPAQUE_FD || type == SYNC_FD;
}

static bool is_final(struct side side)
{
    return revision_reaches(side.device, EXTERNAL_SEMAPHORES, FINAL_REVISION);
}

/* Exporting a sync fd is a wait, and may be one even if the call fails. So each call gets a new, signaled semaphore. */
static int ready_to_export(struct party *party, cl_uint type, cl_semaphore_khr *semaphore)
{
    struct end end;
    test_step(new_exportable(party, type, &end));
    *semaphore = opencl_semaphore(end);
    return type == SYNC_FD ? signal_now(&end) : TEST_PASS;
}

/* Runs the check for each type that the device exports. */
static int for_each_export(struct side side, int (*check_type)(struct party *party, struct handle_type handle))
{
    struct party *party = NULL;
    int result = TEST_PASS;
    for (size_t i = 0; i < ARRAY_COUNT(handle_types); i++) {
        if (!exports_semaphores(side.device, handle_types[i].type))
            continue;
        if (!party && !load_functions(device_platform(side.device), EXPORT_FUNCTIONS))
            return TEST_FAIL;
        test_step(opencl_party(side, "the exporter", &party));
        if (step_begin(semaphore_type_text(handle_types[i].type), "exporting")) {
            if (check_type(party, handle_types[i]) != TEST_PASS)
                result = TEST_FAIL;
            step_end();
        }
    }
    return party ? result : skip_test("the device exports no semaphores");
}

static int check_export(struct party *party, struct handle_type handle)
{
    const char *name = semaphore_type_text(handle.type);
    const cl_properties properties[] = { BINARY_TYPE, EXPORT_TYPES(handle.type), 0 };
    cl_device_id device = party->side.device;
    cl_semaphore_khr semaphore = NULL;
    test_step(ready_to_export(party, handle.type, &semaphore));
    check_export_queries(device, semaphore, handle.type);
    check_semaphore_query(semaphore, CL_SEMAPHORE_PROPERTIES_KHR, properties, sizeof properties);
    if (handle.size == 0)
        return TEST_PASS;

    size_t size = 0;
    cl_int error = get_semaphore_handle(semaphore, device, handle.type, 0, NULL, &size);
    if (check_error(external_semaphore_exported, name, "a call for the size alone", error, CL_SUCCESS))
        check_that(external_semaphore_handle_size, name, size == handle.size, text("%zu", handle.size),
                   text("%zu", size));
    if (!is_fd(handle.type))
        return TEST_PASS;

    struct request larger = { .action = EXPORT, .type = handle.type };
    int fds[4] = { CLOSED_FD };
    test_step(ready_to_export(party, handle.type, &semaphore));
    larger.error = get_semaphore_handle(semaphore, device, handle.type, sizeof fds, fds, &size);
    larger.fd = fds[0];
    test_step(judge_request(party, &larger));
    fd_close(larger.fd);
    check_that(external_semaphore_handle_size, name, size == handle.size, text("%zu for a larger buffer", handle.size),
               text("%zu", size));
    return TEST_PASS;
}

SHARING_TEST(semaphore_export, .summary = "Each listed type is exported, and the semaphore says that it can be")
{
    return for_each_export(side, check_export);
}

static cl_int try_export(cl_semaphore_khr semaphore, cl_device_id device, cl_uint type, size_t size)
{
    cl_ulong handle[128];
    return get_semaphore_handle(semaphore, device, type, size ? size : sizeof handle, handle, NULL);
}

static int check_export_errors(struct party *party, struct handle_type handle)
{
    const cl_uint type = handle.type;
    const cl_uint other_type = type == OPAQUE_FD ? SYNC_FD : OPAQUE_FD;
    struct side side = party->side;
    cl_semaphore_khr semaphore = NULL;
    check_error(semaphore_null_refused, GET_SEMAPHORE_HANDLE, "a NULL semaphore",
                try_export(NULL, side.device, type, 0), CL_INVALID_SEMAPHORE_KHR);
    test_step(ready_to_export(party, type, &semaphore));
    check_error(external_semaphore_bad_device_refused, GET_SEMAPHORE_HANDLE, "a NULL device",
                try_export(semaphore, NULL, type, 0), CL_INVALID_DEVICE);

    test_step(ready_to_export(party, type, &semaphore));
    if (type != SYNC_FD && type != CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR && !execute(signal_of(side, &semaphore)))
        return TEST_FAIL;
    check_error(external_semaphore_unasked_type_refused, GET_SEMAPHORE_HANDLE, "another type than that of its creation",
                try_export(semaphore, side.device, other_type, 0), CL_INVALID_VALUE);
    if (!is_final(side))
        return TEST_PASS;

    semaphore = new_semaphore(side);
    if (!semaphore || !execute(signal_of(side, &semaphore)))
        return TEST_FAIL;
    check_error(external_semaphore_unasked_type_refused, GET_SEMAPHORE_HANDLE, "a semaphore without export types",
                try_export(semaphore, side.device, type, 0), CL_INVALID_VALUE);
    test_step(ready_to_export(party, type, &semaphore));
    if (handle.size != 0)
        check_error(external_semaphore_short_buffer_refused, GET_SEMAPHORE_HANDLE, "a buffer one byte short",
                    try_export(semaphore, side.device, type, handle.size - 1), CL_INVALID_VALUE);
    /* A type that the device does not export is an invalid value of the property, too. */
    check_creation_refused(&rule_external_semaphore_one_export_type, "two export types", side.context,
                           PROPERTIES(BINARY_TYPE, EXPORT_TYPES(type, other_type)), CL_INVALID_VALUE,
                           exports_semaphores(side.device, other_type) ? CL_INVALID_VALUE : CL_INVALID_PROPERTY);
    return TEST_PASS;
}

SHARING_TEST(semaphore_export_errors, .summary = "Exports refuse invalid semaphores, devices, types and buffers")
{
    return for_each_export(side, check_export_errors);
}

static int check_foreign_device(struct party *party, struct handle_type handle)
{
    struct side pair[2];
    cl_semaphore_khr semaphore = NULL;
    test_step(side_in_two_device_context(party->side.device, SEMAPHORES, pair));
    test_step(ready_to_export(party, handle.type, &semaphore));
    check_error(external_semaphore_bad_device_refused, GET_SEMAPHORE_HANDLE, "a device outside the context",
                try_export(semaphore, pair[1].device, handle.type, 0), CL_INVALID_DEVICE);
    return TEST_PASS;
}

SHARING_TEST(semaphore_export_two_devices, .summary = "Exports refuse a device outside the semaphore's context")
{
    struct side pair[2];
    test_step(side_in_two_device_context(side.device, SEMAPHORES, pair));
    return for_each_export(side, check_foreign_device);
}

/* The specification names no one code for these. */
static void check_somehow_refused(const struct rule *rule, struct side side, cl_uint type, const char *situation,
                                  const cl_properties *properties)
{
    const char *name = semaphore_type_text(type);
    cl_int error = CL_SUCCESS;
    if (!step_begin(name, situation))
        return;
    create_semaphore(side.context, properties, &error);
    step_end();
    check_error_among(rule, name, situation, error,
                      (const cl_int[]){ CL_INVALID_PROPERTY, CL_INVALID_VALUE, CL_INVALID_DEVICE },
                      rule == &rule_external_semaphore_bad_handle_refused ? 2 : 3, __FILE__, __LINE__);
}

SHARING_TEST(semaphore_unusable_handles, .summary = "Types that are not listed, and fds that are not open, are refused")
{
    const struct rule *unlisted = &rule_external_semaphore_unlisted_type_refused;
    for (size_t i = 0; i < ARRAY_COUNT(handle_types); i++) {
        const cl_uint type = handle_types[i].type;
        /* Only a sync fd has a valid handle that needs no exporter. */
        const cl_properties handle = type == SYNC_FD ? FD_PROPERTY(-1) : type == OPAQUE_FD ? CLOSED_FD : 0;
        if (!exports_semaphores(side.device, type))
            check_somehow_refused(unlisted, side, type, "an export type that is not listed",
                                  PROPERTIES(BINARY_TYPE, EXPORT_TYPES(type)));
        if (!imports_semaphores(side.device, type))
            check_somehow_refused(unlisted, side, type, "an import type that is not listed",
                                  PROPERTIES(BINARY_TYPE, type, handle));
        else if (is_fd(type))
            check_somehow_refused(&rule_external_semaphore_bad_handle_refused, side, type, "an fd that is not open",
                                  PROPERTIES(BINARY_TYPE, type, CLOSED_FD));
    }
    return TEST_PASS;
}

static int valid_fd(struct side side, cl_uint type, int *fd)
{
    struct party *exporter = NULL;
    struct end source;
    *fd = -1;
    if (type == SYNC_FD)
        return TEST_PASS;
    test_step(prepare_handle_type(side, type));
    test_step(exporting_party(side, type, &exporter));
    test_step(export_after_signal(exporter, type, &source, fd));
    int exported = *fd;
    *fd = fd_copy(exported);
    fd_close(exported);
    return TEST_PASS;
}

static void check_import_refused(const struct rule *rule, struct side side, const char *situation,
                                 const cl_properties *properties, cl_int code, cl_int other_code, const int fds[2])
{
    if (check_creation_refused(rule, situation, side.context, properties, code, other_code) != CL_SUCCESS) {
        fd_close(fds[0]);
        fd_close(fds[1]);
    }
}

static int check_import_errors(struct side side, cl_uint type)
{
    int fds[2] = { -1, -1 };
    test_step(valid_fd(side, type, &fds[0]));
    fds[1] = fd_copy(fds[0]);
    check_import_refused(&rule_semaphore_repeated_property_refused, side, "two handles of one type",
                         PROPERTIES(BINARY_TYPE, type, FD_PROPERTY(fds[0]), type, FD_PROPERTY(fds[1])),
                         CL_INVALID_PROPERTY, CL_INVALID_PROPERTY, fds);
    fds[1] = -1;
    if (is_final(side)) {
        /* A device that does not export the type may refuse it for that. */
        const cl_uint exported = exports_semaphores(side.device, OPAQUE_FD) ? OPAQUE_FD : SYNC_FD;
        if (exports_semaphores(side.device, exported)) {
            test_step(valid_fd(side, type, &fds[0]));
            check_import_refused(&rule_external_semaphore_reexport_refused, side, "a handle and an export type",
                                 PROPERTIES(BINARY_TYPE, type, FD_PROPERTY(fds[0]), EXPORT_TYPES(exported)),
                                 CL_INVALID_OPERATION, CL_INVALID_OPERATION, fds);
        }
    }
    if (type == OPAQUE_FD && imports_semaphores(side.device, SYNC_FD) &&
        revision_reaches(side.device, EXTERNAL_SEMAPHORES, AMENDED_REVISION)) {
        test_step(valid_fd(side, type, &fds[0]));
        check_import_refused(&rule_external_semaphore_one_handle, side, "handles of two types",
                             PROPERTIES(BINARY_TYPE, type, FD_PROPERTY(fds[0]), SYNC_FD, FD_PROPERTY(-1)),
                             CL_INVALID_PROPERTY, CL_INVALID_PROPERTY, fds);
    }
    return TEST_PASS;
}

/* Only a device that exports the type is sure to know it, and has a valid handle to offer. */
static int check_unable_device(struct side side, cl_uint type)
{
    int fds[2] = { -1, -1 };
    if (!exports_semaphores(side.device, type) || !is_final(side))
        return skip_test("the device does not import %s", semaphore_type_text(type));
    test_step(valid_fd(side, type, &fds[0]));
    log_info("the device only exports this type, so the import must fail");
    check_import_refused(
        &rule_external_semaphore_unable_device_refused, side, "a listed device that cannot import the type",
        PROPERTIES(BINARY_TYPE, type, FD_PROPERTY(fds[0]), device_list_token(side), DEVICE_PROPERTY(side.device), 0),
        CL_INVALID_DEVICE, CL_INVALID_PROPERTY, fds);
    return TEST_PASS;
}

static int check_import(struct side side, cl_uint type)
{
    int fd = -1;
    if (!imports_semaphores(side.device, type))
        return check_unable_device(side, type);
    test_step(valid_fd(side, type, &fd));
    const cl_uint list = device_list_token(side);
    const cl_properties properties[] = { BINARY_TYPE, type, FD_PROPERTY(fd), list, DEVICE_PROPERTY(side.device), 0, 0 };
    const cl_semaphore_type_khr binary = CL_SEMAPHORE_TYPE_BINARY_KHR;
    cl_int error = CL_SUCCESS;
    cl_semaphore_khr semaphore = create_semaphore(side.context, properties, &error);
    if (!check_that(external_semaphore_imported, semaphore_type_text(type), semaphore && error == CL_SUCCESS,
                    text("a semaphore for %s and a device list", type == SYNC_FD ? "-1" : "a valid fd"),
                    error_text(error))) {
        fd_close(fd);
        return TEST_FAIL;
    }
    check_semaphore_query(semaphore, CL_SEMAPHORE_CONTEXT_KHR, &side.context, sizeof(cl_context));
    check_semaphore_query(semaphore, CL_SEMAPHORE_TYPE_KHR, &binary, sizeof binary);
    check_semaphore_query(semaphore, CL_SEMAPHORE_PROPERTIES_KHR, properties, sizeof properties);
    check_export_queries(side.device, semaphore, 0);
    return check_import_errors(side, type);
}

SHARING_TEST(opaque_fd_import, .cost = 1, .summary = "The queries and the errors of importing an opaque fd")
{
    return check_import(side, OPAQUE_FD);
}

SHARING_TEST(sync_fd_import, .summary = "The queries and the errors of importing a sync fd")
{
    return check_import(side, SYNC_FD);
}
