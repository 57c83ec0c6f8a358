/* names.h, registry.h, record.h and observe.h */
#include "shared.h"

static bool is_in(const void *set, const char *name)
{
    return name_set_has(set, name);
}

PLATFORM_TEST(names, .summary = "Parsers and sets of names")
{
    cl_version version;
    const char *rest;
    size_t prefix;
    HOLDS(version_parse("OpenCL 1.2 x", "OpenCL", &version, &rest) && version == version_without_patch(version + 1));
    HOLDS(il_version_parse("SPIR-V_1.2", &prefix, &version) && prefix == 6);

    struct name_set set = { 0 };
    name_set_add(&set, "abc", 1, 7);
    name_set_split(&set, "b c", " ");
    const struct listed_name *first = name_set_find(&set, "a");
    HOLDS(set.count == 3 && first == set.items && first->version == 7 && strcmp(first->name, "a") == 0);
    HOLDS(dependency_holds("CL_VERSION_1_2+(b,x)", version, is_in, &set));
    name_set_free(&set);
    HOLDS(strcmp(gpu_architecture(gpu_target("Mali-G76 r0p0")), "bifrost") == 0);
    return TEST_PASS;
}

PLATFORM_TEST(registry, .summary = "The registry's tables")
{
    size_t count;
    HOLDS(registry_queries(OF_PLATFORM, &count)->id == CL_PLATFORM_PROFILE && count > 1);
    const struct query *name = registry_query(OF_DEVICE, CL_DEVICE_NAME);
    HOLDS(name->owner == OF_DEVICE && name->type == VALUE_STRING && name->is_array && name->element_size == 1);
    HOLDS(name->c_type && name->spec && name->core_since && !name->varies && !name->tokens && !name->provider_count);
    const enum value_type types[] = { VALUE_BOOL,    VALUE_NUMBER, VALUE_BITS,         VALUE_TOKEN,
                                      VALUE_VERSION, VALUE_HANDLE, VALUE_NAME_VERSION, VALUE_STRING_POINTER,
                                      VALUE_BYTES,   VALUE_OPAQUE };
    HOLDS(registry_query(OF_DEVICE, CL_DEVICE_AVAILABLE)->type == types[0]);

    HOLDS(registry_extensions(&count) && count > 1);
    const struct extension *extension = registry_extension("cl_khr_create_command_queue");
    const struct extension_function *function = extension->functions;
    HOLDS(extension->function_count == 1 && !extension->experimental && extension->spec && function->name);
    enum demand demand = provider_demand(&function->provider, extension->revision);
    HOLDS(demand == DEMAND_REQUIRED && DEMAND_UNCLEAR < DEMAND_REQUIRED);

    const struct token_group *group = registry_tokens("cl_device_local_mem_type");
    const struct token *token = token_find(group, CL_LOCAL);
    HOLDS(group->count > 1 && token->value == CL_LOCAL && !token->extension);
    HOLDS(error_code(error_name(CL_INVALID_VALUE)) == CL_INVALID_VALUE);
    HOLDS(registry_newest_version() >= OPENCL_VERSION(3, 0));
    registry_size_types_for(sizeof(void *), _Alignof(cl_ulong));
    return TEST_PASS;
}

TEST(records, .summary = "Cached answers and facts", .queries_only = true)
{
    const struct record *record = device_record(device);
    const struct record *platform = platform_record(device_platform(device));
    struct device_list devices;
    test_error(platform_devices(platform->platform, &devices), "listing devices");
    HOLDS(record->owner == OF_DEVICE && record->device == device && devices.count > 0 && devices.items[0]);
    HOLDS(record_demand(record, CL_DEVICE_NAME) == DEMAND_REQUIRED);
    HOLDS(record_demand(record, CL_DEVICE_LUID_KHR) == DEMAND_NONE);

    struct answer sizes;
    test_error(record_answer(record, CL_DEVICE_MAX_WORK_ITEM_SIZES, &sizes), "reading an array");
    HOLDS(sizes.bytes && sizes.size == sizes.count * sizeof(size_t) && answer_element(sizes, 0) > 0);
    cl_ulong units;
    test_error(record_number(record, CL_DEVICE_MAX_COMPUTE_UNITS, &units), "reading a number");
    HOLDS(units == device_compute_units(device) && units == device_fact(device, CL_DEVICE_MAX_COMPUTE_UNITS));
    const char *name;
    const char *same_name;
    test_error(record_string(record, CL_DEVICE_NAME, &name), "reading a string");
    test_error(device_string(device, CL_DEVICE_NAME, &same_name), "reading it again");
    HOLDS(strcmp(name, same_name) == 0 && strcmp(query_name(record, CL_DEVICE_NAME), "CL_DEVICE_NAME") == 0);
    struct u32_list list;
    HOLDS(record_u32_list(record, CL_DEVICE_SEMAPHORE_TYPES_KHR, &list) != CL_SUCCESS && !u32_list_has(list, 1));
    HOLDS(device_u32_list(device, CL_DEVICE_SEMAPHORE_TYPES_KHR, &list) != CL_SUCCESS && list.count == 0);
    struct name_version_list extensions;
    test_error(record_name_versions(record, CL_DEVICE_EXTENSIONS_WITH_VERSION, &extensions), "reading names");
    HOLDS(extensions.count == record_extensions(record)->count);
    HOLDS(record_extension_revision(record, extensions.items[0].name) == extensions.items[0].version);
    HOLDS(record_has_extension(platform, "cl_khr_icd") && device_has_extension(device, extensions.items[0].name));
    HOLDS(record_has_answer(record, CL_DEVICE_TYPE) && check_answer(record, CL_DEVICE_TYPE));
    HOLDS(strstr(answer_text(record, CL_DEVICE_TYPE), "CL_DEVICE_TYPE_CPU") != NULL);

    HOLDS(record_version(record) == device_version(device) && record_meets(record, "CL_VERSION_1_2"));
    HOLDS(!record_is_embedded(record) && !device_is_embedded(device) && device_is_available(device));
    HOLDS(device_c_version(device) >= OPENCL_VERSION(1, 2) && device_il_versions(device) != NULL);
    HOLDS(device_type(device) & CL_DEVICE_TYPE_CPU && strcmp(device_type_name(device), "cpu") == 0);
    HOLDS(strcmp(device_gpu_target(device), "unknown") == 0);
    HOLDS(rule_version_format.level == MUST && rule_profile_known.level == MUST);

    struct query_call call = { .step = "exactly", .value_size = sizeof(cl_uint), .no_value = false, .no_size = false };
    struct observation seen = observe_query(record, CL_DEVICE_VENDOR_ID, call);
    HOLDS(seen.error == CL_SUCCESS && seen.size_written && seen.size == call.value_size && seen.written[0]);
    HOLDS(seen.bytes && !seen.bytes_before && !seen.bytes_beyond);
    HOLDS(first_unwritten(record, CL_DEVICE_VENDOR_ID, seen, seen.size) == seen.size);
    return TEST_PASS;
}
