/* A small SPIR-V module loads and runs in each version that the device names, and with each extension that adds
   to SPIR-V. */
#include "loading.h"

#include <string.h>

RULE(il_module_runs, .level = MUST, .spec = "env#required-capabilities",
     .text =
         "A valid module that declares only required capabilities loads, builds and runs, in each version of SPIR-V "
         "that the device names.");
RULE(il_extension_works, .level = MUST, .spec = "env#opencl_extensions",
     .text = "A valid module that uses what a listed extension adds to SPIR-V loads, builds and runs.");

#define INVERTS "its kernel inverts each word of a buffer"

static struct test_outcome load(struct test_env env, cl_version version, enum module_use use, bool by_core_function,
                                cl_program *program)
{
    struct module module = assemble_inverter(version, device_fact(env.device, CL_DEVICE_ADDRESS_BITS) == 64, use);
    cl_int error = CL_SUCCESS;
    *program = create_with_il(env.context, by_core_function, module.words, module.count * sizeof *module.words, &error);
    return outcome_of(error);
}

static struct test_outcome module_runs(struct test_env env, cl_version version, enum module_use use,
                                       bool by_core_function)
{
    cl_program program;
    TRY(load(env, version, use, by_core_function, &program));
    return inverts_words(env, build_program(program, env.device, NULL), use == USES_NAMED_BARRIER);
}

/* Both modules define the same function, which would be an error with any other linkage. */
static struct test_outcome modules_link(struct test_env env, cl_version version)
{
    cl_program programs[2];
    for (size_t i = 0; i < ARRAY_COUNT(programs); i++) {
        TRY(load(env, version, i ? ONLY_LINKONCE : USES_LINKONCE, has_core_function(env.device), &programs[i]));
        TRY(clCompileProgram(programs[i], 1, &env.device, NULL, 0, NULL, NULL, NULL, NULL));
    }
    cl_int error = CL_SUCCESS;
    cl_program linked = clLinkProgram(env.context, 1, &env.device, NULL, 2, programs, NULL, NULL, &error);
    TRY(error);
    return inverts_words(env, (struct build){ CL_SUCCESS, linked, "" }, 0);
}

static void add_il_extension(struct name_set *extensions)
{
    name_set_split(extensions, "cl_khr_il_program", " ");
}

TEST(il_modules, .needs = "CL_VERSION_2_1,cl_khr_il_program", .setup = needs_modules, .cost = 3,
     .exercises = add_il_extension,
     .summary = "A small SPIR-V module loads and runs in each version that the device names")
{
    const struct name_set *languages = device_il_versions(device);
    bool has_core = has_core_function(device);
    size_t tried = 0;
    cl_version working = 0;
    for (size_t i = 0; i < languages->count; i++) {
        const struct listed_name *il = &languages->items[i];
        const char *subject = text("%s_%u.%u", il->name, CL_VERSION_MAJOR(il->version), CL_VERSION_MINOR(il->version));
        if (!is_known_spirv(il)) {
            log_info("%s is unknown to the suite", quoted(subject));
            continue;
        }
        tried++;
        if (check_outcome(il_module_runs, subject, INVERTS, module_runs(test_env, il->version, USES_NOTHING, has_core)))
            working = il->version;
    }
    if (working && has_extension_function(device)) {
        if (has_core)
            check_outcome(il_module_runs, "cl_khr_il_program", INVERTS,
                          module_runs(test_env, working, USES_NOTHING, false));
        note_exercised("cl_khr_il_program");
    }
    return tried > 0 ? TEST_PASS : skip_test("the device names no version of SPIR-V that the suite knows");
}

static const struct {
    const char *extension;
    enum module_use use;
    cl_version since;
} extension_uses[] = {
    { "cl_khr_spirv_no_integer_wrap_decoration", USES_NO_WRAP, OPENCL_VERSION(1, 0) },
    { "cl_khr_spirv_linkonce_odr", USES_LINKONCE, OPENCL_VERSION(1, 0) },
    { "cl_khr_expect_assume", USES_EXPECT_ASSUME, OPENCL_VERSION(1, 0) },
    { "cl_khr_extended_bit_ops", USES_BIT_INSTRUCTIONS, OPENCL_VERSION(1, 0) },
    { "cl_khr_subgroup_named_barrier", USES_NAMED_BARRIER, OPENCL_VERSION(1, 1) },
};

static void add_spirv_extensions(struct name_set *extensions)
{
    for (size_t i = 0; i < ARRAY_COUNT(extension_uses); i++)
        name_set_split(extensions, extension_uses[i].extension, " ");
}

TEST(il_extensions, .needs = "CL_VERSION_2_1,cl_khr_il_program", .setup = needs_modules, .cost = 3,
     .exercises = add_spirv_extensions, .summary = "A SPIR-V module runs that uses what each listed extension adds")
{
    size_t tried = 0;
    for (size_t i = 0; i < ARRAY_COUNT(extension_uses); i++) {
        const char *extension = extension_uses[i].extension;
        enum module_use use = extension_uses[i].use;
        cl_version version = oldest_spirv_from(device, extension_uses[i].since);
        if (!version || !device_has_extension(device, extension))
            continue;
        tried++;
        if (check_outcome(il_extension_works, extension, INVERTS,
                          module_runs(test_env, version, use, has_core_function(device))) &&
            use == USES_LINKONCE && device_fact(device, CL_DEVICE_LINKER_AVAILABLE))
            check_outcome(il_extension_works, text("%s:link", extension), "two modules with the same function link",
                          modules_link(test_env, version));
        note_exercised(extension);
    }
    return tried > 0 ? TEST_PASS : skip_test("the device names no SPIR-V, or lists no extension that adds to it");
}
