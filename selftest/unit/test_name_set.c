#include "spec_testing.h"

#include "buffer.h"
#include "clconform/names.h"

static void only_whole_names_match(MAYBE_UNUSED void **state)
{
    struct name_set set = { 0 };
    assert_false(name_set_has(&set, ""));
    name_set_split(&set, "  cl_khr_external_semaphore_sync_fd   cl_khr_fp16 ", " ");
    assert_int_equal(set.count, 2);
    assert_true(name_set_has(&set, "cl_khr_fp16"));
    assert_false(name_set_has(&set, "cl_khr_external_semaphore"));
    assert_false(name_set_has(&set, "khr_fp16"));
    assert_false(name_set_has(&set, ""));
    name_set_free(&set);
    assert_false(name_set_has(&set, "cl_khr_fp16"));
}

static void a_repeat_is_kept_and_the_first_is_found(MAYBE_UNUSED void **state)
{
    struct name_set set = { 0 };
    name_set_add(&set, "SPIR-V_1.0", strlen("SPIR-V"), OPENCL_VERSION(1, 0));
    name_set_add(&set, "SPIR-V_1.1", strlen("SPIR-V"), OPENCL_VERSION(1, 1));
    assert_int_equal(set.count, 2);
    assert_int_equal(name_set_find(&set, "SPIR-V")->version, OPENCL_VERSION(1, 0));
    name_set_free(&set);
}

static void a_set_agrees_with_a_search_of_its_string(MAYBE_UNUSED void **state)
{
    uint64_t seed = 4;
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        char *list = random_text(&seed, "ab  ", 120);
        char *stem = random_text(&seed, "ab", 3);
        char *padded_list = format_string(" %s ", list);
        char *padded_name = format_string(" a%s ", stem);
        char *name = format_string("a%s", stem);
        size_t words = 0;
        for (const char *at = padded_list; at[1]; at++)
            words += at[0] == ' ' && at[1] != ' ';

        struct name_set set = { 0 };
        name_set_split(&set, list, " ");
        assert_int_equal(set.count, words);
        assert_int_equal(name_set_has(&set, name), strstr(padded_list, padded_name) != NULL);
        name_set_free(&set);
        free(name);
        free(padded_name);
        free(padded_list);
        free(stem);
        free(list);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_whole_names_match),
        cmocka_unit_test(a_repeat_is_kept_and_the_first_is_found),
        cmocka_unit_test(a_set_agrees_with_a_search_of_its_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
