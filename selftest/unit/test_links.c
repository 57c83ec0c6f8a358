#include "spec_testing.h"

#include "functions.h"
#include "links.h"
#include "matching.h"
#include "tables.h"
#include "text_file.h"

static void a_finding_leads_to_its_own_passage(MAYBE_UNUSED void **state)
{
    static const struct {
        const char *cited, *subject, *wanted;
    } cases[] = {
        { "api#_program_objects", "clLinkProgram:result", "api#clLinkProgram" },
        { "api#valid-usage", "clCommandFillImageKHR", "api#clCommandFillImageKHR" },
        { "api#valid-usage", "clCreateSubDevicesEXT", "api#cl_ext_device_fission" },
        { "api#valid-usage", "start-up", "api#valid-usage" },
        { "api#valid-usage", "", "api#valid-usage" },
        { "api#clCreateContext", "clCreateContextFromType:code", "api#clCreateContextFromType" },
        { "api#clSetUserEventStatus", "clWaitForEvents", "api#clSetUserEventStatus" },
        { "api#device-queries-table", "CL_DEVICE_MAX_SAMPLERS", "api#CL_DEVICE_MAX_SAMPLERS" },
        { "api#mem-info-table", "CL_MEM_FLAGS:image2d", "api#CL_MEM_FLAGS" },
        { "api#clGetDeviceInfo", "CL_PLATFORM_NAME", "api#clGetPlatformInfo" },
        { "api#clGetDeviceInfo", "CL_DEVICE_NAME", "api#clGetDeviceInfo" },
        { "api#_extension_dependencies", "cl_khr_gl_event", "api#cl_khr_gl_event" },
        { "api#CL_PLATFORM_EXTENSIONS", "cl_khr_fp64", "api#CL_PLATFORM_EXTENSIONS" },
        { "api#clCreateCommandQueueWithProperties", "clFlush:null", "api#clFlush" },
        { "api#CL_DEVICE_VERSION", "CL_PLATFORM_VERSION", "api#CL_PLATFORM_VERSION" },
        { "api#CL_PLATFORM_PROFILE", "CL_DEVICE_PROFILE", "api#CL_PLATFORM_PROFILE" },
        { "c#optional-functionality", "cl_khr_fp16:fma", "c#cl_khr_fp16" },
        { "c#optional-functionality", "cl_intel_subgroups", "extension#intel/cl_intel_subgroups.html" },
        { "c#optional-functionality", "__opencl_c_pipes:read_pipe", "c#pipe-functions" },
        { "api#opencl-3.0-backwards-compatibility", "clSVMAlloc", "api#_shared_virtual_memory" },
        { "api#opencl-3.0-backwards-compatibility", "clCreatePipe", "api#opencl-3.0-backwards-compatibility" },
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        char *reference = spec_reference_for(cases[i].cited, cases[i].subject);
        assert_string_equal(reference, cases[i].wanted);
        free(reference);
    }
}

#ifdef ANCHORS_FILE
static bool resolves_from(const char *anchors, const char *cited, const char *name)
{
    char *reference = spec_reference_for(cited, name);
    char *line = format_string("\n%s\n", reference);
    bool found = starts_with(reference, "extension#") || starts_with(reference, "https:") || strstr(anchors, line);
    if (!found)
        print_message("%s leads to %s, which the specification lacks\n", name, reference);
    free(line);
    free(reference);
    return found;
}

static bool resolves(const char *anchors, const char *name)
{
    static const char *const cited[] = { "api#valid-usage", "api#opencl-3.0-backwards-compatibility",
                                         "api#external-semaphore-handle-types", "c#optional-functionality" };
    bool all = true;
    for (size_t i = 0; i < ARRAY_COUNT(cited); i++)
        all &= resolves_from(anchors, cited[i], name);
    return all;
}

static void every_name_leads_to_an_anchor_that_exists(MAYBE_UNUSED void **state)
{
    struct buffer anchors = { 0 };
    char *error = NULL;
    assert_true(text_file_read(ANCHORS_FILE, 1 << 20, &anchors, &error));
    size_t broken = 0;
    for (size_t i = 0; i < function_count; i++)
        broken += !resolves(anchors.data, function_table[i].name);
    for (size_t i = 0; i < token_group_count; i++)
        for (size_t j = 0; j < token_group_table[i].count; j++)
            broken += !resolves(anchors.data, token_group_table[i].tokens[j].name);
    size_t count;
    const struct extension *extensions = registry_extensions(&count);
    for (size_t i = 0; i < count; i++)
        broken += !resolves(anchors.data, extensions[i].name);
    free(anchors.data);
    assert_int_equal(broken, 0);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_leads_to_its_own_passage),
#ifdef ANCHORS_FILE
        cmocka_unit_test(every_name_leads_to_an_anchor_that_exists),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
