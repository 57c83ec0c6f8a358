/* clCreateContext and clCreateContextFromType: what they make of valid arguments, and each error. */
#include <string.h>

#include "context.h"

RULE(context_properties_kept, .level = MUST, .spec = "api#CL_CONTEXT_PROPERTIES",
     .text = "A context can be made with the core properties, and reports them: from OpenCL 3.0 on in their order and "
             "with no others. Made with none, it reports size 0, or before OpenCL 3.0 a single 0.");
RULE(context_ignores_repeated_device, .level = SHOULD, .spec = "api#clCreateContext",
     .text = "A device that is given twice is in the context once. The text asks for unique devices, and its footnote "
             "says that repeats are ignored.");
RULE(context_of_type, .level = MUST, .spec = "api#clCreateContextFromType",
     .text = "A context made from a type has devices of that type only. A type that no device has gives "
             "CL_DEVICE_NOT_FOUND or CL_DEVICE_NOT_AVAILABLE, and a value that is no type may also give "
             "CL_INVALID_DEVICE_TYPE.");
RULE(context_invalid_value, .level = MUST, .spec = "api#clCreateContext",
     .text = "No devices, or user data without a callback, give CL_INVALID_VALUE.");
RULE(context_invalid_property, .level = MUST, .spec = "api#clCreateContext",
     .text = "An unknown or repeated property gives CL_INVALID_PROPERTY, or on OpenCL 1.0 CL_INVALID_VALUE.");
RULE(context_invalid_handle, .level = MUST, .spec = "api#clCreateContext",
     .text = "A NULL device gives CL_INVALID_DEVICE. A NULL platform gives CL_INVALID_PLATFORM or the error for a bad "
             "property. An ICD loader may answer in the driver's place.");
RULE(context_null_with_error, .level = MUST, .spec = "api#clCreateContext",
     .text = "A call that gives an error makes no context, and returns NULL.");

DECLARE_RULE(context_names_device);

#define CREATE "clCreateContext"
#define FROM_TYPE "clCreateContextFromType"

typedef cl_context_properties property;

static bool has_pair(const property *list, size_t count, const property *pair)
{
    for (size_t i = 0; i + 1 < count; i += 2) {
        if (list[i] == pair[0] && list[i + 1] == pair[1])
            return true;
    }
    return false;
}

/* `count` leaves out the final 0, since no text says whether the answer has it. */
static struct test_outcome has_properties(struct test_env env, struct answer answer, const property *given,
                                          size_t count)
{
    const property *reported = answer.bytes;
    if (!reported)
        return outcome_of(CL_BLOCKED);
    bool is_exact = api_version(env.device) >= OPENCL_VERSION(3, 0);
    if (!given && answer.count > 0 && (is_exact || answer.count > 1 || reported[0] != 0))
        return WRONG("a list of %zu bytes", answer.size);
    for (size_t i = 0; given && i < count; i += 2) {
        if (!has_pair(reported, answer.count, given + i))
            return WRONG("a list without the property 0x%X and its value", (cl_uint)given[i]);
    }
    if (is_exact && answer.count > count + 1)
        return WRONG("a list with more properties");
    if (is_exact && given && memcmp(reported, given, answer.size) != 0)
        return WRONG("a list in another order, or with another end");
    return OUTCOME_OK;
}

static void CL_CALLBACK ignore_error(MAYBE_UNUSED const char *message, MAYBE_UNUSED const void *details,
                                     MAYBE_UNUSED size_t size, MAYBE_UNUSED void *data)
{
}

/* With the device `times` times in the list. Both lists are the caller's again once the call returns. */
static cl_int create_with(struct test_env env, const property *given, size_t count, cl_uint times, cl_context *context)
{
    static char user_data;
    property *properties = given ? scratch_copy(given, (count + 1) * sizeof *given) : NULL;
    cl_device_id *devices = scratch_copy((cl_device_id[]){ env.device, env.device }, 2 * sizeof(cl_device_id));
    cl_int error;
    *context = clCreateContext(properties, times, devices, ignore_error, &user_data, &error);
    if (properties)
        memset(properties, 0, count * sizeof *properties);
    devices[0] = devices[1] = NULL;
    return error;
}

static struct test_outcome describes_itself(struct test_env env, cl_context context, const char *situation,
                                            const property *given, size_t count)
{
    struct context_answers answers = query_context_as(env.device, context, situation, given == NULL);
    check_outcome(context_names_device, "CL_CONTEXT_DEVICES", text("the one device of %s", situation),
                  holds_devices(answers, &env.device, 1));
    return has_properties(env, answers.properties, given, count);
}

/* It makes the context if there is none yet. */
static struct test_outcome keep_properties(struct test_env env, cl_context context, const property *given, size_t count)
{
    if (!context)
        TRY(create_with(env, given, count, 1, &context));
    return describes_itself(env, context, "a context with properties", given, count);
}

/* A driver that refuses CL_CONTEXT_INTEROP_USER_SYNC must still report its platform. */
static bool check_properties(struct test_env env)
{
    /* Not in the order of their values, and with a value of 0 that does not end the list. */
    const property given[] = { CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE, CL_CONTEXT_PLATFORM,
                               (property)device_platform(env.device), 0 };
    cl_context context = NULL;
    bool has_both = api_version(env.device) >= OPENCL_VERSION(1, 2) &&
                    check_outcome(context_properties_kept, "CL_CONTEXT_INTEROP_USER_SYNC",
                                  "a context with this property set to CL_FALSE",
                                  create_with(env, given, ARRAY_COUNT(given) - 1, 1, &context));
    size_t first = has_both ? 0 : 2;
    return check_outcome(
        context_properties_kept, "CL_CONTEXT_PROPERTIES", "the properties that a context was made with",
        keep_properties(env, has_both ? context : NULL, given + first, ARRAY_COUNT(given) - 1 - first));
}

/* `given` is NULL or an empty list. */
static struct test_outcome keep_no_properties(struct test_env env, const property *given, bool with_every_call)
{
    cl_context context;
    cl_int error = create_with(env, given, 0, 1, &context);
    /* The platform is then the implementation's choice, and it may choose none or another. */
    if (error == CL_INVALID_PLATFORM || error == CL_INVALID_DEVICE)
        return SKIPPED("no context is made without CL_CONTEXT_PLATFORM, which is legal: %s", error_text(error));
    TRY(error);
    if (with_every_call && !given)
        query_context(env.device, context, "a context without properties");
    if (with_every_call)
        return describes_itself(env, context, "a context without properties", given, 0);
    enum { ROOM = 64 * sizeof(property) };
    void *reported = new_pattern(ROOM, 1);
    size_t size = ROOM;
    TRY(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, ROOM, reported, &size));
    return has_properties(env, (struct answer){ reported, size, (size + sizeof(property) - 1) / sizeof(property) },
                          NULL, 0);
}

static struct test_outcome create_with_repeat(struct test_env env)
{
    cl_context context;
    TRY(create_with(env, context_properties(env.device, 0, 0), 2, 2, &context));
    return holds_devices(query_context(env.device, context, "a context of a repeated device"), &env.device, 1);
}

static struct test_outcome create_from_own_type(struct test_env env, cl_device_type type)
{
    property *properties = context_properties(env.device, 0, 0);
    cl_int error;
    cl_context context = clCreateContextFromType(properties, type, ignore_error, NULL, &error);
    properties[0] = properties[1] = 0;
    TRY(error);
    struct context_answers answers = query_context(env.device, context, "a context from a type");
    check_outcome(context_properties_kept, "CL_CONTEXT_PROPERTIES:from_type",
                  "the properties that a context from a type was made with",
                  has_properties(env, answers.properties, context_properties(env.device, 0, 0), 2));
    return holds_devices(answers, &env.device, 1);
}

/* A `type` of 0 stands for clCreateContext. */
static struct test_outcome create_without_code(struct test_env env, cl_device_type type)
{
    const property *properties = context_properties(env.device, 0, 0);
    cl_context context = type ? clCreateContextFromType(properties, type, NULL, NULL, NULL)
                              : clCreateContext(properties, 1, &env.device, NULL, NULL, NULL);
    if (!context)
        return WRONG("no context");
    return holds_devices(query_context(env.device, context, "a context made without errcode_ret"), &env.device, 1);
}

/* How many devices clGetDeviceIDs gives for a type; -1 where it fails, which other tests judge. */
static long count_of_type(struct test_env env, cl_device_type type)
{
    cl_uint count = 0;
    cl_int error = clGetDeviceIDs(device_platform(env.device), type, 0, NULL, &count);
    if (error == CL_DEVICE_NOT_FOUND)
        return 0;
    return error == CL_SUCCESS && count > 0 ? (long)count : -1;
}

static const cl_device_type kinds[] = { CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR };

/* A type that finds this device and no other, since the user may have left the others out; else 0. */
static cl_device_type own_type(struct test_env env)
{
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        if ((device_type(env.device) & kinds[i]) && count_of_type(env, kinds[i]) == 1)
            return kinds[i];
    }
    return 0;
}

/* A GPU's driver can take seconds for each context, so each part of these tests makes only one or two. */
TEST(context_creation, .cost = 1, .parts = 2,
     .summary = "Contexts made from devices and from a type report what they were given")
{
    if (test_part() == 0) {
        if (check_properties(test_env))
            check_outcome(context_properties_kept, "CL_CONTEXT_PROPERTIES",
                          "no properties in a context made without any", keep_no_properties(test_env, NULL, false));
        return TEST_PASS;
    }
    check_outcome(context_ignores_repeated_device, CREATE, "one device, where it is given twice",
                  create_with_repeat(test_env));
    cl_device_type type = own_type(test_env);
    if (type)
        check_outcome(context_of_type, FROM_TYPE, "the one device of its type", create_from_own_type(test_env, type));
    else
        log_info("no context is made from a type, as none finds this device alone");
    return TEST_PASS;
}

static struct test_outcome hold_two_devices(cl_device_id device)
{
    struct test_env pair[2];
    TRY(in_two_device_context(device, NULL, pair));
    return holds_devices(query_context(device, pair[0].context, "a context of two devices"),
                         (cl_device_id[]){ pair[0].device, pair[1].device }, 2);
}

static void check_empty_properties(struct test_env env)
{
    check_outcome(context_properties_kept, "CL_CONTEXT_PROPERTIES:empty_list",
                  "no properties in a context made with an empty list",
                  keep_no_properties(env, (const property[]){ 0 }, true));
    check_outcome(context_properties_kept, "CL_CONTEXT_PROPERTIES", "no properties in a context made without any",
                  keep_no_properties(env, NULL, true));
}

static void check_lists_of_devices(struct test_env env)
{
    check_outcome(context_names_device, CREATE ":no_errcode_ret", "a context of the device, without errcode_ret",
                  create_without_code(env, 0));
    check_outcome(context_names_device, "CL_CONTEXT_DEVICES:two_devices", "both devices of a context",
                  hold_two_devices(env.device));
}

static void check_general_types(struct test_env env)
{
    if (count_of_type(env, CL_DEVICE_TYPE_ALL) != 1 || !own_type(env))
        return;
    check_outcome(context_of_type, FROM_TYPE ":all",
                  "the platform's one device for CL_DEVICE_TYPE_ALL, without errcode_ret",
                  create_without_code(env, CL_DEVICE_TYPE_ALL));
    /* Whether there is a default device is for device_ids_by_type to judge. */
    if (count_of_type(env, CL_DEVICE_TYPE_DEFAULT) == 1)
        check_outcome(context_of_type, FROM_TYPE ":default", "the platform's one device for CL_DEVICE_TYPE_DEFAULT",
                      create_from_own_type(env, CL_DEVICE_TYPE_DEFAULT));
}

static void (*const edges[])(struct test_env) = { check_empty_properties, check_lists_of_devices, check_general_types };

TEST(context_edges, .cost = 1, .parts = ARRAY_COUNT(edges),
     .summary = "Contexts are made of an empty list of properties, of two devices, of the default and of all devices")
{
    edges[test_part()](test_env);
    return TEST_PASS;
}

static void check_none_with_error(const char *function, cl_context made, cl_int error)
{
    if (error != CL_SUCCESS && error != CL_BLOCKED)
        check_that(context_null_with_error, function, !made, text("NULL with %s", error_text(error)), "a context");
}

static cl_int create(const property *properties, cl_uint count, const cl_device_id *devices, void *user_data)
{
    cl_int error = NO_CODE_STORED;
    cl_context made = clCreateContext(properties, count, devices, NULL, user_data, &error);
    check_none_with_error(CREATE, made, error);
    return error;
}

static cl_int create_from_type(const property *properties, cl_device_type type, void *user_data)
{
    cl_int error = NO_CODE_STORED;
    cl_context made = clCreateContextFromType(properties, type, NULL, user_data, &error);
    check_none_with_error(FROM_TYPE, made, error);
    return error;
}

static const char stray_data[] = "user data without a callback";

static void refuse_bad_devices(struct test_env env)
{
    const property *valid = context_properties(env.device, 0, 0);
    cl_device_id no_device = NULL;
    expect_error(context_invalid_value, CREATE, "a NULL list", create(valid, 1, NULL, NULL), CL_INVALID_VALUE);
    expect_error(context_invalid_value, CREATE, "0 devices", create(valid, 0, &env.device, NULL), CL_INVALID_VALUE);
    expect_error(context_invalid_value, CREATE, stray_data, create(valid, 1, &env.device, &env), CL_INVALID_VALUE);
    expect_error(context_invalid_handle, CREATE, "a NULL device", create(valid, 1, &no_device, NULL),
                 CL_INVALID_DEVICE);
}

/* The unified text gives OpenCL 1.0 the newer code too. */
static cl_int older_property_error(struct test_env env)
{
    return api_version(env.device) < OPENCL_VERSION(1, 1) ? CL_INVALID_VALUE : CL_SUCCESS;
}

static void refuse_null_platform(struct test_env env)
{
    expect_error(context_invalid_handle, "CL_CONTEXT_PLATFORM", "a NULL platform",
                 create((const property[]){ CL_CONTEXT_PLATFORM, 0, 0 }, 1, &env.device, NULL), CL_INVALID_PLATFORM,
                 CL_INVALID_PROPERTY, older_property_error(env));
}

/* It is a query of a device, so no extension can give it a meaning here. */
static const property *with_unknown_property(struct test_env env)
{
    return context_properties(env.device, CL_DEVICE_NAME, 1);
}

static const property *with_repeated_property(struct test_env env)
{
    return context_properties(env.device, CL_CONTEXT_PLATFORM, (property)device_platform(env.device));
}

static void refuse_bad_properties(struct test_env env)
{
    expect_error(context_invalid_property, CREATE, "an unknown property",
                 create(with_unknown_property(env), 1, &env.device, NULL), CL_INVALID_PROPERTY,
                 older_property_error(env));
    expect_error(context_invalid_property, CREATE, "a repeated property",
                 create(with_repeated_property(env), 1, &env.device, NULL), CL_INVALID_PROPERTY,
                 older_property_error(env));
}

static void refuse_bad_calls_from_type(struct test_env env)
{
    const property *valid = context_properties(env.device, 0, 0);
    cl_device_type type = own_type(env);
    if (type) {
        expect_error(context_invalid_property, FROM_TYPE, "an unknown property",
                     create_from_type(with_unknown_property(env), type, NULL), CL_INVALID_PROPERTY,
                     older_property_error(env));
        expect_error(context_invalid_property, FROM_TYPE, "a repeated property",
                     create_from_type(with_repeated_property(env), type, NULL), CL_INVALID_PROPERTY,
                     older_property_error(env));
        expect_error(context_invalid_value, FROM_TYPE, stray_data, create_from_type(valid, type, &env),
                     CL_INVALID_VALUE);
    }
    expect_error(context_of_type, FROM_TYPE, "the type 0", create_from_type(valid, 0, NULL), CL_INVALID_DEVICE_TYPE,
                 CL_DEVICE_NOT_FOUND, CL_DEVICE_NOT_AVAILABLE);
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        /* No device of the type is available either. */
        if (count_of_type(env, kinds[i]) == 0)
            expect_error(context_of_type, FROM_TYPE,
                         text("%s, which no device has", bits_text("cl_device_type", kinds[i])),
                         create_from_type(valid, kinds[i], NULL), CL_DEVICE_NOT_FOUND, CL_DEVICE_NOT_AVAILABLE);
    }
}

static void (*const refusals[])(struct test_env) = { refuse_bad_devices, refuse_bad_properties, refuse_null_platform,
                                                     refuse_bad_calls_from_type };

TEST(context_errors, .cost = 1, .parts = ARRAY_COUNT(refusals),
     .summary = "No context is made from invalid properties, devices, types or user data")
{
    refusals[test_part()](test_env);
    return TEST_PASS;
}
