/* The form of CL_DEVICE_IL_VERSION, and the versions of SPIR-V that it has to name. */
#include "support/name_lists.h"

#include <string.h>

RULE(il_version_format, .level = MUST, .spec = "api#CL_DEVICE_IL_VERSION",
     .text = "The intermediate languages are words of the form <prefix>_<major>.<minor>, separated by spaces.");
RULE(il_version_required, .level = MUST, .spec = "api#CL_DEVICE_IL_VERSION",
     .text = "SPIR-V 1.0 or later comes with OpenCL 2.1 and with cl_khr_il_program, 1.2 or later with OpenCL 2.2, and "
             "each of 1.0 to 1.4 "
             "with OpenCL 3.1.");
RULE(il_earlier_versions_listed, .level = SHOULD, .spec = "api#CL_DEVICE_IL_VERSION", .binds = "OpenCL 3.0 and earlier",
     .text = "A device names each required version of SPIR-V even beside a later one. Older texts were content with "
             "the later one.");

#define SUBJECT "CL_DEVICE_IL_VERSION"

/* How many versions of SPIR-V are required, counting from 1.0. */
static unsigned required_spirv_count(cl_device_id device)
{
    cl_version version = device_version(device);
    if (device_type(device) & CL_DEVICE_TYPE_CUSTOM)
        return 0;
    if (version >= OPENCL_VERSION(3, 1))
        return 5;
    if (version == OPENCL_VERSION(2, 2))
        return 3;
    return version == OPENCL_VERSION(2, 1) || lists_extension(device_record(device), "cl_khr_il_program");
}

static bool names_spirv_from(cl_device_id device, cl_version least)
{
    const struct name_set *languages = device_il_versions(device);
    for (size_t i = 0; i < languages->count; i++) {
        if (strcmp(languages->items[i].name, "SPIR-V") == 0 && languages->items[i].version >= least)
            return true;
    }
    return false;
}

TEST(il_versions, .needs = "CL_VERSION_2_1,cl_khr_il_program", .queries_only = true,
     .summary = "The intermediate languages that a device names, and those that it must")
{
    const char *string;
    test_error(device_string(device, CL_DEVICE_IL_VERSION, &string), "reading the intermediate languages");
    struct name_set *words = temporary_set();
    name_set_split(words, string, " ");

    const char *malformed = NULL;
    for (size_t i = 0; i < words->count && !malformed; i++) {
        const char *word = words->items[i].name;
        size_t prefix_length;
        cl_version version;
        if (!il_version_parse(word, &prefix_length, &version))
            malformed = word;
    }
    if (!check_that(il_version_format, SUBJECT, !malformed, "words such as \"SPIR-V_1.2\"", quoted(malformed)))
        return TEST_PASS;

    unsigned required = required_spirv_count(device);
    bool has_later = required > 0 && device_version(device) < OPENCL_VERSION(3, 1) &&
                     names_spirv_from(device, CL_MAKE_VERSION(1U, required - 1, 0U));
    if (has_later)
        check_passed(&rule_il_version_required, SUBJECT);
    const struct rule *rule = has_later ? &rule_il_earlier_versions_listed : &rule_il_version_required;
    for (unsigned minor = 0; minor < required; minor++) {
        const char *word = text("SPIR-V_1.%u", minor);
        if (!check_rule(rule, SUBJECT, name_set_has(words, word), text("a list with %s", word), quoted(string)))
            break;
    }
    return TEST_PASS;
}
