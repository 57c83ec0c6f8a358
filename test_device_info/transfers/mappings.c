/* Several mappings of one object: their count, their overlap, and unmapping the wrong one. */
#include "transfers.h"

RULE(unmap_errors, .level = MUST, .spec = "api#clEnqueueUnmapMemObject",
     .text = "Unmapping refuses a NULL or foreign object, and a pointer that is not a current mapping of the object. "
             "A refused call ends no mapping.");

/* Host memory can always be mapped. */
static const struct store_kind kinds[] = {
    { BUFFER, "buffer", .flags = CL_MEM_ALLOC_HOST_PTR },
    { BUFFER, "over_host", .flags = CL_MEM_USE_HOST_PTR },
    { BUFFER, "sub_buffer", CL_MEM_ALLOC_HOST_PTR, .in_buffer = true },
    { IMAGE, "image2d", CL_MEM_ALLOC_HOST_PTR, .type = CL_MEM_OBJECT_IMAGE2D },
    { IMAGE, "image3d", CL_MEM_USE_HOST_PTR, .type = CL_MEM_OBJECT_IMAGE3D },
    { IMAGE, "image1d_buffer", CL_MEM_ALLOC_HOST_PTR, CL_MEM_OBJECT_IMAGE1D_BUFFER, .in_buffer = true },
};

static struct transfer *new_mapping(struct test_env env, struct store_kind kind)
{
    return new_transfer(env, command_of_type(kind.class == IMAGE ? CL_COMMAND_MAP_IMAGE : CL_COMMAND_MAP_BUFFER), kind);
}

/* Of two elements on the first axis. */
static struct transfer *mapping_at(const struct transfer *usual, size_t start, cl_map_flags flags)
{
    struct transfer *transfer = scratch_copy(usual, sizeof *usual);
    transfer->ends[FROM].origin[0] = start;
    transfer->region[0] = 2;
    transfer->map_flags = flags;
    return transfer;
}

static struct test_outcome call_and_finish(struct test_env env, cl_int (*enqueue)(const struct work *, cl_event *),
                                           struct transfer *transfer)
{
    struct work work = work_of(env, transfer);
    TRY(enqueue(&work, NULL));
    return outcome_of(clFinish(env.queue));
}

/* The answer may be stale, which explains any count up to the `most` that the object has had. */
static void check_count(struct test_env env, const struct store *store, const char *state, cl_uint count, cl_uint most)
{
    struct answer seen;
    struct info_source source = mem_info_source(env.device, store->object, text("mapped_%s", store->kind.name),
                                                text("%s that is %s", store_text(store->kind), state));
    check_info(source, INFO_ROWS({ CL_MEM_MAP_COUNT, EXPECT_ANY(cl_uint), .varies = true, .into = &seen },
                                 { CL_MEM_HOST_PTR, EXPECT(void *, store->address),
                                   .left_out = !HAS_VERSION(env, 1, 2) || store->parent }));
    if (seen.bytes)
        check_info(source, INFO_ROWS({ CL_MEM_MAP_COUNT, EXPECT(cl_uint, count), .only_value = true,
                                       .unclear = answer_element(seen, 0) <= most }));
}

/* The first two are the same region, for which a driver may give one pointer. */
static struct test_outcome map_for_reading(struct test_env env, const struct transfer *usual)
{
    const struct store *store = usual->ends[FROM].store;
    static const char *const states[] = { "unmapped again", "mapped once", "mapped twice", "mapped three times" };
    struct transfer *mappings[] = { mapping_at(usual, 1, CL_MAP_READ), mapping_at(usual, 1, CL_MAP_READ),
                                    mapping_at(usual, 2, CL_MAP_READ) };
    for (cl_uint i = 0; i < ARRAY_COUNT(mappings); i++) {
        TRY(call_and_finish(env, enqueue_transfer, mappings[i]));
        check_count(env, store, states[i + 1], i + 1, i + 1);
    }
    for (cl_uint i = 0, left = ARRAY_COUNT(mappings) - 1; i < ARRAY_COUNT(mappings); i++, left--) {
        TRY(verify_transfer(env, mappings[i]));
        check_count(env, store, left ? text("still %s", states[left]) : states[0], left, ARRAY_COUNT(mappings));
    }
    return OUTCOME_OK;
}

/* The second ends where the first begins, and the third begins where the first ends. */
static struct test_outcome map_for_writing(struct test_env env, const struct transfer *usual)
{
    const struct store *store = usual->ends[FROM].store;
    struct transfer *mappings[] = { mapping_at(usual, 3, CL_MAP_READ | CL_MAP_WRITE),
                                    mapping_at(usual, 1, CL_MAP_WRITE), mapping_at(usual, 5, CL_MAP_WRITE) };
    for (size_t i = 0; i < ARRAY_COUNT(mappings); i++)
        TRY(call_and_finish(env, enqueue_transfer, mappings[i]));
    struct test_outcome used[] = { use_mapping(mappings[0]), use_mapping(mappings[1]), use_mapping(mappings[2]) };
    for (size_t i = 0; i < ARRAY_COUNT(mappings); i++)
        TRY(call_and_finish(env, enqueue_unmap, mappings[i]));
    for (size_t i = 0; i < ARRAY_COUNT(used); i++)
        TRY(used[i]);
    return store_is_right(env, store, "the memory after both were unmapped");
}

static void refuse_overlap(struct test_env env, const struct transfer *usual)
{
    const struct store *store = usual->ends[FROM].store;
    struct transfer *first = mapping_at(usual, 1, CL_MAP_WRITE);
    if (!succeeded(call_and_finish(env, enqueue_transfer, first), "mapping for writing"))
        return;
    refuse_transfer(env, listed_since(env, OPENCL_VERSION(2, 0), first->command->errors),
                    *mapping_at(usual, 2, CL_MAP_WRITE), "overlap",
                    text("overlapping mappings for writing, of %s", store_text(store->kind)),
                    (const cl_int[2]){ CL_INVALID_OPERATION });
    succeeded(call_and_finish(env, enqueue_unmap, first), "unmapping");
}

TEST(several_mappings, .cost = 1,
     .summary = "An object counts its mappings, which may overlap for reading and must not for writing")
{
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        const struct transfer *usual = new_mapping(test_env, kinds[i]);
        if (!usual)
            continue;
        const char *name = store_text(kinds[i]);
        check_outcome_by(usual->command->works, transfer_subject(usual, "several_readers"),
                         text("overlapping mappings for reading, of %s", name), map_for_reading(test_env, usual));
        if ((usual = new_mapping(test_env, kinds[i])))
            check_outcome_by(usual->command->works, transfer_subject(usual, "several_writers"),
                             text("adjacent mappings for writing, of %s", name), map_for_writing(test_env, usual));
        /* Before OpenCL 1.2 this was undefined. */
        if (HAS_VERSION(test_env, 1, 2) && (usual = new_mapping(test_env, kinds[i])))
            refuse_overlap(test_env, usual);
    }
    return TEST_PASS;
}

enum bad_unmap { NULL_OBJECT, FOREIGN_QUEUE, NULL_POINTER, OTHER_OBJECT, INNER_POINTER, TWICE };

/* Each call has a mapping of its own, since a driver that accepts it may end that. */
static cl_int unmap_wrongly(struct test_env env, struct store_kind kind, enum bad_unmap bad)
{
    if (!succeeded(use_new_queue(&env, 0), "creating a queue"))
        return CL_BLOCKED;
    const struct transfer *usual = new_mapping(env, kind);
    struct store *other = new_store(env, kind);
    struct test_env used = env;
    if (!usual || !other || (bad == FOREIGN_QUEUE && !succeeded(use_spare_context(&used), "making another context")))
        return CL_BLOCKED;
    struct transfer *mapping = mapping_at(usual, 0, CL_MAP_READ);
    if (!succeeded(call_and_finish(env, enqueue_transfer, mapping), "mapping for reading") ||
        (bad == TWICE && !succeeded(call_and_finish(env, enqueue_unmap, mapping), "unmapping")))
        return CL_BLOCKED;
    cl_mem object = bad == OTHER_OBJECT ? other->object : usual->ends[FROM].store->object;
    unsigned char *pointer = mapping->mapping.address + (bad == INNER_POINTER);
    cl_int error = clEnqueueUnmapMemObject(used.queue, bad == NULL_OBJECT ? NULL : object,
                                           bad == NULL_POINTER ? NULL : pointer, 0, NULL, NULL);
    clFinish(used.queue);
    if (error != CL_SUCCESS && bad != TWICE)
        succeeded(call_and_finish(env, enqueue_unmap, mapping), "unmapping");
    return error;
}

static struct test_outcome unmap_after_refusal(struct test_env env, struct transfer *mapping)
{
    cl_event no_event = NULL;
    struct work bad = work_of(env, mapping);
    bad.wait_list = &no_event;
    TRY(call_and_finish(env, enqueue_transfer, mapping));
    /* The test of its events judges a call that is accepted. */
    return enqueue_unmap(&bad, NULL) == CL_SUCCESS ? outcome_of(clFinish(env.queue))
                                                   : call_and_finish(env, enqueue_unmap, mapping);
}

TEST(unmap_errors, .cost = 1, .shares_spare_context = true,
     .summary = "Unmapping refuses a bad object, and a pointer that is not mapped")
{
    static const struct {
        const char *part;
        const char *situation;
        cl_int error;
    } calls[] = {
        [NULL_OBJECT] = { "null_object", "a NULL object", CL_INVALID_MEM_OBJECT },
        [FOREIGN_QUEUE] = { "foreign", "a queue of another context", CL_INVALID_CONTEXT },
        [NULL_POINTER] = { "null_pointer", "a NULL pointer", CL_INVALID_VALUE },
        [OTHER_OBJECT] = { "other_object", "the mapping of another object", CL_INVALID_VALUE },
        [INNER_POINTER] = { "inner_pointer", "a pointer into the mapping", CL_INVALID_VALUE },
        [TWICE] = { "twice", "a mapping that has ended", CL_INVALID_VALUE },
    };
    const struct store_kind tried[] = { kinds[0], kinds[3] };
    for (size_t i = 0; i < ARRAY_COUNT(tried); i++) {
        for (enum bad_unmap bad = 0; bad < ARRAY_COUNT(calls) && has_store_kind(test_env, tried[i]); bad++)
            expect_error(unmap_errors, text("clEnqueueUnmapMemObject:%s", calls[bad].part),
                         text("%s, with %s", calls[bad].situation, store_text(tried[i])),
                         unmap_wrongly(test_env, tried[i], bad), calls[bad].error);
    }
    struct transfer *mapping = new_mapping(test_env, kinds[0]);
    if (mapping)
        check_outcome(unmap_errors, "clEnqueueUnmapMemObject:after_refusal",
                      "a mapping that outlasts a call with a bad wait list", unmap_after_refusal(test_env, mapping));
    return TEST_PASS;
}
