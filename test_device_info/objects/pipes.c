/* Pipes at the limits of packet size, arguments and reservations. */
#include "support/claims.h"
#include "support/optional_features.h"

RULE(pipe_size_enforced, .level = MUST, .spec = "api#clCreatePipe",
     .text = "A packet larger than CL_DEVICE_PIPE_MAX_PACKET_SIZE is refused with CL_INVALID_PIPE_SIZE.",
     .binds = "OpenCL 2.0 and later");

enum { PACKET_SIZE, ARGUMENTS, RESERVATIONS, LIMIT_COUNT };
enum { WORD = sizeof(cl_uint) };

/* A writer sends the start of its buffer through the pipes, and a reader stores what it gets in its own. */
struct pipe_use {
    cl_uint query;
    const char *step;
    const char *name; /* of the kernels, after "write_" and "read_" */
    size_t packet_size;
    size_t pipes;
    size_t packets; /* through each pipe */
};

static const char *kernels_source(const struct pipe_use *use, const char *verb, const char *packet)
{
    const char *body;
    if (use->query == CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS)
        body = text(
            "%s%s", repeated(text("reserve_id_t r@ = reserve_%s_pipe(p0, 1);\n", verb), use->packets),
            repeated(text("if (is_valid_reserve_id(r@)) { %s_pipe(p0, r@, 0, data + @); commit_%s_pipe(p0, r@); }\n",
                          verb, verb),
                     use->packets));
    else
        body = repeated(text("%s_pipe(p@, data + @);\n", verb), use->pipes);
    return text("kernel void %s_%s(global %s *data%s)\n{\n%s}\n", verb, use->name, packet,
                repeated(text(", %s_only pipe %s p@", verb, packet), use->pipes), body);
}

static const char *use_source(const struct pipe_use *use)
{
    const char *packet = text("%s_packet", use->name);
    return text("typedef struct { uchar bytes[%zu]; } %s;\n%s%s", use->packet_size, packet,
                kernels_source(use, "write", packet), kernels_source(use, "read", packet));
}

static cl_int create_pipe(struct test_env env, size_t packet_size, size_t packets, cl_mem *pipe)
{
    cl_int error;
    *pipe = clCreatePipe(env.context, 0, (cl_uint)packet_size, (cl_uint)packets, NULL, &error);
    return error;
}

static struct test_outcome create_pipes(struct test_env env, const struct pipe_use *use, cl_mem *pipes)
{
    for (size_t i = 0; i < use->pipes; i++) {
        cl_uint reported = 0;
        TRY(create_pipe(env, use->packet_size, use->packets, &pipes[i]));
        TRY(clGetPipeInfo(pipes[i], CL_PIPE_PACKET_SIZE, sizeof reported, &reported, NULL));
        if (reported != use->packet_size)
            return WRONG("CL_PIPE_PACKET_SIZE is %u, not %zu", reported, use->packet_size);
    }
    return OUTCOME_OK;
}

static struct test_outcome send_packets(struct test_env env, const struct pipe_use *use, const struct probe *probe)
{
    cl_mem *pipes = scratch(use->pipes * sizeof(cl_mem));
    TRY(create_pipes(env, use, pipes));
    if (!probe->declarations)
        return OUTCOME_OK;
    size_t size = use->packet_size * use->pipes * use->packets;
    void *data[2] = { new_pattern(size, use->query), scratch(size) };
    for (size_t side = 0; side < 2; side++) {
        cl_kernel kernel;
        TRY(kernel_of(probe, text("%s_%s", side == 0 ? "write" : "read", use->name), &kernel));
        for (cl_uint i = 0; i < use->pipes; i++)
            TRY(clSetKernelArg(kernel, i + 1, sizeof(cl_mem), &pipes[i]));
        TRY(run_once(env, kernel, data[side], size));
    }
    return same_bytes(data[0], data[1], size, "the packets received");
}

TEST(pipe_limits, .needs = "CL_VERSION_2_0", .cost = 3,
     .summary = "Packets pass through pipes at the limits of size, arguments and reservations")
{
    if (feature_support(device_record(device), PIPES) != SUPPORT_PRESENT)
        return skip_test("the device has no pipes");
    const struct pipe_use uses[LIMIT_COUNT] = {
        [PACKET_SIZE] = { CL_DEVICE_PIPE_MAX_PACKET_SIZE, "a pipe with the largest packet", "largest",
                          limit_within(test_env, CL_DEVICE_PIPE_MAX_PACKET_SIZE, 1 << 16, TOO_SLOW_TO_BUILD), 1, 1 },
        [ARGUMENTS] = { CL_DEVICE_MAX_PIPE_ARGS, "kernels with the most pipes", "many", WORD,
                        arguments_within(test_env, CL_DEVICE_MAX_PIPE_ARGS, 1), 1 },
        [RESERVATIONS] = { CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, "kernels with the most reservations", "reserved",
                           WORD, 1,
                           limit_within(test_env, CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 32, TOO_SLOW_TO_BUILD) },
    };
    cl_mem pipe;
    if (!check_outcome(capability_works, "CL_DEVICE_PIPE_SUPPORT", "a small pipe", create_pipe(test_env, 1, 1, &pipe)))
        return TEST_PASS;

    bool has_kernels = device_newest_c_version(device) >= OPENCL_VERSION(2, 0);
    if (!has_kernels)
        log_info("pipes are only created: no kernel can use them without OpenCL C 2.0");
    struct probe probes[LIMIT_COUNT] = { { 0 } };
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        probes[i].subject = claim_name(test_env, uses[i].query);
        if (has_kernels && uses[i].packet_size && uses[i].pipes && uses[i].packets)
            probes[i].declarations = use_source(&uses[i]);
    }
    build_together(test_env, "CL_DEVICE_PIPE_SUPPORT", NULL, probes, LIMIT_COUNT);
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        if (probes[i].declarations || (i == PACKET_SIZE && uses[i].packet_size))
            check_limit(test_env, uses[i].query, uses[i].step, send_packets(test_env, &uses[i], &probes[i]));
    }

    cl_ulong largest = device_fact(device, CL_DEVICE_PIPE_MAX_PACKET_SIZE);
    if (largest < CL_UINT_MAX)
        expect_error(pipe_size_enforced, "CL_DEVICE_PIPE_MAX_PACKET_SIZE", "a packet one byte too large",
                     TOO_LARGE(create_pipe(test_env, (size_t)largest + 1, 1, &pipe)), CL_INVALID_PIPE_SIZE);
    return TEST_PASS;
}
