#include "queries.h"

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
SHARED_RULE(semaphore_query_unknown, .level = MUST, .spec = "api#clGetSemaphoreInfoKHR",
            .text = "An unknown semaphore query fails with CL_INVALID_VALUE.", .subjects_were_split = true);

INFO_SOURCE(semaphore_source, clGetSemaphoreInfoKHR, cl_semaphore_khr, cl_semaphore_info_khr,
            .value = &rule_semaphore_query_value, .written = &rule_semaphore_query_value,
            .stable = &rule_semaphore_query_value, .answers = &rule_semaphore_query_answers,
            .accepted = &rule_semaphore_query_answers, .size = &rule_semaphore_query_answers,
            .in_bounds = &rule_semaphore_query_in_bounds, .short_buffer = &rule_semaphore_query_short_buffer,
            .protocol = &rule_semaphore_query_unknown)

/* The list of a row ends in 0. If the driver's does too, that is a warning, and the row then expects it. */
static struct info_row with_any_terminator(cl_semaphore_khr semaphore, struct info_row row)
{
    size_t size = 0;
    if (row.left_out || !step_begin(row.name, "asking for its size"))
        return (struct info_row){ row.query, .left_out = true, .name = row.name };
    bool terminated = clGetSemaphoreInfoKHR(semaphore, row.query, 0, NULL, &size) == CL_SUCCESS &&
                      size == row.size + row.element_size;
    step_end();
    check_that(semaphore_query_unterminated, row.name, !terminated, text("%zu bytes", row.size), text("%zu", size));
    row.size = terminated ? size : row.size;
    return row;
}

void check_semaphore_queries(struct test_env env, cl_semaphore_khr semaphore, struct creation creation)
{
    const bool exportable = creation.export_type != 0;
    const cl_device_id devices[] = { env.device, NULL };
    const cl_external_semaphore_handle_type_khr types[] = { creation.export_type, 0 };
    /* Every revision's device list has the same subject, so that a baseline outlasts the change of token. */
    const struct info_row device_list = { device_list_token(env), EXPECT_ARRAY(cl_device_id, devices, 1),
                                          .name = "CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR" };
    const struct info_row export_types = { CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
                                           EXPECT_ARRAY(cl_external_semaphore_handle_type_khr, types, exportable),
                                           .name = "CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR",
                                           .left_out = !device_has_extension(env.device, EXTERNAL_SEMAPHORES) };
    check_info(
        semaphore_source(env.device, semaphore, text("a semaphore created with %s", creation.situation)),
        INFO_ROWS({ CL_SEMAPHORE_CONTEXT_KHR, EXPECT(cl_context, env.context) },
                  { CL_SEMAPHORE_TYPE_KHR, EXPECT(cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR),
                    .name = "CL_SEMAPHORE_TYPE_KHR" },
                  { CL_SEMAPHORE_PROPERTIES_KHR,
                    EXPECT_ARRAY(cl_semaphore_properties_khr, creation.properties, creation.count) },
                  { CL_SEMAPHORE_REFERENCE_COUNT_KHR, EXPECT_ANY(cl_uint), .varies = true },
                  { CL_SEMAPHORE_PAYLOAD_KHR, EXPECT_ANY(cl_semaphore_payload_khr) },
                  with_any_terminator(semaphore, device_list), with_any_terminator(semaphore, export_types),
                  { CL_SEMAPHORE_EXPORTABLE_KHR, EXPECT(cl_bool, exportable),
                    .left_out = !revision_reaches(env.device, EXTERNAL_SEMAPHORES, CL_MAKE_VERSION(0U, 9U, 1U)) }));
}
