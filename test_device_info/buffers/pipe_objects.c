/* Creating pipes, and what they report. objects/pipes.c sends packets through them. */
#include "memory_objects.h"

#define SINCE_2_0 .binds = "OpenCL 2.0 and later"

RULE(pipe_created, .level = MUST, .spec = "api#clCreatePipe", SINCE_2_0, .text = "Valid arguments give a pipe.");
RULE(pipe_errors, .level = MUST, .spec = "api#_pipes", SINCE_2_0,
     .text =
         "Creating a pipe with a bad context, flags, sizes or properties gives NULL and the specified error. A pipe "
         "and another memory object cannot stand in for each other.");
RULE(pipe_info_value, .level = MUST, .spec = "api#pipe-info-table", SINCE_2_0,
     .text = "A pipe reports the packet size, the capacity and the properties that it was created with.");
RULE(pipe_info_protocol, .level = MUST, .spec = "api#clGetPipeInfo", SINCE_2_0, .text = INFO_PROTOCOL_TEXT("a pipe"));

INFO_SOURCE(pipe_source, clGetPipeInfo, cl_mem, cl_pipe_info, .value = &rule_pipe_info_value,
            .protocol = &rule_pipe_info_protocol)

#define PIPE_FLAGS (CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS)

static void check_pipe(struct test_env env, cl_mem_flags flags, cl_uint packet_size, cl_uint packets)
{
    const char *situation = text("a pipe with %s, for %u packets of %u bytes", flags_text(flags), packets, packet_size);
    cl_mem pipe = NULL;
    cl_int error;
    if (!check_outcome(pipe_created, "clCreatePipe", situation,
                       CREATED(pipe, clCreatePipe(env.context, flags, packet_size, packets, NULL, &error), error)))
        return;
    check_info(pipe_source(env.device, pipe, situation),
               INFO_ROWS({ CL_PIPE_PACKET_SIZE, EXPECT(cl_uint, packet_size) },
                         { CL_PIPE_MAX_PACKETS, EXPECT(cl_uint, packets) },
                         { CL_PIPE_PROPERTIES, EXPECT_EMPTY, .since = "CL_VERSION_3_0" }));
    check_mem_info(env, pipe,
                   (struct mem_facts){ "pipe", situation, CL_MEM_OBJECT_PIPE, flags, PIPE_FLAGS,
                                       .size = (size_t)packet_size * packets });
}

TEST(pipe_info, .setup = needs_pipes, .cost = 1, .summary = "A pipe reports what it was created with")
{
    check_pipe(test_env, 0, 4, 16);
    check_pipe(test_env, PIPE_FLAGS, 12, 5);
    check_pipe(test_env, CL_MEM_READ_WRITE, 3, 1000);
    check_pipe(test_env, CL_MEM_HOST_NO_ACCESS, 1, 1);
    check_outcome(pipe_created, "clCreatePipe:no_error_code", "a pipe, with NULL for errcode_ret",
                  is_an_object(clCreatePipe(context, 0, 4, 4, NULL, NULL)));
    return TEST_PASS;
}

TEST(pipe_errors, .setup = needs_pipes, .cost = 1, .summary = "The functions of pipes refuse bad arguments")
{
    const cl_pipe_properties unknown[] = { UNKNOWN_TOKEN, 1, 0 };
    const struct {
        const char *part;
        const char *situation;
        cl_context context;
        cl_mem_flags flags;
        cl_uint packet_size;
        cl_uint packets;
        const cl_pipe_properties *properties;
        cl_int error;
    } calls[] = {
        { "null_context", "a NULL context", NULL, 0, 4, 4, NULL, CL_INVALID_CONTEXT },
        { "kernel_access", "CL_MEM_READ_ONLY", context, CL_MEM_READ_ONLY, 4, 4, NULL, CL_INVALID_VALUE },
        { "kernel_access", "CL_MEM_WRITE_ONLY", context, CL_MEM_WRITE_ONLY, 4, 4, NULL, CL_INVALID_VALUE },
        { "host_access", "CL_MEM_HOST_READ_ONLY", context, CL_MEM_HOST_READ_ONLY, 4, 4, NULL, CL_INVALID_VALUE },
        { "host_memory", "CL_MEM_ALLOC_HOST_PTR", context, CL_MEM_ALLOC_HOST_PTR, 4, 4, NULL, CL_INVALID_VALUE },
        { "properties", "a property", context, 0, 4, 4, unknown, CL_INVALID_VALUE },
        { "packet_size_0", "a packet size of 0", context, 0, 0, 4, NULL, CL_INVALID_PIPE_SIZE },
        { "capacity_0", "room for 0 packets", context, 0, 4, 0, NULL, CL_INVALID_PIPE_SIZE },
    };
    cl_int error;
    for (size_t i = 0; i < ARRAY_COUNT(calls); i++)
        expect_error(pipe_errors, text("clCreatePipe:%s", calls[i].part), calls[i].situation,
                     CREATING(clCreatePipe(calls[i].context, calls[i].flags, calls[i].packet_size, calls[i].packets,
                                           calls[i].properties, &error),
                              error),
                     calls[i].error);

    cl_mem buffer;
    cl_mem pipe;
    cl_uint word;
    test_error(new_buffer(test_env, sizeof word, NULL, &buffer), "creating a buffer");
    test_error(CREATED(pipe, clCreatePipe(context, 0, 4, 4, NULL, &error), error), "creating a pipe");
    expect_error(pipe_errors, "clGetPipeInfo:null", "a NULL pipe",
                 clGetPipeInfo(NULL, CL_PIPE_PACKET_SIZE, sizeof word, &word, NULL), CL_INVALID_MEM_OBJECT);
    expect_error(pipe_errors, "clGetPipeInfo:buffer", "a buffer",
                 clGetPipeInfo(buffer, CL_PIPE_PACKET_SIZE, sizeof word, &word, NULL), CL_INVALID_MEM_OBJECT);
    /* The host has no access to it either, and it was never mapped. */
    expect_error(pipe_errors, "clEnqueueReadBuffer:pipe", "a pipe",
                 clEnqueueReadBuffer(queue, pipe, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL), CL_INVALID_MEM_OBJECT,
                 CL_INVALID_OPERATION);
    expect_error(pipe_errors, "clEnqueueUnmapMemObject:pipe", "a pipe",
                 clEnqueueUnmapMemObject(queue, pipe, &word, 0, NULL, NULL), CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE);
    return TEST_PASS;
}
