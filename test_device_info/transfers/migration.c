/* Migrating memory objects and SVM. Where they lie cannot be seen, only that they keep their contents. */
#include "transfers.h"

RULE(migration_works, .level = MUST, .spec = "api#clEnqueueMigrateMemObjects", .binds = "OpenCL 1.2 and later",
     .text = "Memory objects keep their contents when they migrate, unless the flags give those up, and stay usable.");
RULE(migration_errors, .level = MUST, .spec = "api#clEnqueueMigrateMemObjects", .binds = "OpenCL 1.2 and later",
     .text = "Migration refuses an empty or NULL list, a NULL or foreign object, and unknown flags.");
RULE(svm_migration_works, .level = MUST, .spec = "api#clEnqueueSVMMigrateMem", .binds = "OpenCL 2.1 and later",
     .text = "SVM keeps its contents when whole allocations or ranges migrate, unless the flags give those up.");
RULE(svm_migration_errors, .level = MUST, .spec = "api#clEnqueueSVMMigrateMem", .binds = "OpenCL 2.1 and later",
     .text = "Migrating SVM refuses an empty or NULL list, a range outside its allocation, and unknown flags.");

enum { MOST_STORES = 6 };

/* All stores are memory objects, or all are SVM. */
struct migration {
    struct store *stores[MOST_STORES];
    cl_uint count;
    cl_mem_migration_flags flags;
    cl_mem objects[MOST_STORES];
    const void *pointers[MOST_STORES];
    size_t sizes[MOST_STORES];
    bool null_list;
    bool null_sizes;
};

static const cl_mem_migration_flags every_flag[] = { CL_MIGRATE_MEM_OBJECT_HOST, 0,
                                                     CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
                                                     CL_MIGRATE_MEM_OBJECT_HOST |
                                                         CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED };

static bool is_svm(const struct migration *migration)
{
    return migration->stores[0]->kind.class == SVM;
}

static const char *subject_of(const struct migration *migration, const char *part)
{
    return text("%s:%s", is_svm(migration) ? "clEnqueueSVMMigrateMem" : "clEnqueueMigrateMemObjects", part);
}

/* NULL if no store could be made. */
static struct migration *new_migration(struct test_env env, const struct store_kind *kinds, size_t count)
{
    struct migration *migration = scratch(sizeof *migration);
    for (size_t i = 0; i < count; i++) {
        struct store *store = new_store(env, kinds[i]);
        if (!store)
            continue;
        migration->objects[migration->count] = store->object;
        migration->pointers[migration->count] = store->address;
        migration->sizes[migration->count] = store->size;
        migration->stores[migration->count++] = store;
    }
    return migration->count ? migration : NULL;
}

static cl_int enqueue_migration(const struct work *work, cl_event *event)
{
    struct migration *migration = work->data;
    if (is_svm(migration))
        return clEnqueueSVMMigrateMem(work->queue, migration->count, migration->null_list ? NULL : migration->pointers,
                                      migration->null_sizes ? NULL : migration->sizes, migration->flags,
                                      work->wait_count, work->wait_list, event);
    return clEnqueueMigrateMemObjects(work->queue, migration->count, migration->null_list ? NULL : migration->objects,
                                      migration->flags, work->wait_count, work->wait_list, event);
}

/* Nothing says that the caller may reuse the arrays before the command has run. */
static struct test_outcome migrate(struct test_env env, const struct migration *migration)
{
    for (size_t i = 0; i < migration->count; i++)
        TRY(rewrite_store(env, migration->stores[i]));
    struct migration *given = scratch_copy(migration, sizeof *migration);
    struct work work = { .queue = env.queue, .enqueue = enqueue_migration, .data = given };
    TRY(enqueue_migration(&work, NULL));
    TRY(clFinish(env.queue));
    for (size_t i = 0; i < migration->count; i++) {
        struct store *store = migration->stores[i];
        /* The parent of what was given up has nothing to compare either. */
        struct store alone = *store;
        if (migration->flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) {
            alone.parent = NULL;
            TRY(rewrite_store(env, store));
        }
        TRY(store_is_right(env, &alone, store_text(store->kind)));
    }
    return OUTCOME_OK;
}

static void check_flags(struct test_env env, struct migration migration, const char *part, const char *what)
{
    for (size_t i = 0; i < ARRAY_COUNT(every_flag); i++) {
        migration.flags = every_flag[i];
        if (!check_outcome_by(
                is_svm(&migration) ? &rule_svm_migration_works : &rule_migration_works, subject_of(&migration, part),
                text("a migration of %s with flags of %s", what, bits_text("cl_mem_migration_flags", migration.flags)),
                migrate(env, &migration)))
            return;
    }
}

static cl_int try_migration(struct test_env env, struct migration migration)
{
    if (!succeeded(use_new_queue(&env, 0), "creating a queue"))
        return CL_BLOCKED;
    struct work work = { env.queue, enqueue_migration, .data = scratch_copy(&migration, sizeof migration) };
    cl_int error = enqueue_migration(&work, NULL);
    clFinish(env.queue);
    return error;
}

static void refuse(struct test_env env, struct migration bad, const char *part, const char *situation, cl_int code)
{
    expect_error_by(is_svm(&bad) ? &rule_svm_migration_errors : &rule_migration_errors, subject_of(&bad, part),
                    situation, try_migration(env, bad), code);
}

static void check_call(struct test_env env, struct migration *valid, const char *function, cl_command_type type)
{
    const struct command_case command = { function, type, .work = { .enqueue = enqueue_migration, .data = valid } };
    check_commands(env, &command, 1);
    struct migration bad = *valid;
    bad.count = 0;
    refuse(env, bad, "count_0", "a count of 0", CL_INVALID_VALUE);
    bad = *valid;
    bad.null_list = true;
    refuse(env, bad, "null_list", "a NULL list", CL_INVALID_VALUE);
    bad = *valid;
    bad.flags = UNKNOWN_FLAG;
    refuse(env, bad, "unknown_flag", "an unknown flag", CL_INVALID_VALUE);
}

static const struct store_kind two_buffers[] = { { .class = BUFFER },
                                                 { BUFFER, "over_host", .flags = CL_MEM_USE_HOST_PTR } };

TEST(migration, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "Buffers and images keep their contents when they migrate")
{
    const struct store_kind sub_buffer = { BUFFER, "sub_buffer", .in_buffer = true };
    const struct store_kind images[] = { image_kind(CL_MEM_OBJECT_IMAGE2D), image_kind(CL_MEM_OBJECT_IMAGE3D),
                                         image_kind(CL_MEM_OBJECT_IMAGE1D_BUFFER), two_buffers[0] };
    const struct {
        const char *part;
        const char *what;
        const struct store_kind *kinds;
        size_t count;
    } lists[] = { { "buffers", "two buffers", two_buffers, ARRAY_COUNT(two_buffers) },
                  { "sub_buffer", "a sub-buffer", &sub_buffer, 1 },
                  { "images", "images and a buffer", images, has_images(test_env) ? ARRAY_COUNT(images) : 0 } };
    for (size_t i = 0; i < ARRAY_COUNT(lists); i++) {
        struct migration *migration = new_migration(test_env, lists[i].kinds, lists[i].count);
        if (migration)
            check_flags(test_env, *migration, lists[i].part, lists[i].what);
    }
    return TEST_PASS;
}

static struct test_outcome hand_over(const struct test_env pair[2], struct store *store, bool migrates)
{
    for (size_t from = 0; from < 2; from++) {
        TRY(rewrite_store(pair[from], store));
        if (migrates)
            TRY(clEnqueueMigrateMemObjects(pair[!from].queue, 1, &store->object, 0, 0, NULL, NULL));
        TRY(store_is_right(pair[!from], store, "the object, as the other device reads it"));
    }
    return OUTCOME_OK;
}

TEST(migration_between_devices, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "What one device of a context writes, another reads, with and without a migration")
{
    const struct store_kind kinds[] = { two_buffers[0], two_buffers[1], SUB_BUFFER_KIND,
                                        image_kind(CL_MEM_OBJECT_IMAGE2D) };
    struct test_env pair[2];
    test_error(in_two_device_context(device, NULL, pair), "making a context of two devices");
    if (!HAS_VERSION(pair[1], 1, 2) || sub_buffer_alignment(pair[0]) % sub_buffer_alignment(pair[1]) != 0)
        return skip_test("the second device is older, or needs a larger alignment");
    for (size_t i = 0; i < 2 * ARRAY_COUNT(kinds); i++) {
        bool migrates = i % 2;
        /* A context lists the formats of all its devices together, and only a custom device may lack this one. */
        if (kinds[i / 2].class == IMAGE &&
            (!has_images(pair[1]) || (device_type(pair[1].device) & CL_DEVICE_TYPE_CUSTOM)))
            continue;
        struct store *store = new_store(pair[0], kinds[i / 2]);
        if (store)
            check_outcome(migration_works, migrates ? "clEnqueueMigrateMemObjects:other_device" : "other_device",
                          text("%s that goes to another device and back", store_text(store->kind)),
                          hand_over(pair, store, migrates));
    }
    return TEST_PASS;
}

TEST(migration_calls, .needs = "CL_VERSION_1_2", .cost = 1, .shares_spare_context = true,
     .summary = "A migration has its event, follows its wait list, and refuses bad arguments")
{
    struct migration *valid = new_migration(test_env, two_buffers, ARRAY_COUNT(two_buffers));
    if (!valid)
        return TEST_PASS;
    check_call(test_env, valid, "clEnqueueMigrateMemObjects", CL_COMMAND_MIGRATE_MEM_OBJECTS);
    struct migration bad = *valid;
    bad.objects[bad.count - 1] = NULL;
    refuse(test_env, bad, "null_object", "NULL after a valid object", CL_INVALID_MEM_OBJECT);
    struct test_env other = test_env;
    test_error(spare_context(device, &other.context), "making another context");
    test_error(new_buffer(other, STORE_SIZE, NULL, &bad.objects[bad.count - 1]), "creating a buffer");
    refuse(test_env, bad, "foreign", "an object of another context after a valid one", CL_INVALID_CONTEXT);
    return TEST_PASS;
}

TEST(svm_migration, .needs = "CL_VERSION_2_1", .setup = needs_svm, .cost = 1, .shares_spare_context = true,
     .summary = "SVM keeps its contents when it migrates, and bad ranges are refused")
{
    const struct store_kind kinds[] = { { .class = SVM },
                                        { SVM, "fine", .flags = CL_MEM_SVM_FINE_GRAIN_BUFFER },
                                        { .class = SVM } };
    struct migration *valid = new_migration(test_env, kinds, ARRAY_COUNT(kinds));
    if (!valid)
        return TEST_PASS;
    check_flags(test_env, *valid, "whole", "whole allocations");
    struct migration inner = *valid;
    for (size_t i = 0; i < inner.count; i++) {
        inner.pointers[i] = inner.stores[i]->address + 100;
        inner.sizes[i] = STORE_SIZE - 100 - i;
    }
    check_flags(test_env, inner, "ranges", "ranges within allocations");
    struct migration changed = inner;
    changed.null_sizes = true;
    check_flags(test_env, changed, "null_sizes", "pointers into allocations, with NULL for the sizes,");
    changed = inner;
    changed.sizes[0] = 0;
    check_flags(test_env, changed, "size_0", "a pointer into an allocation, with a size of 0,");

    check_call(test_env, valid, "clEnqueueSVMMigrateMem", CL_COMMAND_SVM_MIGRATE_MEM);
    changed = inner;
    changed.sizes[changed.count - 1] += changed.count;
    refuse(test_env, changed, "out_of_bounds", "a range one byte past its allocation", CL_INVALID_VALUE);
    return TEST_PASS;
}
