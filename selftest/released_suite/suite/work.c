/* memory.h, programs.h and system.h */
#include "shared.h"

static const char source[] = "kernel void add(global uint *sum, uint term, local uint *unused) { *sum += term; }";

TEST(kernels, .summary = "Memory, programs and kernels", .cost = 1, .shares_builds = true)
{
    struct version_list versions = device_c_versions(device);
    HOLDS(versions.count <= known_c_versions.count &&
          versions.items[versions.count - 1] == device_newest_c_version(device));
    HOLDS(version_macro_value(OPENCL_VERSION(1, 2)) == 120);
    const char *options = c_version_option(OPENCL_VERSION(1, 2));
    struct build broken = build_source(context, device, "#error on purpose", options);
    HOLDS(!broken.program && strstr(broken.log, "on purpose") && strstr(build_failure_text(broken), "on purpose"));
    cl_int error;
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){ source }, NULL, &error);
    test_error(error, "creating a program");
    test_error(build_program(program, device, options).error, "building it");
    struct build shared = build_source_once(context, device, source, options);
    test_error(shared.error, "building it for other tests too");
    cl_kernel kernel = clCreateKernel(shared.program, "add", &error);
    test_error(error, "creating its kernel");

    cl_uint sum = 1;
    cl_uint term = 2;
    struct argument arguments[] = { DATA_ARGUMENT(&sum, sizeof sum), VALUE_ARGUMENT(term), LOCAL_ARGUMENT(4) };
    struct launch launch = {
        .arguments = arguments, .argument_count = 3, .dimensions = 1, .global = { 1 }, .local = { 1 }
    };
    test_error(run_kernel(context, queue, kernel, launch), "running it");
    HOLDS(sum == 3 && arguments[0].kind == ARGUMENT_DATA && arguments[1].kind == ARGUMENT_VALUE);

    const enum memory_kind kinds[] = {
        MEMORY_BUFFER,      MEMORY_BUFFER_MAPPED,     MEMORY_BUFFER_ON_HOST,    MEMORY_BUFFER_OVER_HOST,
        MEMORY_SUB_BUFFER,  MEMORY_SVM_COARSE_MAPPED, MEMORY_SVM_COARSE_COPIED, MEMORY_SVM_FINE_BUFFER,
        MEMORY_SVM_ATOMICS, MEMORY_SVM_FINE_SYSTEM,   MEMORY_USM_DEVICE,        MEMORY_USM_HOST,
        MEMORY_USM_SHARED,  MEMORY_USM_SHARED_SYSTEM
    };
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        struct memory memory;
        if (!memory_kind_is_claimed(device, kinds[i]))
            continue;
        cl_uint got = 0;
        test_error(memory_create(device, context, queue, kinds[i], sizeof sum, &memory), "creating memory");
        test_error(memory_write(&memory, 0, &sum, sizeof sum), "writing it");
        test_error(memory_read(&memory, 0, &got, sizeof got), "reading it");
        test_error(memory_set_argument(&memory, kernel, 0), "passing it");
        exchange_byte_order(device, &got, sizeof got, 1);
        HOLDS(got == sum && memory.kind == kinds[i] && memory.device == device && memory.queue == queue);
        HOLDS(memory.buffer || (memory.address && SVM_ARGUMENT(memory.address).kind == ARGUMENT_SVM));
    }
    HOLDS((uintptr_t)aligned_scratch(1, 256) % 256 == 0 && usm_functions[0]);
    return TEST_PASS;
}

TEST(probes, .summary = "A batch of probes", .cost = 1)
{
    struct probe probes[] = {
        { .subject = "sum", .name = "a sum", .body = "out[0] += ONE;", .word_count = 1, .input = (cl_uint[]){ 2 } },
        { .subject = "unrun",
          .relies_on = (const char *[]){ "sum", NULL },
          .declarations = "void nothing(void) {}",
          .unrun = "*x = abs(*x);",
          .unrun_parameters = "global uint *x",
          .function = "abs" },
    };
    run_probes(device, context, queue,
               (struct probe_batch){ .name = "both",
                                     .options = NULL,
                                     .preamble = "#define ONE 1\n",
                                     .parameters = NULL,
                                     .arguments = NULL,
                                     .argument_count = 0,
                                     .work_items = 1,
                                     .probes = probes,
                                     .probe_count = ARRAY_COUNT(probes) });
    const enum probe_outcome others[] = { PROBE_BLOCKED, PROBE_EXCUSED, PROBE_NOT_BUILT, PROBE_NOT_RUN };
    HOLDS(probe_was_judged(&probes[0]) && probes[0].outcome == PROBE_DONE && probes[0].words[0] == 3);
    HOLDS(probes[1].outcome != others[2] && probes[1].program && !probes[1].error && !probes[1].failure);
    HOLDS(PROBE_SHARED_WORDS >= 128 && rule_compiler_works.level == MUST);
    return TEST_PASS;
}

PEER_ROLE(released_echo)
{
    int number;
    int fd;
    while (device && channel_receive(channel, &number, sizeof number, &fd))
        channel_send(channel, &number, sizeof number, -1);
}

static void set_flag(void *flag)
{
    sleep_for(1);
    *(bool *)flag = true;
}

TEST(system, .summary = "Threads, libraries and a second process")
{
    bool *flag = scratch(sizeof *flag);
    struct task *task = task_start(set_flag, flag);
    task_ends_within(task, 1);
    task_join(task);
    HOLDS(*flag && !library_function("no such library", "nothing"));
    static bool ended;
    on_worker_end(set_flag, &ended);
    cl_context spare;
    test_error(spare_context(device, &spare), "making a second context");
    HOLDS(spare != context);

    struct channel *channel = peer_start("released_echo", device);
    int number = 7;
    int answer = 0;
    int fd;
    HOLDS(channel && channel_send(channel, &number, sizeof number, -1) &&
          channel_receive(channel, &answer, sizeof answer, &fd) && answer == number);
    return TEST_PASS;
}
