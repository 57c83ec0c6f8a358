/* Creating semaphores: the properties that must work, and those that must not. */
#include "support/semaphores.h"

RULE(semaphore_error_code_optional, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation has the same result when errcode_ret is NULL.");
RULE(semaphore_null_context_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation in a NULL context fails with CL_INVALID_CONTEXT.");
RULE(semaphore_type_required, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation without CL_SEMAPHORE_TYPE_KHR fails with CL_INVALID_VALUE.");
RULE(semaphore_bad_property_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation with an unknown property or an invalid value fails.");
RULE(semaphore_bad_property_code, .level = SHOULD, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "An unknown property or an invalid value gives CL_INVALID_PROPERTY. The Khronos CTS also takes "
             "CL_INVALID_VALUE.");
RULE(semaphore_one_device_listed, .level = MUST, .spec = "api#CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR",
     .text = "A device list that does not hold exactly one device fails with CL_INVALID_DEVICE.",
     .binds = "cl_khr_semaphore 1.0.0 and later");
RULE(semaphore_foreign_device_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "A listed device that is not in the context fails with CL_INVALID_DEVICE.");
RULE(semaphore_device_list_required, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
     .text = "Creation without a device list in a context of several devices fails with CL_INVALID_PROPERTY.",
     .binds = "cl_khr_semaphore 1.0.0 and later");

SEMAPHORE_TEST(semaphore_create, .summary = "Semaphores are created from each valid list of properties")
{
    const cl_uint list = device_list_token(side);
    const cl_properties device = DEVICE_PROPERTY(side.device);
    if (!new_semaphore(side))
        return TEST_FAIL;
    new_semaphore_with(side.context, "the type, then the device list", PROPERTIES(BINARY_TYPE, list, device, 0));
    new_semaphore_with(side.context, "the device list, then the type", PROPERTIES(list, device, 0, BINARY_TYPE));
    if (step_begin(CREATE_SEMAPHORE, "a NULL errcode_ret")) {
        check_that(semaphore_error_code_optional, CREATE_SEMAPHORE,
                   create_semaphore(side.context, PROPERTIES(BINARY_TYPE), NULL), "a semaphore", "NULL");
        cl_int error = CL_SUCCESS;
        if (!create_semaphore(side.context, NULL, &error))
            check_that(semaphore_error_code_optional, CREATE_SEMAPHORE, !create_semaphore(side.context, NULL, NULL),
                       "NULL for NULL properties", "a semaphore");
        step_end();
    }
    return TEST_PASS;
}

static void check_bad_property(struct side side, const char *situation, const cl_properties *properties)
{
    cl_int error = check_creation_refused(&rule_semaphore_bad_property_refused, situation, side.context, properties,
                                          CL_INVALID_PROPERTY, CL_INVALID_VALUE);
    if (error == CL_INVALID_PROPERTY || error == CL_INVALID_VALUE)
        check_error(semaphore_bad_property_code, CREATE_SEMAPHORE, situation, error, CL_INVALID_PROPERTY);
}

SEMAPHORE_TEST(semaphore_create_errors, .summary = "Invalid contexts and properties are refused")
{
    const cl_uint list = device_list_token(side);
    const cl_properties device = DEVICE_PROPERTY(side.device);
    const struct {
        const struct rule *rule;
        const char *situation;
        cl_context context;
        const cl_properties *properties;
        cl_int code;
    } cases[] = {
        { &rule_semaphore_null_context_refused, "a NULL context", NULL, PROPERTIES(BINARY_TYPE), CL_INVALID_CONTEXT },
        { &rule_semaphore_type_required, "NULL properties", side.context, NULL, CL_INVALID_VALUE },
        { &rule_semaphore_type_required, "empty properties", side.context, PROPERTIES(0), CL_INVALID_VALUE },
        { &rule_semaphore_type_required, "a device list without a type", side.context, PROPERTIES(list, device, 0),
          CL_INVALID_VALUE },
        { &rule_semaphore_repeated_property_refused, "the type twice", side.context,
          PROPERTIES(BINARY_TYPE, BINARY_TYPE), CL_INVALID_PROPERTY },
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++)
        check_creation_refused(cases[i].rule, cases[i].situation, cases[i].context, cases[i].properties, cases[i].code,
                               cases[i].code);
    /* Two lists name more than one device, too. */
    check_creation_refused(&rule_semaphore_repeated_property_refused, "the device list twice", side.context,
                           PROPERTIES(BINARY_TYPE, list, device, 0, list, device, 0), CL_INVALID_PROPERTY,
                           CL_INVALID_DEVICE);
    check_bad_property(side, "an unknown property", PROPERTIES(BINARY_TYPE, UNKNOWN_TOKEN, 1));
    check_bad_property(side, "an unknown semaphore type", PROPERTIES(CL_SEMAPHORE_TYPE_KHR, UNKNOWN_TOKEN));
    if (revision_reaches(side.device, SEMAPHORES, FINAL_REVISION))
        check_creation_refused(&rule_semaphore_one_device_listed, "an empty device list", side.context,
                               PROPERTIES(BINARY_TYPE, list, 0), CL_INVALID_DEVICE, CL_INVALID_PROPERTY);
    return TEST_PASS;
}

SEMAPHORE_TEST(semaphore_create_two_devices, .summary = "The device list is judged where there are two devices")
{
    struct side pair[2];
    test_step(side_in_two_device_context(side.device, SEMAPHORES, pair));
    const cl_uint list = device_list_token(side);
    const cl_properties device = DEVICE_PROPERTY(pair[0].device);
    const cl_properties other = DEVICE_PROPERTY(pair[1].device);
    new_semaphore_with(pair[0].context, "one of the context's two devices", PROPERTIES(BINARY_TYPE, list, device, 0));
    check_creation_refused(&rule_semaphore_foreign_device_refused, "a device outside the context", side.context,
                           PROPERTIES(BINARY_TYPE, list, other, 0), CL_INVALID_DEVICE, CL_INVALID_PROPERTY);
    if (revision_reaches(side.device, SEMAPHORES, FINAL_REVISION)) {
        check_creation_refused(&rule_semaphore_device_list_required, "two devices and no list", pair[0].context,
                               PROPERTIES(BINARY_TYPE), CL_INVALID_PROPERTY, CL_INVALID_PROPERTY);
        check_creation_refused(&rule_semaphore_one_device_listed, "a list of two devices", pair[0].context,
                               PROPERTIES(BINARY_TYPE, list, device, other, 0), CL_INVALID_DEVICE, CL_INVALID_PROPERTY);
    }
    return TEST_PASS;
}
