/* Allocating SVM, and freeing it at once or by a command. */
#include <string.h>

#include "buffers/memory_objects.h"

#define SINCE_2_0 .binds = "OpenCL 2.0 and later"

SHARED_RULE(
    svm_allocated, .level = MUST, .spec = "api#clSVMAlloc", SINCE_2_0,
    .text = "Valid arguments give SVM of its own at the alignment asked for, or else at that of the largest type.");
RULE(svm_allocation_errors, .level = MUST, .spec = "api#clSVMAlloc", SINCE_2_0,
     .text = "Allocating SVM gives NULL for a bad context, flags, size or alignment.");
RULE(svm_free_works, .level = MUST, .spec = "api#clEnqueueSVMFree", SINCE_2_0,
     .text =
         "When the command runs, it frees the pointers that its array held during the call, and no others. With a "
         "callback it hands them to that, once, with the queue and the user's data. Freeing nothing has no effect.");
RULE(svm_free_errors, .level = MUST, .spec = "api#clEnqueueSVMFree", SINCE_2_0,
     .text = "The command that frees SVM refuses a count without an array, and an array with a count of 0.");

enum { SIZE = 200, POINTERS = 3 };

static struct test_outcome allocate(struct test_env env, cl_svm_mem_flags flags, size_t size, cl_uint alignment,
                                    void **address)
{
    *address = clSVMAlloc(env.context, flags, size, alignment);
    return *address ? OUTCOME_OK : WRONG("NULL from clSVMAlloc");
}

static struct test_outcome write_svm(struct test_env env, void *address, size_t size, cl_uint seed)
{
    return outcome_of(clEnqueueSVMMemcpy(env.queue, CL_TRUE, address, new_pattern(size, seed), size, 0, NULL, NULL));
}

static struct test_outcome svm_holds(struct test_env env, const void *address, size_t size, cl_uint seed,
                                     const char *what)
{
    void *seen = scratch(size);
    TRY(clEnqueueSVMMemcpy(env.queue, CL_TRUE, seen, address, size, 0, NULL, NULL));
    return memcmp(seen, new_pattern(size, seed), size) == 0 ? OUTCOME_OK : WRONG("%s has lost its data", what);
}

/* Several, of odd sizes, so that none is aligned by chance. */
static struct test_outcome allocate_several(struct test_env env, cl_svm_mem_flags flags, cl_uint alignment)
{
    static const size_t sizes[] = { 1, 3, 17, 33, 129, 1 };
    void *addresses[ARRAY_COUNT(sizes)];
    size_t least = alignment ? alignment : largest_type_size(env);
    for (cl_uint i = 0; i < ARRAY_COUNT(sizes); i++) {
        TRY(allocate(env, flags, sizes[i], alignment, &addresses[i]));
        if ((uintptr_t)addresses[i] % least != 0)
            return WRONG("an address that is no multiple of %zu", least);
        TRY(write_svm(env, addresses[i], sizes[i], i));
    }
    for (cl_uint i = 0; i < ARRAY_COUNT(sizes); i++) {
        TRY(svm_holds(env, addresses[i], sizes[i], i, "an allocation"));
        clSVMFree(env.context, addresses[i]);
    }
    return OUTCOME_OK;
}

static void check_level(struct test_env env, cl_svm_mem_flags level)
{
    static const cl_svm_mem_flags accesses[] = { 0, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY };
    for (cl_uint alignment = 1; alignment <= largest_type_size(env); alignment *= 2)
        check_outcome(svm_allocated, "clSVMAlloc:alignment",
                      text("SVM with %s at an alignment of %u", bits_text("cl_svm_mem_flags", level), alignment),
                      allocate_several(env, level | CL_MEM_READ_WRITE, alignment));
    for (size_t i = 0; i < ARRAY_COUNT(accesses); i++)
        check_outcome(svm_allocated, "clSVMAlloc",
                      text("SVM with %s at the default alignment", bits_text("cl_svm_mem_flags", level | accesses[i])),
                      allocate_several(env, level | accesses[i], 0));
}

TEST(svm_allocation, .setup = needs_svm, .cost = 1,
     .summary = "SVM is allocated with each flag and alignment, and not with bad ones")
{
    check_level(test_env, 0);
    if (memory_kind_is_claimed(device, MEMORY_SVM_FINE_BUFFER))
        check_level(test_env, CL_MEM_SVM_FINE_GRAIN_BUFFER);
    if (memory_kind_is_claimed(device, MEMORY_SVM_ATOMICS))
        check_level(test_env, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS);

    const struct {
        const char *part;
        const char *situation;
        cl_context context;
        cl_svm_mem_flags flags;
        size_t size;
        cl_uint alignment;
    } calls[] = {
        { "null_context", "a NULL context", NULL, CL_MEM_READ_WRITE, SIZE, 0 },
        { "size_0", "a size of 0", context, CL_MEM_READ_WRITE, 0, 0 },
        { "uneven_alignment", "an alignment of 3", context, CL_MEM_READ_WRITE, SIZE, 3 },
        { "uneven_alignment", "an alignment of 48", context, CL_MEM_READ_WRITE, SIZE, 48 },
        { "coarse_atomics", "atomics without fine grain", context, CL_MEM_READ_WRITE | CL_MEM_SVM_ATOMICS, SIZE, 0 },
        { "kernel_access", "read-write and read-only", context, CL_MEM_READ_WRITE | CL_MEM_READ_ONLY, SIZE, 0 },
        { "kernel_access", "read-write and write-only", context, CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY, SIZE, 0 },
        { "kernel_access", "read-only and write-only", context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, SIZE, 0 },
        { "buffer_flag", "CL_MEM_USE_HOST_PTR", context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, SIZE, 0 },
        { "unknown_flag", "an unknown flag", context, CL_MEM_READ_WRITE | UNKNOWN_FLAG, SIZE, 0 },
    };
    for (size_t i = 0; i < ARRAY_COUNT(calls); i++)
        check_outcome(
            svm_allocation_errors, text("clSVMAlloc:%s", calls[i].part), text("NULL for %s", calls[i].situation),
            clSVMAlloc(calls[i].context, calls[i].flags, calls[i].size, calls[i].alignment) ? WRONG("an allocation")
                                                                                            : OUTCOME_OK);
    return TEST_PASS;
}

/* One log for each pointer. The user's data is that of the queue and the count. */
static struct callback_log *pointer_logs[POINTERS];

static void CL_CALLBACK note_pointers(cl_command_queue queue, cl_uint count, void *pointers[], void *log)
{
    for (cl_uint i = 0; pointers && i < count && i < POINTERS; i++)
        log_callback(pointer_logs[i], pointers[i], CL_SUCCESS);
    log_callback(log, queue, (cl_int)count);
}

struct freeing {
    void *given[POINTERS];
    cl_uint count;
    struct callback_log *log; /* NULL for no callback */
};

static cl_int enqueue_free(const struct work *work, cl_event *event)
{
    struct freeing *freeing = work->data;
    cl_int error = clEnqueueSVMFree(work->queue, freeing->count, freeing->given, freeing->log ? note_pointers : NULL,
                                    freeing->log, work->wait_count, work->wait_list, event);
    if (error == CL_SUCCESS)
        freeing->count = 0;
    return error;
}

static struct test_outcome allocate_all(struct test_env env, void *addresses[POINTERS])
{
    for (cl_uint i = 0; i < POINTERS; i++) {
        TRY(allocate(env, CL_MEM_READ_WRITE, SIZE, 0, &addresses[i]));
        TRY(write_svm(env, addresses[i], SIZE, i));
    }
    return OUTCOME_OK;
}

static struct test_outcome all_are_usable(struct test_env env, void *const addresses[POINTERS], const char *what)
{
    /* Memory that was freed tends to be given out again. */
    for (cl_uint i = 0; i < 4 * POINTERS; i++) {
        void *fresh;
        TRY(allocate(env, CL_MEM_READ_WRITE, SIZE, 0, &fresh));
        for (size_t j = 0; j < POINTERS; j++) {
            if (fresh == addresses[j])
                return WRONG("%s was freed: clSVMAlloc gave its address again", what);
        }
    }
    for (cl_uint i = 0; i < POINTERS; i++)
        TRY(svm_holds(env, addresses[i], SIZE, i, what));
    return OUTCOME_OK;
}

/* While the command waits for a gate, the caller fills its array with `others`, if it has any. */
static struct test_outcome free_behind_gate(struct test_env env, struct freeing *freeing, void *const *others)
{
    struct work work = { .queue = env.queue, .enqueue = enqueue_free, .data = freeing };
    struct work pacer;
    cl_event gate;
    TRY(new_pacer(env, &pacer));
    TRY(hold_back(env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    if (others && is_enqueued(held))
        memcpy(freeing->given, others, sizeof freeing->given);
    if (freeing->log && !others)
        let_device_run(pacer);
    bool early = freeing->log && callback_calls(freeing->log).count;
    TRY(open_gate(gate));
    TRY(finish_background(held));
    return early ? WRONG("the callback ran while an event in the wait list was incomplete") : OUTCOME_OK;
}

static struct test_outcome free_by_callback(struct test_env env, void *const addresses[POINTERS], bool reuses_array)
{
    struct freeing *freeing = scratch(sizeof *freeing);
    *freeing = (struct freeing){ { addresses[0], addresses[1], addresses[2] }, POINTERS, new_callback_log() };
    for (size_t i = 0; i < POINTERS; i++)
        pointer_logs[i] = new_callback_log();
    void *const nothing[POINTERS] = { NULL };
    TRY(free_behind_gate(env, freeing, reuses_array ? nothing : NULL));
    /* It may be called asynchronously. */
    if (!is_called_within(freeing->log, 20 * PATIENCE_MILLISECONDS))
        return WRONG("the command completed, and the callback did not run with the user's data");
    struct callback_calls calls = callback_calls(freeing->log);
    if (calls.count > 1 || calls.object != env.queue || calls.status != POINTERS)
        return WRONG("%s", calls.count > 1 ? "more than one call" : "a call with another queue or count");
    for (size_t i = 0; i < POINTERS; i++) {
        const void *seen = callback_calls(pointer_logs[i]).object;
        if (seen != addresses[i])
            return WRONG("a callback with %s", seen ? "other pointers" : "NULL for a pointer");
    }
    return OUTCOME_OK;
}

static struct test_outcome free_svm_by_callback(struct test_env env, bool reuses_array)
{
    void *addresses[POINTERS];
    TRY(allocate_all(env, addresses));
    TRY(free_by_callback(env, addresses, reuses_array));
    /* Freeing them is left to the callback, which has not. */
    TRY(all_are_usable(env, addresses, "an allocation that was handed to the callback"));
    for (size_t i = 0; i < POINTERS; i++)
        clSVMFree(env.context, addresses[i]);
    return OUTCOME_OK;
}

static struct test_outcome free_without_callback(struct test_env env)
{
    struct freeing *freeing = scratch(sizeof *freeing);
    void *kept[POINTERS];
    freeing->count = POINTERS;
    TRY(allocate_all(env, freeing->given));
    TRY(allocate_all(env, kept));
    TRY(free_behind_gate(env, freeing, kept));
    struct test_outcome outcome = all_are_usable(env, kept, "an allocation that the array held only after the call");
    for (size_t i = 0; i < POINTERS && outcome.kind != OUTCOME_SUCCEEDED; i++)
        keep_object(kept[i]); /* it must not be freed twice */
    return outcome;
}

static struct test_outcome free_nothing(struct test_env env, bool by_command)
{
    void *kept[POINTERS];
    TRY(allocate_all(env, kept));
    if (by_command)
        TRY(clEnqueueSVMFree(env.queue, 0, NULL, NULL, NULL, 0, NULL, NULL));
    else
        clSVMFree(env.context, NULL);
    return all_are_usable(env, kept, "another allocation");
}

static struct test_outcome refill(struct test_env env, void *data)
{
    struct freeing *freeing = data;
    if (freeing->count == 0)
        TRY(allocate(env, CL_MEM_READ_WRITE, SIZE, 0, &freeing->given[0]));
    freeing->count = 1;
    return OUTCOME_OK;
}

TEST(svm_free, .setup = needs_svm, .cost = 1,
     .summary = "A command frees the SVM that it was given, or hands it to a callback")
{
    check_outcome(svm_free_works, "clEnqueueSVMFree:callback", "a callback for three allocations",
                  free_svm_by_callback(test_env, false));
    check_outcome(svm_free_works, "clEnqueueSVMFree:callback:reused_array",
                  "a callback, where the caller clears its array after the call", free_svm_by_callback(test_env, true));
    check_outcome(svm_free_works, "clEnqueueSVMFree:reused_array",
                  "no callback, where the caller reuses its array after the call", free_without_callback(test_env));
    /* The text of OpenCL 2.0 made this an error. */
    if (HAS_VERSION(test_env, 3, 0))
        check_outcome(svm_free_works, "clEnqueueSVMFree:nothing", "a count of 0 and no array",
                      free_nothing(test_env, true));
    check_outcome(svm_free_works, "clSVMFree:null", "a NULL pointer", free_nothing(test_env, false));
    if (memory_kind_is_claimed(device, MEMORY_SVM_FINE_SYSTEM))
        check_outcome(
            svm_free_works, "clEnqueueSVMFree:system", "a callback for memory from the C library",
            free_by_callback(test_env, (void *const[]){ scratch(SIZE), scratch(SIZE), scratch(SIZE) }, false));
    return TEST_PASS;
}

TEST(svm_free_calls, .setup = needs_svm, .cost = 1, .shares_spare_context = true,
     .summary = "The command that frees SVM has its event, follows its wait list, and refuses a bad array")
{
    const struct command_case command = { "clEnqueueSVMFree",
                                          CL_COMMAND_SVM_FREE,
                                          { .enqueue = enqueue_free, .data = scratch(sizeof(struct freeing)) },
                                          .prepare = refill };
    check_commands(test_env, &command, 1);
    void *pointers[1] = { NULL };
    expect_error(svm_free_errors, "clEnqueueSVMFree:null_array", "a count without an array",
                 clEnqueueSVMFree(queue, 1, NULL, NULL, NULL, 0, NULL, NULL), CL_INVALID_VALUE);
    expect_error(svm_free_errors, "clEnqueueSVMFree:count_0", "an array with a count of 0",
                 clEnqueueSVMFree(queue, 0, pointers, NULL, NULL, 0, NULL, NULL), CL_INVALID_VALUE);
    return TEST_PASS;
}
