/* The queries and the errors of export and import, for every handle type. */
#include "support/descriptors.h"
#include "support/party.h"
#include "support/queries.h"

RULE(external_semaphore_handle_size, .level = MUST, .spec = "api#clGetSemaphoreHandleForTypeKHR",
     .text = "An export gives the size of its handle, with no buffer and with a larger one.");
RULE(external_semaphore_handle_in_bounds, .level = MUST, .spec = "api#clGetSemaphoreHandleForTypeKHR",
     .text = "An export writes nothing beyond its buffer.");
RULE(external_semaphore_short_buffer_refused, .level = MUST, .spec = "api#clGetSemaphoreHandleForTypeKHR",
     .text = "An export into a buffer that is too small fails with CL_INVALID_VALUE.",
     .binds = "cl_khr_external_semaphore 1.0.0 and later", .subjects_were_split = true);
RULE(external_semaphore_unasked_type_refused, .level = MUST, .spec = "api#clGetSemaphoreHandleForTypeKHR",
     .text = "An export of a type that was not asked for at creation fails with CL_INVALID_VALUE.",
     .subjects_were_split = true);
RULE(external_semaphore_bad_device_refused, .level = MUST, .spec = "api#clGetSemaphoreHandleForTypeKHR",
     .text = "An export for a NULL device, or one outside the context, fails with CL_INVALID_DEVICE.",
     .subjects_were_split = true);
RULE(external_semaphore_one_export_type, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation with more than one export type fails with CL_INVALID_VALUE.",
     .binds = "cl_khr_external_semaphore 1.0.0 and later", .subjects_were_split = true);
RULE(external_semaphore_reexport_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation with both an imported handle and export types fails with CL_INVALID_OPERATION.",
     .binds = "cl_khr_external_semaphore 1.0.0 and later", .subjects_were_split = true);
RULE(external_semaphore_one_handle, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation with handles of two types fails with CL_INVALID_PROPERTY.",
     .binds = "cl_khr_external_semaphore 1.0.1 and later", .subjects_were_split = true);
RULE(external_semaphore_unable_device_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "An import for a listed device that cannot import the type fails with CL_INVALID_DEVICE.",
     .binds = "cl_khr_external_semaphore 1.0.0 and later", .subjects_were_split = true);
RULE(external_semaphore_unlisted_type_refused, .level = SHOULD, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "A handle type that the device does not list is refused, for import and for export.",
     .subjects_were_split = true);
RULE(external_semaphore_bad_handle_refused, .level = SHOULD, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Importing a file descriptor that is not open fails with CL_INVALID_PROPERTY or CL_INVALID_VALUE.",
     .subjects_were_split = true);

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

static bool is_final(struct test_env env)
{
    return revision_reaches(env.device, EXTERNAL_SEMAPHORES, FINAL_REVISION);
}

/* Exporting a sync fd is a wait, and may be one even if the call fails. So each call gets a new, signaled semaphore. */
static struct test_outcome ready_to_export(struct party party, cl_uint type, struct end *end)
{
    TRY(new_exportable(party, type, end));
    return type == SYNC_FD ? act(end, END_SIGNAL) : OUTCOME_OK;
}

/* Runs the check for each type that the device exports. */
static int for_each_export(struct test_env env, struct test_outcome (*check_type)(struct party, struct handle_type))
{
    bool exports = false;
    for (size_t i = 0; i < ARRAY_COUNT(handle_types); i++) {
        struct party party;
        if (!exports_semaphores(env.device, handle_types[i].type))
            continue;
        exports = true;
        test_error(opencl_party(env, "the exporter", &party), "creating a queue");
        if (step_begin(semaphore_type_text(handle_types[i].type), "exporting"))
            succeeded(end_step_with(check_type(party, handle_types[i])), "exporting a semaphore");
    }
    return exports ? TEST_PASS : skip_test("the device exports no semaphores");
}

static void check_handle_size(struct handle_type handle, size_t size, const char *situation)
{
    check_that(external_semaphore_handle_size, semaphore_type_text(handle.type), size == handle.size,
               text("%zu for %s", handle.size, situation), text("%zu", size));
}

/* None of these calls asks for the handle. */
static struct test_outcome check_without_buffer(struct party party, struct handle_type handle)
{
    const char *name = semaphore_type_text(handle.type);
    cl_device_id device = party.env.device;
    struct end end;
    size_t size = 0;
    TRY(ready_to_export(party, handle.type, &end));
    if (!check_outcome(external_semaphore_exported, name, "a call for the size alone",
                       clGetSemaphoreHandleForTypeKHR(end.semaphore, device, handle.type, 0, NULL, &size)))
        return OUTCOME_OK;
    check_handle_size(handle, size, "a call for the size alone");
    TRY(ready_to_export(party, handle.type, &end));
    check_outcome(external_semaphore_exported, text("%s:no_pointers", name), "a call with NULL for both pointers",
                  clGetSemaphoreHandleForTypeKHR(end.semaphore, device, handle.type, 0, NULL, NULL));
    TRY(ready_to_export(party, handle.type, &end));
    check_outcome(query_null_value_ignored, action_function(EXPORT), "a call with a NULL buffer and a buffer size of 1",
                  clGetSemaphoreHandleForTypeKHR(end.semaphore, device, handle.type, 1, NULL, &size));
    return OUTCOME_OK;
}

/* Exports into the first `room` of several ints. */
static struct test_outcome check_with_buffer(struct party party, struct handle_type handle, size_t room)
{
    struct request request = { .action = EXPORT, .type = handle.type };
    int fds[] = { CLOSED_FD, CLOSED_FD, CLOSED_FD, CLOSED_FD };
    size_t size = 0;
    struct end end;
    TRY(ready_to_export(party, handle.type, &end));
    TRY(begin_action(handle.type, EXPORT));
    request.error =
        clGetSemaphoreHandleForTypeKHR(end.semaphore, party.env.device, handle.type, room * sizeof *fds, fds, &size);
    step_end();
    request.fd = fds[0];
    TRY(judge_request(party, &request));
    fd_close(request.fd);
    check_handle_size(handle, size, room > 1 ? "a larger buffer" : "a buffer of that size");
    check_that(external_semaphore_handle_in_bounds, semaphore_type_text(handle.type), fds[room] == CLOSED_FD,
               text("no write beyond the %zu bytes given", room * sizeof *fds), "the next bytes changed");
    return OUTCOME_OK;
}

static struct test_outcome check_export(struct party party, struct handle_type handle)
{
    const cl_properties properties[] = { BINARY_TYPE, EXPORT_TYPES(handle.type), 0 };
    const struct creation creation = { text("the export type %s", semaphore_type_text(handle.type)), properties,
                                       ARRAY_COUNT(properties), handle.type };
    struct end end;
    TRY(ready_to_export(party, handle.type, &end));
    check_semaphore_queries(party.env, end.semaphore, creation);
    if (handle.size != 0)
        TRY(check_without_buffer(party, handle));
    if (!is_fd(handle.type))
        return OUTCOME_OK;
    TRY(check_with_buffer(party, handle, 3));
    return check_with_buffer(party, handle, 1);
}

TEST(semaphore_export, SHARES_SEMAPHORES,
     .summary = "Each listed type is exported, and the semaphore says that it can be")
{
    return for_each_export(test_env, check_export);
}

static cl_int try_export(cl_semaphore_khr semaphore, cl_device_id device, cl_uint type, size_t size)
{
    cl_ulong handle[128];
    return clGetSemaphoreHandleForTypeKHR(semaphore, device, type, size ? size : sizeof handle, handle, NULL);
}

static struct test_outcome check_export_errors(struct party party, struct handle_type handle)
{
    const char *function = action_function(EXPORT);
    const cl_uint type = handle.type;
    const cl_uint other_type = type == OPAQUE_FD ? SYNC_FD : OPAQUE_FD;
    const struct test_env env = party.env;
    struct end end;
    expect_error(semaphore_null_refused, function, "a NULL semaphore", try_export(NULL, env.device, type, 0),
                 CL_INVALID_SEMAPHORE_KHR);
    TRY(ready_to_export(party, type, &end));
    expect_error(external_semaphore_bad_device_refused, function, "a NULL device",
                 try_export(end.semaphore, NULL, type, 0), CL_INVALID_DEVICE);

    TRY(ready_to_export(party, type, &end));
    if (type != SYNC_FD && type != CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR)
        TRY(act(&end, END_SIGNAL));
    expect_error(external_semaphore_unasked_type_refused, function, "another type than that of its creation",
                 try_export(end.semaphore, env.device, other_type, 0), CL_INVALID_VALUE);
    if (!is_final(env))
        return OUTCOME_OK;

    cl_semaphore_khr plain;
    TRY(new_semaphore(env, &plain));
    TRY(execute(command_on(env, SIGNAL, plain)));
    expect_error(external_semaphore_unasked_type_refused, function, "a semaphore without export types",
                 try_export(plain, env.device, type, 0), CL_INVALID_VALUE);
    TRY(ready_to_export(party, type, &end));
    if (handle.size != 0)
        expect_error(external_semaphore_short_buffer_refused, function, "a buffer one byte short",
                     try_export(end.semaphore, env.device, type, handle.size - 1), CL_INVALID_VALUE);
    /* Two lists name more than one type, too. */
    expect_error(semaphore_repeated_property_refused, CREATE_SEMAPHORE, "the export types twice",
                 try_creation(env.context, PROPERTIES(BINARY_TYPE, EXPORT_TYPES(type), EXPORT_TYPES(type))),
                 CL_INVALID_PROPERTY, CL_INVALID_VALUE);
    /* A type that the device does not export is an invalid value of the property, too. */
    expect_error(external_semaphore_one_export_type, CREATE_SEMAPHORE, "two export types",
                 try_creation(env.context, PROPERTIES(BINARY_TYPE, EXPORT_TYPES(type, other_type))), CL_INVALID_VALUE,
                 exports_semaphores(env.device, other_type) ? CL_INVALID_VALUE : CL_INVALID_PROPERTY);
    return OUTCOME_OK;
}

TEST(semaphore_export_errors, SHARES_SEMAPHORES,
     .summary = "Exports refuse invalid semaphores, devices, types and buffers")
{
    return for_each_export(test_env, check_export_errors);
}

static struct test_outcome check_foreign_device(struct party party, struct handle_type handle)
{
    struct test_env pair[2];
    struct end end;
    TRY(in_two_device_context(party.env.device, SEMAPHORES, pair));
    TRY(ready_to_export(party, handle.type, &end));
    expect_error(external_semaphore_bad_device_refused, action_function(EXPORT), "a device outside the context",
                 try_export(end.semaphore, pair[1].device, handle.type, 0), CL_INVALID_DEVICE);
    return OUTCOME_OK;
}

TEST(semaphore_export_two_devices, SHARES_SEMAPHORES,
     .summary = "Exports refuse a device outside the semaphore's context")
{
    struct test_env pair[2];
    test_error(in_two_device_context(device, SEMAPHORES, pair), "creating a context of two devices");
    return for_each_export(test_env, check_foreign_device);
}

/* The specification names no one code for these. */
static void check_unlisted_type(cl_context context, cl_uint type, const char *situation,
                                const cl_properties *properties)
{
    expect_error(external_semaphore_unlisted_type_refused, semaphore_type_text(type), situation,
                 try_creation(context, properties), CL_INVALID_PROPERTY, CL_INVALID_VALUE, CL_INVALID_DEVICE);
}

TEST(semaphore_unusable_handles, SHARES_SEMAPHORES,
     .summary = "Types that are not listed, and fds that are not open, are refused")
{
    for (size_t i = 0; i < ARRAY_COUNT(handle_types); i++) {
        const cl_uint type = handle_types[i].type;
        /* Only a sync fd has a valid handle that needs no exporter. */
        const cl_properties handle = type == SYNC_FD ? FD_PROPERTY(-1) : type == OPAQUE_FD ? CLOSED_FD : 0;
        if (!exports_semaphores(device, type))
            check_unlisted_type(context, type, "an export type that is not listed",
                                PROPERTIES(BINARY_TYPE, EXPORT_TYPES(type)));
        if (!imports_semaphores(device, type))
            check_unlisted_type(context, type, "an import type that is not listed",
                                PROPERTIES(BINARY_TYPE, type, handle));
        else if (is_fd(type))
            expect_error(external_semaphore_bad_handle_refused, semaphore_type_text(type), "an fd that is not open",
                         try_creation(context, PROPERTIES(BINARY_TYPE, type, CLOSED_FD)), CL_INVALID_PROPERTY,
                         CL_INVALID_VALUE);
    }
    return TEST_PASS;
}

static struct test_outcome valid_fd(struct test_env env, cl_uint type, int *fd)
{
    struct party exporter;
    struct end source;
    *fd = -1;
    if (type == SYNC_FD)
        return OUTCOME_OK;
    TRY(needs_handle_type(env.device, type));
    TRY(exporting_party(env, type, &exporter));
    TRY(export_after_signal(exporter, type, &source, fd));
    int exported = *fd;
    *fd = fd_copy(exported);
    fd_close(exported);
    return OUTCOME_OK;
}

/* The fds are still the caller's if the driver refuses them. */
static cl_int try_importing(cl_context context, const cl_properties *properties, int fd, int second_fd)
{
    cl_int error = try_creation(context, properties);
    if (error != CL_SUCCESS) {
        close_refused_fd(CREATE_SEMAPHORE, fd);
        close_refused_fd(CREATE_SEMAPHORE, second_fd);
    }
    return error;
}

static struct test_outcome check_import_errors(struct test_env env, cl_uint type)
{
    int fd = -1;
    TRY(valid_fd(env, type, &fd));
    const int copy = fd_copy(fd);
    expect_error(
        semaphore_repeated_property_refused, CREATE_SEMAPHORE, "two handles of one type",
        try_importing(env.context, PROPERTIES(BINARY_TYPE, type, FD_PROPERTY(fd), type, FD_PROPERTY(copy)), fd, copy),
        CL_INVALID_PROPERTY);
    /* A device that does not export the type may refuse it for that. */
    const cl_uint exported = exports_semaphores(env.device, OPAQUE_FD) ? OPAQUE_FD : SYNC_FD;
    if (is_final(env) && exports_semaphores(env.device, exported)) {
        TRY(valid_fd(env, type, &fd));
        expect_error(
            external_semaphore_reexport_refused, CREATE_SEMAPHORE, "a handle and an export type",
            try_importing(env.context, PROPERTIES(BINARY_TYPE, type, FD_PROPERTY(fd), EXPORT_TYPES(exported)), fd, -1),
            CL_INVALID_OPERATION);
    }
    if (type == OPAQUE_FD && imports_semaphores(env.device, SYNC_FD) &&
        revision_reaches(env.device, EXTERNAL_SEMAPHORES, AMENDED_REVISION)) {
        TRY(valid_fd(env, type, &fd));
        expect_error(external_semaphore_one_handle, CREATE_SEMAPHORE, "handles of two types",
                     try_importing(env.context,
                                   PROPERTIES(BINARY_TYPE, type, FD_PROPERTY(fd), SYNC_FD, FD_PROPERTY(-1)), fd, -1),
                     CL_INVALID_PROPERTY);
    }
    return OUTCOME_OK;
}

static struct test_outcome check_import(struct test_env env, cl_uint type)
{
    const char *name = semaphore_type_text(type);
    const bool imports = imports_semaphores(env.device, type);
    int fd = -1;
    /* Only a device that exports the type is sure to know it, and has a valid handle to offer. */
    if (!imports && (!exports_semaphores(env.device, type) || !is_final(env)))
        return SKIPPED("the device does not import %s", name);
    TRY(valid_fd(env, type, &fd));
    const cl_uint list = device_list_token(env);
    const cl_properties properties[] = { BINARY_TYPE, type, FD_PROPERTY(fd), list, DEVICE_PROPERTY(env.device), 0, 0 };
    if (!imports) {
        log_info("the device only exports this type, so the import must fail");
        expect_error(external_semaphore_unable_device_refused, CREATE_SEMAPHORE,
                     "a listed device that cannot import the type", try_importing(env.context, properties, fd, -1),
                     CL_INVALID_DEVICE, CL_INVALID_PROPERTY);
        return OUTCOME_OK;
    }
    const char *situation = text("%s and a device list", type == SYNC_FD ? "the sync fd -1" : "an opaque fd");
    cl_int error = NO_CODE_STORED;
    cl_semaphore_khr semaphore = clCreateSemaphoreWithPropertiesKHR(env.context, properties, &error);
    if (!semaphore)
        fd_close(fd);
    TRY(stop_unless(check_that(external_semaphore_imported, name, semaphore && error == CL_SUCCESS,
                               text("a semaphore for %s", situation), error_text(error))));
    check_semaphore_queries(env, semaphore,
                            (struct creation){ situation, properties, .count = ARRAY_COUNT(properties) });
    return check_import_errors(env, type);
}

TEST(opaque_fd_import, SHARES_SEMAPHORES, .cost = 1, .summary = "The queries and the errors of importing an opaque fd")
{
    return test_result(check_import(test_env, OPAQUE_FD), SHARING);
}

TEST(sync_fd_import, SHARES_SEMAPHORES, .summary = "The queries and the errors of importing a sync fd")
{
    return test_result(check_import(test_env, SYNC_FD), SHARING);
}
