/* Contexts whose kernels find nothing of another context in local and private memory. */
#include "testlib.h"

#define INITIALIZATION "cl_khr_initialize_memory"

RULE(memory_is_initialized, .level = MUST, .spec = "c#restrictions-initialize-memory", .binds = INITIALIZATION,
     .text =
         "In a context that initializes local or private memory, no kernel reads there what another context stored.");

/* The kernel stores words[0]. If that is 0, it looks for FOREIGN_WORD instead, and notes a sighting in words[1]
   for local memory and in words[2] for private memory. Groups may race, which loses no sighting. */
static const char source[] = "kernel void look(global uint *words, volatile local uint *shared)\n"
                             "{\n"
                             "    volatile uint own[64];\n"
                             "    for (int i = 0; i < 64; i++) {\n"
                             "        if (words[0]) shared[i] = own[i] = words[0];\n"
                             "        else if (shared[i] == 0x5AC3C35A) words[1] = 1;\n"
                             "        if (!words[0] && own[i] == 0x5AC3C35A) words[2] = 1;\n"
                             "    }\n"
                             "}\n";

/* The same in either byte order. */
enum { FOREIGN_WORD = 0x5AC3C35A };
enum { STORED, IN_LOCAL, IN_PRIVATE, WORD_COUNT };

static struct test_outcome new_looker(struct test_env env, cl_kernel *kernel)
{
    return kernel_of_build(build_source(env.context, env.device, source, NULL), "look", kernel);
}

/* Many groups, so that they come to every compute unit. */
static struct test_outcome look(struct test_env env, cl_kernel kernel, cl_uint words[WORD_COUNT])
{
    const struct argument arguments[] = { DATA_ARGUMENT(words, WORD_COUNT * sizeof *words),
                                          LOCAL_ARGUMENT(64 * sizeof(cl_uint)) };
    return run_launch(env, kernel, (struct launch){ arguments, 2, 1, { 4096 }, { 1 } });
}

static struct test_outcome look_after_another(struct test_env env, cl_uint seen[WORD_COUNT])
{
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, (cl_context_properties)device_platform(env.device), CL_CONTEXT_MEMORY_INITIALIZE_KHR,
        CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR | CL_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR, 0
    };
    cl_int error;
    cl_kernel storer;
    cl_kernel looker;
    struct test_env clean = { env.device, .context = clCreateContext(properties, 1, &env.device, NULL, NULL, &error) };
    if (error != CL_SUCCESS)
        return SKIPPED("no such context is made, which context_initializing_memory judges");
    TRY(use_new_queue(&clean, 0));
    TRY(new_looker(env, &storer));
    TRY(new_looker(clean, &looker));
    TRY(look(env, storer, (cl_uint[WORD_COUNT]){ [STORED] = FOREIGN_WORD }));
    return look(clean, looker, seen);
}

TEST(initialized_memory, .needs = INITIALIZATION, .setup = needs_compiler, .cost = 3,
     .summary = "A context that initializes local and private memory hides what another context left there")
{
    cl_uint seen[WORD_COUNT] = { 0 };
    test_error(look_after_another(test_env, seen), "running a kernel in each of two contexts");
    check_that(memory_is_initialized, "CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR", !seen[IN_LOCAL],
               "nothing of another context in local memory", "a word that another context stored");
    check_that(memory_is_initialized, "CL_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR", !seen[IN_PRIVATE],
               "nothing of another context in private memory", "a word that another context stored");
    return TEST_PASS;
}
