/* Setting a kernel's arguments: what the kernel then sees, clones, and the errors. */
#include "report.h"

#include <string.h>

RULE(refused_argument_changes_nothing, .level = SHOULD, .spec = "api#clSetKernelArg", .binds = "OpenCL 3.0 and earlier",
     .text = "An argument should keep its value when clSetKernelArg refuses another. Only later editions of OpenCL 3.0 "
             "say so.");
RULE(svm_set_may_be_empty, .level = SHOULD, .spec = "api#clSetKernelExecInfo", .binds = "OpenCL 2.0 to 3.0",
     .text = "A size of 0 and NULL should set an empty set of SVM pointers. Only later editions of OpenCL 3.0 say so.");
RULE(kernel_holds_no_argument, .level = SHOULD, .spec = "api#clSetKernelArg", .binds = "OpenCL 1.1 and later",
     .text =
         "A kernel holds no reference to its arguments, so a released buffer's destructor callback should run soon. "
         "No text says how soon.");

static struct test_outcome sees_each_kind(struct test_env env)
{
    struct report report;
    TRY(new_report(env, &report));
    TRY(runs_as_expected(&report));
    /* The others stay as they were. */
    TRY(set_word(&report, 26));
    return runs_as_expected(&report);
}

static struct test_outcome sees_null(struct test_env env)
{
    struct report report;
    cl_mem none = NULL;
    TRY(new_report(env, &report));
    TRY(clSetKernelArg(report.kernel, ARGUMENT_IN, sizeof(cl_mem), NULL));
    TRY(clSetKernelArg(report.kernel, ARGUMENT_CONSTANT, sizeof(cl_mem), &none));
    report.expected[SAW_IN] = report.expected[SAW_CONSTANT] = NULL_POINTER;
    return runs_as_expected(&report);
}

/* A vector of three is passed with the size of one of four. All bytes of an element are alike, for any byte order. */
static struct test_outcome sees_padded_values(struct test_env env)
{
    cl_kernel kernel;
    TRY(kernel_named(env, "padded", &kernel));
    for (cl_uint i = 0; i < PADDED_VALUES; i++) {
        const struct padded_value *value = &padded_values[i];
        size_t size = value->element_size * (value->width == 3 && !value->element ? 4 : value->width);
        unsigned char *bytes = memset(scratch(size), 0xEE, size);
        memset(bytes + value->element_size * (value->width - 1), (int)(1 + i), value->element_size);
        cl_int error = clSetKernelArg(kernel, 1 + i, size, bytes);
        if (error != CL_SUCCESS)
            return FAILED_WITH(error, "%s for a %s of %zu bytes", error_text(error), value->type, size);
    }
    TRY(clSetKernelArg(kernel, 1 + PADDED_VALUES, 3, NULL));
    TRY(clSetKernelArg(kernel, 2 + PADDED_VALUES, sizeof(cl_uint4), NULL));
    cl_uint saw[PADDED_VALUES + 1] = { 0 };
    TRY(run_on_words(env, kernel, saw, ARRAY_COUNT(saw)));
    for (cl_uint i = 0; i < PADDED_VALUES; i++) {
        if (saw[i] != (1 + i) * (0x01010101U >> (32 - 8 * padded_values[i].element_size)))
            return WRONG("argument %u, a %s, had another value", 1 + i, padded_values[i].type);
    }
    return saw[PADDED_VALUES] == 0 ? OUTCOME_OK : WRONG("its local arrays overlap, or one is not aligned");
}

static cl_int enqueue_report(const struct work *work, cl_event *event)
{
    return enqueue_one_item(work->data, work->wait_count, work->wait_list, event);
}

static struct test_outcome sees_those_of_its_enqueue(struct test_env env)
{
    struct report *first = scratch(sizeof *first);
    struct work work = { env.queue, enqueue_report, .data = first };
    cl_event gate;
    TRY(new_report(env, first));
    TRY(hold_back(env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    /* No thread may set an argument while another uses the kernel, so a call that blocks has to end first. */
    bool blocks = !task_ends_within(held->task, 20 * PATIENCE_MILLISECONDS);
    if (blocks) {
        TRY(open_gate(gate));
        task_join(held->task);
    }
    struct report second = *first;
    TRY(set_new_output(&second));
    TRY(set_word(&second, 26));
    if (!blocks)
        TRY(open_gate(gate));
    TRY(finish_background(held));
    TRY(saw_expected(first));
    return runs_as_expected(&second);
}

static struct test_outcome runs_after_release(struct test_env env)
{
    struct report report;
    TRY(new_report(env, &report));
    TRY(enqueue_one_item(&report, 0, NULL, NULL));
    TRY(clReleaseKernel(report.kernel));
    return saw_expected(&report);
}

static struct test_outcome keeps_value_after_refusal(struct test_env env)
{
    const cl_uint others[2] = { 0 };
    struct report report;
    TRY(new_report(env, &report));
    if (clSetKernelArg(report.kernel, ARGUMENT_WORD, sizeof others, others) != CL_INVALID_ARG_SIZE)
        return SKIPPED("a value of the wrong size is not refused, which kernel_argument_errors judges");
    return runs_as_expected(&report);
}

static void CL_CALLBACK note_destruction(cl_mem buffer, void *log)
{
    log_callback(log, buffer, CL_SUCCESS);
}

static struct test_outcome lets_argument_go(struct test_env env)
{
    struct callback_log *log = new_callback_log();
    cl_kernel kernel;
    cl_mem buffer;
    TRY(kernel_named(env, "report", &kernel));
    TRY(new_buffer(env, sizeof(cl_uint), NULL, &buffer));
    TRY(clSetMemObjectDestructorCallback(buffer, note_destruction, log));
    TRY(clSetKernelArg(kernel, ARGUMENT_OUT, sizeof(cl_mem), &buffer));
    TRY(clReleaseMemObject(buffer));
    return is_called_within(log, LONG_PATIENCE_MILLISECONDS) ? OUTCOME_OK
                                                             : WRONG("its destructor callback did not run");
}

static struct test_outcome clone_is_a_copy(struct test_env env)
{
    struct report source;
    TRY(new_report(env, &source));
    struct report clone = source;
    clone.kernel = clCloneKernel(source.kernel, NULL);
    if (!clone.kernel || clone.kernel == source.kernel)
        return WRONG("%s", clone.kernel ? "the same kernel" : "NULL");
    TRY(set_new_output(&source));
    TRY(set_word(&source, 26));
    TRY(runs_as_expected(&clone));
    TRY(set_word(&clone, 36));
    TRY(runs_as_expected(&source));
    TRY(clReleaseKernel(source.kernel));
    return runs_as_expected(&clone);
}

TEST(kernel_arguments, .setup = needs_compiler, .cost = 2, .shares_builds = true,
     .summary = "A kernel and its clone see each kind of argument, as it was when the kernel was enqueued")
{
    if (!check_outcome(kernel_runs, "clSetKernelArg", "a kernel sees each kind of argument", sees_each_kind(test_env)))
        return TEST_PASS;
    check_outcome(kernel_runs, "clSetKernelArg:null", "a pointer that was set and is then set to NULL is NULL",
                  sees_null(test_env));
    if (has_padded(device))
        check_outcome(kernel_runs, "clSetKernelArg:padded", "a kernel sees vectors of three, and values after padding",
                      sees_padded_values(test_env));
    check_outcome(kernel_runs, "clReleaseKernel", "a kernel that is released after it was enqueued runs",
                  runs_after_release(test_env));
    check_outcome_by(device_version(device) >= OPENCL_VERSION(3, 1) ? &rule_kernel_runs
                                                                    : &rule_refused_argument_changes_nothing,
                     "clSetKernelArg:after_refusal", "an argument keeps its value when another is refused",
                     keeps_value_after_refusal(test_env));
    if (device_version(device) >= OPENCL_VERSION(1, 1))
        check_outcome(kernel_holds_no_argument, "clSetKernelArg", "the end of a released buffer that is an argument",
                      lets_argument_go(test_env));
    if (device_version(device) >= OPENCL_VERSION(1, 2))
        check_outcome(kernel_runs, "clSetKernelArg:after_enqueue",
                      "a kernel that waits keeps the arguments of its enqueue", sees_those_of_its_enqueue(test_env));
    if (device_version(device) >= OPENCL_VERSION(2, 1))
        check_outcome(kernel_runs, "clCloneKernel", "a clone has its source's arguments, and then its own",
                      clone_is_a_copy(test_env));
    return TEST_PASS;
}

struct bad_argument {
    const char *part;
    const char *situation;
    cl_uint index;
    size_t size;
    const void *value;
    cl_int error, or_error;
};

static void check_bad_arguments(cl_kernel kernel, const struct bad_argument *bad, size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect_error(kernel_errors, text("clSetKernelArg:%s", bad[i].part), bad[i].situation,
                     clSetKernelArg(kernel, bad[i].index, bad[i].size, bad[i].value), bad[i].error, bad[i].or_error);
}

TEST(kernel_argument_errors, .setup = needs_compiler, .cost = 2, .shares_builds = true,
     .summary = "clSetKernelArg refuses a bad index, size or value")
{
    cl_kernel kernel;
    cl_mem buffers[2] = { NULL, NULL };
    const cl_uint words[8] = { 0 };
    test_error(kernel_named(test_env, "report", &kernel), "creating a kernel");
    test_error(new_buffer(test_env, sizeof words, NULL, &buffers[0]), "creating a buffer");
    const struct bad_argument bad[] = {
        { "index", "the index after the last argument", REPORT_ARGUMENTS, 4, words, .error = CL_INVALID_ARG_INDEX },
        { "small_value", "2 bytes for a uint", ARGUMENT_WORD, 2, words, .error = CL_INVALID_ARG_SIZE },
        { "large_value", "8 bytes for a uint", ARGUMENT_WORD, 8, words, .error = CL_INVALID_ARG_SIZE },
        { "small_vector", "12 bytes for a uint4", ARGUMENT_VECTOR, 12, words, .error = CL_INVALID_ARG_SIZE },
        { "large_structure", "32 bytes for a structure of 16", ARGUMENT_STRUCT, 32, words,
          .error = CL_INVALID_ARG_SIZE },
        { "buffer_size", "twice the size of a cl_mem", ARGUMENT_OUT, sizeof buffers, buffers,
          .error = CL_INVALID_ARG_SIZE },
    };
    check_bad_arguments(kernel, bad, ARRAY_COUNT(bad));
    EXPECT_NULL_REFUSED(kernel_errors, clSetKernelArg, (NULL, 0, 4, words), CL_INVALID_KERNEL);

    cl_version platform = record_version(platform_record(device_platform(device)));
    if (platform < OPENCL_VERSION(3, 1))
        check_bad_arguments(
            kernel,
            &(struct bad_argument){ "local_size_0", "no local memory", ARGUMENT_LOCAL, .error = CL_INVALID_ARG_SIZE },
            1);
    else
        check_outcome(kernel_runs, "clSetKernelArg:local_size_0", "a local argument of 0 bytes, from OpenCL 3.1 on",
                      clSetKernelArg(kernel, ARGUMENT_LOCAL, 0, NULL));
    return TEST_PASS;
}

static struct test_outcome needs_image_kernels(struct test_env *env)
{
    TRY(needs_compiler(env));
    return needs_images(env);
}

TEST(kernel_image_argument_errors, .needs = "CL_VERSION_1_2", .setup = needs_image_kernels, .cost = 2,
     .shares_builds = true, .summary = "clSetKernelArg refuses an image or a sampler that does not fit its argument")
{
    enum { SOURCE, TARGET, SAMPLER = 3 };
    cl_kernel kernel;
    cl_mem readable[2] = { NULL, NULL };
    cl_mem writable;
    cl_int error;
    test_error(kernel_named(test_env, "images", &kernel), "creating a kernel");
    if (!lists_format(test_env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, PLAIN_FORMAT) ||
        !lists_format(test_env, CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE2D, PLAIN_FORMAT))
        return skip_test(NO_PLAIN_FORMAT);
    test_error(create_plain_row(test_env, CL_MEM_READ_ONLY, 4, &readable[0]), "creating an image");
    test_error(create_plain_row(test_env, CL_MEM_WRITE_ONLY, 4, &writable), "creating an image");
    cl_sampler samplers[2] = { clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &error), NULL };
    test_error(error, "creating a sampler");
    /* The older editions have CL_INVALID_ARG_VALUE for any value that is not valid, and the newest has
       CL_INVALID_MEM_OBJECT for any object that does not suit its argument. */
    const struct bad_argument bad[] = {
        { "write_only_image", "a write-only image for a read_only argument", SOURCE, sizeof(cl_mem), &writable,
          CL_INVALID_ARG_VALUE, CL_INVALID_MEM_OBJECT },
        { "read_only_image", "a read-only image for a write_only argument", TARGET, sizeof(cl_mem), readable,
          CL_INVALID_ARG_VALUE, CL_INVALID_MEM_OBJECT },
        { "null_image", "a pointer to NULL for an image", SOURCE, sizeof(cl_mem), &readable[1], CL_INVALID_MEM_OBJECT,
          CL_INVALID_ARG_VALUE },
        { "image_size", "twice the size of a cl_mem for an image", SOURCE, sizeof readable, readable,
          .error = CL_INVALID_ARG_SIZE },
        { "null_sampler", "a pointer to NULL for a sampler", SAMPLER, sizeof(cl_sampler), &samplers[1],
          CL_INVALID_SAMPLER, CL_INVALID_ARG_VALUE },
        { "sampler_size", "twice the size of a cl_sampler", SAMPLER, sizeof samplers, samplers,
          .error = CL_INVALID_ARG_SIZE },
    };
    check_bad_arguments(kernel, bad, ARRAY_COUNT(bad));
    return TEST_PASS;
}

static struct test_outcome new_svm_report(struct test_env env, struct report *report)
{
    enum { WORDS = 64, OFFSET = 33 };
    struct memory memory;
    cl_uint word = 21;
    TRY(new_report(env, report));
    report->expected[SAW_IN] = word;
    exchange_byte_order(env.device, &word, sizeof word, 1);
    TRY(memory_create(env.device, env.context, env.queue, MEMORY_SVM_COARSE_COPIED, WORDS * sizeof word, &memory));
    TRY(memory_write(&memory, 0, &(cl_uint){ 0 }, sizeof word));
    TRY(memory_write(&memory, OFFSET * sizeof word, &word, sizeof word));
    /* A driver that remembers only the allocation would skip the second call. */
    TRY(clSetKernelArgSVMPointer(report->kernel, ARGUMENT_IN, memory.address));
    TRY(clSetKernelArgSVMPointer(report->kernel, ARGUMENT_IN, (cl_uint *)memory.address + OFFSET));

    void **pointers = scratch_copy(&memory.address, sizeof(void *));
    TRY(clSetKernelExecInfo(report->kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof *pointers, pointers));
    *pointers = NULL;
    return outcome_of(clSetKernelExecInfo(report->kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof(cl_bool),
                                          &(cl_bool){ CL_FALSE }));
}

static struct test_outcome sees_svm(struct test_env env, bool in_clone)
{
    struct report report;
    cl_int error = CL_SUCCESS;
    TRY(new_svm_report(env, &report));
    if (in_clone)
        report.kernel = clCloneKernel(report.kernel, &error);
    TRY(error);
    return runs_as_expected(&report);
}

static struct test_outcome sees_null_after_svm(struct test_env env)
{
    struct report report;
    cl_mem none = NULL;
    TRY(new_svm_report(env, &report));
    TRY(runs_as_expected(&report));
    TRY(clSetKernelArg(report.kernel, ARGUMENT_IN, sizeof(cl_mem), &none));
    report.expected[SAW_IN] = NULL_POINTER;
    return runs_as_expected(&report);
}

static struct test_outcome needs_svm_kernels(struct test_env *env)
{
    TRY(needs_compiler(env));
    return memory_kind_is_claimed(env->device, MEMORY_SVM_COARSE_COPIED) ? OUTCOME_OK
                                                                         : SKIPPED("the device has no SVM");
}

TEST(kernel_svm_arguments, .needs = "CL_VERSION_2_0", .setup = needs_svm_kernels, .cost = 2, .shares_builds = true,
     .summary = "A kernel takes a pointer into SVM and execution information, and bad ones are refused")
{
    if (check_outcome(kernel_runs, "clSetKernelArgSVMPointer", "a kernel sees a pointer into an allocation",
                      sees_svm(test_env, false))) {
        check_outcome(kernel_runs, "clSetKernelArg:null_after_svm", "a NULL buffer takes the place of an SVM pointer",
                      sees_null_after_svm(test_env));
        if (device_version(device) >= OPENCL_VERSION(2, 1))
            check_outcome(kernel_runs, "clCloneKernel:svm", "a clone sees its source's pointer into an allocation",
                          sees_svm(test_env, true));
    }

    cl_kernel kernel;
    const cl_bool yes[2] = { CL_TRUE, CL_TRUE };
    const cl_bool no[2] = { CL_FALSE, CL_FALSE };
    const cl_kernel_exec_info system = CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
    test_error(kernel_named(test_env, "report", &kernel), "creating a kernel");
    expect_error(kernel_errors, "clSetKernelArgSVMPointer:index", "the index after the last argument",
                 clSetKernelArgSVMPointer(kernel, REPORT_ARGUMENTS, NULL), CL_INVALID_ARG_INDEX);
    EXPECT_NULL_REFUSED(kernel_errors, clSetKernelArgSVMPointer, (NULL, 0, NULL), CL_INVALID_KERNEL);
    EXPECT_NULL_REFUSED(kernel_errors, clSetKernelExecInfo, (NULL, system, sizeof *no, no), CL_INVALID_KERNEL);
    expect_error(kernel_errors, "clSetKernelExecInfo:name", "an unknown name",
                 clSetKernelExecInfo(kernel, 0x0BAD, sizeof *no, no), CL_INVALID_VALUE);
    expect_error(kernel_errors, "clSetKernelExecInfo:null_value", "a size without a value",
                 clSetKernelExecInfo(kernel, system, sizeof *no, NULL), CL_INVALID_VALUE);
    expect_error(kernel_errors, "clSetKernelExecInfo:size", "one byte for a cl_bool",
                 clSetKernelExecInfo(kernel, system, 1, no), CL_INVALID_VALUE);
    check_outcome_by(device_version(device) >= OPENCL_VERSION(3, 1) ? &rule_kernel_runs : &rule_svm_set_may_be_empty,
                     "clSetKernelExecInfo:empty", "an empty set of SVM pointers",
                     clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, NULL));
    if (memory_kind_is_claimed(device, MEMORY_SVM_FINE_SYSTEM))
        check_outcome(kernel_runs, "clSetKernelExecInfo:system", "system pointers may be allowed",
                      clSetKernelExecInfo(kernel, system, sizeof *yes, yes));
    else
        expect_error(kernel_errors, "clSetKernelExecInfo:system", "system pointers, on a device without them",
                     clSetKernelExecInfo(kernel, system, sizeof *yes, yes), CL_INVALID_OPERATION);
    return TEST_PASS;
}
