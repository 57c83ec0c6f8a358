/* The forerunner of clEnqueueMigrateMemObjects. */
#include "testlib.h"

#define MIGRATION "cl_ext_migrate_memobject"
#define FUNCTION "clEnqueueMigrateMemObjectEXT"

RULE(ext_migration_works, .level = MUST, .spec = "api#" MIGRATION, .binds = MIGRATION,
     .text = "Memory objects keep their contents when they migrate.");
RULE(ext_migration_errors, .level = SHOULD, .spec = "api#" MIGRATION, .binds = MIGRATION,
     .text = "An empty or NULL list, a NULL or foreign object and unknown flags should be refused as by the core "
             "function. The specification lists no errors for this one.");

enum { SIZE = 100 };

static cl_int enqueue_migration(const struct work *work, cl_event *event)
{
    cl_mem buffer = work->data;
    return clEnqueueMigrateMemObjectEXT(work->queue, 1, &buffer, 0, work->wait_count, work->wait_list, event);
}

static struct test_outcome keeps_contents(struct test_env env, const cl_mem buffers[2],
                                          cl_mem_migration_flags_ext flags)
{
    TRY(clEnqueueMigrateMemObjectEXT(env.queue, 2, buffers, flags, 0, NULL, NULL));
    TRY(buffer_holds(env, buffers[0], 0, new_pattern(SIZE, 0), SIZE));
    return buffer_holds(env, buffers[1], 0, new_pattern(SIZE, 1), SIZE);
}

TEST(ext_migration, .needs = MIGRATION, .cost = 1, .summary = "Buffers migrate by the extension's command")
{
    cl_mem buffers[2];
    cl_mem foreign;
    struct test_env other = test_env;
    for (cl_uint i = 0; i < 2; i++)
        test_error(new_buffer(test_env, SIZE, new_pattern(SIZE, i), &buffers[i]), "creating a buffer");
    check_outcome(ext_migration_works, FUNCTION ":to_host", "two buffers that migrate to the host",
                  keeps_contents(test_env, buffers, CL_MIGRATE_MEM_OBJECT_HOST_EXT));
    check_outcome(ext_migration_works, FUNCTION ":to_device", "two buffers that migrate to the device",
                  keeps_contents(test_env, buffers, 0));
    const struct command_case command = { FUNCTION, CL_COMMAND_MIGRATE_MEM_OBJECT_EXT,
                                          .work = { .enqueue = enqueue_migration, .data = buffers[0] } };
    check_commands(test_env, &command, 1);

    test_error(use_spare_context(&other), "creating a second context");
    test_error(new_buffer(other, SIZE, NULL, &foreign), "creating a buffer");
    const cl_mem with_null[] = { buffers[0], NULL };
    const struct {
        const char *part;
        const char *situation;
        cl_uint count;
        const cl_mem *list;
        cl_mem_migration_flags_ext flags;
        cl_int code;
    } cases[] = {
        { "count_0", "no objects", 0, buffers, 0, CL_INVALID_VALUE },
        { "null_list", "a NULL list", 1, NULL, 0, CL_INVALID_VALUE },
        { "flags", "an unknown flag", 1, buffers, 1 << 20, CL_INVALID_VALUE },
        { "null_object", "a NULL object after a valid one", 2, with_null, 0, CL_INVALID_MEM_OBJECT },
        { "foreign_object", "an object of another context", 1, &foreign, 0, CL_INVALID_CONTEXT },
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++)
        expect_error(ext_migration_errors, text(FUNCTION ":%s", cases[i].part), cases[i].situation,
                     clEnqueueMigrateMemObjectEXT(queue, cases[i].count, cases[i].list, cases[i].flags, 0, NULL, NULL),
                     cases[i].code);
    return TEST_PASS;
}
