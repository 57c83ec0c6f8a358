#include "queries.h"

#include <string.h>

SHARED_RULE(semaphore_query_answers, .level = MUST, .spec = "api#semaphore-info-table",
            .text = "Each semaphore query answers, with the size of its value.");
SHARED_RULE(semaphore_query_value, .level = MUST, .spec = "api#semaphore-info-table",
            .text = "A semaphore's context, type, properties, devices and export types are those of its creation.");
SHARED_RULE(semaphore_query_unterminated, .level = SHOULD, .spec = "api#semaphore-info-table",
            .text = "The lists of devices and of export types come without a terminator.");
SHARED_RULE(semaphore_query_in_bounds, .level = MUST, .spec = "api#clGetSemaphoreInfoKHR",
            .text = "A semaphore query writes nothing beyond its buffer.");
SHARED_RULE(semaphore_query_short_buffer, .level = MUST, .spec = "api#clGetSemaphoreInfoKHR",
            .text = "A semaphore query with a buffer that is too small fails with CL_INVALID_VALUE.");

enum { SPARE_BYTES = 64, FILLER = 0xA5 };

static const char *name_of(cl_uint query)
{
    /* Every revision's device list has the same subject, so that a baseline outlasts the change of token. */
    if (query == CL_MEM_DEVICE_HANDLE_LIST_KHR)
        query = CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR;
    /* The registry files some of the queries under the properties of the same name. */
    bool is_info = token_find(registry_tokens("cl_semaphore_info_khr"), query);
    return token_text(is_info ? "cl_semaphore_info_khr" : "cl_semaphore_properties_khr", query);
}

static size_t terminator_size(cl_uint query)
{
    if (query == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR)
        return sizeof(cl_uint);
    return query == CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR || query == CL_MEM_DEVICE_HANDLE_LIST_KHR ? sizeof(cl_device_id)
                                                                                                  : 0;
}

static const char *bytes_text(const unsigned char *bytes, size_t size)
{
    const char *result = "bytes";
    for (size_t i = 0; i < size; i++)
        result = text("%s %02x", result, bytes[i]);
    return result;
}

/* Makes the call with a buffer of `size` bytes, and checks what lies behind it. */
static cl_int read_guarded(cl_semaphore_khr semaphore, cl_uint query, size_t size, size_t *size_ret,
                           unsigned char **value)
{
    *value = memset(scratch(size + SPARE_BYTES), FILLER, size + SPARE_BYTES);
    cl_int error = get_semaphore_info(semaphore, query, size, *value, size_ret);
    size_t beyond = SPARE_BYTES;
    while (beyond > 0 && (*value)[size + beyond - 1] == FILLER)
        beyond--;
    check_that(semaphore_query_in_bounds, name_of(query), beyond == 0, text("at most %zu bytes written", size),
               text("%zu more", beyond));
    return error;
}

static bool check_size(cl_uint query, const char *situation, cl_int error, size_t size, size_t expected)
{
    return check_error(semaphore_query_answers, name_of(query), situation, error, CL_SUCCESS) &&
           check_that(semaphore_query_answers, name_of(query), size == expected,
                      text("a size of %zu for %s", expected, situation), text("%zu", size));
}

static void check_protocol(cl_semaphore_khr semaphore, cl_uint query, const void *expected, size_t expected_size)
{
    const char *name = name_of(query);
    size_t size = SIZE_MAX;
    cl_int error = get_semaphore_info(semaphore, query, 0, NULL, &size);
    bool terminated = error == CL_SUCCESS && size != expected_size && size == expected_size + terminator_size(query);
    if (!check_size(query, "a call for the size alone", error, terminated ? expected_size : size, expected_size))
        return;
    if (terminator_size(query) != 0)
        check_that(semaphore_query_unterminated, name, !terminated, text("%zu bytes", expected_size),
                   text("%zu", size));

    unsigned char *wanted = scratch(size + 1);
    unsigned char *value = NULL;
    if (expected)
        memcpy(wanted, expected, expected_size);
    error = read_guarded(semaphore, query, size, NULL, &value);
    if (!check_error(semaphore_query_answers, name, "an exact buffer and no size pointer", error, CL_SUCCESS))
        return;
    if (expected)
        check_that(semaphore_query_value, name, memcmp(value, wanted, size) == 0, bytes_text(wanted, size),
                   bytes_text(value, size));

    size_t size_again = SIZE_MAX;
    error = read_guarded(semaphore, query, size + SPARE_BYTES, &size_again, &value);
    check_size(query, "a larger buffer", error, size_again, size);
    if (size > 0)
        check_error(semaphore_query_short_buffer, name, "a buffer one byte short",
                    read_guarded(semaphore, query, size - 1, NULL, &value), CL_INVALID_VALUE);
}

void check_semaphore_query(cl_semaphore_khr semaphore, cl_uint query, const void *expected, size_t size)
{
    if (step_begin(name_of(query), "querying a semaphore")) {
        check_protocol(semaphore, query, expected, size);
        step_end();
    }
}

void check_export_queries(cl_device_id device, cl_semaphore_khr semaphore, cl_uint export_type)
{
    const cl_bool exportable = export_type ? CL_TRUE : CL_FALSE;
    check_semaphore_query(semaphore, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, &export_type,
                          export_type ? sizeof export_type : 0);
    if (revision_reaches(device, EXTERNAL_SEMAPHORES, CL_MAKE_VERSION(0U, 9U, 1U)))
        check_semaphore_query(semaphore, CL_SEMAPHORE_EXPORTABLE_KHR, &exportable, sizeof exportable);
}
