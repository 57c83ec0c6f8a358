#include "c_helpers.h"

#include "finding_words.h"
#include "matching.h"

/* Each may call those before it. */
static const struct helper {
    const char *use;
    const char *text;
} helpers[] = {
    // clang-format off
    { "need(",
      "static void need(cl_int code, const char *call)\n"
      "{\n"
      "    if (code != CL_SUCCESS) {\n"
      "        printf(\"Cannot run: %s gave %d\\n\", call, code);\n"
      "        finish(2);\n"
      "    }\n"
      "}\n" },
    { "find_platform(",
      "/* The one at that index, unless only another has the name. */\n"
      "static cl_platform_id find_platform(cl_uint index, const char *name)\n"
      "{\n"
      "    cl_platform_id all[64] = { 0 };\n"
      "    need(clGetPlatformIDs(64, all, &(cl_uint){ 0 }), \"clGetPlatformIDs\");\n"
      "    for (cl_uint i = 0; i < 64 && all[1] && *name; i++) {\n"
      "        char own[1024] = \"\";\n"
      "        if (all[(index + i) % 64])\n"
      "            clGetPlatformInfo(all[(index + i) % 64], CL_PLATFORM_NAME, sizeof own - 1, own, NULL);\n"
      "        if (strcmp(own, name) == 0)\n"
      "            return all[(index + i) % 64];\n"
      "    }\n"
      "    return all[index < 64 && all[index] ? index : 0];\n"
      "}\n" },
    { "find_device(",
      "static cl_device_id find_device(cl_platform_id platform, cl_uint index)\n"
      "{\n"
      "    cl_device_id all[1024] = { 0 };\n"
      "    cl_uint count = 0;\n"
      "    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 512, all, &count);\n"
      "    if (count <= index && count < 512)\n"
      "        clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, 512, all + count, &count);\n"
      "    need(all[index] ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, \"clGetDeviceIDs\");\n"
      "    return all[index];\n"
      "}\n" },
    { "find_function(",
      "static void *find_function(cl_platform_id platform, const char *name)\n"
      "{\n"
      "    void *function = clGetExtensionFunctionAddressForPlatform(platform, name);\n"
      "    need(function ? CL_SUCCESS : CL_INVALID_OPERATION, name);\n"
      "    return function;\n"
      "}\n" },
    { "unset(",
      "/* Room for an answer, between guards, in which any byte that is stored shows. */\n"
      "static unsigned char *unset(size_t size)\n"
      "{\n"
      "    return (unsigned char *)memset(malloc(size + 65600), 0xA5, size + 65600) + 64;\n"
      "}\n" },
    { "ask(",
      "struct answer {\n"
      "    cl_int code;\n"
      "    size_t size;\n"
      "    void *bytes;\n"
      "};\n"
      "\n"
      "static struct answer ask(cl_platform_id platform, cl_device_id device, cl_uint query)\n"
      "{\n"
      "    struct answer answer = { 0 };\n"
      "    answer.code = device ? clGetDeviceInfo(device, query, 0, NULL, &answer.size)\n"
      "                         : clGetPlatformInfo(platform, query, 0, NULL, &answer.size);\n"
      "    answer.bytes = calloc(answer.size + 65536, 1);\n"
      "    if (answer.code == CL_SUCCESS)\n"
      "        answer.code = device ? clGetDeviceInfo(device, query, answer.size, answer.bytes, &(size_t){ 0 })\n"
      "                             : clGetPlatformInfo(platform, query, answer.size, answer.bytes, &(size_t){ 0 });\n"
      "    return answer;\n"
      "}\n" },
    { "times_in(",
      "static int times_in(struct answer list, const char *name)\n"
      "{\n"
      "    int count = 0;\n"
      "    for (char *word = strtok(list.bytes, \" ;\\t\\r\\n\"); word; word = strtok(NULL, \" ;\\t\\r\\n\"))\n"
      "        count += strcmp(word, name) == 0;\n"
      "    return count;\n"
      "}\n" },
    { "times_in_array(",
      "/* Each entry has a version of 4 bytes and a name of 64. */\n"
      "static int times_in_array(struct answer list, const char *name)\n"
      "{\n"
      "    int count = 0;\n"
      "    for (size_t at = 0; at + 68 <= list.size; at += 68)\n"
      "        count += strncmp((char *)list.bytes + at + 4, name, 64) == 0;\n"
      "    return count;\n"
      "}\n" },
    { "version_in_array(",
      "/* Each entry has a version of 4 bytes and a name of 64. */\n"
      "static cl_uint version_in_array(struct answer list, const char *name)\n"
      "{\n"
      "    for (size_t at = 0; at + 68 <= list.size; at += 68)\n"
      "        if (strncmp((char *)list.bytes + at + 4, name, 64) == 0)\n"
      "            return *(cl_uint *)((char *)list.bytes + at);\n"
      "    return 0;\n"
      "}\n" },
    { "checksum(",
      "static unsigned checksum(const void *bytes, size_t size)\n"
      "{\n"
      "    unsigned sum = 0;\n"
      "    for (size_t i = 0; i < size; i++)\n"
      "        sum = sum * 16777619 + ((const unsigned char *)bytes)[i] + 1;\n"
      "    return sum;\n"
      "}\n" },
    { "checksum_of(",
      "static unsigned checksum_of(struct answer answer)\n"
      "{\n"
      "    return checksum(answer.bytes, answer.size);\n"
      "}\n" },
    { "number_in(",
      "static cl_ulong number_in(struct answer answer)\n"
      "{\n"
      "    return answer.size == sizeof(cl_uint) ? *(cl_uint *)answer.bytes : *(cl_ulong *)answer.bytes;\n"
      "}\n" },
    { "fill_pattern(",
      "static void fill_pattern(void *bytes, size_t size, cl_uint seed, size_t skip)\n"
      "{\n"
      "    cl_uint state = seed * 2654435761U + 1;\n"
      "    for (size_t i = 0; i < skip + size; i++)\n"
      "        ((unsigned char *)bytes)[i < skip ? 0 : i - skip] = (state = state * 1664525U + 1013904223U) >> 24;\n"
      "}\n" },
    { "repeat(",
      "static void repeat(void *bytes, size_t size, const void *piece, size_t piece_size)\n"
      "{\n"
      "    for (size_t i = 0; i < size; i++)\n"
      "        ((char *)bytes)[i] = ((const char *)piece)[i % piece_size];\n"
      "}\n" },
    { "struct update ",
      "/* cl_mutable_dispatch_arg_khr and cl_mutable_dispatch_exec_info_khr */\n"
      "struct update_item {\n"
      "    cl_uint index_or_name;\n"
      "    size_t size;\n"
      "    const void *value;\n"
      "};\n"
      "\n"
      "/* cl_mutable_dispatch_config_khr */\n"
      "struct update {\n"
      "    void *command;\n"
      "    cl_uint num_args, num_svm_args, num_exec_infos, work_dim;\n"
      "    const struct update_item *arg_list, *arg_svm_list, *exec_info_list;\n"
      "    const size_t *global_work_offset, *global_work_size, *local_work_size;\n"
      "};\n" },
    { "print_build_log(",
      "static void print_build_log(cl_program program)\n"
      "{\n"
      "    static char log[1 << 20];\n"
      "    cl_device_id devices[64] = { 0 };\n"
      "    clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, NULL);\n"
      "    clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);\n"
      "    puts(log);\n"
      "}\n" },
    { "fill_words(",
      "static void fill_words(void *bytes, size_t count, cl_uint first, cl_uint step)\n"
      "{\n"
      "    for (size_t i = 0; i < count; i++)\n"
      "        memcpy((char *)bytes + 4 * i, &(cl_uint){ first + (cl_uint)i * step }, 4);\n"
      "}\n" },
    { "room_for_binaries(",
      "static unsigned char **room_for_binaries(void)\n"
      "{\n"
      "    unsigned char **binaries = calloc(1024, sizeof *binaries);\n"
      "    for (int i = 0; i < 8; i++)\n"
      "        binaries[i] = calloc(64 << 20, 1);\n"
      "    return binaries;\n"
      "}\n" },
    { "binaries_of(",
      "static const unsigned char **binaries_of(cl_program program)\n"
      "{\n"
      "    unsigned char **binaries = room_for_binaries();\n"
      "    cl_uint count = 0;\n"
      "    clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL);\n"
      "    need(clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL), \"binaries\");\n"
      "    return (const unsigned char **)binaries;\n"
      "}\n" },
    { "count_call(",
      "/* How often a callback ran, and as which of all. A third number may tell what it got. */\n"
      "static void count_call(volatile int *calls)\n"
      "{\n"
      "    static _Atomic int all;\n"
      "    if (calls && calls[0]++ == 0)\n"
      "        calls[1] = ++all;\n"
      "}\n" },
    { "let_it_run(",
      "/* Time for the driver to run whatever nothing holds back. */\n"
      "static void let_it_run(void)\n"
      "{\n"
      "    nanosleep(&(struct timespec){ 0, 300000000 }, NULL);\n"
      "}\n" },
    { "returns_soon(",
      "struct wait {\n"
      "    cl_command_queue queue;\n"
      "    cl_uint count;\n"
      "    const cl_event *events;\n"
      "    _Atomic int has_returned;\n"
      "};\n"
      "\n"
      "static void *do_wait(void *argument)\n"
      "{\n"
      "    struct wait *wait = argument;\n"
      "    wait->queue ? clFinish(wait->queue) : clWaitForEvents(wait->count, wait->events);\n"
      "    wait->has_returned = 1;\n"
      "    return NULL;\n"
      "}\n"
      "\n"
      "/* clFinish or clWaitForEvents on a thread of its own, since it may wait for ever. */\n"
      "static int returns_soon(cl_command_queue queue, cl_uint count, const cl_event *events)\n"
      "{\n"
      "    struct wait *wait = memcpy(malloc(sizeof *wait), &(struct wait){ queue, count, events }, sizeof *wait);\n"
      "    pthread_create(&(pthread_t){ 0 }, NULL, do_wait, wait);\n"
      "    for (int i = 0; i < 3 && !wait->has_returned; i++)\n"
      "        let_it_run();\n"
      "    return wait->has_returned;\n"
      "}\n" },
    { "complete_later(",
      "static _Atomic int incomplete_events;\n"
      "\n"
      "static void *complete(void *event)\n"
      "{\n"
      "    let_it_run();\n"
      "    let_it_run();\n"
      "    incomplete_events--;\n"
      "    clSetUserEventStatus(event, CL_COMPLETE);\n"
      "    return NULL;\n"
      "}\n"
      "\n"
      "/* On a thread of its own, since the next call blocks until then. */\n"
      "static void complete_later(cl_event event)\n"
      "{\n"
      "    incomplete_events++;\n"
      "    pthread_create(&(pthread_t){ 0 }, NULL, complete, event);\n"
      "}\n" },
    { "compare(",
      "static void compare(const char *what, long long now, long long with_the_fault)\n"
      "{\n"
      "    printf(\"%s: %lld (with the fault: %lld)\\n\", what, now, with_the_fault);\n"
      "    faulty &= now == with_the_fault;\n"
      "}\n" },
    { "compare_text(",
      "static void compare_text(const char *what, const void *now, const char *with_the_fault, size_t size)\n"
      "{\n"
      "    printf(\"%s: \\\"%.*s\\\" (with the fault: \\\"%s\\\")\\n\", what, (int)size, (const char *)now, with_the_fault);\n"
      "    faulty &= memcmp(now, with_the_fault, size) == 0;\n"
      "}\n" },
    { "judge(",
      "static void judge(const char *what, long long now, int is_right)\n"
      "{\n"
      "    printf(\"%s is %lld (0x%llx), which is %s\\n\", what, now, now, is_right ? \"right\" : \"wrong\");\n"
      "    faulty &= !is_right;\n"
      "}\n" },
    { "judge_list(",
      "static void judge_list(const char *what, const unsigned char *now, size_t size, const void *right, size_t right_size)\n"
      "{\n"
      "    int is_right = size == right_size && memcmp(now, right, size) == 0;\n"
      "    printf(\"%s has %zu bytes:\", what, size);\n"
      "    for (size_t i = 0; i < size && i < 64; i++)\n"
      "        printf(\" %02x\", now[i]);\n"
      "    printf(\", which is %s\\n\", is_right ? \"right\" : \"wrong\");\n"
      "    faulty &= !is_right;\n"
      "}\n" },
    { "judge_code(",
      "static void judge_code(const char *call, cl_int code, int is_right)\n"
      "{\n"
      "    printf(\"%s gave %d, which is %s\\n\", call, code, is_right ? \"right\" : \"wrong\");\n"
      "    faulty &= !is_right;\n"
      "}\n" },
    { "judge_bytes(",
      "static void judge_bytes(const void *bytes, const void *right_bytes, size_t size)\n"
      "{\n"
      "    const unsigned char *now = bytes, *right = right_bytes;\n"
      "    size_t at = 0;\n"
      "    while (at < size && now[at] == right[at])\n"
      "        at++;\n"
      "    if (at < size)\n"
      "        printf(\"Byte %zu of %zu is 0x%02x, and should be 0x%02x\\n\", at, size, now[at], right[at]);\n"
      "    faulty &= at < size;\n"
      "}\n" },
    // clang-format on
};

/* A driver's text or a kernel, in a string, uses nothing. */
static bool uses(const char *code, const char *use)
{
    bool in_string = false;
    for (const char *at = code; *at; at++) {
        if (!in_string && starts_with(at, use) && (at == code || !word_length(at - 1)))
            return true;
        in_string = *at != '\n' && in_string != (*at == '"');
        at += *at == '\\' && at[1];
    }
    return false;
}

void add_includes_for(struct buffer *out, const char *code)
{
    static const struct {
        const char *line;
        const char *uses[8];
    } lines[] = {
        { "#define CL_TARGET_OPENCL_VERSION 300", { "" } },
        { "#define CL_USE_DEPRECATED_OPENCL_1_0_APIS", { "clSetCommandQueueProperty(" } },
        { "#define CL_USE_DEPRECATED_OPENCL_1_1_APIS",
          { "clCreateImage2D(", "clCreateImage3D(", "clEnqueueMarker(", "clEnqueueBarrier(", "clEnqueueWaitForEvents(",
            "clUnloadCompiler(", "clGetExtensionFunctionAddress(" } },
        { "#define CL_USE_DEPRECATED_OPENCL_1_2_APIS",
          { "clCreateCommandQueue(", "clCreateSampler(", "clEnqueueTask(" } },
        { "#define CL_USE_DEPRECATED_OPENCL_2_2_APIS", { "clSetProgramReleaseCallback(" } },
        { "#include <CL/cl.h>", { "" } },
        { "#include <dlfcn.h>", { "dlopen(" } },
        { "#include <fcntl.h>", { "fcntl(", "open(" } },
        { "#include <linux/dma-buf.h>\n#include <linux/dma-heap.h>\n#include <sys/ioctl.h>\n#include <sys/mman.h>",
          { "ioctl(" } },
        { "#include <pthread.h>", { "pthread_create(" } },
        { "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>", { "" } },
        { "#include <time.h>", { "nanosleep(" } },
        { "#include <unistd.h>", { "dup(", "close(" } },
        { "#include <vulkan/vulkan_core.h>", { "VkInstance" } },
    };
    for (size_t i = 0; i < ARRAY_COUNT(lines); i++) {
        bool is_used = false;
        for (const char *const *use = lines[i].uses; *use; use++)
            is_used |= uses(code, *use);
        if (is_used)
            buffer_printf(out, "%s\n", lines[i].line);
    }
}

void add_helpers_for(struct buffer *out, const char *code)
{
    bool is_used[ARRAY_COUNT(helpers)];
    for (size_t i = ARRAY_COUNT(helpers); i-- > 0;) {
        is_used[i] = uses(code, helpers[i].use);
        for (size_t later = i + 1; later < ARRAY_COUNT(helpers); later++)
            is_used[i] |= is_used[later] && uses(helpers[later].text, helpers[i].use);
    }
    for (size_t i = 0; i < ARRAY_COUNT(helpers); i++)
        if (is_used[i])
            buffer_printf(out, "%s\n", helpers[i].text);
}
