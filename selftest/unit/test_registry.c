#include "spec_testing.h"

#include "clconform/names.h"
#include "clconform/registry.h"
#include "links.h"

static void assert_links(const char *reference)
{
    char *address = spec_url(reference);
    assert_memory_equal(address, "https://", strlen("https://"));
    free(address);
}

static void every_query_is_found_and_whole(MAYBE_UNUSED void **state)
{
    for (enum query_owner owner = OF_PLATFORM; owner <= OF_DEVICE; owner++) {
        size_t count;
        const struct query *queries = registry_queries(owner, &count);
        assert_true(count > 0);
        for (const struct query *query = queries; query < queries + count; query++) {
            assert_ptr_equal(registry_query(owner, query->id), query);
            assert_true(query->core_since != 0 || query->provider_count > 0);
            assert_true(query->element_size > 0 || query->type == VALUE_OPAQUE);
            assert_int_equal(query->tokens != NULL, query->type == VALUE_BITS || query->type == VALUE_TOKEN);
            if (query->tokens)
                assert_ptr_equal(registry_tokens(query->tokens->type), query->tokens);
            for (size_t i = 0; i < query->provider_count; i++)
                assert_non_null(registry_extension(query->providers[i].extension));
            assert_links(query->spec);
        }
    }
    assert_null(registry_query(OF_PLATFORM, CL_DEVICE_NAME));
}

/* Finding ids hold these names, so a newer registry must leave them alone. */
static void a_value_with_several_names_keeps_one(MAYBE_UNUSED void **state)
{
    assert_string_equal(registry_query(OF_DEVICE, 0x1005)->name, "CL_DEVICE_MAX_WORK_ITEM_SIZES");
    assert_string_equal(registry_query(OF_DEVICE, 0x102A)->name, "CL_DEVICE_QUEUE_PROPERTIES");
    assert_string_equal(registry_query(OF_DEVICE, 0x106A)->name, "CL_DEVICE_UUID");
    assert_string_equal(registry_query(OF_DEVICE, 0x204C)->name, "CL_DEVICE_SEMAPHORE_TYPES_KHR");
}

static void sizes_are_those_of_the_headers(MAYBE_UNUSED void **state)
{
    static const struct {
        cl_uint query;
        size_t size;
    } rows[] = {
        { CL_DEVICE_PARTITION_PROPERTIES, sizeof(cl_device_partition_property) },
        { CL_DEVICE_SEMAPHORE_TYPES_KHR, sizeof(cl_semaphore_type_khr) },
        { CL_DEVICE_PCI_BUS_INFO_KHR, sizeof(cl_device_pci_bus_info_khr) },
        { CL_DEVICE_LUID_KHR, CL_LUID_SIZE_KHR },
        { CL_DEVICE_HALF_FP_CONFIG, sizeof(cl_device_fp_config) },
        { CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR,
          sizeof(cl_device_integer_dot_product_acceleration_properties_khr) },
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++)
        assert_int_equal(registry_query(OF_DEVICE, rows[i].query)->element_size, rows[i].size);
}

static bool is_registered(MAYBE_UNUSED const void *data, const char *name)
{
    return registry_extension(name) != NULL;
}

static void every_extension_is_found_and_can_be_satisfied(MAYBE_UNUSED void **state)
{
    size_t count;
    const struct extension *extensions = registry_extensions(&count);
    assert_true(count > 0);
    for (const struct extension *extension = extensions; extension < extensions + count; extension++) {
        assert_ptr_equal(registry_extension(extension->name), extension);
        assert_true(dependency_holds(extension->depends, registry_newest_version(), is_registered, NULL));
        assert_links(extension->spec);
    }
    assert_null(registry_extension("cl_khr_external"));
    assert_int_equal(registry_extension("cl_khr_icd")->function_count, 0);
    assert_int_equal(registry_extension("cl_loader_layers")->function_count, 0);
}

static void requirement_follows_the_listed_revision(MAYBE_UNUSED void **state)
{
    const struct provider later = { "cl_khr_external_memory", CL_MAKE_VERSION(0U, 9U, 3U), false };
    assert_int_equal(provider_requirement(&later, CL_MAKE_VERSION(0U, 9U, 2U)), NOT_REQUIRED);
    assert_int_equal(provider_requirement(&later, CL_MAKE_VERSION(0U, 9U, 3U)), REQUIRED);
    assert_int_equal(provider_requirement(&later, OPENCL_VERSION(1, 99)), REQUIRED);
    assert_int_equal(provider_requirement(&later, OPENCL_VERSION(99, 0)), PERHAPS_REQUIRED);
    assert_int_equal(provider_requirement(&later, 0), PERHAPS_REQUIRED);
    assert_int_equal(provider_requirement(&(struct provider){ "cl_khr_fp16", 0, false }, 0), REQUIRED);
    assert_int_equal(provider_requirement(&(struct provider){ "cl_khr_fp16", 0, true }, 0), PERHAPS_REQUIRED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_query_is_found_and_whole),
        cmocka_unit_test(a_value_with_several_names_keeps_one),
        cmocka_unit_test(sizes_are_those_of_the_headers),
        cmocka_unit_test(every_extension_is_found_and_can_be_satisfied),
        cmocka_unit_test(requirement_follows_the_listed_revision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
