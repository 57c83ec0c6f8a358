/* Creating semaphores: the properties that must work, and those that must not. */
#include "support/semaphores.h"

RULE(semaphore_error_code_optional, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation has the same result when errcode_ret is NULL.");
RULE(semaphore_null_context_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation in a NULL context fails with CL_INVALID_CONTEXT.", .subjects_were_split = true);
RULE(semaphore_type_required, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation without CL_SEMAPHORE_TYPE_KHR fails with CL_INVALID_VALUE.", .subjects_were_split = true);
RULE(semaphore_bad_property_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation with an unknown property or an invalid value fails.", .subjects_were_split = true);
RULE(semaphore_bad_property_code, .level = SHOULD, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "An unknown property or an invalid value gives CL_INVALID_PROPERTY. The Khronos CTS also takes "
             "CL_INVALID_VALUE.");
RULE(semaphore_one_device_listed, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "A device list that does not hold exactly one device fails with CL_INVALID_DEVICE.",
     .binds = "cl_khr_semaphore 1.0.0 and later", .subjects_were_split = true);
RULE(semaphore_foreign_device_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "A listed device that is not in the context fails with CL_INVALID_DEVICE.", .subjects_were_split = true);
RULE(semaphore_device_list_required, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation without a device list in a context of several devices fails with CL_INVALID_PROPERTY.",
     .binds = "cl_khr_semaphore 1.0.0 and later", .subjects_were_split = true);

TEST(semaphore_create, USES_SEMAPHORES, .summary = "Semaphores are created from each valid list of properties")
{
    const cl_uint list = device_list_token(test_env);
    const cl_properties own = DEVICE_PROPERTY(device);
    cl_semaphore_khr semaphore;
    test_error(new_semaphore(test_env, &semaphore), "creating a semaphore");
    new_semaphore_with(test_env, "the type, then the device list", PROPERTIES(BINARY_TYPE, list, own, 0), &semaphore);
    new_semaphore_with(test_env, "the device list, then the type", PROPERTIES(list, own, 0, BINARY_TYPE), &semaphore);
    if (step_begin(CREATE_SEMAPHORE, "a NULL errcode_ret")) {
        check_that(semaphore_error_code_optional, CREATE_SEMAPHORE, semaphore_if_any(test_env), "a semaphore", "NULL");
        cl_int error = CL_SUCCESS;
        if (!clCreateSemaphoreWithPropertiesKHR(context, NULL, &error))
            check_that(semaphore_error_code_optional, CREATE_SEMAPHORE,
                       !clCreateSemaphoreWithPropertiesKHR(context, NULL, NULL), "NULL for NULL properties",
                       "a semaphore");
        step_end();
    }
    return TEST_PASS;
}

struct bad_creation {
    const struct rule *rule;
    const char *situation;
    cl_context context;
    const cl_properties *properties;
    cl_int code;
    cl_int or_code;
    bool is_final; /* provisional revisions lack the rule */
};

static cl_int try_bad_creation(const struct bad_creation *bad)
{
    cl_int error = try_creation(bad->context, bad->properties);
    if (bad->rule == &rule_semaphore_bad_property_refused && (error == bad->code || error == bad->or_code))
        check_error(semaphore_bad_property_code, CREATE_SEMAPHORE, bad->situation, error, CL_INVALID_PROPERTY);
    return error;
}

static void check_bad_creations(cl_device_id device, const struct bad_creation *cases, size_t count)
{
    for (const struct bad_creation *bad = cases; bad < cases + count; bad++) {
        if (!bad->is_final || revision_reaches(device, SEMAPHORES, FINAL_REVISION))
            expect_error_by(bad->rule, CREATE_SEMAPHORE, bad->situation, try_bad_creation(bad), bad->code,
                            bad->or_code);
    }
}

TEST(semaphore_create_errors, USES_SEMAPHORES, .summary = "Invalid contexts and properties are refused")
{
    const cl_uint list = device_list_token(test_env);
    const cl_properties own = DEVICE_PROPERTY(device);
    const struct rule *no_type = &rule_semaphore_type_required;
    const struct rule *repeat = &rule_semaphore_repeated_property_refused;
    const struct rule *invalid = &rule_semaphore_bad_property_refused;
    const struct bad_creation cases[] = {
        { &rule_semaphore_null_context_refused, "a NULL context", NULL, PROPERTIES(BINARY_TYPE),
          .code = CL_INVALID_CONTEXT },
        { no_type, "NULL properties", context, NULL, .code = CL_INVALID_VALUE },
        { no_type, "empty properties", context, PROPERTIES(0), .code = CL_INVALID_VALUE },
        { no_type, "a device list without a type", context, PROPERTIES(list, own, 0), .code = CL_INVALID_VALUE },
        { repeat, "the type twice", context, PROPERTIES(BINARY_TYPE, BINARY_TYPE), .code = CL_INVALID_PROPERTY },
        /* Two lists name more than one device, too. */
        { repeat, "the device list twice", context, PROPERTIES(BINARY_TYPE, list, own, 0, list, own, 0),
          CL_INVALID_PROPERTY, .or_code = CL_INVALID_DEVICE },
        { invalid, "an unknown property", context, PROPERTIES(BINARY_TYPE, UNKNOWN_TOKEN, 1), CL_INVALID_PROPERTY,
          .or_code = CL_INVALID_VALUE },
        { invalid, "an unknown semaphore type", context, PROPERTIES(CL_SEMAPHORE_TYPE_KHR, UNKNOWN_TOKEN),
          CL_INVALID_PROPERTY, .or_code = CL_INVALID_VALUE },
        { &rule_semaphore_one_device_listed, "an empty device list", context, PROPERTIES(BINARY_TYPE, list, 0),
          CL_INVALID_DEVICE, CL_INVALID_PROPERTY, .is_final = true },
    };
    check_bad_creations(device, cases, ARRAY_COUNT(cases));
    return TEST_PASS;
}

TEST(semaphore_create_two_devices, USES_SEMAPHORES, .summary = "The device list is judged where there are two devices")
{
    struct test_env pair[2];
    test_error(in_two_device_context(device, SEMAPHORES, pair), "creating a context of two devices");
    const cl_uint list = device_list_token(test_env);
    const cl_properties own = DEVICE_PROPERTY(device);
    const cl_properties other = DEVICE_PROPERTY(pair[1].device);
    const struct bad_creation cases[] = {
        { &rule_semaphore_foreign_device_refused, "a device outside the context", context,
          PROPERTIES(BINARY_TYPE, list, other, 0), CL_INVALID_DEVICE, .or_code = CL_INVALID_PROPERTY },
        { &rule_semaphore_device_list_required, "two devices and no list", pair[0].context, PROPERTIES(BINARY_TYPE),
          CL_INVALID_PROPERTY, .is_final = true },
        { &rule_semaphore_one_device_listed, "a list of two devices", pair[0].context,
          PROPERTIES(BINARY_TYPE, list, own, other, 0), CL_INVALID_DEVICE, CL_INVALID_PROPERTY, .is_final = true },
    };
    cl_semaphore_khr semaphore;
    new_semaphore_with(pair[0], "one of the context's two devices", PROPERTIES(BINARY_TYPE, list, own, 0), &semaphore);
    check_bad_creations(device, cases, ARRAY_COUNT(cases));
    return TEST_PASS;
}
