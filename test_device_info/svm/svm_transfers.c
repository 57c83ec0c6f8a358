/* The effect of copying, filling and mapping each kind of SVM, and buffers over it. */
#include "transfers/shapes.h"

DECLARE_RULE(svm_map_errors);
RULE(svm_buffer_size_enforced, .level = MUST, .spec = "api#clCreateBuffer", .binds = "OpenCL 2.0 and later",
     .text = "A buffer that is larger than the SVM allocation it is made from is refused with CL_INVALID_BUFFER_SIZE.");

static const struct store_kind kinds[] = {
    { .class = SVM },
    { SVM, "fine", .flags = CL_MEM_SVM_FINE_GRAIN_BUFFER },
    { SVM, "system", .from_system = true },
};

static void check_copies(struct test_env env, struct store_kind kind)
{
    const struct transfer_command *copy = command_of_type(CL_COMMAND_SVM_MEMCPY);
    const struct store_kind host = { .class = HOST_MEMORY };
    struct store *svm = new_store(env, kind);
    if (!svm || !check_transfer(env, transfer_between(env, copy, svm, new_store(env, host)), "to_host", NULL) ||
        !check_transfer(env, transfer_between(env, copy, new_store(env, host), svm), "from_host", NULL))
        return;
    for (size_t end = 0; end < ENDS && (svm = new_store(env, kind)); end++) {
        struct transfer *transfer = transfer_between(env, copy, svm, svm);
        const char *place = end == TO ? "after" : "before";
        size_t *moved = &transfer->ends[end].origin[0];
        *moved = transfer->ends[!end].origin[0] + transfer->region[0];
        check_transfer(env, transfer, "adjacent", text("a destination right %s the source", place));
        --*moved;
        refuse_transfer(
            env, copy->errors, *transfer, "overlap",
            text("a destination %s the source that overlaps it by one byte, in %s", place, store_text(kind)),
            (const cl_int[2]){ CL_MEM_COPY_OVERLAP });
    }
}

TEST(svm_transfers, .setup = needs_svm, .cost = 1, .summary = "Copies, fills and mappings reach their range of SVM")
{
    struct command_list commands = commands_of_family(test_env, SVM);
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        for (size_t j = 0; j < commands.count; j++)
            check_usual_shapes(test_env, commands.items[j], kinds[i]);
        check_copies(test_env, kinds[i]);
    }
    const struct store_kind host = { .class = HOST_MEMORY };
    struct store *source = new_store(test_env, host);
    check_transfer(
        test_env, transfer_between(test_env, command_of_type(CL_COMMAND_SVM_MEMCPY), source, new_store(test_env, host)),
        "host_to_host", NULL);
    expect_error(svm_map_errors, "clEnqueueSVMUnmap:null", "a NULL pointer",
                 clEnqueueSVMUnmap(queue, NULL, 0, NULL, NULL), CL_INVALID_VALUE);
    return TEST_PASS;
}

static struct test_outcome create_buffer(struct test_env env, const struct store *svm, struct mem_facts facts,
                                         cl_mem *buffer)
{
    cl_int error;
    TRY(CREATED(*buffer, clCreateBuffer(env.context, facts.flags, facts.size, facts.host, &error), error));
    return buffer_holds(env, *buffer, 0, svm->expected, facts.size);
}

static struct test_outcome share_memory(struct test_env env, struct store *svm, cl_mem buffer)
{
    struct store view = *svm;
    view.kind = (struct store_kind){ BUFFER, .flags = CL_MEM_USE_HOST_PTR };
    view.object = buffer;
    TRY(rewrite_store(env, &view));
    TRY(store_is_right(env, svm, "the SVM, after the buffer was written"));
    TRY(rewrite_store(env, svm));
    return store_is_right(env, &view, "the buffer, after the SVM was written");
}

/* The SVM is the application's, and stays so when the buffer goes. */
static struct test_outcome outlive_buffer(struct test_env env, struct store_kind kind)
{
    struct store *svm = new_store(env, kind);
    cl_mem buffer;
    if (!svm)
        return outcome_of(CL_BLOCKED);
    TRY(create_buffer(env, svm,
                      (struct mem_facts){ .flags = CL_MEM_USE_HOST_PTR, .size = svm->size, .host = svm->address },
                      &buffer));
    TRY(clFinish(env.queue));
    TRY(clReleaseMemObject(buffer));
    /* Memory that was freed tends to be given out again. */
    const struct store *later = new_store(env, kind);
    struct test_outcome outcome = later && later->address == svm->address
                                      ? WRONG("it was freed: clSVMAlloc gave its address again")
                                      : store_is_right(env, svm, "the SVM");
    if (outcome.kind != OUTCOME_SUCCEEDED)
        keep_object(svm->address); /* it must not be freed twice */
    return outcome;
}

static void check_sub_buffer(struct test_env env, cl_mem buffer, struct mem_facts facts)
{
    size_t origin = sub_buffer_alignment(env) < facts.size ? sub_buffer_alignment(env) : 0;
    facts.kind = "svm_sub_buffer";
    facts.situation = text("a sub-buffer of %s", facts.situation);
    facts.parent = buffer;
    facts.offset = origin;
    facts.size -= origin;
    facts.host = (unsigned char *)facts.host + origin;
    cl_mem part;
    if (succeeded(new_sub_buffer(buffer, 0, (cl_buffer_region){ origin, facts.size }, &part), "creating a sub-buffer"))
        check_mem_info(env, part, facts);
}

static void check_buffer(struct test_env env, struct store_kind kind, cl_mem_flags source, size_t size)
{
    /* The host may read coarse-grained memory only while it is mapped, so only fine-grained memory is copied. */
    bool uses = source == CL_MEM_USE_HOST_PTR;
    struct store *svm = uses || kind.flags ? new_store(env, kind) : NULL;
    if (!svm)
        return;
    const struct mem_facts facts = { uses ? "svm_buffer" : "copy_of_svm",
                                     text("a buffer with %s of %s %s", flags_text(source),
                                          size < svm->size ? "a part of" : "all of", store_text(kind)),
                                     CL_MEM_OBJECT_BUFFER,
                                     CL_MEM_READ_WRITE | source,
                                     .size = size,
                                     .host = svm->address,
                                     .uses_svm = uses };
    cl_mem buffer = NULL;
    if (size > svm->size) {
        cl_int error;
        /* Updates of OpenCL 3.0 named the code, and added the copy. */
        expect_error_by(
            listed_since(env, uses ? OPENCL_VERSION(3, 0) : OPENCL_VERSION(3, 1), &rule_svm_buffer_size_enforced),
            text("clCreateBuffer:%s", flags_text(source)), text("one byte more than %s", store_text(kind)),
            CREATING(clCreateBuffer(env.context, facts.flags, size, facts.host, &error), error),
            CL_INVALID_BUFFER_SIZE);
    } else if (check_outcome(buffer_created, text("clCreateBuffer:%s", facts.kind), facts.situation,
                             create_buffer(env, svm, facts, &buffer))) {
        check_mem_info(env, buffer, facts);
        if (uses)
            check_sub_buffer(env, buffer, facts);
        if (!uses || size != svm->size)
            return;
        check_outcome(buffer_created, "clCreateBuffer:shares_svm", text("shared memory behind %s", facts.situation),
                      share_memory(env, svm, buffer));
        check_outcome(buffer_created, "clReleaseMemObject:keeps_svm", text("SVM that outlasts %s", facts.situation),
                      outlive_buffer(env, kind));
    }
}

TEST(svm_buffers, .setup = needs_svm, .cost = 1, .summary = "A buffer over SVM shares that memory, and says so")
{
    static const size_t sizes[] = { STORE_SIZE, STORE_SIZE / 2, STORE_SIZE + 1 };
    for (size_t i = 0; i < ARRAY_COUNT(kinds) && !kinds[i].from_system; i++) {
        for (size_t j = 0; j < ARRAY_COUNT(sizes); j++) {
            check_buffer(test_env, kinds[i], CL_MEM_USE_HOST_PTR, sizes[j]);
            check_buffer(test_env, kinds[i], CL_MEM_COPY_HOST_PTR, sizes[j]);
        }
    }
    return TEST_PASS;
}
