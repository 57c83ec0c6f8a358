#include "spec_testing.h"

#include "values.h"

static void assert_answer(cl_uint query, const void *bytes, size_t size, const char *expected)
{
    struct buffer out = { 0 };
    buffer_add_char(&out, '>');
    describe_answer(&out, registry_query(OF_DEVICE, query), bytes, size);
    assert_string_equal(buffer_string(&out) + 1, expected);
    buffer_free(&out);
}
#define ASSERT_ANSWER(query, expected, type, ...) \
    assert_answer(query, (const type[]){ __VA_ARGS__ }, sizeof((const type[]){ __VA_ARGS__ }), expected)

static void answers_are_written_by_name(MAYBE_UNUSED void **state)
{
    ASSERT_ANSWER(CL_DEVICE_SINGLE_FP_CONFIG, "CL_FP_DENORM | CL_FP_FMA | 0x400", cl_ulong, 0x421);
    ASSERT_ANSWER(CL_DEVICE_SINGLE_FP_CONFIG, "0", cl_ulong, 0);
    ASSERT_ANSWER(CL_DEVICE_TYPE, "0x8000000000000000", cl_ulong, 1ULL << 63);
    ASSERT_ANSWER(CL_DEVICE_GLOBAL_MEM_SIZE, "18446744073709551615", cl_ulong, CL_ULONG_MAX);
    ASSERT_ANSWER(CL_DEVICE_AVAILABLE, "CL_TRUE", cl_bool, 1);
    ASSERT_ANSWER(CL_DEVICE_AVAILABLE, "0x2", cl_bool, 2);
    ASSERT_ANSWER(CL_DEVICE_NUMERIC_VERSION, "3.0.12", cl_version, CL_MAKE_VERSION(3U, 0U, 12U));
    ASSERT_ANSWER(CL_DEVICE_PARTITION_PROPERTIES, "0", intptr_t, 0);
    ASSERT_ANSWER(CL_DEVICE_PARENT_DEVICE, "NULL", intptr_t, 0);
    ASSERT_ANSWER(CL_DEVICE_PARENT_DEVICE, "a handle", intptr_t, 16);
    ASSERT_ANSWER(CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR, 0x7", cl_uint, 0x2058,
                  7);
    ASSERT_ANSWER(CL_DEVICE_ILS_WITH_VERSION, "SPIR-V 1.2.0", cl_name_version, { OPENCL_VERSION(1, 2), "SPIR-V\0x" });
    assert_answer(CL_DEVICE_ILS_WITH_VERSION, NULL, 0, "none");
    assert_answer(CL_DEVICE_SPIRV_EXTENSIONS, "one\0two", 8, "one, two");
    assert_answer(CL_DEVICE_NAME, "unterminated", 3, "unt");
    assert_answer(CL_DEVICE_VENDOR_ID, "\x01\xfe\x03", 3, "01fe03");
}

static void errors_are_written_by_name(MAYBE_UNUSED void **state)
{
    struct buffer out = { 0 };
    describe_error(&out, -1142);
    describe_error(&out, -9999);
    assert_string_equal(buffer_string(&out), "CL_INVALID_SEMAPHORE_KHR-9999");
    buffer_free(&out);
}

static void noise_of_any_size_is_read_within_its_bounds(MAYBE_UNUSED void **state)
{
    uint64_t seed = 7;
    size_t count;
    const struct query *queries = registry_queries(OF_DEVICE, &count);
    for (size_t round = 0; round < 20 * count; round++) {
        size_t size = 1 + random_below(&seed, round < 10 * count ? 9 : 200);
        unsigned char *bytes = allocate(size);
        for (size_t i = 0; i < size; i++)
            bytes[i] = (unsigned char)(1 + random_below(&seed, 255));
        struct buffer out = { 0 };
        describe_answer(&out, &queries[round % count], bytes, size);
        assert_true(out.size > 0);
        assert_int_equal(strlen(buffer_string(&out)), out.size);
        buffer_free(&out);
        free(bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_are_written_by_name),
        cmocka_unit_test(errors_are_written_by_name),
        cmocka_unit_test(noise_of_any_size_is_read_within_its_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
