#include "spec_testing.h"

#include "buffer.h"
#include "clconform/names.h"

static void malformed_versions_are_refused(MAYBE_UNUSED void **state)
{
    static const char *const strings[] = {
        "",           "OpenCL",       "OpenCL ",       "OpenCL 3",      "OpenCL 3.",           "OpenCL .0",
        "OpenCL3.0",  "OpenCL  3.0",  " OpenCL 3.0",   "opencl 3.0",    "OpenCL -3.0",         "OpenCL 3.+0",
        "OpenCL 3,0", "OpenCL C 3.0", "OpenCL 1024.0", "OpenCL 1.1024", "OpenCL 4294967299.0",
    };
    for (size_t i = 0; i < ARRAY_COUNT(strings); i++) {
        cl_version version;
        const char *rest;
        if (version_parse(strings[i], "OpenCL", &version, &rest))
            fail_msg("accepted \"%s\"", strings[i]);
    }
}

static void any_version_reads_back(MAYBE_UNUSED void **state)
{
    uint64_t seed = 1;
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        unsigned major = random_below(&seed, 1024);
        unsigned minor = random_below(&seed, 1024);
        char *tail = random_text(&seed, " .a\xff", 5);
        char *string = format_string("OpenCL C %u.%u%s", major, minor, tail);
        cl_version version;
        const char *rest;
        assert_true(version_parse(string, "OpenCL C", &version, &rest));
        assert_int_equal(version, CL_MAKE_VERSION(major, minor, 0U));
        assert_string_equal(rest, tail);
        assert_int_equal(version_without_patch(version | random_below(&seed, 4096)), version);
        free(string);
        free(tail);
    }
}

static void malformed_il_words_are_refused(MAYBE_UNUSED void **state)
{
    static const char *const words[] = {
        "",
        "SPIR-V",
        "SPIR-V_",
        "SPIR-V_1",
        "SPIR-V_1.",
        "_1.0",
        "SPIR-V_1.0.0",
        "SPIR-V_1.0x",
        "SPIR-V1.0",
        "SPIR-V_1.0,SPIR-V_1.1",
        "SPIR-V_1.0\tSPIR-V_1.1",
    };
    for (size_t i = 0; i < ARRAY_COUNT(words); i++) {
        size_t length;
        cl_version version;
        if (il_version_parse(words[i], &length, &version))
            fail_msg("accepted \"%s\"", words[i]);
    }
}

static void any_il_prefix_reads_back(MAYBE_UNUSED void **state)
{
    uint64_t seed = 2;
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        char *prefix = random_text(&seed, "S-_1.", 8);
        unsigned minor = random_below(&seed, 1024);
        char *word = format_string("%s_1.%u", prefix, minor);
        size_t length = 0;
        cl_version version = 0;
        assert_int_equal(il_version_parse(word, &length, &version), *prefix != '\0');
        assert_int_equal(length, strlen(prefix));
        assert_int_equal(version, *prefix ? CL_MAKE_VERSION(1U, minor, 0U) : 0);
        free(word);
        free(prefix);
    }
}

static void noise_is_read_within_its_bounds(MAYBE_UNUSED void **state)
{
    uint64_t seed = 3;
    unsigned accepted = 0;
    for (int round = 0; round < 10 * PROPERTY_ROUNDS; round++) {
        char *noise = random_text(&seed, "C 19._", 8);
        cl_version version;
        const char *rest;
        size_t length;
        if (version_parse(noise, "C", &version, &rest)) {
            assert_in_range(rest - noise, strlen("C 1.1"), strlen(noise));
            accepted++;
        }
        if (il_version_parse(noise, &length, &version))
            assert_int_equal(noise[length], '_');
        free(noise);
    }
    assert_true(accepted > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(malformed_versions_are_refused),  cmocka_unit_test(any_version_reads_back),
        cmocka_unit_test(malformed_il_words_are_refused),  cmocka_unit_test(any_il_prefix_reads_back),
        cmocka_unit_test(noise_is_read_within_its_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
